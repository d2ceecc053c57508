import os

import pytest

from chalkproof.errors import ChalkproofError
from chalkproof.files import stale, write


def test_a_file_is_stale_until_it_is_written(tmp_path):
    path = tmp_path / "new" / "notes.tex"
    assert stale(path, b"one")
    write(path, b"one")
    assert not stale(path, b"one")
    assert stale(path, b"two")
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "notes.tex"
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(ChalkproofError, match="notes.tex: No space left"):
        write(path, b"new")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]
