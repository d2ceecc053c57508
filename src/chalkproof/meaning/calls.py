"""Names in an expression: values, built-in functions, and the author's own functions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from chalkproof.meaning import expression, reductions
from chalkproof.meaning.cursor import Cursor
from chalkproof.meaning.ellipses import DOTS
from chalkproof.meaning.heads import Arguments, arguments_of, function_key, is_probability
from chalkproof.meaning.names import Name, is_bold, is_capital, is_transpose, plain
from chalkproof.meaning.shaping import COLUMN, ROW
from chalkproof.meaning.survey import is_plain_argument, key_of
from chalkproof.notation import vocabulary as v
from chalkproof.notation.atoms import Atom, Row, Unreadable, atoms_in, spell, split
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.functions import BY_SPELLING, FUNCTIONS
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names
from chalkproof.terms.tree import ONE, ZERO, Ref, Term

if TYPE_CHECKING:
    from chalkproof.meaning.resolver import Resolver

_ARGUMENT_FENCES = ("( )", "[ ]", r"\{ \}")
_COMPOSITES = ("softmax", "relu", "softplus", "logit", "logsumexp", "lg")
_OPTIMISERS = ("arg", "argmax", "argmin", "sup", "inf")
_INVERSES = {"sin": "arcsin", "cos": "arccos", "tan": "arctan", "sinh": "arsinh", "tanh": "artanh"}


def named(r: Resolver, atom: Atom, cursor: Cursor) -> Term:
    following = cursor.peek()
    if is_built_in(r, atom):
        return _built_in(r, atom, cursor)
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
    if name.power and is_transpose(name.power) and len(name.lower) == 2 and r.is_present(name.stem):
        return expression.scripted(r, r.symbol(Name(name.stem)), atom)
    if (
        name.power
        and spell(name.power) == "-1"
        and len(name.lower) == 2
        and r.is_present(name.stem)
    ):
        question = f"{spell((atom,))} may be an entry of the inverse or the inverse of an entry"
        if not r.choose(spell((atom,)), question):
            return expression.scripted(r, r.symbol(Name(name.stem)), atom)
    return expression.raised(r, r.symbol(name, atom.start), name.power, atom)


def _is_iteration(r: Resolver, name: Name) -> bool:
    """A bold vector has no powers, so `θ^l` is its l-th value."""
    power = spell(name.power or ())
    stem_is_vector = is_bold(name.stem) and not is_capital(name.stem)
    return stem_is_vector and power[0] in "ijklmns" and power[1:] in ("", "+1", "-1")


def is_built_in(r: Resolver, atom: Atom) -> bool:
    if atom.kind != "word" or not (atom.text in BY_SPELLING or atom.text.lower() in _COMPOSITES):
        return False
    return not any(key.startswith(rf"\text{{{atom.text}}}") for key in r.scope.definitions)


def _refuse_operators(r: Resolver, atom: Atom, cursor: Cursor) -> None:
    """Letters that act on what follows them, and must not be taken for factors."""
    if atom.text in _OPTIMISERS:
        raise Unreadable("it has an optimum over a real variable")
    if not cursor.at_operand or atom.text in r.bound or r.is_known(atom.text):
        return
    if plain(atom.text) == "d" and not atom.sub and not r.survey.has("alone", atom.text):
        raise Unreadable("it has a differential outside a derivative or an integral")
    if plain(atom.text) in ("O", "o") and not atom.scripted and cursor.peek().text == "( )":
        raise Unreadable("it has a term in O-notation")
    if atom.text.startswith(r"\mathbb") and cursor.peek().text not in _ARGUMENT_FENCES:
        raise Unreadable(f"it is not clear what {atom.text} applies to")


def _is_call(r: Resolver, atom: Atom, name: Name, bracket: Atom) -> bool:
    if bracket.text not in _ARGUMENT_FENCES or name.template in r.bound or not bracket.parts[0]:
        return False
    inside, key = bracket.parts[0], key_of(atom)
    is_operator = atom.kind != "letter" or name.stem.startswith((r"\mathbb", r"\mathrm"))
    if (is_operator and name.stem != r"\mathrm{e}") or len(arguments_of(inside).rows) > 1:
        return not (is_transpose(name.power) or r.is_known(name.template))
    if bracket.sub and not any(k.startswith(name.template + "(") for k in r.scope.definitions):
        return False
    if name.stem.startswith(r"\mathcal") and not r.is_known(name.template):
        return not is_transpose(name.power)
    if bracket.text != "( )":
        return name.stem in ("E", "V") and key not in r.values
    if is_transpose(name.power) or any(key_of(a) == key and a.is_name for a in _values(inside)):
        return False
    if any(known.startswith(name.template.rstrip("'") + "(") for known in r.scope.definitions):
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
    return [a for a, b in zip(row, (*row[1:], None), strict=False) if not b or b.text != "( )"]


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
    before = r.indices(name) if indices else ()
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


def _built_in(r: Resolver, atom: Atom, cursor: Cursor) -> Term:
    word = atom.text if atom.text in BY_SPELLING else atom.text.lower()
    if word in ("max", "min") and atom.sub:
        return reductions.reduction(r, atom, cursor)
    power = atom.sup
    if power and spell(power) == "-1":
        if word not in _INVERSES:
            raise Unreadable(f"it has the inverse of {word}")
        word, power = _INVERSES[word], None
    bracket = cursor.peek()
    if bracket.kind == "brace" and len(bracket.parts[0]) == 1:
        bracket = bracket.parts[0][0] if not bracket.scripted else bracket
    if bracket.text not in _ARGUMENT_FENCES or _takes_the_power(r, word, bracket):
        values, bracket = [_bare_argument(r, word, cursor)], atom.bare()
    else:
        cursor.take()
        items = split(bracket.parts[0], ",")
        is_column = BY_SPELLING.get(word) == "diag" and DOTS in map(spell, items)
        values = [expression.column(r, items)] if is_column else [r.term(item) for item in items]
    term = _apply_built_in(r, word, values, atom.sub)
    if atom.primes:
        variable = Ref(r"\text{argument}")
        term = _apply_built_in(r, word, [variable], atom.sub)
        for _ in range(atom.primes):
            term = t.Partial(term, variable)
        term = t.At(term, variable, r.shaper.scalar(values[0], "the argument of a derivative"))
    return expression.scripted(r, expression.raised(r, term, power), bracket)


def _takes_the_power(r: Resolver, word: str, bracket: Atom) -> bool:
    r"""`\log(1 - y)^t` is the logarithm of a power; `\sin(x)^2` is the square of a sine."""
    if word not in ("log", "ln") or bracket.sup is None:
        return False
    if spell(bracket.sup) not in ("2", "3"):
        return True
    text = spell((bracket,))
    return r.choose("log" + text, f"the power in log {text} may be inside or outside the logarithm")


def _bare_argument(r: Resolver, word: str, cursor: Cursor) -> Term:
    r"""`\log 2x` is `\log(2x)`; the argument ends before the next function or operator."""
    start = cursor.place
    if cursor.peek().text == "-":
        return expression.signed(r, cursor)
    if cursor.peek().kind == "brace":
        return expression.factor(r, cursor)
    factors = [expression.factor(r, cursor)]
    while cursor.at_operand and not is_built_in(r, cursor.peek()) and cursor.peek().kind != "big":
        following = cursor.peek()
        set_off = following.spaced or following.kind in ("bracket", "command")
        question = f"it is not clear where the argument of {word} ends"
        if set_off or not isinstance(factors[-1], Ref | t.Num | t.Const | t.Entry | t.Pow | t.Call):
            if not isinstance(factors[-1], t.Num) and r.choose(
                word + spell(cursor.since(start)), question
            ):
                break
        factors.append(expression.factor(r, cursor))
    value = r.shaper.multiply(factors)
    if cursor.peek().text == "/" and not is_built_in(r, cursor.peek(1)):
        question = f"it is not clear whether the division is inside the {word}"
        if value == ONE or r.choose(word + spell(cursor.since(start)) + "/", question):
            cursor.take()
            value = r.shaper.divide(value, expression.factor(r, cursor))
    return value


def _apply_built_in(r: Resolver, word: str, values: list[Term], sub: Row | None) -> Term:
    function = BY_SPELLING.get(word)
    arity = FUNCTIONS[function].arity if function else 1
    if function == "diag" and len(values) > 1:
        values = [t.Matrix(tuple((r.shaper.scalar(item, "an entry"),) for item in values))]
    if len(values) != (arity or max(len(values), 2)):
        raise Unreadable(f"{word} has {len(values)} arguments")
    value = values[0]
    if function == "log" or word == "lg":
        if word == "lg" and sub is None:
            raise Unreadable(r"\lg may have base 2 or base 10")
        base = sub or (r.scope.log_base if word == "log" else None)
        r.plain_logs |= word == "log" and base is None
        logarithm = t.call("log", value)
        if base is None or spell(base) == "e":
            return logarithm
        return t.Div(logarithm, t.call("log", r.shaper.scalar(r.term(base), "a base")))
    if word == "softmax" and sub:
        return r.shaper.entry(_composite(r, word, value), [r.term(sub)])
    if sub:
        raise Unreadable(f"the subscript of {word} is not understood")
    if function in ("trace", "det"):
        return r.shaper.square_call(function, value)
    if function == "diag":
        r.shaper.promote(value)
        if r.shaper.shape(value)[1] != ONE or is_scalar(value):
            raise Unreadable("diag is read only of a column vector")
    if function == "exp" and ONE not in r.shaper.shape(value):
        raise Unreadable("the exponential of a matrix has no one meaning")
    if arity is None and not all(map(is_scalar, values)):
        shape = next(r.shaper.shape(item) for item in values if not is_scalar(item))
        values = [t.Tabulate(ROW, COLUMN, shape, x) if is_scalar(x) else x for x in values]
        values = r.shaper.alike(values, "compare")
    return t.Call(function, tuple(values)) if function else _composite(r, word, value)


def _composite(r: Resolver, word: str, value: Term) -> Term:
    if word == "relu":
        return _apply_built_in(r, "max", [ZERO, value], None)
    if word in ("softplus", "logit"):
        r.shaper.scalar(value, f"the argument of {word}")
        if word == "logit":
            return t.call("log", t.Div(value, t.minus(ONE, value)))
        return t.call("log", t.Add((ONE, t.call("exp", value))))
    r.shaper.promote(value)
    rows, columns = r.shaper.shape(value)
    if columns != ONE or rows == ONE:
        raise Unreadable(f"{word} is read only of a column vector")
    taken = reached(r, value)
    index = Ref(
        next(letter for letter in ("m", "l", "r", "s", "m'") if letter not in taken),
        domain="integer",
    )
    total = t.Reduce("sum", index, ONE, rows, t.call("exp", t.Entry(value, index)))
    return t.call("log", total) if word == "logsumexp" else t.Div(t.call("exp", value), total)
