"""Suspect steps, rules, and what a verdict used."""

import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from chalkproof.cli import main
from chalkproof.report import FORMATS, Style
from chalkproof.report.job_summary import job_summary
from chalkproof.results import SUSPECT, FileReport, Finding, Layout, Step, Used

STEP = Step(1, 1, True, "=", "a", "b", "unchecked", "a doubt", Layout(0, None, (0, 1), (1, 2)))
ERROR = Finding(9, 9, 1, "error", "wrong-step", "SURE", 9, rule="one-edit")
WEAK = Finding(1, 1, 1, "warning", SUSPECT, "WEAK", 1, rule="no-rule", likelihood=30)
STRONG = replace(WEAK, message="STRONG", likelihood=90)
ONE = FileReport(Path("a.md"), [STEP] * 2, [ERROR], suspects=[STRONG, WEAK], formulas=1)
TWO = [replace(ONE, findings=[], suspects=[WEAK]), replace(ONE, suspects=[STRONG])]
REPORTS = FORMATS | {"job summary": job_summary}
DOUBTFUL = "$$\n(x + 2)^2 = x^2 + 4x + 4 = x^2 + 4\n$$\n"


def in_order(text):
    return sorted(filter(text.count, ("SURE", "STRONG", "WEAK")), key=text.index)


@pytest.mark.parametrize("name", REPORTS)
def test_suspects_follow_the_findings_and_only_on_request(name):
    assert in_order(REPORTS[name]([ONE], Style())) == ["SURE"]
    assert in_order(REPORTS[name]([ONE], Style(suspect=True))) == ["SURE", "STRONG", "WEAK"]


@pytest.mark.parametrize("name", ["text", "github", "sarif", "job summary"])
def test_the_likeliest_of_all_files_comes_first(name):
    text = REPORTS[name](TWO, Style(suspect=True))
    assert in_order(text) == ["SURE", "STRONG", "WEAK"]
    assert "no slip" in text and "no-rule" not in text


@pytest.mark.parametrize("name", ["text", "github", "job summary"])
def test_the_summary_counts_them_apart_from_warnings(name):
    text = REPORTS[name]([ONE], Style())
    assert "2 unchecked steps are suspect; `check --suspect` shows them." in text
    text = REPORTS[name]([ONE], Style(suspect=True))
    assert "2 unchecked steps are suspect." in text and "1 error." in text


@pytest.mark.parametrize("name", REPORTS)
def test_an_error_names_its_rule(name):
    assert "one-edit" in REPORTS[name]([ONE], Style())


def test_a_suspect_is_no_failure_in_junit():
    report = replace(ONE, steps=[], findings=[])
    root = ElementTree.fromstring(FORMATS["junit"]([report], Style(strict=True, suspect=True)))
    assert (root.get("failures"), root.get("skipped")) == ("0", "2")


def test_what_is_stated_is_shown_apart_from_what_is_guessed():
    used = Used("v is a vector", "notation", guessed=True), Used("a > 0", "premise", line=3)
    reports = [FileReport(Path("a.md"), [replace(STEP, used=used)])]
    text = FORMATS["text"](reports, Style(verbose=True))
    assert "\n  assuming: a > 0 (line 3)\n  guessing: v is a vector\n" in text
    [step] = json.loads(FORMATS["json"](reports, Style()))["files"][0]["steps"]
    assert step["used"] == [
        {"text": "v is a vector", "kind": "notation", "guessed": True},
        {"text": "a > 0", "kind": "premise", "guessed": False, "line": 3},
    ]


@pytest.mark.parametrize("flags", [[], ["--suspect"], ["--suspect", "--fix"]])
def test_a_suspect_changes_neither_the_status_nor_the_file(tmp_path, capsys, flags):
    path = tmp_path / "a.md"
    path.write_text(DOUBTFUL)
    assert main(["check", str(path), *flags]) == 0
    printed = capsys.readouterr().out
    assert "1 unchecked step is suspect" in printed
    assert ("warning[suspect-step]" in printed) == bool(flags)
    assert path.read_text() == DOUBTFUL


def test_a_file_that_is_input_twice_has_its_suspect_once(tmp_path, capsys):
    (tmp_path / "a.tex").write_text(r"\section{A} \input{b} \section{B} \input{b}")
    (tmp_path / "b.tex").write_text(DOUBTFUL)
    main(["check", str(tmp_path / "a.tex"), "--suspect"])
    assert capsys.readouterr().out.count("warning[suspect-step]") == 1
