"""Plants one-token slips in the confirmed steps of real documents, and counts those found.

A slip counts only if the evaluator shows that it changes the value of its line.
"""

import argparse
import csv
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chalkproof.bind.chain import Chain
from chalkproof.bind.walk import Placed, Walk
from chalkproof.document import Document, Formula
from chalkproof.elaborate.steps import Question
from chalkproof.judge.assess import Assessor
from chalkproof.judge.chains import judge_chain
from chalkproof.judge.decide import sample
from chalkproof.judge.edits import Edit, Site, is_variable
from chalkproof.judge.least import Means
from chalkproof.judge.rulings import Ruling
from chalkproof.read import read_document
from chalkproof.results import SUSPECT
from chalkproof.syntax.atoms import Unreadable, atoms_in
from chalkproof.syntax.side import tree_of

DOCUMENTS = Path(__file__).parents[2] / "shared" / "acceptance" / "documents"
MIN_ERRORS = 0.6
MIN_ERRORS_OR_SUSPECTS = 0.85


def documents(folder: Path) -> Iterator[Document]:
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    paths = [folder / row["repo"].replace("/", "+") / row["path"] for row in rows]
    for row, path in zip(rows, paths, strict=True):
        if row["role"] == "document":
            pairs = zip(rows, paths, strict=True)
            macros = [p for r, p in pairs if (r["repo"], r["role"]) == (row["repo"], "macros")]
            yield read_document(path, macros=macros)


def slips(chain: Chain, side: int) -> list[Edit]:
    """Another sign, another digit, or another of the chain's letters."""
    site = Site(chain.text, chain.sides[side].row, (), ())
    letters = [a for one in chain.sides for a in atoms_in(one.row) if is_variable(a)]
    edits = []
    for atom in atoms_in(site.row):
        if atom.text in ("+", "-"):
            edits.append(site.over(atom, "+" if atom.text == "-" else "-"))
        elif atom.kind == "number" and atom.text.isdigit():
            edits.append(site.replace(atom.start, atom.stem, str(int(atom.text) + 1)))
        elif is_variable(atom):
            others = sorted({letter.text for letter in letters} - {atom.text})
            if others:
                other = random.Random(f"{chain.text}{atom.start}").choice(others)
                edits.append(site.replace(atom.start, atom.stem, other))
    return edits


def changes_the_value(chain: Chain, side: int, edit: Edit) -> bool:
    row = chain.sides[side].row
    text = chain.text[row[0].start : edit.start] + edit.text + chain.text[edit.end : row[-1].end]
    try:
        reading = Assessor(chain).main
        question = Question(reading, reading.sides[side], "=", reading.edited(tree_of(text)))
        return sample(question.pose(Means(question).full).claim).status == "fails"
    except Unreadable:
        return False


def planted(document: Document, placed: Placed, step: int, edit: Edit) -> Ruling:
    """The ruling on the step, once the document is read again with the slip in it."""
    formula = document.items[placed.item]
    assert isinstance(formula, Formula)
    text = formula.latex.text[: edit.start] + edit.text + formula.latex.text[edit.end :]
    items = list(document.items)
    items[placed.item] = replace(formula, latex=replace(formula.latex, text=text))
    sign = placed.chain.signs[step].start
    for found in Walk(replace(document, items=tuple(items))):
        if isinstance(found, Placed) and found.item == placed.item:
            for number, atom in enumerate(found.chain.signs):
                if atom.start == sign:
                    return judge_chain(found.chain)[number]
    return Ruling("unchecked", "the step was lost", step)


def outcome(ruling: Ruling) -> str:
    if any(remark.severity == "error" for remark in ruling.remarks):
        return "error"
    return "suspect" if any(one.code == SUSPECT for one in ruling.remarks) else ruling.verdict


def displayed_equalities(folder: Path) -> Iterator[tuple[Document, Placed, int]]:
    for document in documents(folder):
        for placed in Walk(document):
            if isinstance(placed, Placed) and placed.chain.display:
                for step, sign in enumerate(placed.chain.signs):
                    if sign.text == "=":
                        yield document, placed, step


def in_context(text: str, edit: Edit) -> str:
    before, after = text[max(0, edit.start - 50) : edit.start], text[edit.end : edit.end + 30]
    return " ".join(f"{before}«{text[edit.start : edit.end]}|{edit.text}»{after}".split())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", default=[DOCUMENTS])
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for folder in options.folders:
        if not (folder / "manifest.tsv").is_file():
            parser.error(f"{folder} has no manifest.tsv")

    steps = [step for folder in options.folders for step in displayed_equalities(folder)]
    chance = random.Random(options.seed)
    chance.shuffle(steps)
    rulings: dict[int, list[Ruling]] = {}
    tally: Counter[str] = Counter()
    for document, placed, step in steps:
        chain = placed.chain
        if tally.total() == options.count:
            break
        if id(chain) not in rulings:
            rulings[id(chain)] = judge_chain(chain)
        if rulings[id(chain)][step].verdict not in ("proved", "tested"):
            continue
        edits = slips(chain, step + 1)
        chance.shuffle(edits)
        if edit := next((e for e in edits[:5] if changes_the_value(chain, step + 1, e)), None):
            ruling = planted(document, placed, step, edit)
            tally[found := outcome(ruling)] += 1
            if found != "error":
                print(f"{document.path.name}: {in_context(chain.text, edit)}")
                print(f"    {found}: {ruling.reason}", flush=True)
    if not tally:
        sys.exit("these documents have no confirmed step to plant a slip in")
    errors = tally["error"] / tally.total()
    either = (tally["error"] + tally["suspect"]) / tally.total()
    print(f"{tally.total()} slips: {dict(tally.most_common())}")
    print(f"An error: {errors:.1%} (target {MIN_ERRORS:.0%})")
    print(f"An error or a suspect step: {either:.1%} (target {MIN_ERRORS_OR_SUSPECTS:.0%})")
    return int(errors < MIN_ERRORS or either < MIN_ERRORS_OR_SUSPECTS or tally["proved"] > 0)


if __name__ == "__main__":
    sys.exit(main())
