"""Names in an expression: values, and calls of the author's own functions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from chalkproof.meaning import built_ins, expression, symbols
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.heads import (
    Arguments,
    arguments_of,
    function_key,
    is_probability,
    with_variances_fixed,
)
from chalkproof.meaning.names import Name, is_bold, is_capital, is_transpose, plain
from chalkproof.meaning.shaping import COLUMN, ROW
from chalkproof.meaning.survey import is_plain_argument, key_of
from chalkproof.notation import vocabulary as v
from chalkproof.notation.atoms import Atom, Row, Unreadable, atoms_in, spell, with_next
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import ONE, Ref, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

_OPTIMISERS = ("arg", "argmax", "argmin", "sup", "inf")


def named(r: Resolver, atom: Atom, cursor: Cursor) -> Term:
    following = cursor.peek()
    if built_ins.is_built_in(r, atom):
        return built_ins.call(r, atom, cursor)
    if atom.text == r"\Delta" and following.kind == "letter" and not atom.scripted:
        cursor.take()
        atom, following = replace(following, text=rf"\Delta {following.text}"), cursor.peek()
    if atom.primes == 1 and atom.sup is None and r.survey.has("primed", key_of(atom)):
        atom = replace(atom, primes=0, sup=(replace(atom.bare(), kind="mark", text=r"\top"),))
    name = r.name(atom)
    if name.power and not name.upper and _is_iteration(r, name):
        name = replace(name, above=name.above + "^{#}", upper=(name.power,), power=None)
    _refuse_operators(r, atom, cursor)
    if name.stem == r"\delta" and not r.is_known(name.template) and not name.above:
        pair = r.name(replace(atom, text="D")).lower
        if len(pair) == 2:
            indices = [r.shaper.scalar(r.term(index), "an index") for index in pair]
            for index in indices:
                r.runs_along(index, r.inference.size(r"\delta" + spell(atom.sub or ())))
            return expression.raised(r, t.call("delta", *indices), name.power)
    if _is_call(r, atom, name, following):
        return _call(r, name, cursor.take())
    if _power_precedes_entry(r, atom, name):
        return expression.scripted(r, symbols.symbol(r, Name(name.stem)), atom)
    return expression.raised(r, symbols.symbol(r, name, atom.start), name.power, atom)


def _power_precedes_entry(r: Resolver, atom: Atom, name: Name) -> bool:
    """`Aᵀ_{ij}` is an entry of the transpose, and `A⁻¹_{ij}` may be one of the inverse."""
    inverts = spell(name.power or ()) == "-1"
    if not ((inverts or is_transpose(name.power)) and len(name.lower) == 2):
        return False
    question = f"{spell((atom,))} may be an entry of the inverse or the inverse of an entry"
    return r.is_present(name.stem) and not (inverts and r.choose(spell((atom,)), question))


def _is_iteration(r: Resolver, name: Name) -> bool:
    """A bold vector has no powers, so `θ^l` is its l-th value."""
    power = spell(name.power or ())
    stem_is_vector = is_bold(name.stem) and not is_capital(name.stem)
    return stem_is_vector and power[0] in "ijklmns" and power[1:] in ("", "+1", "-1")


def _refuse_operators(r: Resolver, atom: Atom, cursor: Cursor) -> None:
    """Letters that act on what follows them, and must not be taken for factors."""
    if atom.text in _OPTIMISERS:
        raise Unreadable("it has an optimum over a real variable")
    if not cursor.at_operand or atom.text in r.bound or r.is_known(atom.text):
        return
    defined = r.scope.function_keys(atom.text)
    if plain(atom.text) == "d" and not (atom.sub or defined or r.survey.has("alone", atom.text)):
        raise Unreadable("it has a differential outside a derivative or an integral")
    if plain(atom.text) in ("O", "o") and not atom.scripted and cursor.peek().text == "( )":
        raise Unreadable("it has a term in O-notation")
    if atom.text.startswith(r"\mathbb") and cursor.peek().text not in v.FENCES:
        raise Unreadable(f"it is not clear what {atom.text} applies to")


def _is_call(r: Resolver, atom: Atom, name: Name, bracket: Atom) -> bool:
    if bracket.text not in v.FENCES or name.template in r.bound or not bracket.parts[0]:
        return False
    inside, key = bracket.parts[0], key_of(atom)
    is_operator = atom.kind != "letter" or name.stem.startswith((r"\mathbb", r"\mathrm"))
    if (is_operator and name.stem != r"\mathrm{e}") or len(arguments_of(inside).rows) > 1:
        return not (is_transpose(name.power) or r.is_known(name.template))
    if bracket.sub and not r.scope.function_keys(name.template):
        return False
    if name.stem.startswith(r"\mathcal") and not r.is_known(name.template):
        return not is_transpose(name.power)
    if bracket.text != "( )":
        return name.stem in ("E", "V") and key not in r.values
    if is_transpose(name.power) or any(key_of(a) == key and a.is_name for a in _values(inside)):
        return False
    if r.scope.function_keys(name.template.rstrip("'")):
        return True
    is_value = r.is_known(name.template) or name.template in r.parameters or r.is_index(key)
    if is_plain_argument(inside):
        return not (
            is_value and (inside[0].kind == "number" or key in r.values) and not atom.primes
        )
    if is_value:
        return False
    if name.stem in v.BUILT_IN_LETTERS:
        return key not in r.values and not (name.power and r.survey.has("value", key))
    called = r.survey.has("called", key)
    if called and key in r.values and not name.lower:
        return not r.choose(key + "(", f"{name.literal} may be a function or a factor")
    return (called and key not in r.values) or (
        plain(name.stem) in v.FUNCTION_LETTERS and not r.survey.has("value", key)
    )


def _values(row: Row) -> list[Atom]:
    return [a for a, b in with_next(row) if not b or b.text != "( )"]


def _call(r: Resolver, name: Name, bracket: Atom) -> Term:
    order = name.above.count("'")
    if name.power and spell(name.power) == "-1":
        name = replace(name, above=name.above + "^{-1}", power=None)
    arguments = arguments_of(bracket.parts[0])
    if order and len(arguments.rows) == 1 and not name.above.strip("'"):
        value = r.term(arguments.rows[0])
        variable = Ref(rf"\text{{argument {order}}}", (), r.shaper.shape(value))
        term = _applied(r, replace(name, above=""), arguments, [variable])
        for _ in range(order):
            term = t.Partial(term, variable)
        term = t.At(term, variable, value)
    else:
        term = _applied(r, name, arguments, None)
    return expression.scripted(r, expression.raised(r, term, name.power), bracket)


def applied_to(r: Resolver, name: Name, values: list[Term]) -> Term:
    return _applied(r, name, Arguments(",".join("#" * len(values)), ()), values)


def _applied(r: Resolver, name: Name, arguments: Arguments, values: list[Term] | None) -> Term:
    fixed = with_variances_fixed(arguments)
    if values is None and function_key(name, fixed, r.scope.definitions)[0] in r.scope.definitions:
        arguments = fixed
    key, indices = function_key(name, arguments, r.scope.definitions)
    if specialised := _with_functions_as_arguments(r, key, arguments):
        return specialised
    definition = r.definition(key)
    if definition is None and values is None:
        try:
            values = [r.term(row) for row in arguments.rows]
        except Unreadable:
            return r.member(rf"\text{{{name.literal}({spell(sum(arguments.rows, ()))})}}")
    if values is None:
        values = [r.term(row) for row in arguments.rows]
    before = symbols.indices_of(r, name) if indices else ()
    if definition and (instance := _instance(r, definition, [*before, *values])):
        return instance
    if definition:  # at other arguments it is an unknown
        r.doubt(f"the definition of {name.literal} does not show all its arguments", firm=True)
        return Ref(key.replace("(", "{}(", 1), (*before, *values), definition.head.shape)
    function = v.BUILT_IN_LETTERS.get(name.template)
    if function and len(values) == 1 and not r.is_known(name.stem):
        if not r.survey.has("alone", name.stem) or r.survey.has("differentiated", name.stem):
            return t.call(function, values[0])
    if (known := r.definition(name.template)) and not arguments.pattern.strip("#,"):
        if all(isinstance(a, Ref) and a.name in reached(r, known.body) for a in values):
            return r.member(name.template, before)
    if name.template == r"\mathcal{N}" and arguments.pattern in ("#|#,#", "#;#,#"):
        return _normal_density(r, *values)
    for place, value in enumerate(values):
        if isinstance(value, Ref) and value.name in r.ranges:
            r.runs_along(value, r.inference.size(key + "'" * place))
    if is_probability(name.stem, arguments):
        r.doubt("it may rest on probability calculus", firm=True)
    else:
        r.doubt(f"{name.literal} is a function that the document does not define")
    return r.member(key, (*before, *values))


def _normal_density(r: Resolver, x: Term, mean: Term, variance: Term) -> Term:
    r.doubt("the normal density may be meant with other parameters", firm=True)
    shaper, tau = r.shaper, t.Mul((t.TWO, t.Const("pi")))
    gap = shaper.add([x, t.Neg(mean)])
    if not is_scalar(variance):
        shaper.promote(gap)
    if is_scalar(gap):
        form: Term = shaper.divide(t.Pow(gap, t.TWO), variance)
        volume: Term = t.Mul((tau, variance))
    else:
        shaper.promote(variance, matrix=True)
        form = shaper.multiply([shaper.transpose(gap), shaper.power(variance, t.Neg(ONE)), gap])
        if is_scalar(variance):
            raise Unreadable("the covariance of a normal density is not a matrix")
        volume = t.Mul((t.Pow(tau, shaper.shape(gap)[0]), t.call("det", variance)))
    return t.Div(t.call("exp", t.Neg(t.Div(form, t.TWO))), t.call("sqrt", volume))


def reached(r: Resolver, term: Term) -> frozenset[str]:
    """The free names of a term and of the definitions that it uses."""
    own = free_names(term)
    return own.union(*(r.inputs[name] for name in own if name in r.inputs))


def _instance(r: Resolver, definition: Definition, values: list[Term]) -> Term | None:
    head, shaper = definition.head, r.shaper
    used = reached(r, definition.body)
    hidden = used - {arg.name for arg in head.args if isinstance(arg, Ref)}
    for parameter, value in zip(head.args, values, strict=True):
        assert isinstance(parameter, Ref)
        if parameter.name not in used and value != parameter and hidden:
            return None
        if is_scalar(parameter) and not is_scalar(value) and len(values) == 1 and is_scalar(head):
            shape = shaper.shape(value)
            entry = t.Entry(value, ROW, COLUMN if shape[1] != ONE else ONE)
            return t.Tabulate(ROW, COLUMN, shape, replace(head, args=(entry,)))
    fitted = [shaper.alike([p, a], "match")[1] for p, a in zip(head.args, values, strict=True)]
    return replace(head, args=tuple(fitted))


def _with_functions_as_arguments(r: Resolver, key: str, arguments: Arguments) -> Term | None:
    """`H(p, q) := -Σ p(x) log q(x)` is read anew for each pair of functions that it is given."""
    entry = r.scope.definitions.get(key)
    if entry is None or not any(_is_called_in(row[0], entry.body) for row in entry.head.arguments):
        return None
    if len(arguments.rows) != len(entry.head.arguments) or any(len(a) != 1 for a in arguments.rows):
        raise Unreadable("a function is passed something that is not a function's name")
    pairs = zip(entry.head.arguments, arguments.rows, strict=True)
    outer = r.renamed
    r.renamed = {old[0].text: outer.get(new[0].text, new[0].text) for old, new in pairs}
    name = f"{key.partition('(')[0]}({', '.join(r.renamed.values())})"
    try:
        definition = r.definition(name, replace(entry, head=replace(entry.head, arguments=())))
    finally:
        r.renamed = outer
    return definition.head if definition else r.member(name)


def _is_called_in(parameter: Atom, body: Row) -> bool:
    uses = [atom for atom in atoms_in(body) if atom.text == parameter.text]
    text = spell(body)
    return (
        bool(uses) and text.count(parameter.text + "(") >= len(uses) and parameter.text in "pqPQfg"
    )
