"""Times `chalkproof build`, with its verdicts cached, against `python -c "import sympy"`.

A build writes all four formats of one handout. The two commands take turns, and both the time on
the clock and the processor's time are given. Exits with 1 if a handout misses the target in either.
"""

import argparse
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from cold_check import ROOT, YARDSTICK

MAX_RATIO = 3
FORMATS = ("tex", "md", "pdf", "html")
BUILD = [sys.executable, "-m", "chalkproof", "build", "--cache", "--to", ",".join(FORMATS)]


def times(command: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, before = time.perf_counter(), used()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed: {done.stdout}{done.stderr}")
    return time.perf_counter() - start, used() - before


def measure(document: Path, out: Path, rounds: int) -> tuple[str, bool]:
    command = [*BUILD, str(document), "--out", str(out)]
    times(command), times(YARDSTICK)  # fills the cache, and saves the bytecode
    pairs = [(times(command), times(YARDSTICK)) for _ in range(rounds)]
    if not all((out / f"{document.stem}.{suffix}").is_file() for suffix in FORMATS):
        sys.exit(f"{document} was not built in every format")
    cells, met = [document.name], True
    for clock in (0, 1):
        build, yardstick = (median(pair[side][clock] for pair in pairs) for side in (0, 1))
        ratio = median(ours[clock] / theirs[clock] for ours, theirs in pairs)
        cells += [f"{build:.2f} s", f"{yardstick:.2f} s", f"{ratio:.1f}"]
        met &= ratio <= MAX_RATIO
    return " | ".join(cells), met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="*", type=Path, help="(default: the derivations)")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Handout | Build | `import sympy` | Ratio | Build, CPU | Import, CPU | Ratio, CPU |")
    print("|---" * 7 + "|")
    all_met = True
    with tempfile.TemporaryDirectory() as name:
        os.environ["CHALKPROOF_CACHE_DIR"] = str(Path(name, "cache"))
        for document in arguments.documents or sorted(ROOT.glob("derivations/*.md")):
            row, met = measure(document, Path(name, "output"), arguments.rounds)
            print(f"| {row} |", flush=True)
            all_met &= met
    print(f"\nTarget (at most {MAX_RATIO} times): {'met' if all_met else 'missed'}")
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
