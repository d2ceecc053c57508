"""Times the language server from an edit to its diagnostic, and watches its memory.

Each edit puts a slip into a proved step of a chapter, or takes it out again. Exits with 1 if a
target is missed. Needs Linux, for `/proc`.
"""

import argparse
import os
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from cold_check import ROOT, YARDSTICK, seconds
from recheck import written

sys.path.insert(0, str(ROOT / "tests"))
from lsp_client import Editor, offset_of  # noqa: E402

MAX_RATIO = 0.5
MAX_GROWTH = 1.1  # of memory, over the second half of the edits
SECTIONS = 250  # of the chapter that is made up if none is given: 4,000 lines
PATIENCE = 2  # seconds, after which a slip counts as not marked
WHOLE_PASS = 1800  # seconds


def megabytes(server: int) -> float:
    tasks = Path(f"/proc/{server}/task").glob("*/children")
    processes = [server, *(int(pid) for task in tasks for pid in task.read_text().split())]
    texts = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in processes)
    return sum(int(re.findall(r"^Pss: *(\d+)", text, re.M)[0]) for text in texts) * 1024 / 1e6


def settled_ends(editor: Editor, uri: str) -> list[int]:
    """Where the proved steps end, once the whole chapter is judged."""
    editor.diagnostics(uri, patience=WHOLE_PASS)
    while True:
        started, hints = time.perf_counter(), editor.hints(uri)
        if time.perf_counter() - started < 4.5:  # else the server answered with what it had
            return [offset_of(editor.texts[uri], hint["position"]) for hint in hints]


def edit(editor: Editor, uri: str, at: int, slip: str) -> float | None:
    """Seconds until the slip is marked; `None` if it is not."""
    line = editor.texts[uri].count("\n", 0, at)
    known = editor.published[uri]["diagnostics"]
    started = time.perf_counter()
    editor.type(uri, at, at, slip)
    try:
        editor.diagnostics(uri, lambda now: near(now, line) > near(known, line), patience=PATIENCE)
        return time.perf_counter() - started
    except AssertionError:
        return None
    finally:
        editor.type(uri, at, at + len(slip), "")
        editor.diagnostics(uri, lambda now: near(now, line) == near(known, line))


def near(diagnostics: list[dict], line: int) -> int:
    return sum(abs(found["range"]["start"]["line"] - line) < 3 for found in diagnostics)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter", nargs="?", type=Path, help="read beside its own settings")
    parser.add_argument("--places", type=int, default=15, help="at which an edit is timed")
    parser.add_argument("--edits", type=int, default=1000, help="over which memory is watched")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("CHALKPROOF_CACHE_DIR", folder)
        chapter = (arguments.chapter or written(Path(folder, "chapter.md"), SECTIONS)).absolute()
        editor = Editor(chapter.parent)
        uri = editor.open(chapter.as_uri(), chapter.read_text(encoding="utf-8"))
        ends, draw, times = settled_ends(editor, uri), random.Random(0), []
        for at in draw.sample(ends, min(arguments.places, len(ends))):
            times.append(edit(editor, uri, at, f" + {random.randrange(2, 999)}"))
            settled_ends(editor, uri)
        yardstick = statistics.median(seconds(YARDSTICK) for _ in range(5))
        memory = [megabytes(editor.process.pid)]
        for number in range(1, arguments.edits // 2 + 1):
            at, slip = draw.choice(ends), f" + {number}"
            for change in ((at, at, slip), (at, at + len(slip), "")):
                editor.type(uri, *change)
                editor.request("textDocument/hover", editor.place(uri, at - 1))
            if number % max(arguments.edits // 8, 1) == 0:
                settled_ends(editor, uri)
                memory.append(megabytes(editor.process.pid))
        editor.close()
    marked = [one for one in times if one is not None]
    median, growth = statistics.median(marked), memory[-1] / memory[len(memory) // 2]
    print(f"{chapter.name}: {len(marked)} of {len(times)} slips were marked")
    print(f"Edit to diagnostic: median {median:.3f} s, at most {max(marked):.3f} s")
    print(
        f"That is {median / yardstick:.2f} imports of SymPy ({yardstick:.2f} s); target {MAX_RATIO}"
    )
    print(f"Memory over {arguments.edits} edits, in MB:", *(f"{one:.0f}" for one in memory))
    return 0 if median / yardstick <= MAX_RATIO and growth <= MAX_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
