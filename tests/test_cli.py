import json
import os
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from chalkproof import api
from chalkproof.cli import main

DERIVATIONS = Path(__file__).parent.parent / "derivations"

TRUE = "# Squares\n\n$$\n(a + b)^2 = a^2 + 2ab + b^2\n$$\n"
SLIP = r"""# Squares

$$
\begin{aligned}
(a + b)^2 &= (a + b)(a + b) \\
&= a^2 + 3ab + b^2 \\
&= a^2 + b^2 + 2ab
\end{aligned}
$$
"""
UNREADABLE = "$$\n\\nosuchcommand{a} + 1 = \\frac{a}\n$$\n"
MODEL = r"""<!-- chalk: assume w, x_n \in \mathbb{R}^D -->

$$
E(w, b) := \sum_{n=1}^{N} (w^\top x_n + b - t_n)^2
$$
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, after writing `notes` to notes.md."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, notes=None):
        if notes is not None:
            Path("notes.md").write_bytes(notes if isinstance(notes, bytes) else notes.encode())
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run


def files(done):
    return json.loads(done.stdout)["files"]


def written(folder="output"):
    return sorted(path.name for path in Path(folder).glob("*"))


@pytest.mark.parametrize(
    ("notes", "lenient", "strict"),
    [
        (TRUE, 0, 0),
        (SLIP, 1, 1),
        (UNREADABLE, 0, 1),
        (SLIP.replace("$$", "<!-- chalk: wrong -->\n\n$$", 1), 0, 0),
        (TRUE.replace("$$", "<!-- chalk: wrong -->\n\n$$", 1), 1, 1),
        ("Only prose.\n", 2, 2),
        ("", 2, 2),
    ],
    ids=["true", "slip", "unreadable", "planted", "nothing planted", "prose", "empty"],
)
def test_exit_status(run, notes, lenient, strict):
    assert run("check", "notes.md", notes=notes).returncode == lenient
    assert run("check", "notes.md", "--strict").returncode == strict


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "COMMAND"),
        (["prove"], "prove"),
        (["check"], "derivations"),
        (["check", "notes.md", "--format", "yaml"], "yaml"),
        (["check", "notes.md", "--context", "absent.context"], "absent.context"),
        (["check", "notes.md", "--macros", "absent.tex"], "absent.tex"),
        (["build", "notes.md", "--to", "tex,doc"], "doc"),
        (["build", "notes.md", "--templates", "absent"], "absent"),
        (["build", "notes.md", "--check", "--to", "pdf"], "--check"),
        (["build", "absent.md"], "absent.md"),
        (["derive", "notes.md"], "--of"),
        (["derive", "notes.md", "--of", "Q"], "Q"),
        (["export", "absent.md", "--of", "E", "--wrt", "w"], "absent.md"),
    ],
)
def test_a_wrong_call_is_named(run, arguments, complaint):
    done = run(*arguments, notes=MODEL)
    assert done.returncode == 2
    assert complaint in done.stdout + done.stderr
    assert "a fault in Chalkproof" not in done.stderr


def test_a_slip_is_shown_once_with_its_fix(run):
    done = run("check", "notes.md", notes=SLIP)
    assert done.stdout.count("error[") == 1
    assert "  --> notes.md:6:10\n  6 | &= a^2 + 3ab + b^2 \\\\\n    |          ^\n" in done.stdout
    assert "fix: &= a^2 + 2ab + b^2" in done.stdout
    assert "\x1b" not in done.stdout


def test_json_has_an_entry_for_every_file_named(run):
    done = run("check", "--format", "json", "--no-cache", "notes.md", "absent.md", notes=SLIP)
    slip, absent = sorted(files(done), key=lambda file: file["path"], reverse=True)
    assert done.returncode == 2
    assert [step["verdict"] for step in slip["steps"]] == ["proved", "refuted", "proved"]
    assert (absent["path"], absent["steps"], len(absent["findings"])) == ("absent.md", [], 1)


def test_verbose_shows_each_step(run):
    assert "read as:" not in run("check", "notes.md", notes=TRUE).stdout
    shown = run("check", "notes.md", "--verbose").stdout
    assert "notes.md:4: proved: " in shown
    assert "read as: " in shown


def test_context_files_add_up(run):
    Path("base.context").write_text("log-base 2\n")
    Path("f.context").write_text("define f(u) = 4u\n")
    contexts = ["--context", "base.context", "--context", "f.context"]
    done = run("check", "--format=json", "notes.md", *contexts, notes=r"$$\log f(2) = 3$$")
    assert [step["verdict"] for step in files(done)[0]["steps"]] == ["proved"]


@pytest.mark.parametrize(
    ("notes", "status", "words"),
    [
        (b"Fine.\n\ncaf\xe9 $a = a$\n", 2, ["notes.md:3", "UTF-8"]),
        (TRUE + "\n$$\na = a\n", 1, ["notes.md:7", "$$"]),
        (TRUE + "\n<!-- chalk: asume a > 0 -->\n", 1, ["notes.md:7", "assume"]),
        (
            "<!-- chalk: assume a > 1 -->\n<!-- chalk: assume a < 0 -->\n\n$$2a = a + a$$\n",
            1,
            ["notes.md:2", "contradict"],
        ),
        ("Huge:\n\n$$9^{9^{9^9}} = 1 + 9^{9^{9^9}}$$\n", 0, ["notes.md:3", "large"]),
    ],
    ids=["not UTF-8", "unclosed", "mistyped directive", "contradiction", "tower"],
)
def test_bad_input_gets_a_message_with_its_place(run, notes, status, words):
    done = run("check", "notes.md", notes=notes)
    assert done.returncode == status
    assert [word for word in words if word not in done.stdout + done.stderr] == []


def test_an_unreadable_file_is_given_no_false_place(run):
    assert "notes.md:1" not in run("check", "notes.md", notes=b"Fine.\n\xe9").stdout


def test_contradictory_assumptions_prove_nothing(run):
    notes = "<!-- chalk: assume a > 1 -->\n<!-- chalk: assume a < 0 -->\n\n$$a + 1 = a + 2$$\n"
    [file] = files(run("check", "--format=json", "notes.md", notes=notes))
    assert [step["verdict"] for step in file["steps"]] == ["unchecked"]


def test_an_unreadable_formula_does_not_stop_the_others(run):
    [file] = files(run("check", "--format=json", "notes.md", notes=f"{UNREADABLE}\n{TRUE}"))
    assert [step["verdict"] for step in file["steps"]] == ["unchecked", "proved"]


def test_a_fault_of_ours_does_not_pass_for_a_slip(run, monkeypatch):
    monkeypatch.delenv("CHALKPROOF_TRACEBACK", raising=False)
    monkeypatch.setattr(api, "check", lambda *_, **__: 1 / 0)
    done = run("check", "notes.md", notes=TRUE)
    assert done.returncode == 2
    assert "ZeroDivisionError" in done.stderr


def test_build_writes_handouts_and_notices_when_they_are_stale(run):
    assert run("build", "notes.md", "--check", notes=TRUE).returncode == 1
    assert written() == []
    assert run("build", "notes.md").returncode == 0
    assert written() == ["notes.html", "notes.md", "notes.pdf", "notes.tex"]
    assert Path("output/notes.pdf").read_bytes().startswith(b"%PDF")
    assert run("build", "notes.md", "--check").returncode == 0

    before = Path("output/notes.md").read_bytes()
    done = run("build", "notes.md", "--check", notes=TRUE + "\nOne more sentence.\n")
    assert done.returncode == 1
    assert "notes.tex is out of date" in done.stdout
    assert Path("output/notes.md").read_bytes() == before


def test_build_skips_only_the_document_with_an_error(run):
    Path("good.ja.md").write_text(TRUE)
    done = run("build", "notes.md", "good.ja.md", "--to", "tex", "--out", "a/b", notes=SLIP)
    assert done.returncode == 1
    assert "error[wrong-step]" in done.stdout
    assert written("a/b") == ["good.ja.tex"]


def test_build_prints_template_syntax_as_text(run):
    assert run("build", "notes.md", "--to", "md", notes=TRUE + "\n{{ 6 * 7 }}\n").returncode == 0
    assert "{{ 6 " in Path("output/notes.md").read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        ["build", "notes.md", "--out", "."],
        ["build", "notes.md", "--out", "notes.md"],
        ["build", "notes.md", "other/notes.md"],
        ["export", "notes.md", "--of", "E", "--wrt", "w", "-o", "other/../notes.md"],
    ],
)
def test_no_output_replaces_a_source_or_another_output(run, arguments):
    Path("other").mkdir()
    Path("other/notes.md").write_text(TRUE)
    assert run(*arguments, notes=MODEL).returncode == 2
    assert written(".") == ["notes.md", "other"]
    assert Path("notes.md").read_text() == MODEL


def test_a_derivation_passes_a_strict_check_after_its_source(run):
    done = run("derive", "notes.md", "--of", "E", "--wrt", "w", notes=MODEL)
    assert done.returncode == 0
    checked = run("check", "--strict", "--format=json", "notes.md", notes=f"{MODEL}\n{done.stdout}")
    assert checked.returncode == 0
    assert "proved" in {step["verdict"] for step in files(checked)[0]["steps"]}


def test_an_exported_module_gives_the_value_and_gradients(run):
    call = ["export", "notes.md", "--of", "E", "--wrt", "w", "--wrt", "b"]
    assert run(*call, "-o", "model.py", notes=MODEL).returncode == 0
    assert run(*call).stdout == Path("model.py").read_text()
    value, gradients = runpy.run_path("model.py")["value_and_grad"](
        w=np.array([1.0, 2.0]), b=1.0, x=np.array([[1.0, 0.0], [1.0, 1.0]]), t=np.array([0.0, 1.0])
    )
    assert value == pytest.approx(13)
    assert gradients["w"] == pytest.approx([10, 6])
    assert gradients["b"] == pytest.approx(10)


@pytest.mark.parametrize(
    ("name", "slips"),
    [
        ("binary-cross-entropy", 3),
        ("binary-cross-entropy.ja", 3),
        ("entropy", 4),
        ("softmax", 0),
        ("least-squares", 0),
        ("gaussian", 0),
        ("kl-divergence", 0),
        ("bayes-and-elbo", 0),
        ("bayesian-linear-regression", 0),
        ("backpropagation", 0),
    ],
)
def test_each_derivation_is_proved_and_its_planted_slips_are_caught(run, name, slips):
    done = run("check", "--strict", "--format=json", str(DERIVATIONS / f"{name}.md"))
    [file] = files(done)
    assert done.returncode == 0
    assert len(file.get("expected", [])) == slips
    # A claim that was misread as a definition would pass a strict check as `given`.
    source = (DERIVATIONS / f"{name}.md").read_text(encoding="utf-8").split("\n")
    given = [s for s in file["steps"] if s["display"] and s["verdict"] == "given"]
    assert [s for s in given if ":=" not in source[s["line"] - 1]] == []


def test_the_readme_shows_a_real_report(run):
    readme = (DERIVATIONS.parent / "README.md").read_text(encoding="utf-8")
    [notes] = re.findall(r"```latex\n(.*?)```", readme, re.DOTALL)
    [shown] = re.findall(r"\$ chalkproof check notes.md\n(.*?)```", readme, re.DOTALL)
    assert run("check", "notes.md", notes=notes).stdout == shown


def python(*arguments, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | environment, check=False)


def test_starting_imports_nothing_heavy():
    loaded = python("-c", "import sys, chalkproof.cli; print(*sys.modules)").stdout.split()
    assert b"chalkproof.cli" in loaded
    assert not {b"sympy", b"numpy", b"z3", b"flint", b"jinja2", b"markdown_it"} & set(loaded)


def test_the_report_is_the_same_under_any_hash_seed_and_locale(tmp_path):
    notes = tmp_path / "平方.md"
    notes.write_text(SLIP, encoding="utf-8")
    command = ["-m", "chalkproof", "check", "--no-cache", "--verbose", str(notes)]
    first = python(*command, PYTHONHASHSEED="1")
    second = python(*command, PYTHONHASHSEED="2", PYTHONIOENCODING="ascii")
    assert (first.returncode, first.stderr) == (1, b"")
    assert "平方.md:6:10".encode() in first.stdout
    assert second.stdout == first.stdout


def test_the_version_is_the_packages(run):
    project = tomllib.loads((DERIVATIONS.parent / "pyproject.toml").read_text())["project"]
    assert run("--version").stdout == f"chalkproof {project['version']}\n"


def checked_input(data, *arguments):
    command = [sys.executable, "-m", "chalkproof", "check", "-", *arguments]
    return subprocess.run(command, input=data, capture_output=True, check=False)


def test_standard_input_is_checked_as_markdown():
    done = checked_input("\ufeff二 $2 + 2 = 5$\r\n".encode())
    assert done.returncode == 1 and b"stdin.md:1:12" in done.stdout
    assert checked_input(b"$2 + 2 = 4$", "--strict").returncode == 0


def test_the_name_of_standard_input_gives_its_format_and_its_place(tmp_path):
    (tmp_path / "three.tex").write_text(r"\newcommand{\k}{3}")
    (tmp_path / "notes.tex").write_text("$1 = 1$")
    for end, status in ((b"4", 0), (b"5", 1)):
        text = rb"\input{three} \[ \k + 1 = %b \]" % end
        done = checked_input(text, "--strict", "--stdin-name", str(tmp_path / "notes.tex"))
        assert done.returncode == status


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (b"$1 = \xff$", (), b"stdin.md:1:6: byte 0xff is not UTF-8"),
        (b"$1 = 1$", ("--fix",), b"cannot mend standard input"),
        (b"$1 = 1$", ("--stdin-name", "a.doc"), b"unknown format"),
        (b"", (), b"no formula found in stdin.md"),
    ],
)
def test_standard_input_is_refused_with_its_cause(data, arguments, message):
    done = checked_input(data, *arguments)
    assert done.returncode == 2 and message in done.stderr
