"""Counts each rule's real and false errors on labelled collections of documents.

An error with no label in `labels.tsv` counts as false. Exits with 1 if a rule is under 9 in 10,
or has under ten errors and one of them is false.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from corpus import DOCUMENTS, projects
from recheck import CACHED

from chalkproof.judge.rules import RULES

LABELS = Path(__file__).with_name("labels.tsv")


def errors_in(folder: Path) -> Iterator[tuple[str, str]]:
    """The place and the rule of each error in a step."""
    for repo, arguments in projects(folder):
        done = subprocess.run(CACHED + arguments, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"could not check {repo}: {done.stderr.strip()}")
        for file in json.loads(done.stdout)["files"]:
            path = os.path.relpath(file["path"], folder)
            for finding in file["findings"]:
                if finding["severity"] == "error" and finding.get("rule"):
                    cell = f"cell {finding['cell']}:" if "cell" in finding else ""
                    yield f"{path}:{cell}{finding['line']}", finding["rule"]


def earns_its_place(real: int, false: int) -> bool:
    return not false or (real + false >= 10 and real >= 9 * false)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", default=[DOCUMENTS])
    parser.add_argument("--labels", type=Path, default=LABELS)
    options = parser.parse_args()
    with options.labels.open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        slips = {row["place"] for row in rows if row["label"] == "real"}
    real: Counter[str] = Counter()
    false: Counter[str] = Counter()
    for folder in options.folders:
        for place, rule in errors_in(folder):
            (real if place in slips else false)[rule] += 1
            if place not in slips:
                print(f"false: {place} ({rule})")
    print("| Rule | Real | False |\n|---|---|---|")
    for rule in RULES:
        print(f"| `{rule}` | {real[rule]} | {false[rule]} |")
    return int(not all(earns_its_place(real[rule], false[rule]) for rule in RULES))


if __name__ == "__main__":
    sys.exit(main())
