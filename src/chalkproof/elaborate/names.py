"""What a name with its scripts stands for: a variable, an entry, a member or a constant."""

from dataclasses import replace

from chalkproof.bind import conventions
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.keys import Family, Key, Spelling, spelling_of, with_running_label
from chalkproof.bind.usage import Use, bold_form
from chalkproof.elaborate import rates
from chalkproof.elaborate.complexes import marks
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.shaping import filled
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Name
from chalkproof.syntax.vocabulary import INDEX_LETTERS, is_bold, plain
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import ONE, SCALAR, ZERO, Ref, Term

UNCLEAR_PRIME = say("it is not clear what its prime means")
# Signs that a letter which is usually built in has a meaning of the author's own.
_RIVAL_USES = (Use.COMPLEMENT, Use.VARIABLE, Use.NUMBERED, Use.DIFFERENTIATED)


def spelling(r: Lowering, name: Name) -> Spelling:
    stem = r.frame.renamed.get(name.stem, name.stem)
    name = r.usage.respelt(name if stem == name.stem else replace(name, stem=stem))
    if name.sub is None:
        return spelling_of(name, r.is_index)
    found = _with_subscript(r, name, name.sub)
    if found.lower or r.is_known(found.literal):
        return found
    member = with_running_label(found, name.sub, r.is_index)
    if member is not found and r.shaper.along.keys() & set(name.sub.letters):
        r.gap(say("it is not clear what the subscript of {x} stands for", x=found.literal.latex))
    return member


def _with_subscript(r: Lowering, name: Name, sub: s.Subscript) -> Spelling:
    """Any letter that is no value can be an index, if the family is defined or is a matrix."""

    def may_count(letter: str) -> bool:
        is_value = r.is_known(Key(letter)) or Family(letter) in r.frame.values
        return r.is_index(letter) or not is_value

    member = spelling_of(
        name, lambda x: r.is_index(x) or (x.islower() and x[1:] == "" and may_count(x))
    )
    if member.lower and r.meaning(member.key):
        return member
    wholes = [key for key in parents(r, name.stem, capitals=True) if r.is_present(key)]
    single = all(len(letter) == 1 and letter != "T" for letter in sub.letters)
    digits = any(isinstance(item, s.Number) and item.value > 9 for item in sub.indices)
    if wholes and single and (not digits or any(_has_few_entries(r, key) for key in wholes)):
        return spelling_of(name, may_count, any(r.rank(key) == "matrix" for key in wholes))
    return spelling_of(name, r.is_index)


def _has_few_entries(r: Lowering, key: Key) -> bool:
    """`A_{12}` is an entry of a matrix of a stated size; of another, it may be a block."""
    sizes = declared.sizes if (declared := r.context.declarations.get(key)) else ()
    return len(sizes) == 2 and all(isinstance(size, s.Number) and size.value < 10 for size in sizes)


def parents(r: Lowering, stem: str, capitals: bool = False) -> list[Key]:
    letter = plain(stem)
    stems = [stem, *[stem.replace(letter, letter.upper())] * (capitals and len(letter) == 1)]
    spelt = (other for one in stems for other in (one, r.usage.bold.get(bold_form(one), one)))
    return list(map(Key, dict.fromkeys(spelt)))


def symbol(r: Lowering, name: Name) -> Term:
    found = spelling(r, name)
    key, literal = found.key, found.literal
    if literal.latex in r.shaper.bound:
        return r.shaper.bound[literal.latex]
    if plain(key.stem) in ("0", "1") and not key.above:
        return _constant_array(r, name)
    if plain(key.stem) == "I" and not key.above and not r.meaning(key):
        if identity := _identity(r, name, found):
            return identity
    if key.stem == r"\delta" and not key.above and not r.is_known(key):
        if delta := _kronecker(r, name):
            return delta
    running = any(index.stem in r.shaper.bound for index in s.names_in(*found.indices))
    if not found.indices or (
        (r.is_known(literal) or literal.latex in r.inference.ranks) and not running
    ):
        return variable(r, literal)
    family = r.is_known(key) or r.usage.has(Use.INDEXED, key.stem)
    alone = (found.is_numbered and not family) or (
        literal in r.context.definitions and not running and not r.is_known(key)
    )
    if entry := _entry(r, found, literal if alone else key):
        return entry
    if alone:
        return variable(r, literal)
    others = (other for other in r.context.definitions if other.family == key.family)
    if not r.meaning(key) and any("#" not in other.latex for other in others):
        r.gap(say("some members of {x} are defined one by one", x=literal.latex))
    return r.member(key, indices_of(r, found))


def _place(r: Lowering, name: Name) -> str:
    return f"{name.stem}@{r.frame.place}:{name.span}"


def _identity(r: Lowering, name: Name, found: Spelling) -> Term | None:
    declared = r.context.declarations.get(found.key)
    if (
        declared
        and (declared.firm or declared.rank != "matrix")
        or r.is_known(found.literal)
        and name.sub
    ):
        return None
    if r.rank(found.literal):
        size = r.inference.size(_place(r, name))
        if len(found.lower) == 1:
            r.inference.unify(size, r.size(found.lower[0]))
        return t.Identity(r.inference.settled(size))
    return r.member(found.literal) if len(found.lower) == 1 and not r.shaper.bound else None


def _kronecker(r: Lowering, name: Name) -> Term | None:
    pair = spelling_of(name, r.is_index, paired=True).lower
    if len(pair) != 2 or not name.sub or r.context.has(Family(name.stem, True), Trait.SPECIAL):
        return None
    indices = list(map(r.scalar, pair))
    for index in indices:
        r.shaper.runs_along(index, r.inference.size(r"\delta" + name.sub.text))
    r.guess(conventions.BUILT_IN[conventions.KRONECKER])
    return t.call("delta", *indices)


def _constant_array(r: Lowering, name: Name) -> Term:
    r"""`\mathbf{0}`, or ones: a column, or with two sizes a matrix."""
    if plain(name.stem) == "0":
        return ZERO
    written = (name.sub.indices or name.sub.items) if name.sub else ()
    if len(written) > 2 or not all(isinstance(size, Name | s.Number) for size in written):
        raise Unreadable(say("the subscript of {code} is not understood", code=name.stem))
    rows, columns, *_ = *map(r.size, written), ONE, ONE
    shape = (rows, columns) if written else (r.inference.size(_place(r, name)), ONE)
    return ONE if shape == SCALAR else filled(ONE, shape)


def indices_of(r: Lowering, found: Spelling) -> tuple[Term, ...]:
    indices = tuple(map(r.scalar, found.indices))
    counts = () if "#" in found.key.below and not found.lower else INDEX_LETTERS  # not in a label
    for axis, index in enumerate(indices):
        if not isinstance(index, Ref) or index.name in r.shaper.bound or index.name in counts:
            r.shaper.runs_along(index, r.inference.size(found.key.latex + "'" * axis))
    return indices


def _entry(r: Lowering, found: Spelling, own: Key) -> Term | None:
    """`x_i` as an entry of `x`, unless it has a declaration or a use of its `own`."""
    key, lower, shown = found.key, found.lower, found.literal.latex
    declared = r.context.declarations.get(own)
    if not lower or declared or any(isinstance(i, s.Number) and not i.value for i in lower):
        return None
    if own.latex in r.inference.ranks and len(lower) == 2:
        r.gap(say("{x} may be an entry of a matrix", x=shown))
    if own.latex in r.inference.ranks or r.usage.has(Use.TRANSPOSED, own.family):
        return None
    for kept in range(len(lower)):
        wanted = "vector" if len(lower) - kept == 1 else "matrix"
        for whole in parents(r, key.stem, capitals=wanted == "matrix"):
            parent = whole._replace(below=",".join("#" * kept), above=key.above)
            if parent.latex in r.frame.defining or not r.is_present(parent):
                continue
            if r.meaning(own) and parent.latex not in r.inference.whole:
                continue
            unsure = is_bold(key.stem) and wanted == "vector" and not r.is_known(whole)
            if r.rank(parent) != wanted or unsure:
                if not found.is_numbered:
                    r.gap(say("{x} may be a part of {y}", x=shown, y=parent.shown))
                continue
            indices = indices_of(r, Spelling(parent, parent, lower[:kept], found.upper))
            matrix = r.member(parent, indices, whole=False)
            entry = r.shaper.entry(matrix, list(map(r.term, lower[kept:])))
            if not r.meaning(own):
                r.inference.keys[own.latex] = own
                r.shaper.guessed_entries[entry] = own.latex
            return entry
    return None


def has_rival(r: Lowering, key: Key) -> bool:
    """Whether the document gives a sign that a built-in letter is the author's own."""
    family = key.family
    if key in r.context.definitions or r.is_known(key.uncalled) or r.is_local(key):
        return True
    if key.call:
        return r.context.has(family, Trait.DESCRIBED)
    described = r.context.has(family, Trait.DESCRIBED) and not r.context.has(family, Trait.CONSTANT)
    return described or bool(r.rank(key)) or any(r.usage.has(use, family) for use in _RIVAL_USES)


def variable(r: Lowering, key: Key) -> Term:
    if key.latex in r.shaper.bound:
        return r.shaper.bound[key.latex]
    if key.latex == r"\mathrm{e}":
        return t.Const("e")
    if unit := marks.unit(r, key):
        return unit
    if key in (conventions.EULER, conventions.PI):
        if not has_rival(r, key):
            r.guess(conventions.BUILT_IN[key])
            return t.Const("e" if key == conventions.EULER else "pi")
        if key not in r.context.definitions and not r.is_local(key):
            r.gap(say("{x} may be the usual constant", x=key.latex))
    if not r.is_known(key) and not r.is_local(key):
        if slope := rates.marked(r, key):
            return slope
        primes = len(key.above) - len(key.above.lstrip("'"))
        is_meant = primes or r.usage.has(Use.DIFFERENTIATED, key.family)
        has_two_uses = key._replace(call="#") in conventions.BUILT_IN and not is_meant
        name = key._replace(above=key.above[primes:])
        if not has_two_uses and (function := _only_function(r, name)):
            for _ in range(primes):
                function = t.Partial(function, _only_argument(function))
            return function
    if r.is_operator(key) and Cue.GENERIC not in r.context.cues:
        width = Width.WIDE if r.context.has(key.family, Trait.OPERATOR) else Width.TOTAL
        r.gap(say("{x} may be an operator, or an element of a group", x=key.latex), width)
    if key.latex in conventions.NUMBER_SETS and not r.is_known(key):
        raise Unreadable(say("it has a relation or a set where a value must stand"))
    return r.member(key)


def _only_argument(function: Term) -> Term:
    while isinstance(function, t.Partial):
        function = function.body
    if not isinstance(function, Ref) or len(function.args) != 1 or not is_scalar(function.args[0]):
        raise Unreadable(UNCLEAR_PRIME)
    return function.args[0]


def _only_function(r: Lowering, name: Key, within: frozenset[Key] = frozenset()) -> Term | None:
    """A bare `f` stands for `f(x)`, where that is its one definition; and so may that `x`."""
    key = r.context.meant_function(name)
    definition = r.definition(key) if key and name not in within else None
    if definition is None:
        return None
    args: list[Term] = []
    for parameter in definition.head.args:
        assert isinstance(parameter, Ref)
        own = r.inference.keys[parameter.name]
        inner = None if r.is_local(own) else _only_function(r, own, within | {name})
        args.append(inner if inner and shape_of(inner) == parameter.shape else parameter)
    return replace(definition.head, args=tuple(args))
