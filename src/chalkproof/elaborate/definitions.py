"""Lowers a definition, when a formula first uses it; and those that authors leave unsaid."""

from dataclasses import replace

from chalkproof.bind import context as bound
from chalkproof.bind.context import Context, Head, Rank, Source
from chalkproof.bind.cues import Trait
from chalkproof.bind.keys import Family, Key
from chalkproof.bind.usage import Use, facts_in
from chalkproof.elaborate import conditions, names
from chalkproof.elaborate.lowering import Lowered, Lowering
from chalkproof.elaborate.shaping import COLUMN, ROW
from chalkproof.elaborate.trace import Trace, Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.side import tree_of
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import is_bold, plain
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import ONE, Ref, Term


def definition_of(r: Lowering, key: Key, said: bound.Definition | None = None) -> Definition | None:
    name = key.latex
    if name in r.frame.defining:
        return None
    if name not in r.lowered:
        said = said or _chosen(r, key) or _by_entries(r, key) or _unsaid(r, key)
        if said is None:
            return None
        r.lowered[name] = _lowered(r, key, said)
    found = r.lowered[name]
    if found.said.is_case:
        return None
    r.trace.take(found.trace)
    if found.said.earlier:
        _offer_earlier(r, key, found.said)
    return found.definition


def _chosen(r: Lowering, key: Key) -> bound.Definition | None:
    said = r.meaning(key)
    earlier = said.earlier if said else None
    if said and earlier and earlier.head.key == key and ("earlier", key) in r.chosen:
        return replace(earlier, earlier=said)
    return said


def _offer_earlier(r: Lowering, key: Key, said: bound.Definition) -> None:
    """A definition from before a name was restated may mean either of its meanings."""
    latest = r.context.definitions.get(key, said)
    if latest.earlier and latest.earlier.head.key == key:
        users = (r.context.definitions.get(r.inference.keys[name]) for name in r.frame.defining)
        even = any(user and user.item < latest.item for user in users)
        if even or latest.has_rival:
            question = say("{x} has its earlier meaning", x=key.shown)
            r.choose(("earlier", key), question, even)


def lower_cases(r: Lowering, used: frozenset[str]) -> None:
    """The values and solutions of the names that are used. One that does not fit is left out."""
    for key, said in reversed(list(r.context.definitions.items())):
        if said.is_case and key.latex in used and key.latex not in r.lowered:
            if (found := _lowered(r, key, said)).definition:
                r.lowered[key.latex] = found
                used |= found.inputs


def _lowered(r: Lowering, key: Key, said: bound.Definition) -> Lowered:
    outer, r.trace = r.trace, Trace()
    trace = r.trace
    r.inference.keys[key.latex] = key
    try:
        with r.apart(key.latex):
            definition = _terms_of(r, key, said)
    except Unreadable as fault:
        reason = say("the definition of {x} was not read: {why}", x=key.shown, why=fault.message)
        r.trace = unread = Trace()
        r.gap(reason, Width.WIDE)
        return Lowered(said, unread, fault=reason)
    finally:
        r.trace = outer
    parameters = {ref.name for ref in definition.head.args if isinstance(ref, Ref)}
    if not said.is_case:
        r.shaper.definitions[key.latex] = definition
        if said.source > Source.PLAIN and r.shaper.is_settled(definition.body):
            r.shaper.firm.add(key.latex)
    return Lowered(said, trace, definition, r.reached(definition.body) - parameters)


def _terms_of(r: Lowering, key: Key, said: bound.Definition) -> Definition:
    head = said.head
    values = frozenset(fact.family for fact in facts_in(said.body) if fact.use is Use.VALUE)
    defining = (*r.frame.defining, key.latex)
    frame = replace(r.frame, defining=defining, values=values, free=s.free_letters(said.body, True))
    with r.within(frame):
        indices = [_parameter(r, name) for name in (*head.indices, *head.entry)]
        arguments = [_parameter(r, name) for name in head.arguments]
        for index in indices:
            r.shaper.narrow(index, "integer")
        for argument in arguments:
            _rank_by_subscripts(r, r.inference.keys[argument.name], said.body)
    r.shaper.along = {index.name: [] for index in indices}
    with r.within(replace(frame, parameters=frozenset(ref.name for ref in (*indices, *arguments)))):
        body = r.term(said.body)
        domain = [
            conditions.condition(r, relation) for relation in said.domain if is_scalar(arguments[0])
        ]
        for axis, index in enumerate(indices):
            own = r.inference.size(head.key.latex + "'" * axis)
            for size in r.shaper.along[index.name]:
                r.inference.unify(own, size)
        if head.entry:
            body = _tabulated(r, key, head, indices[len(head.indices) :], body)
        elif said.is_case:
            body = r.shaper.alike([r.variable(key), body])[1]
        elif key in r.context.declarations or r.rank(key):
            _conform(r, key, body)
    parameters = (*indices[: len(head.indices)], *arguments)
    symbol = Ref(key.latex, parameters, shape_of(body))
    return Definition(symbol, body, conditions.all_of(domain) if domain else None)


def _parameter(r: Lowering, name: Name) -> Ref:
    return r.variable(names.spelling(r, name).literal)


def _rank_by_subscripts(r: Lowering, parameter: Key, body: Tree) -> None:
    """In `H(p) := -Σ p_k log p_k`, `p` is a vector."""
    for name in s.names_in(body):
        if name.sub and plain(name.stem) == plain(parameter.stem) and not parameter.below:
            spelling = r.usage.spelling(name)
            if spelling.lower and not spelling.is_numbered and not r.rank(spelling.key):
                if not r.rank(parameter):
                    rank: Rank = "vector" if len(spelling.lower) == 1 else "matrix"
                    r.inference.want(parameter.latex, rank)
                r.inference.note(r.inference.whole, parameter.latex)


def _conform(r: Lowering, key: Key, body: Term) -> None:
    """What is declared or written as a vector is defined as one."""
    declared = key in r.context.declarations
    if r.rank(key) and (declared or is_bold(key.stem)):
        r.shaper.promote(body)
        if is_scalar(body):
            raise Unreadable(say("it is a scalar, but the name is that of a vector or a matrix"))
    is_example = isinstance(body, t.Matrix) and not (declared and r.context.declarations[key].firm)
    if declared and not is_example and not r.shaper.fits(r.shape(key), shape_of(body)):
        raise Unreadable(say("its shape is not the one declared"))


def _tabulated(r: Lowering, key: Key, head: Head, indices: list[Ref], body: Term) -> Term:
    axes = range(len(head.indices), len(head.indices) + len(indices))
    rows, columns, *_ = *(r.inference.size(head.key.latex + "'" * axis) for axis in axes), ONE
    if key in r.context.declarations:
        r.shaper.fits((rows, columns), r.shape(key))
    row, column, *_ = *indices, COLUMN, ROW
    return t.Tabulate(row, column, (rows, columns), r.shaper.scalar(body))


def _by_entries(r: Lowering, key: Key) -> bound.Definition | None:
    """A vector or matrix that is used whole, and defined only entry by entry."""
    rank = r.rank(key) if key.latex in r.inference.whole and key == Key(key.stem) else None
    for stem in (key.stem, plain(key.stem), plain(key.stem).lower()) if rank else ():
        said = r.meaning(Key(stem, "#" if rank == "vector" else "#,#"))
        if said and not r.rank(said.head.key):
            head = replace(said.head, indices=(), entry=said.head.indices)
            return replace(said, head=head, earlier=None)
    return None


def _unsaid(r: Lowering, key: Key) -> bound.Definition | None:
    if key in r.context.definitions or key in r.context.declarations and key.stem[:4] != r"\bar":
        return None
    if key == Key(key.stem, "#") and not r.is_present(Key(key.stem)):
        return _carried_over(r.context, key, r.frame.parameters)
    return _sample_mean(r.context, key)


def _indices_of(context: Context, stem: str) -> list[str]:
    facts = (fact for fact in context.usage.facts if fact.use is Use.INDEXED)
    return sorted(f.other for f in facts if f.family.stem == stem and len(f.other) == 1)


def _carried_over(
    context: Context, key: Key, parameters: frozenset[str]
) -> bound.Definition | None:
    """After `y := σ(wx)`, an undefined `y_n` is `σ(w x_n)`, if the document has an `x_n`.

    A name that only a definition indexes takes the index from that one's `parameters`.
    """
    said = context.definitions.get(Key(key.stem))
    if not said or said.is_case:
        return None
    if said.source is Source.PLAIN and not context.usage.has(Use.DIFFERENTIATED, key.family):
        return None  # after `y = ax`, the y_i are usually the data
    for index in _indices_of(context, key.stem) or sorted(parameters):
        body = _indexed(context, said.body, index, {key.stem})
        if index not in {name.stem for name in s.names_in(said.body)} and body != said.body:
            text = say("{x} is {y} for one example", x=f"{key.stem}_{index}", y=key.stem)
            head = Head(key, (Name(index),))
            return replace(said, head=head, body=body, text=text, is_notation=True, earlier=None)
    return None


def _indexed(context: Context, tree: Tree, index: str, within: set[str]) -> Tree:
    if isinstance(tree, s.Subscript):
        return tree
    if not isinstance(tree, Name) or tree.sub:
        return s.rebuilt(tree, lambda child: _indexed(context, child, index, within))
    said = context.definitions.get(Key(tree.stem)) if tree.stem not in within else None
    carries = context.usage.has(Use.INDEXED, tree.stem, index) or (
        said and said.body != _indexed(context, said.body, index, within | {tree.stem})
    )
    member = tree_of(f"x_{index}")
    return replace(tree, sub=member.sub) if carries and isinstance(member, Name) else tree


def _sample_mean(context: Context, key: Key) -> bound.Definition | None:
    r"""`\bar{x}` is the mean of the `x_i`, unless the prose says that it is something else."""
    if key != Key(key.stem) or not key.stem.startswith(r"\bar{"):
        return None
    family, stem = Family(key.stem), key.stem.removeprefix(r"\bar{")[:-1]
    if context.has(family, Trait.DESCRIBED) and not context.has(family, Trait.MEAN):
        return None
    for index, model in context.usage.ranges.items():
        match model:
            case s.Range(_, s.Number(1), Name(size, None)) if index in _indices_of(context, stem):
                body = rf"\frac{{1}}{{{size}}} \sum_{{{index}=1}}^{{{size}}} {stem}_{index}"
                text = f"{key.stem} = {body}"
                return bound.Definition(
                    Head(key), tree_of(body), Source.PLAIN, is_notation=True, text=text
                )
    return None
