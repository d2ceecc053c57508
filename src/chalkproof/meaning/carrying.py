"""Definitions that authors leave to the reader."""

from dataclasses import replace

from chalkproof.meaning.scope import Defined, Head, Scope
from chalkproof.notation.atoms import Atom, Row, atoms_in, spell
from chalkproof.notation.parser import parse


def carried_over(scope: Scope, stem: str, index: Row) -> Defined | None:
    """After `y := σ(wx)`, an undefined `y_n` is `σ(w x_n)`, if the document has an `x_n`."""
    entry = scope.definitions.get(stem)
    if not entry or entry.firmness == "special" or len(index) != 1 or index[0].kind != "letter":
        return None
    if entry.firmness == "plain" and not scope.survey.has("differentiated", stem + "_"):
        return None  # after `y = ax`, the y_i are usually the data
    if any(atom.text == index[0].text for atom in atoms_in(entry.body)):
        return None
    body = _indexed(scope, entry.body, index, {stem})
    if body == entry.body:
        return None
    doubt = f"{stem}_{index[0].text} is taken to be {stem} for one example; `define` it"
    return replace(entry, head=Head(stem + "_{#}", (index,)), body=body, doubt=doubt)


def sample_mean(scope: Scope, name: str) -> Defined | None:
    r"""`\bar{x}` is the mean of the `x_i`, where those are summed from 1 to a named size."""
    if not name.startswith(r"\bar{") or not name.endswith("}") or "_" in name:
        return None
    stem = name.removeprefix(r"\bar{")[:-1]
    for index, total in scope.survey.limits.items():
        size = spell(total.sup or ())
        if (
            scope.survey.has("indexed", f"{stem}_{index}")
            and spell(total.sub or ()) == f"{index}=1"
        ):
            if size.isalpha():
                body = rf"\frac{{1}}{{{size}}} \sum_{{{index}=1}}^{{{size}}} {stem}_{index}"
                doubt = f"{name} is taken to be the mean of the {stem}_{index}; `define` it"
                return Defined(Head(name), parse(body), "plain", doubt=doubt)
    return None


def _indexed(scope: Scope, row: Row, index: Row, within: set[str]) -> Row:
    def has_members(atom: Atom) -> bool:
        if scope.survey.has("indexed", f"{atom.text}_{index[0].text}"):
            return True
        entry = scope.definitions.get(atom.text) if atom.text not in within else None
        return bool(
            entry and entry.body != _indexed(scope, entry.body, index, within | {atom.text})
        )

    def change(atom: Atom) -> Atom:
        parts = tuple(_indexed(scope, part, index, within) for part in atom.parts)
        sup = atom.sup and _indexed(scope, atom.sup, index, within)
        carries = atom.kind == "letter" and atom.sub is None and has_members(atom)
        return replace(atom, parts=parts, sup=sup, sub=index if carries else atom.sub)

    return tuple(map(change, row))
