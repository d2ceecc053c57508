"""Times the language server from an edit to its diagnostic, and watches its memory.

Exits with 1 if a target is missed. Needs Linux, for `/proc`.
"""

import argparse
import os
import random
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from cold_check import ROOT, YARDSTICK, seconds
from recheck import written

sys.path.insert(0, str(ROOT / "tests"))
from lsp_client import Editor, offset_of  # noqa: E402

MAX_RATIO = 0.5
MAX_GROWTH = 1.1  # of memory, over the second half of the edits
MIN_SLIPS = 15  # that each median rests on
SECTIONS = 250  # of the chapter that is made up if none is given: 4,000 lines
BETWEEN_KEYS = 0.1  # seconds
WHOLE_PASS = 1800  # seconds
FLAGGED = ("refuted", "conditional", "unchecked, and suspect")  # as a hover has them

Keys = list[tuple[int, str]]  # what is typed in turn, and where. The last completes a slip


def in_one_go(text: str, at: int, number: int) -> Keys:
    return [(at, f" + {number}")]


def with_a_brace_open(text: str, at: int, number: int) -> Keys:
    return _in_turn(at, rf" + \frac{{{number}", "}{", "2", "}")


def in_a_new_sentence(text: str, at: int, number: int) -> Keys:
    """After the next line of prose that ends one."""
    prose = re.compile(r"^[^$%\\{}\n]*[a-z]{2}[.:]$|^(?=\n#)|\Z", re.M).search(text, at)
    return _in_turn(prose.end(), " Note", " that", f" ${number} + 1", f" = {number + 2}", "$")


def _in_turn(at: int, *pieces: str) -> Keys:
    return [(at + len("".join(pieces[:done])), piece) for done, piece in enumerate(pieces)]


TYPINGS: dict[str, Callable[[str, int, int], Keys]] = {
    "A number added to a step": in_one_go,
    "A fraction, with a brace open on the way": with_a_brace_open,
    "A new sentence with a formula": in_a_new_sentence,
}


def megabytes(server: int) -> float:
    tasks = Path(f"/proc/{server}/task").glob("*/children")
    processes = [server, *(int(pid) for task in tasks for pid in task.read_text().split())]
    texts = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in processes)
    return sum(int(re.findall(r"^Pss: *(\d+)", text, re.M)[0]) for text in texts) * 1024 / 1e6


def settled_ends(editor: Editor, uri: str) -> list[int]:
    """Where the proved steps end, once the whole chapter is judged."""
    while True:
        started, hints = time.perf_counter(), editor.hints(uri)
        if time.perf_counter() - started < 4.5:  # else the server answered with what it had
            return [offset_of(editor.texts[uri], hint["position"]) for hint in hints]


def verdict_at(editor: Editor, uri: str, at: int) -> str:
    """The server answers once that place is judged."""
    hover = editor.request("textDocument/hover", editor.place(uri, at))
    return hover["contents"]["value"].split("**")[1] if hover else "no step"


def typed(editor: Editor, uri: str, keys: Keys) -> tuple[str, float | None]:
    """The slip's verdict, and the seconds from the last key to its diagnostic. Then undoes it."""
    (start, _), (last, key) = keys[0], keys[-1]
    line, end = editor.texts[uri].count("\n", 0, start), last + len(key)
    known = near(editor.published[uri]["diagnostics"], line)
    for at, piece in keys:
        time.sleep(BETWEEN_KEYS * (at > start))
        started, heard = time.perf_counter(), len(editor.history)
        editor.type(uri, at, at, piece)
    verdict, waited = verdict_at(editor, uri, end - 1), None
    if verdict in FLAGGED:
        editor.diagnostics(uri, lambda now: near(now, line) - known)
        waited = -started + next(
            when
            for when, (_, version, now) in zip(
                editor.times[heard:], editor.history[heard:], strict=False
            )
            if version == editor.versions[uri] and near(now, line) - known
        )
    editor.type(uri, start, end, "")
    verdict_at(editor, uri, start)
    return verdict, waited


def near(diagnostics: list[dict], line: int) -> set[str]:
    """Their messages. That of a slip in a chain may be a few lines from where it was typed."""
    return {x["message"] for x in diagnostics if abs(x["range"]["start"]["line"] - line) < 10}


def time_slips(editor: Editor, uri: str, ends: list[int], places: int) -> bool:
    yardsticks, draw = [], random.Random(0)
    verdicts = {name: Counter() for name in TYPINGS}
    times = {name: [] for name in TYPINGS}
    chosen = draw.sample(ends, min(places, len(ends)))
    for name, typing in TYPINGS.items():
        settled_ends(editor, uri)
        yardsticks += [seconds(YARDSTICK) for _ in range(3)]
        # Upwards, so that an edit need not wait until the text above it is gone through again.
        for at in sorted(chosen, reverse=True):
            keys = typing(editor.texts[uri], at, random.randrange(100, 999))  # new to the cache
            verdict, waited = typed(editor, uri, keys)
            verdicts[name][verdict] += 1
            if waited is not None:
                times[name].append(waited)
            elif typing is in_one_go:
                chosen.remove(at)
    yardstick = statistics.median(yardsticks)
    print(f"The import of SymPy takes {yardstick:.2f} s; the target is {MAX_RATIO} of that.\n")
    print("| Edit | Marked | Median | Ratio | Slowest | Verdicts |\n|---|--:|--:|--:|--:|---|")
    met = True
    for name, marked in times.items():
        median = statistics.median(marked)
        met &= median <= MAX_RATIO * yardstick and len(marked) >= MIN_SLIPS
        print(
            f"| {name} | {len(marked)} of {verdicts[name].total()} | {median:.2f} s",
            f"| {median / yardstick:.2f} | {max(marked):.2f} s | {dict(verdicts[name])} |",
            flush=True,
        )
    return met


def watch_memory(editor: Editor, uri: str, ends: list[int], edits: int) -> bool:
    """In rounds up the chapter, each edit puts in a slip or a word, or takes it out again."""
    draw, memory, pairs = random.Random(1), [megabytes(editor.process.pid)], -(-edits // 8)
    for _ in range(4):
        for at in sorted(draw.choices(ends, k=pairs), reverse=True):
            typing = draw.choice([in_one_go, in_one_go, in_one_go, in_a_new_sentence])
            keys = typing(editor.texts[uri], at, draw.randrange(2, 9999))
            at, slip = keys[0][0], "".join(piece for _, piece in keys)
            for change in ((at, at, slip), (at, at + len(slip), "")):
                editor.type(uri, *change)
                verdict_at(editor, uri, at)
        settled_ends(editor, uri)
        memory.append(megabytes(editor.process.pid))
    print(f"\nMemory over {8 * pairs} edits, in MB:", *(f"{one:.0f}" for one in memory))
    return memory[-1] <= MAX_GROWTH * memory[len(memory) // 2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter", nargs="?", type=Path, help="read beside its own settings")
    parser.add_argument("--places", type=int, default=100, help="at which slips are timed, or 0")
    parser.add_argument("--edits", type=int, default=1000, help="to watch memory over, or 0")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.setdefault("CHALKPROOF_CACHE_DIR", folder)
        chapter = (arguments.chapter or written(Path(folder, "chapter.md"), SECTIONS)).absolute()
        editor = Editor(chapter.parent)
        uri = editor.open(chapter.as_uri(), chapter.read_text(encoding="utf-8"))
        editor.diagnostics(uri, patience=WHOLE_PASS)
        ends = settled_ends(editor, uri)
        print(f"{chapter.name}: {len(ends)} proved steps")
        is_quick = not arguments.places or time_slips(editor, uri, ends, arguments.places)
        is_flat = not arguments.edits or watch_memory(editor, uri, ends, arguments.edits)
        editor.close()
    return 0 if is_quick and is_flat else 1


if __name__ == "__main__":
    sys.exit(main())
