import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from support import document

import chalkproof
from chalkproof import read
from chalkproof.bind.chain import Chain
from chalkproof.cache.store import Store, program_digest
from chalkproof.cli import main
from chalkproof.judge.workers import Workers

NOTES = document(
    "!# Squares",
    "assume h > 0",
    "g := (h + 1)^2",
    "g - 1 = h^2 + 2h = h (h + 2)",
    "!# Cubes",
    "(p + q)^3 = (p + q)^2 (p + q) = p^3 + 3p^2 q + 2p q^2 + q^3",
)


@pytest.fixture
def judged(tmp_path, monkeypatch):
    """The first side of each chain that reaches a worker."""
    monkeypatch.chdir(tmp_path)
    Path("notes.md").write_text(NOTES)
    sides, submit = [], Workers.submit

    def noting(workers, job):
        if isinstance(job, Chain):
            sides.append(job.sides[0].text)
        return submit(workers, job)

    monkeypatch.setattr(Workers, "submit", noting)
    return sides


@pytest.mark.parametrize(
    ("old", "new", "again"),
    [
        ("", "", []),
        ("# Squares", "# Preface\n\nWords.\n\n# Squares", []),
        ("g := (h + 1)^2", r"g   :=  \left( h + 1 \right)^2", []),
        ("g := (h + 1)^2", "g := (h + 2)^2", ["g-1"]),
        ("h > 0", "h > 1", ["g-1"]),
        ("2p q^2", "3p q^2", ["(p+q)^{3}"]),
        ("= p^3", "=   p^3", ["(p+q)^{3}"]),
    ],
)
def test_an_edit_costs_only_the_chains_that_it_touches(judged, old, new, again):
    chalkproof.check("notes.md")
    judged.clear()
    Path("notes.md").write_text(NOTES.replace(old, new))
    reports = chalkproof.check("notes.md")
    assert judged == again
    assert reports == chalkproof.check("notes.md", cache=False)


@pytest.mark.parametrize("name", ["defs.tex", "later.tex", "facts", "more.tex", "part.tex"])
def test_a_change_to_any_input_is_seen(judged, name):
    files = {"defs.tex": r"\def\k{2}", "more.tex": r"\def\m{3}", "facts": "define c = 1"}
    files["part.tex"] = r"$$\k + \m + c = 6$$"
    files["main.tex"] = r"\input{defs} \IfFileExists{later}{\input{later}}{} \input{part}"
    for file, text in files.items():
        Path(file).write_text(text)

    def verdicts():
        reports = chalkproof.check("main.tex", context="facts", macros="more.tex")
        return [step.verdict for report in reports for step in report.steps]

    assert verdicts() == verdicts() == ["proved"]
    text = files.get(name, files["defs.tex"])
    Path(name).write_text(text.translate(str.maketrans("1236", "9999")))
    assert verdicts() == ["refuted"]


@pytest.mark.parametrize(
    "damage",
    [lambda t: t[:50], lambda t: "[]", lambda t: "", lambda t: t.replace("refuted", "proved")],
)
def test_a_damaged_entry_is_computed_again(judged, cache_folder, damage):
    reports = chalkproof.check("notes.md")
    for entry in cache_folder.iterdir():
        entry.write_text(damage(entry.read_text()))
    assert chalkproof.check("notes.md") == reports


def test_a_folder_that_cannot_be_written_is_harmless(judged, monkeypatch):
    monkeypatch.setenv("CHALKPROOF_CACHE_DIR", "notes.md/cache")
    assert chalkproof.check("notes.md") == chalkproof.check("notes.md", cache=False)


def test_no_cache_neither_writes_nor_reads(judged, cache_folder):
    main(["check", "--no-cache", "notes.md"])
    assert list(cache_folder.iterdir()) == []
    main(["check", "notes.md"])
    main(["check", "--no-cache", "notes.md"])
    assert judged.count("g-1") == 3


def test_load_shares_the_cache(judged):
    assert [chalkproof.load("notes.md").check()] == chalkproof.check("notes.md")
    assert judged.count("g-1") == 1


def test_a_step_that_was_given_up_is_not_kept(judged, monkeypatch, cache_folder):
    run = Workers.run
    monkeypatch.setattr(Workers, "run", lambda *call: replace(run(*call), abandoned={0: ""}))
    chalkproof.check("notes.md")
    assert judged
    assert list(cache_folder.iterdir()) == []


def test_other_processes_find_the_same_entries_and_import_little(judged, cache_folder):
    def modules(call, seed):
        code = f"import sys, chalkproof.cli; chalkproof.{call}; print(*sys.modules)"
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return subprocess.check_output([sys.executable, "-c", code], env=environment).split()

    chalkproof.check("notes.md")
    entries = set(cache_folder.iterdir())
    modules("load('notes.md').check()", "5")
    loaded = modules("cli.main(['check', 'notes.md'])", "6")
    assert set(cache_folder.iterdir()) == entries
    assert not {b"sympy", b"numpy", b"markdown_it", b"chalkproof.judge"} & set(loaded)


def test_the_key_has_the_code(tmp_path):
    for name in "ab":
        (tmp_path / name / "deep").mkdir(parents=True)
        (tmp_path / name / "deep" / "rule.py").write_text(name)
    assert program_digest(tmp_path / "a") != program_digest(tmp_path / "b")


def test_the_store_is_bounded_and_removes_only_its_own(tmp_path):
    (tmp_path / "mine.json").write_text("{}")
    store = Store(tmp_path, limit=100_000)
    for number in range(100):
        store.put(str(number), "x" * 5000)
        assert sum(entry.stat().st_size for entry in tmp_path.iterdir()) <= 100_000
    assert (store.get("0"), store.get("99")) == (None, "x" * 5000)
    assert json.loads((tmp_path / "mine.json").read_text()) == {}


def test_writers_at_once_leave_whole_entries(tmp_path):
    def use(number):
        Store(tmp_path).put("key", [number] * 5000)
        return len(set(Store(tmp_path).get("key")))

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(use, range(40))) == {1}


def test_only_workers_load_the_mathematics_of_a_file_with_no_directive(judged):
    Path("notes.md").write_text("$$1 + 1 = 2$$")
    code = "import sys, chalkproof; assert chalkproof.check('notes.md')[0].passes(True)"
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"]).split()
    assert not {b"flint", b"chalkproof.elaborate", b"chalkproof.evaluate"} & set(loaded)


@pytest.fixture
def book(judged):
    Path("main.tex").write_text(r"\documentclass{book}\begin{document}\input{one}\end{document}")
    Path("one.tex").write_text("$$1 + 1 = 2$$")
    return ["main.tex", "one.tex"]


def test_no_worker_starts_for_the_chapters_of_an_unchanged_book(book, monkeypatch):
    first, started = chalkproof.check(book), []
    monkeypatch.setattr(Workers, "start", lambda _, most: started.append(most))
    assert chalkproof.check(book) == first
    assert started == []


def test_a_book_is_read_once(book, monkeypatch):
    paths, read_document = [], read.read_document

    def noting(path, *rest):
        paths.append(str(path))
        return read_document(path, *rest)

    monkeypatch.setattr(read, "read_document", noting)
    assert [step.verdict for step in chalkproof.check(book)[1].steps] == ["proved"]
    assert [path for path in paths if path in book] == ["main.tex"]
