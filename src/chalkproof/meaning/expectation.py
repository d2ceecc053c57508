"""Expectation, variance and covariance, as sums over the outcomes of an unknown distribution.

Whatever follows from linearity holds for those sums, and nothing else is claimed of them.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from chalkproof.meaning import expression
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.names import is_capital, plain
from chalkproof.meaning.survey import Survey, template_key
from chalkproof.meaning.unfold import OUTCOME
from chalkproof.notation.atoms import Atom, Row, Unreadable, atoms_in, spell, split, summands
from chalkproof.notation.vocabulary import FENCES
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.traverse import children, free_symbols
from chalkproof.terms.tree import (
    ONE,
    UNNAMED_SIZE,
    ZERO,
    Condition,
    Node,
    Ref,
    Term,
    is_function_name,
)

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

WEIGHT = r"\Pr"
_MOMENTS = {"E": "mean", "V": "variance", "var": "variance", "cov": "covariance"}
_USUALLY_RANDOM = ("x", "y", "z", r"\epsilon", r"\varepsilon")
_USUALLY_FIXED = ("a", "b", "c", r"\mu")
_CONDITIONAL = ("|", r"\mid", ";")


def moment(r: Resolver, cursor: Cursor) -> Term | None:
    """The expectation, variance or covariance that begins at the cursor, if one does."""
    atom, bracket = cursor.peek(), cursor.peek(1)
    if atom.text == r"\langle \rangle" and not any(a.text == "," for a in atom.parts[0]):
        kind, bracket, length = "mean", atom, 1
    elif (kind := _kind(r, atom, bracket) or "") and atom.sup is None:
        length = 2
    elif (
        atom.text == r"\mathbb{E}"
        and atom.sup is None
        and bracket.kind not in ("bracket", "mark", "operator")
    ):
        return _unbracketed(r, cursor)
    else:
        return None
    items = split(bracket.parts[0], ",")
    if len(items) != 1 + (kind == "covariance") or any(
        a.text in _CONDITIONAL for a in bracket.parts[0]
    ):
        if kind != "covariance" or len(items) != 1:
            return None
    cursor.place += length
    term = _moment(r, kind, spell(atom.sub or ()).replace("#", ""), items)
    return expression.raised(r, term, bracket.sup)


def _unbracketed(r: Resolver, cursor: Cursor) -> Term:
    """Like a sum, it takes the rest of the product."""
    label = spell(cursor.take().sub or ()).replace("#", "")
    row = summands(cursor.rest)[0]
    cursor.place += len(row)
    return _moment(r, "mean", label, [row])


def _kind(r: Resolver, atom: Atom, bracket: Atom) -> str | None:
    word = plain(atom.text) if atom.kind == "letter" else atom.text.lower()
    if not atom.is_name or bracket.text not in FENCES or bracket.sub or atom.primes:
        return None
    if atom.text in ("E", "V"):
        defined = atom.text in r.scope.definitions or r.scope.function_keys(atom.text)
        capital = any(a.kind == "letter" and is_capital(a.text) for a in atoms_in(bracket.parts[0]))
        if defined or atom.text in r.values - {"E"} or r.survey.has("differentiated", atom.text):
            return None
        if bracket.text == "( )" and not capital:
            return None
    return _MOMENTS.get(word)


def _moment(r: Resolver, kind: str, label: str, items: list[Row]) -> Term:
    if r.distribution not in (None, label):
        raise Unreadable("it has one expectation inside another of a different distribution")
    outer, r.distribution = r.distribution, label
    try:
        values = [r.term(item) for item in items]
    finally:
        r.distribution = outer
    sizes = (ref for ref in free_symbols(*values).values() if ref.domain != "real")
    if size := next((ref for ref in sizes if r.survey.has("random", ref.name)), None):
        raise Unreadable(f"{size.name} is random, and is used as a size or an index")
    r.expects = True
    r.distributions.add(label)
    r.doubt("it may rest on what is known of the distribution")
    if kind == "mean":
        return _mean(label, values[0])
    first, second = (t.minus(value, _mean(label, value)) for value in (values[0], values[-1]))
    if r.shaper.shape(second) != t.SCALAR:
        return _mean(label, r.shaper.multiply([first, t.call("transpose", second)]))
    return _mean(label, t.Mul((first, second)))


def _weight(label: str) -> Ref:
    return Ref(f"{WEIGHT}^{{{label}}}_{{#}}" if label else WEIGHT + "_{#}", (OUTCOME,))


def _outcomes(label: str) -> Ref:
    return Ref(f"{UNNAMED_SIZE}{WEIGHT}^{{{label}}}", domain="size")


def _mean(label: str, body: Term) -> Term:
    return t.Reduce("sum", OUTCOME, ONE, _outcomes(label), t.Mul((_weight(label), body)))


def axioms(label: str) -> list[Condition]:
    total = t.Reduce("sum", OUTCOME, ONE, _outcomes(label), _weight(label))
    return [
        t.ForAll(OUTCOME, None, t.Compare(">", _weight(label), ZERO)),
        t.Compare("=", total, ONE),
    ]


def random_names(
    terms: Iterable[Term],
    symbols: Mapping[str, Ref],
    definitions: Mapping[str, Definition],
    survey: Survey,
) -> frozenset[str]:
    """All is random but what also stands outside expectations, or is named like a constant."""
    outside: set[str] = set()
    pending: list[Node] = list(terms)
    while pending:
        node = pending.pop()
        if isinstance(node, Ref) and node.name not in outside:
            outside.add(node.name)
            pending += [definitions[node.name].body] if node.name in definitions else []
        if not (isinstance(node, t.Reduce) and node.index == OUTCOME):
            pending += children(node)
    return frozenset(
        name
        for name, ref in symbols.items()
        if can_be_random(ref)
        if _looks_random(ref, survey)
        or not (name in outside or plain(template_key(name).rstrip("_")) in _USUALLY_FIXED)
    )


def can_be_random(ref: Ref) -> bool:
    return ref.domain == "real" and not (ref.name.startswith(WEIGHT) or is_function_name(ref.name))


def _looks_random(ref: Ref, survey: Survey) -> bool:
    key = template_key(ref.name)
    if survey.has("random", key) or ref.name.startswith(r"\hat{"):
        return True
    letter = plain(key.rstrip("_^"))
    return letter in _USUALLY_RANDOM or (letter in ("X", "Y", "Z") and ref.shape[1] == ONE)
