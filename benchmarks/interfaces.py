"""Times each command and the Python interface, cold, on a small and a large document.

The documents are made up here: a regression with one link between its score and its cost, and
the same with four, after a long run of other sections.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from cold_check import YARDSTICK, seconds
from recheck import SECTION

PROGRAM = [sys.executable, "-m", "chalkproof"]
SIZES = {"small": (1, 0), "large": (4, 100)}  # links, and other sections
LINKS = (r"\tanh(Z)", r"\log(1 + e^{Z})", r"\frac{Z}{\sqrt{1 + Z^2}}")
SCRIPT = "import chalkproof, sys; chalkproof.load(sys.argv[1], cache=False).function('E', ['w'])"


def document(links: int, sections: int) -> str:
    names = [f"{letter}_n" for letter in "zabdf"[: links + 1]]
    lines = [r"z_n := w^\top x_n"]
    for number, (name, before) in enumerate(zip(names[1:], names, strict=False)):
        lines.append(f"{name} := " + LINKS[number % len(LINKS)].replace("Z", before))
    lines.append(rf"E := \sum_{{n=1}}^N ({names[-1]} - t_n)^2")
    lines.append(rf"E = \sum_{{n=1}}^N ({names[-1]}^2 - 2 {names[-1]} t_n + t_n^2)")
    others = "".join(SECTION.replace("K", str(k + 2)) for k in range(sections))
    model = "<!-- chalk: reset -->\n\n<!-- chalk: assume w, x_n \\in \\mathbb{R}^D -->\n"
    return f"{others}\n# A model\n\n{model}" + "".join(f"\n$$\n{line}\n$$\n" for line in lines)


def commands(path: Path) -> dict[str, list[str]]:
    file, gradient = [str(path), "--no-cache"], ["--of", "E", "--wrt", "w"]
    return {
        "check": [*PROGRAM, "check", *file],
        "build": [*PROGRAM, "build", *file, "--out", str(path.parent / "output"), "--force"],
        "derive": [*PROGRAM, "derive", *file, *gradient],
        "export": [*PROGRAM, "export", *file, *gradient],
        "load(...).function(...)": [sys.executable, "-c", SCRIPT, str(path)],
    }


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    rows: dict[str, list[float]] = {}
    imports = []
    with tempfile.TemporaryDirectory() as folder:
        for name, size in SIZES.items():
            (path := Path(folder, f"{name}.md")).write_text(document(*size))
            for interface, command in commands(path).items():
                imports.append(seconds(YARDSTICK))
                rows.setdefault(interface, []).append(seconds(command))
    yardstick = statistics.median(imports)
    print(f"In imports of SymPy, which takes {yardstick:.2f} s\n")
    print("| Interface |", " | ".join(SIZES), "|\n|---|--:|--:|")
    for interface, times in rows.items():
        print(f"| `{interface}` |", " | ".join(f"{one / yardstick:.1f}" for one in times), "|")


if __name__ == "__main__":
    main()
