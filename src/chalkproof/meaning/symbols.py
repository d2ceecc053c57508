"""What a name with its scripts stands for: a variable, an entry, a member or a constant."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from chalkproof.meaning.carrying import carried_over
from chalkproof.meaning.inference import Restart
from chalkproof.meaning.names import INDEX_LETTERS, Name, is_bold, plain
from chalkproof.meaning.shaping import filled
from chalkproof.meaning.survey import template_key
from chalkproof.notation.atoms import Unreadable, spell, split
from chalkproof.notation.parser import parse
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import ONE, SCALAR, ZERO, Ref, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver


def symbol(r: Resolver, name: Name, start: int = 0) -> Term:
    template, literal = name.template, name.literal
    if literal in r.bound:
        return r.bound[literal]
    if plain(name.stem) == "I" and not name.above and not r.is_known(template):
        if r.rank(literal) and not r.is_known(literal):
            size = r.inference.size(f"I@{r.place}:{start}")
            if len(name.lower) == 1:
                r.inference.unify(size, r.size(name.lower[0]))
            return t.Identity(r.inference.settled(size))
        if len(name.lower) == 1 and not r.bound:
            return r.member(literal)
    if plain(name.stem) in ("0", "1") and not name.above:
        return _constant_array(r, name, start)
    if not name.indices or r.is_known(literal) or literal in r.inference.ranks:
        return variable(r, literal)
    family = r.is_known(template) or r.survey.has("indexed", name.stem)
    if entry := _entry(r, name, literal if name.is_numbered and not family else template):
        return entry
    if name.is_numbered and not family:
        return variable(r, literal)
    plain_member = name.lower and template == name.stem + "_{#}"
    if plain_member and not r.is_known(template) and not r.is_present(name.stem):
        if template not in r.inference.carried and not r.inference.frozen:
            if carried := carried_over(r.scope, name.stem, name.lower[0]):
                r.inference.carried[template] = carried
                raise Restart
    prefix = template.partition("#")[0]
    if any(key.startswith(prefix) and "#" not in key for key in r.scope.definitions):
        r.doubt(f"some members of {literal} are defined one by one")
    return r.member(template, indices_of(r, name))


def _constant_array(r: Resolver, name: Name, start: int) -> Term:
    r"""`\mathbf{0}`, or ones: a column, or with two sizes a matrix."""
    if plain(name.stem) == "0":
        return ZERO
    written = name.lower or (split(parse(name.below), ",") if name.below else ())
    if len(written) > 2 or any(len(row) != 1 for row in written):
        raise Unreadable(f"the subscript of {name.literal} is not understood")
    rows, columns, *_ = *map(r.size, written), ONE, ONE
    shape = (rows, columns) if written else (r.inference.size(f"1@{r.place}:{start}"), ONE)
    return ONE if shape == SCALAR else filled(ONE, shape)


def indices_of(r: Resolver, name: Name) -> tuple[Term, ...]:
    indices = tuple(r.shaper.scalar(r.term(row), "an index") for row in name.indices)
    for axis, index in enumerate(indices):
        counts = () if "#" in name.below and not name.lower else INDEX_LETTERS  # not in a label
        if not isinstance(index, Ref) or index.name in r.bound or index.name in counts:
            r.runs_along(index, r.inference.size(name.template + "'" * axis))
    return indices


def _entry(r: Resolver, name: Name, own: str) -> Term | None:
    """`x_i` as an entry of `x`, unless it has a declaration or a use of its `own`."""
    if not name.lower or own in r.scope.declarations or any(spell(i) == "0" for i in name.lower):
        return None
    if own in r.inference.ranks and len(name.lower) == 2:
        r.doubt(f"{name.literal} may be an entry of a matrix")
    if own in r.inference.ranks or r.survey.has("transposed", template_key(own)):
        return None
    for kept in range(len(name.lower)):
        wanted = "vector" if len(name.lower) - kept == 1 else "matrix"
        for stem in r.parents(name.stem, capitals=wanted == "matrix"):
            parent = Name(stem, ",".join("#" * kept), name.above, name.lower[:kept], name.upper)
            if not r.is_present(parent.template) or parent.template in r.defining:
                continue
            if own in r.scope.definitions and parent.template not in r.inference.whole:
                continue
            unsure = is_bold(name.stem) and wanted == "vector" and not r.is_known(stem)
            if r.rank(parent.template) != wanted or unsure:
                if not name.is_numbered:
                    r.doubt(f"{name.literal} may be a part of {parent.literal}")
                continue
            matrix = r.member(parent.template, indices_of(r, parent), whole=False)
            entry = r.shaper.entry(matrix, [r.term(i) for i in name.lower[kept:]])
            if own not in r.scope.definitions:
                r.guessed_entries[entry] = own
            return entry
    return None


def variable(r: Resolver, name: str) -> Term:
    if name in r.bound:
        return r.bound[name]
    if not r.is_known(name) and name not in r.parameters:
        if name in ("e", r"\mathrm{e}") and not r.rank(name):
            return t.Const("e")
        if name == r"\pi" and not any(r.survey.has(u, name) for u in ("complement", "variable")):
            return t.Const("pi")
        if function := _only_function(r, name.rstrip("'")):
            for _ in range(name.count("'")):
                function = t.Partial(function, _only_argument(function))
            return function
    return r.member(name)


def _only_argument(function: Term) -> Term:
    while isinstance(function, t.Partial):
        function = function.body
    if not isinstance(function, Ref) or len(function.args) != 1 or not is_scalar(function.args[0]):
        raise Unreadable("it is not clear what its prime means")
    return function.args[0]


def _only_function(r: Resolver, name: str, within: frozenset[str] = frozenset()) -> Term | None:
    """A bare `f` stands for `f(x)`, where that is its one definition; and so may that `x`."""
    key = r.scope.meant_function(name)
    definition = r.definition(key) if key and name not in within else None
    if definition is None or key in r.defining:
        return None
    args: list[Term] = []
    for parameter in definition.head.args:
        assert isinstance(parameter, Ref)
        inner = (
            None
            if parameter.name in r.parameters
            else _only_function(r, parameter.name, within | {name})
        )
        args.append(inner if inner and shape_of(inner) == parameter.shape else parameter)
    return replace(definition.head, args=tuple(args))
