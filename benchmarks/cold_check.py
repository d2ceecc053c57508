"""Times a cold `chalkproof check` against `python -c "import sympy"`, and measures its memory.

The two commands take turns within one run, so that their ratio means the same on a fast machine
and a slow one. Exits with 1 if a document misses a target. Needs Linux, for `/proc`.
"""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MAX_RATIO = 2.5
MAX_MEGABYTES = 300

ROOT = Path(__file__).resolve().parent.parent
POSTS = ROOT.parent / "shared" / "acceptance" / "posts"
YARDSTICK = [sys.executable, "-c", "import sympy"]
CHECK = [sys.executable, "-m", "chalkproof", "check", "--no-cache", "--format", "json"]


def default_cases() -> Iterator[tuple[str, list[str]]]:
    """The acceptance posts with their context files where they exist, else the derivations."""
    if not POSTS.is_dir():
        yield from ((path.name, [str(path)]) for path in sorted(ROOT.glob("derivations/*.md")))
    for number, context in enumerate(sorted(POSTS.glob("*.context")), 1):
        [post] = POSTS.glob(f"{context.stem}_*.txt")
        yield f"post {number}", [str(post), "--context", str(context)]


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode not in (0, 1) or done.stderr:
        sys.exit(f"{' '.join(command)} failed: {done.stderr}")
    return elapsed


def session_kilobytes(leader: int) -> int:
    """The memory of a process and its workers, with each shared page counted once (PSS)."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it may exit at any moment
            if os.getsid(int(process.name)) == leader:
                lines = (process / "smaps_rollup").read_text().splitlines()
                total += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return total


def peak_megabytes(command: list[str]) -> float:
    """Sampled in a run of its own, since sampling slows the process."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as process:
        while process.poll() is None:
            peak = max(peak, session_kilobytes(process.pid))
            time.sleep(0.005)
    if not peak:
        sys.exit("cannot measure memory: this system has no /proc/PID/smaps_rollup")
    return peak * 1024 / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="*", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    cases = [(path.name, [str(path)]) for path in arguments.documents] or default_cases()

    # Without saved bytecode the yardstick is several times slower, which flatters the ratio.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Document | Check | `import sympy` | Ratio | Peak memory |\n|---|---|---|---|---|")
    met = True
    for name, case in cases:
        for command in (CHECK + case, YARDSTICK):
            seconds(command)  # saves the bytecode and fills the system's file cache
        megabytes = peak_megabytes(CHECK + case)
        pairs = [(seconds(CHECK + case), seconds(YARDSTICK)) for _ in range(arguments.rounds)]
        check, yardstick = (statistics.median(times) for times in zip(*pairs, strict=True))
        ratio = statistics.median(ours / theirs for ours, theirs in pairs)
        print(f"| {name} | {check:.2f} s | {yardstick:.2f} s | {ratio:.1f} | {megabytes:.0f} MB |")
        met &= ratio <= MAX_RATIO and megabytes < MAX_MEGABYTES
    print(f"\nTargets ({MAX_RATIO} times, {MAX_MEGABYTES} MB): {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
