"""Times a cold check of a collection of documents, and measures the memory of all its processes.

With `--together`, several collections and copies of them are one check, which begins with an
empty cache unless CHALKPROOF_CACHE_DIR names one.

A folder's `manifest.tsv` gives each file's `repo`, `path` and `role` (`document` or `macros`).
Exits with 1 if a target is missed. Needs Linux, for `/proc`.
"""

import argparse
import csv
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from cold_check import CHECK, ROOT, session_kilobytes

MAX_SECONDS = 300
MAX_MEGABYTES = 1000
DOCUMENTS = ROOT.parent / "shared" / "acceptance" / "documents"


def projects(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """The arguments that check each project, since each has macros of its own."""
    found: dict[str, list[str]] = {}
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        for row in csv.DictReader(manifest, delimiter="\t"):
            path = folder / row["repo"].replace("/", "+") / row["path"]
            if row["role"] == "document":
                found.setdefault(row["repo"], []).append(str(path))
            elif row["role"] == "macros":
                found.setdefault(row["repo"], []).insert(0, f"--macros={path}")
    yield from found.items()


def measured(command: list[str]) -> tuple[int, int, float, float]:
    """Files, steps, seconds and megabytes."""
    peak, start = 0, time.perf_counter()
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(command, stdout=output, start_new_session=True) as process:
            while process.poll() is None:
                peak = max(peak, session_kilobytes(process.pid))
                time.sleep(0.1)
        elapsed = time.perf_counter() - start
        if process.returncode not in (0, 1) or not peak:
            sys.exit(f"could not measure {' '.join(command)[:200]}")
        output.seek(0)
        files = json.load(output)["files"]
    return len(files), sum(len(file["steps"]) for file in files), elapsed, peak * 1024 / 1e6


def show(name: str, files: int, steps: int, seconds: float, megabytes: float) -> None:
    print(f"| {name} | {files} | {steps} | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)


def together(folders: list[Path], copies: int, scratch: Path) -> list[str]:
    """The one command that checks every copy of every document."""
    documents = []
    for copy, (number, folder) in product(range(copies), enumerate(folders)):
        shutil.copytree(folder, home := scratch / f"{copy}-{number}")
        documents += [x for _, own in projects(home) for x in own if not x.startswith("--")]
    os.environ.setdefault("CHALKPROOF_CACHE_DIR", str(scratch / "cache"))
    return [*(word for word in CHECK if word != "--no-cache"), *documents]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[DOCUMENTS])
    parser.add_argument("--together", type=int, metavar="COPIES", help="in one check")
    options = parser.parse_args()
    for folder in options.folders:
        if not (folder / "manifest.tsv").is_file():
            parser.error(f"{folder} has no manifest.tsv")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Project | Files | Steps | Time | Peak memory |\n|---|---|---|---|---|")
    if options.together:
        with tempfile.TemporaryDirectory() as scratch:
            row = measured(together(options.folders, options.together, Path(scratch)))
        show(f"{options.together} of each", *row)
        return int(row[-1] >= MAX_MEGABYTES)
    rows = []
    for name, arguments in (x for folder in options.folders for x in projects(folder)):
        rows.append(measured(CHECK + arguments))
        show(name, *rows[-1])
    files, steps, seconds, megabytes = zip(*rows, strict=True)
    show("all", sum(files), sum(steps), sum(seconds), max(megabytes))
    met = sum(seconds) < MAX_SECONDS and max(megabytes) < MAX_MEGABYTES
    print(f"\nTargets ({MAX_SECONDS} s, {MAX_MEGABYTES} MB): {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
