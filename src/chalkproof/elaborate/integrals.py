"""Integrals, limits, and the bars that evaluate an expression."""

from dataclasses import replace

from chalkproof.bind import conventions
from chalkproof.bind.cues import Trait
from chalkproof.bind.keys import Key, letters_in
from chalkproof.elaborate import names
from chalkproof.elaborate.conditions import bound
from chalkproof.elaborate.derivatives import substituted
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.trace import Width
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Tree
from chalkproof.syntax.vocabulary import is_capital
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, free_symbols, walk
from chalkproof.terms.tree import ONE, SCALAR, UNNAMED_SIZE, Ref, Term, is_function_name

_WHOLE_LINE = say("an integral with no limits runs over the whole line")
_CONSTANTS = frozenset({"e", r"\pi", *conventions.PARAMETERS})
_WHOLE = t.Neg(t.INFINITY), t.INFINITY

ANCHOR = r"^{\text{here}}"  # ends the name of the point about which antiderivatives are compared
START = r"\int "  # begins the name of an antiderivative's unknown value at its anchor


def evaluated(r: Lowering, body: Term, below: s.Subscript, above: Tree | None) -> Term:
    """`f|_{x=a}` and `[F]_a^b`."""
    settings = [_setting(item) for item in below.items]
    if above is None and all(name for name, _ in settings):
        variables = [r.term(name) for name, _ in settings if name]
        return substituted(r, body, variables, [r.term(value) for _, value in settings])
    (name, low), present = settings[0], set(r.integrated) & set(walk(body))
    present = present or {ref for ref in r.integrated if ref.name in r.reached(body)}
    present = present or (set() if r.integrated else _lone_variable(body))
    variable = r.term(name) if name else present.pop() if len(present) == 1 else None
    if not isinstance(variable, Ref) or above is None or len(settings) > 1:
        raise Unreadable(say("it is not clear which variable its bar sets"))
    ends = (bound(r, end) for end in (above, low))
    return t.minus(
        *(t.Limit(variable, x, body) if t.is_infinite(x) else t.At(body, variable, x) for x in ends)
    )


def _lone_variable(body: Term) -> set[Ref]:
    symbols = free_symbols(body)
    return {symbols[name] for name in symbols.keys() & conventions.ARGUMENTS}


def _setting(item: Tree) -> tuple[Tree | None, Tree]:
    match item:
        case s.Relation(((name,), (value,)), ("=",)):
            return name, value
    return None, item


def integral(r: Lowering, tree: s.Integral) -> Term:
    found = names.spelling(r, tree.variable)
    key = found.literal
    r.inference.keys[key.latex] = key
    if key.below in ("s", "t", "u") and is_capital(key.stem):
        raise Unreadable(say("it may be an integral along a random process"))
    variable = Ref(key.latex, (), r.shape(key) if r.rank(key) else SCALAR)
    with r.binding(variable):
        body = r.term(tree.body)
    said = r.meaning(key)
    is_mixed = said and (not tree.high or said.letters & letters_in(tree.body) - _CONSTANTS)
    if said and not said.guessed and is_mixed and (tree.high or tree.low or r.frame.defining):
        r.gap(say("{x} may be a substitution", x=key.latex), Width.WIDE)
    if not is_scalar(variable) or not is_scalar(body):
        return _over_unknown_range(r, tree, variable, body)
    r.integrated.append(variable)
    _note_constants(r, tree, variable, body)
    if tree.low and tree.high:
        return t.Integral(variable, _end(r, key, tree.low), _end(r, key, tree.high), body)
    if tree.low == s.Name(r"\mathbb{R}"):
        return t.Integral(variable, *_WHOLE, body)
    refs = (node for node in walk(body) if isinstance(node, Ref))
    unknown = any(
        is_function_name(ref.name) and ref.name not in r.shaper.definitions for ref in refs
    )
    if tree.low or tree.high or unknown or found.indices or r.shaper.bound or r.frame.defining:
        return _over_unknown_range(r, tree, variable, body)
    if r.choose("integral", _WHOLE_LINE):
        return t.Integral(variable, *_WHOLE, body)
    r.trace.antiderivatives[variable] = None
    if said and not said.guessed:
        r.definition(key)  # the step may be compared through it
    # To first order about a point, which is all that comparing derivatives needs.
    step, start = t.minus(variable, anchor(variable)), Ref(START + tree.digest.hex())
    return t.Add((start, t.Mul((step, t.At(body, variable, anchor(variable))))))


def _note_constants(r: Lowering, tree: s.Integral, variable: Ref, body: Term) -> None:
    """A letter that nothing is said of may be a function of the variable, as p is in ∫ p dV."""
    ends = s.names_in(*filter(None, (tree.low, tree.high)))
    known = {variable.name, *r.shaper.bound, *r.frame.parameters, *(name.stem for name in ends)}
    known |= said.letters if (said := r.meaning(r.inference.keys[variable.name])) else set()
    for name, ref in free_symbols(body).items():
        key = r.inference.keys.get(name)
        if key and name not in known and ref.domain == "real" and not ref.args:
            is_said = key in r.context.definitions or key in r.context.declarations
            if not is_said and not r.context.has(key.family, Trait.CONSTANT):
                text = say("{x} does not depend on {y}", x=key.shown, y=variable.name)
                r.trace.evident[text] = None


def _end(r: Lowering, key: Key, tree: Tree) -> Term:
    """After `u = g(x)`, the limit `x = a` of an integral in u is g(a)."""
    name, value = _setting(tree)
    if name is None:
        return bound(r, value)
    own, other = r.member(key), r.term(name)
    if not isinstance(other, Ref) or other.name not in r.reached(own):
        raise Unreadable(say("the limits of its integral are those of another variable"))
    end = bound(r, value)
    return t.Limit(other, end, own) if t.is_infinite(end) else t.At(own, other, end)


def anchor(variable: Ref) -> Ref:
    return replace(variable, name=variable.name + ANCHOR)


def _over_unknown_range(r: Lowering, tree: s.Integral, variable: Ref, body: Term) -> Term:
    """A weighted sum at unknown points: all that holds of it is linearity."""
    r.gap(say("the integral over {x} has no stated limits", x=variable.name), Width.WIDE)
    label = f"{tree.sign} d{variable.name}"
    node = Ref(r"\text{node}" + variable.name, domain="integer")
    weight = Ref(f"{label}_{{#}}", (node,))
    place = Ref(f"{label}^{{(#)}}", (node,), variable.shape)
    count = Ref(UNNAMED_SIZE + label, domain="size")
    return t.Reduce("sum", node, ONE, count, t.Mul((weight, t.At(body, variable, place))))


def limit(r: Lowering, tree: s.Limit) -> Term:
    key = names.spelling(r, tree.variable).literal
    highs = (node.high for node in s.walk(tree.body) if isinstance(node, s.Range) and node.high)
    counts = r.domain(key) != "real" or tree.variable in s.names_in(*highs)
    variable = Ref(key.latex, (), SCALAR, "integer" if counts else "real")
    with r.binding(variable):
        body = r.scalar(tree.body)
    powers = (node for node in walk(body) if isinstance(node, t.Pow) and free_names(node.base))
    if any(key.latex in free_names(node.exponent) - free_names(node.base) for node in powers):
        r.gap(say("its limit may rest on the size of a base"), Width.WIDE)
    return t.Limit(variable, bound(r, tree.target), body, tree.side)
