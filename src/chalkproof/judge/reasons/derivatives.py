"""The rule of differentiation that the form of a function calls for."""

from collections.abc import Iterator

from chalkproof.bind.conventions import UNKNOWNS
from chalkproof.judge.reasons import parts
from chalkproof.judge.reasons.move import Move
from chalkproof.judge.reasons.sketch import MINUS_ONE, UNSAID, Chance, Moment
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import free_names, walk
from chalkproof.terms.tree import Node, Ref, Term

_CHAIN, _PRODUCT, _QUOTIENT = say("chain rule"), say("product rule"), say("quotient rule")
_POWER, _TERMWISE = say("power rule"), say("differentiate term by term")
_OF_FUNCTIONS = {
    "log": say("derivative of the logarithm"),
    "sigmoid": say("derivative of the sigmoid"),
    "sqrt": _POWER,
}
_OF_MATRICES = {
    "trace": say("derivative of a trace"),
    "det": say("derivative of a determinant"),
    "norm": say("derivative of a norm"),
}


def are_written(move: Move) -> bool:
    primed = any(x.primes or x.stem.startswith(r"\d") for x in s.names_in(move.before, move.after))
    return primed or bool(parts.of_kind(t.Partial, move.touched))


def taken(move: Move) -> str | None:
    old, new = (parts.of_kind(t.Partial, nodes) for nodes in (move.gone, move.come))
    if not old:
        return None
    if reason := _of_logarithms(old, new) or _by_linearity(old, new, move):
        return reason
    if all(type(x.body) is Ref for x in old) and move.old is not old[0] and not new:
        if old[1:] or _is_known(old[0], move):
            return say("substitute the derivatives" if old[1:] else "substitute the derivative")
    if any(type(x.body) is Ref and x.body in (y.body for y in new) for x in old):
        return _CHAIN
    return _rule_for(old, new, move) or (None if new else say("differentiate"))


def recognised(move: Move) -> str | None:
    """The new line writes something as a derivative."""
    new = parts.of_kind(t.Partial, move.come)
    return _rule_for(new, [], move) if new and not parts.of_kind(t.Partial, move.gone) else None


def _is_known(slope: t.Partial, move: Move) -> bool:
    """Whether an earlier line has worked it out."""
    firsts = (x.relation.children[0] for x in move.context.premises if x.relation.children)
    earlier = (x for x in firsts if isinstance(s.likeliest(x), s.Derivative | s.Gradient))
    return slope in map(move.lettering.sketch, earlier)


def _of_logarithms(old: list[t.Partial], new: list[t.Partial]) -> str | None:
    for plain, logged in ((old, new), (new, old)):
        inside = {x for slope in logged for x in parts.arguments(walk(slope.body), "log")}
        for slope in plain:
            if any(x in inside for x in parts.of_kind(Chance, walk(slope.body))):
                if not parts.arguments(walk(slope.body), "log"):
                    return say("log-derivative trick")
    return None


def _by_linearity(old: list[t.Partial], new: list[t.Partial], move: Move) -> str | None:
    """The derivatives of one line are of the terms of what the other differentiates."""
    for wholes, pieces in ((old, new), (new, old)):
        if len(wholes) != 1 or not pieces or {x.variable for x in pieces} != {wholes[0].variable}:
            continue
        body = move.meaning(wholes[0].body) or wholes[0].body
        bodies = {x.body for x in pieces}
        if isinstance(body, t.Integral | Moment):
            if bodies <= {*walk(body)}:
                is_integral = isinstance(body, t.Integral)
                return say("differentiate under the integral sign") if is_integral else None
        varies = _Dependence(wholes[0].variable, pieces, move).varies
        own = set(parts.cores(body, varies))
        if own and own == {core for x in bodies for core in parts.cores(x, varies)}:
            if body is not wholes[0].body and body in bodies:
                return None
            is_sum = parts.sums(walk(body)) or len(own) > 1
            return _TERMWISE if is_sum and wholes is old else say("linearity of the derivative")
    return None


def _rule_for(slopes: list[t.Partial], left: list[t.Partial], move: Move) -> str | None:
    if any(isinstance(x.body, t.Partial) for x in slopes):
        return say("differentiate again") if not left else None
    rules = [r for x in slopes for r in _Dependence(x.variable, left, move).rules(x.body)]
    if None in rules:
        return _CHAIN if left else None
    for foremost in (_QUOTIENT, _PRODUCT, _CHAIN):
        if foremost in rules:
            return foremost
    if len(kinds := set(rules) - {""}) > 1:
        return _TERMWISE
    if kinds:
        return kinds.pop()
    if not rules:
        return say("derivative of a constant")
    body = move.meaning(slopes[0].body) or slopes[0].body
    if parts.sums(walk(body)) and isinstance(slopes[0].variable, Ref) and slopes[0].variable.args:
        return say("only one term varies")
    return say("derivative of a linear function")


class _Dependence:
    """On one variable. A name depends on it by its definition, or since it is differentiated."""

    def __init__(self, variable: Term, left: list[t.Partial], move: Move) -> None:
        self._variable, self._move = variable, move
        self._moving = {x.body for x in left}
        self._open: set[Node] = set()  # the definitions that are being looked into

    def _is_variable(self, node: Node) -> bool:
        by = self._variable
        if by is UNSAID:
            return type(node) is Ref and parts.stem(node) in UNKNOWNS
        if not (type(node) is Ref and isinstance(by, Ref)):
            return node is by
        is_member = "#" in node.name or "#" in by.name or "_" not in node.name or "_" not in by.name
        is_alike = parts.stem(node) == parts.stem(by) and is_member
        return node is by or (is_alike and not t.is_function_name(node.name))

    def varies(self, term: Term) -> bool:
        return any(map(self._moves, walk(term)))

    def _moves(self, node: Node) -> bool:
        if self._is_variable(node) or node in self._moving:
            return True
        if isinstance(node, Chance) and any(x in node.name[1:] for x in free_names(self._variable)):
            return True  # its label has the parameter
        if node in self._open or not (body := self._move.meaning(node)):
            return False
        self._open.add(node)
        moves = self.varies(body)
        self._open.remove(node)
        return moves

    def rules(self, term: Term) -> Iterator[str | None]:
        """One for each of its terms: empty for a linear one, and `None` if it is not known."""
        if type(term) is Ref and not self.varies(term):
            yield None  # it depends on the variable in a way that is not written
        for core in parts.cores(term, self.varies):
            body = None if self._is_variable(core) else self._move.meaning(core)
            if not body or core in self._open:
                yield self._rule(core)
            elif self._is_called_on_more(core) or (core is not term and core not in self._moving):
                yield _CHAIN
            else:
                varies = self.varies(body)
                self._open.add(core)
                yield from self.rules(body) if varies else [None]
                self._open.discard(core)

    def _is_called_on_more(self, name: Term) -> bool:
        return isinstance(name, Ref) and t.is_function_name(name.name) and self._is_nested(name)

    def _is_link(self, node: Node) -> bool:
        """A name that stands between the variable and what is differentiated."""
        return not self._is_variable(node) and self._moves(node)

    def _is_nested(self, call: Ref | t.Call) -> bool:
        return any(self.varies(x) and not self._is_variable(x) for x in call.args)

    def _rule(self, core: Term) -> str | None:
        match core:
            case Ref() if self._is_variable(core):
                return ""
            case t.Mul(factors):
                moving = [x for x in factors if self.varies(x)]
                is_form = len(moving) == 2 and not any(map(is_scalar, moving)) and is_scalar(core)
                return say("derivative of a quadratic form") if is_form else _PRODUCT
            case t.Div(top, bottom):
                return _QUOTIENT if self.varies(top) else self._rule(t.Pow(bottom, MINUS_ONE))
            case t.Pow() | t.Call() if any(map(self._is_link, walk(core))):
                return _CHAIN
            case t.Pow(t.Call("norm"), _):
                return _OF_MATRICES["norm"]
            case t.Pow(base, exponent) if not is_scalar(base) and exponent is MINUS_ONE:
                return say("derivative of an inverse")
            case t.Pow(base, exponent) if not self.varies(exponent):
                is_power = isinstance(base, t.Pow) and self._rule(base) == _POWER
                return _POWER if is_power or self._is_variable(base) else _CHAIN
            case t.Pow(base, exponent) if self.varies(base):
                return say("logarithmic differentiation")
            case t.Pow(_, exponent):
                is_plain = self._is_variable(exponent)
                return say("derivative of the exponential") if is_plain else _CHAIN
            case t.Call("log", (t.Call("det"),)):
                return _OF_MATRICES["det"]
            case t.Call(function) if function in _OF_MATRICES:
                return _OF_MATRICES[function]
            case t.Call(function) if not self._is_nested(core):
                return _OF_FUNCTIONS.get(function, say("derivative of a standard function"))
            case t.Integral(_, low, high) if self.varies(low) or self.varies(high):
                return say("fundamental theorem of calculus")
            case Ref() if any("softmax" in x.name for x in parts.of_kind(Ref, walk(core))):
                return say("derivative of the softmax")
            case t.Call() | Ref() if type(core) in (t.Call, Ref) and self._is_nested(core):
                return _CHAIN
        return None
