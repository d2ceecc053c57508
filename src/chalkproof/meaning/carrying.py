"""After `y := σ(wx)`, an undefined `y_n` is `σ(w x_n)`, if the document has an `x_n`."""

from dataclasses import replace

from chalkproof.meaning.scope import Defined, Head, Scope
from chalkproof.notation.atoms import Atom, Row, atoms_in


def carried_over(scope: Scope, stem: str, index: Row) -> Defined | None:
    entry = scope.definitions.get(stem)
    if not entry or entry.firmness == "special" or len(index) != 1 or index[0].kind != "letter":
        return None
    if any(atom.text == index[0].text for atom in atoms_in(entry.body)):
        return None
    body = _indexed(scope, entry.body, index, {stem})
    if body == entry.body:
        return None
    doubt = f"{stem}_{index[0].text} is taken to be {stem} for one example; `define` it"
    return replace(entry, head=Head(stem + "_{#}", (index,)), body=body, doubt=doubt)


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
