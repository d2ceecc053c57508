"""Integrals, limits, and the bars that evaluate an expression."""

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
from chalkproof.terms.traverse import children, free_names, walk
from chalkproof.terms.tree import ONE, SCALAR, UNNAMED_SIZE, Ref, Term, is_function_name

_WHOLE_LINE = say("an integral with no limits runs over the whole line")
_WHOLE = t.Neg(t.INFINITY), t.INFINITY

ANCHOR = r"^{\text{here}}"  # ends the name of the point about which antiderivatives are compared
_START = r"\int "  # begins the name of an antiderivative's unknown value at its anchor


def evaluated(r: Lowering, body: Term, below: s.Subscript, above: Tree | None) -> Term:
    """`f|_{x=a}` and `[F]_a^b`."""
    settings = [_setting(item) for item in below.items]
    if above is None and all(name for name, _ in settings):
        variables = [r.term(name) for name, _ in settings if name]
        return substituted(r, body, variables, [r.term(value) for _, value in settings])
    (name, low), present = settings[0], set(r.integrated) & set(walk(body))
    present = present or {ref for ref in r.integrated if ref.name in r.reached(body)}
    variable = r.term(name) if name else present.pop() if len(present) == 1 else None
    if not isinstance(variable, Ref) or above is None or len(settings) > 1:
        raise Unreadable(say("it is not clear which variable its bar sets"))
    ends = (bound(r, end) for end in (above, low))
    return t.minus(
        *(t.Limit(variable, x, body) if t.is_infinite(x) else t.At(body, variable, x) for x in ends)
    )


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
    if (said := r.meaning(key)) and not said.guessed:
        r.gap(say("{x} may be a substitution", x=key.latex), Width.WIDE)
    if not is_scalar(variable) or not is_scalar(body):
        return _over_unknown_range(r, tree, variable, body)
    r.integrated.append(variable)
    if tree.low and tree.high:
        return t.Integral(variable, bound(r, tree.low), bound(r, tree.high), body)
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
    # To first order about a point, which is all that comparing derivatives needs.
    step, start = t.minus(variable, anchor(variable)), Ref(_START + tree.digest.hex())
    return t.Add((start, t.Mul((step, t.At(body, variable, anchor(variable))))))


def anchor(variable: Ref) -> Ref:
    return Ref(variable.name + ANCHOR)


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


def is_linear_in_antiderivatives(r: Lowering, term: Term, variable: Ref) -> bool:
    """Whether their constants only add a constant to the term, and leave its slope alone."""
    starts = {name for name in r.reached(term) if name.startswith(_START)}
    moving = starts | {variable.name}

    def is_linear(node: Term) -> bool:
        if not r.reached(node) & starts or (isinstance(node, Ref) and node.name in starts):
            return True
        match node:
            case t.Partial():
                return is_linear(node.body)
            case t.Ref(name) if name in r.shaper.definitions:
                return is_linear(r.shaper.definitions[name].body)
            case t.Add() | t.Neg() | t.Matrix():
                return all(is_linear(x) for x in children(node) if isinstance(x, Term))
            case t.Reduce("sum"):
                return is_linear(node.body)
            case t.Div(top, bottom):
                return is_linear(top) and not r.reached(bottom) & moving
            case t.Mul(factors):
                varied = [x for x in factors if r.reached(x) & moving]
                return len(varied) == 1 and is_linear(varied[0])
        return False

    return is_linear(term)
