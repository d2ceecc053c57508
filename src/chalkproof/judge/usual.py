"""The conditions that authors leave unsaid: positive, symmetric, sums to 1 and the like."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from chalkproof.bind.conventions import ORTHOGONAL
from chalkproof.bind.keys import letter_of
from chalkproof.elaborate.integrals import ANCHOR
from chalkproof.elaborate.unfold import is_made_up
from chalkproof.judge.decide import decide, glance, sample
from chalkproof.syntax.printer import latex
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.traverse import free_names, free_symbols, size_of, substitute, walk
from chalkproof.terms.tree import ONE, SCALAR, ZERO, Condition, Ref, is_function_name, is_unnamed

_SIMPLE = 6  # nodes of a condition that already says what a name is, as x > 0 does
AMPLE_POINTS = 15  # a few points may all be of size 1, where much is true by accident


@dataclass(frozen=True)
class Usual:
    """A condition that authors often leave unsaid, with the directive that says it."""

    conditions: tuple[Condition, ...]
    directive: str


def condition_for(claim: Claim) -> str | None:
    """The directive under which the claim holds, if a usual one does it."""
    for usual in _usual_conditions(claim):
        wider = replace(claim, assumptions=(*claim.assumptions, *usual.conditions))
        if glance(wider, 2).status == "holds" and (found := sample(wider)).status == "holds":
            if found.defined >= AMPLE_POINTS or decide(wider).verdict == "proved":
                return usual.directive
    return None


def _usual_conditions(claim: Claim) -> Iterator[Usual]:
    symbols = free_symbols(claim.left, claim.right).values()
    reals = [ref for ref in symbols if ref.domain == "real" and not ref.name.endswith("]")]
    reals = [ref for ref in reals if not ref.name.startswith((r"\frac", r"\int"))]
    bounds = (c for c in claim.assumptions if size_of(t.unquantified(c)) <= _SIMPLE)
    settled = frozenset().union(*map(free_names, bounds))
    nodes = [node for side in (claim.left, claim.right) for node in walk(side)]
    squares = [ref for ref in reals if ref.shape[0] == ref.shape[1] != ONE and not ref.args]
    groups = [
        list(map(_symmetric, squares)),
        [_signed(ref) for ref in reals if ref.name not in settled and ref.shape[1] == ONE],
        list(dict.fromkeys(_sums_to_one(nodes, reals))),
        list(dict.fromkeys(_ordered_limits(nodes, free_symbols(claim.left, claim.right)))),
    ]
    for group in groups:
        yield from group[:6]
        if len(group) > 1:
            yield _together(group)
    if groups[1] and groups[2]:
        yield _together(groups[1] + groups[2])
    yield from (
        _orthogonal(ref)
        for ref in squares
        if t.call("transpose", ref) in nodes and letter_of(ref.name) in ORTHOGONAL
    )
    if any(isinstance(node, t.Call) and node.function in ("sqrt", "abs") for node in nodes):
        if scalars := [ref for ref in reals if ref.shape == SCALAR and not ref.args]:
            yield _together(list(map(_small, scalars)))
    if claim.relation in ("<", ">"):
        arrays = [ref for ref in reals if ref.shape != SCALAR and not ref.args]
        yield from (
            Usual((t.Compare(">", t.call("norm", x), ZERO),), rf"assume {x.name} \ne 0")
            for x in arrays
        )
    if claim.relation != "=":
        yield from (Usual((t.Definite(ref),), rf"assume {ref.name} \succ 0") for ref in squares)
    if any(isinstance(c, t.Compare) and c.relation == "=" for c in claim.assumptions):
        scalars = [ref for ref in reals if ref.shape == SCALAR and not ref.args]
        yield from (Usual((t.Compare("!=", x, ZERO),), rf"assume {x.name} \ne 0") for x in scalars)


def _together(group: list[Usual]) -> Usual:
    relations = [usual.directive.removeprefix("assume ") for usual in group]
    return Usual(sum((usual.conditions for usual in group), ()), "assume " + ", ".join(relations))


def _small(ref: Ref) -> Usual:
    """As a probability is, and an acute angle may be."""
    bounds = t.Compare(">", ref, ZERO), t.Compare("<", ref, ONE)
    return Usual(bounds, f"assume 0 < {ref.name.removesuffix(ANCHOR)} < 1")


def _symmetric(ref: Ref) -> Usual:
    condition = t.Compare("=", ref, t.call("transpose", ref))
    return Usual((condition,), f"assume {latex(condition)}")


def _orthogonal(ref: Ref) -> Usual:
    product = t.Mul((t.call("transpose", ref), ref))
    return Usual(
        (t.Compare("=", product, t.Identity(ref.shape[0])),), f"assume {ref.name} is orthogonal"
    )


def _general(ref: Ref) -> tuple[Ref, list[Ref]]:
    """The symbol with a plain letter for each argument."""
    letters = "xyzuvw" if is_function_name(ref.name) else "ijklmn"
    parameters = [
        Ref(
            letter,
            shape=arg.shape if isinstance(arg, Ref) else SCALAR,
            domain="real" if letter > "n" else "integer",
        )
        for letter, arg in zip(letters, ref.args, strict=False)
    ]
    return replace(ref, args=(*parameters, *ref.args[len(parameters) :])), parameters


def _signed(ref: Ref) -> Usual:
    member, parameters = _general(ref)
    index = Ref("r", domain="integer")
    condition: Condition = t.Compare(
        ">", member if ref.shape == SCALAR else t.Entry(member, index), ZERO
    )
    directive = f"assume {latex(member)} > 0"
    if ref.shape != SCALAR:
        condition = t.ForAll(index, (ONE, ref.shape[0]), condition)
    for parameter in parameters:
        condition = t.ForAll(parameter, None, condition)
    return Usual((condition,), directive)


def _sums_to_one(nodes: list[t.Node], reals: list[Ref]) -> Iterator[Usual]:
    names = {ref.name for ref in reals}
    for node in nodes:
        if not isinstance(node, t.Reduce) or node.operator != "sum" or _is_inner(node.high):
            continue
        for inner in walk(node.body):
            entry = isinstance(inner, t.Entry) and (inner.row, inner.column) == (node.index, ONE)
            owner = inner.matrix if isinstance(inner, t.Entry) and entry else inner
            if isinstance(owner, Ref) and owner.name in names and isinstance(inner, t.Term):
                if owner.args == (() if entry else (node.index,)) and (
                    entry or owner.shape == SCALAR
                ):
                    index = Ref("k", domain="integer")
                    body = substitute(inner, {node.index.name: index})
                    condition = t.Compare(
                        "=", t.Reduce("sum", index, node.low, node.high, body), ONE
                    )
                    if not _is_inner(condition):
                        yield Usual((condition,), f"assume {latex(condition)}")


def _is_inner(node: t.Node) -> bool:
    """Whether it has the index of a sum around it."""
    return any(map(is_made_up, free_symbols(node).values()))


def _ordered_limits(nodes: list[t.Node], free: dict[str, Ref]) -> Iterator[Usual]:
    """That no sum runs backwards."""
    for node in nodes:
        if isinstance(node, t.Reduce) and node.low not in (ZERO, ONE) and node.high != t.INFINITY:
            condition = t.Compare("<=", node.low, t.Add((node.high, ONE)))
            if free_names(condition) <= free.keys() and not is_unnamed(node.high):
                yield Usual((condition,), f"assume {latex(condition)}")
