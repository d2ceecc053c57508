from pathlib import Path

import pytest

from chalkproof.cli import main

FILES = [".github/workflows/chalkproof.yml", "chalkproof.toml", "derivations/sigmoid.md"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_new_folder_passes_strictly_and_builds(monkeypatch):
    assert main(["init", "course/week 1"]) == 0
    monkeypatch.chdir("course/week 1")
    assert sorted(path.as_posix() for path in Path().rglob("*") if path.is_file()) == FILES
    assert main(["check", "--strict"]) == 0
    assert main(["build"]) == 0
    assert Path("output/sigmoid.pdf").read_bytes().startswith(b"%PDF")


def test_nothing_is_overwritten(capsys):
    Path("chalkproof.toml").write_text("not even TOML")
    Path("derivations").mkdir()
    Path(FILES[2]).symlink_to("absent.md")
    assert main(["init"]) == 0
    assert Path("chalkproof.toml").read_text() == "not even TOML"
    assert not Path(FILES[2]).exists()
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[:3]] == [
        "kept",
        "kept",
        "wrote",
    ]


def test_a_file_is_no_folder(capsys):
    Path("taken").write_text("mine")
    assert main(["init", "taken"]) == 2
    assert "cannot make the folder taken" in capsys.readouterr().err


def test_the_workflow_is_the_documented_one():
    main(["init"])
    documented = (Path(__file__).parent.parent / "docs" / "workflow.yml").read_text()
    ours = Path(FILES[0]).read_text().replace("paths: derivations", "paths: .")
    assert ours.splitlines()[1:] == documented.splitlines()[1:]
