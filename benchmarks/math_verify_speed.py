"""Times Chalkproof beside Math-Verify, on the true steps of the acceptance set's errata.

Each has one process, and its imports are not timed. Needs the `benchmark` group. Exits with 1 if
the target is missed.
"""

import logging
import sys
import time
import tomllib
from importlib.metadata import version

import math_verify
from median_step import CASE_FILES, SLIP, Stopwatch, import_the_program

from chalkproof.judge.documents import judge_document
from chalkproof.read import read_text

LEAST_RATIO = 15


def ours(text: str) -> list[tuple[str, str, bool]]:
    """The sides of each equality that is a claim, and whether it is confirmed."""
    steps = judge_document(read_text(text, "case.md"), Stopwatch()).report.steps
    claims = (step for step in steps if step.verdict != "given" and step.relation == "=")
    return [(step.left, step.right, step.verdict in ("proved", "tested")) for step in claims]


def theirs(left: str, right: str) -> bool:
    return math_verify.verify(*(math_verify.parse(f"${side}$") for side in (left, right)))


def main() -> int:
    if not CASE_FILES[0].is_file():
        sys.exit(f"there is no {CASE_FILES[0]}")
    logging.disable()  # it warns of each comparison that it gives up
    cases = tomllib.loads(CASE_FILES[0].read_text(encoding="utf-8"))["case"]
    import_the_program()
    ours("$(a + 1)^2 = a^2 + 2a + 1$"), theirs("(a + 1)^2", "a^2 + 2a + 1")
    started = time.process_time()
    steps = [step for case in cases for step in ours(SLIP.sub(r"\1", case["text"]))]
    our_time = time.process_time() - started
    confirmed = sum(theirs(left, right) for left, right, _ in steps)
    their_time = time.process_time() - started - our_time
    print(f"| Of {len(steps)} true equalities | Confirmed | Processor time |\n|---|---|---|")
    print(f"| Chalkproof | {sum(step[2] for step in steps)} | {our_time:.1f} s |")
    print(f"| Math-Verify {version('math-verify')} | {confirmed} | {their_time:.1f} s |")
    print(f"\nIt takes {their_time / our_time:.1f} times as long; target at least {LEAST_RATIO}")
    return int(their_time < LEAST_RATIO * our_time)


if __name__ == "__main__":
    sys.exit(main())
