"""The derivative of each built-in function of one real argument."""

from collections.abc import Callable

from chalkproof.derive.build import add, div, mul, neg, power, sub
from chalkproof.terms.tree import ONE, TWO, ZERO, Const, Ref, Term, call


def _over_root(term: Term) -> Term:
    return div(ONE, call("sqrt", term))


SLOPES: dict[str, Callable[[Term], Term]] = {
    "exp": lambda u: call("exp", u),
    "log": lambda u: div(ONE, u),
    "sqrt": lambda u: div(ONE, mul(TWO, call("sqrt", u))),
    "abs": lambda u: call("sign", u),
    "sign": lambda u: ZERO,
    "floor": lambda u: ZERO,
    "ceil": lambda u: ZERO,
    "sigmoid": lambda u: mul(call("sigmoid", u), sub(ONE, call("sigmoid", u))),
    "sin": lambda u: call("cos", u),
    "cos": lambda u: neg(call("sin", u)),
    "tan": lambda u: add(ONE, power(call("tan", u), 2)),
    "cot": lambda u: neg(add(ONE, power(call("cot", u), 2))),
    "sec": lambda u: mul(call("sec", u), call("tan", u)),
    "csc": lambda u: neg(mul(call("csc", u), call("cot", u))),
    "arcsin": lambda u: _over_root(sub(ONE, power(u, 2))),
    "arccos": lambda u: neg(_over_root(sub(ONE, power(u, 2)))),
    "arctan": lambda u: div(ONE, add(ONE, power(u, 2))),
    "sinh": lambda u: call("cosh", u),
    "cosh": lambda u: call("sinh", u),
    "tanh": lambda u: sub(ONE, power(call("tanh", u), 2)),
    "coth": lambda u: sub(ONE, power(call("coth", u), 2)),
    "sech": lambda u: neg(mul(call("sech", u), call("tanh", u))),
    "arsinh": lambda u: _over_root(add(power(u, 2), ONE)),
    "arcosh": lambda u: _over_root(sub(power(u, 2), ONE)),
    "artanh": lambda u: div(ONE, sub(ONE, power(u, 2))),
    "gamma": lambda u: Ref(r"\Gamma'(#)", (u,)),
    "erf": lambda u: mul(div(TWO, call("sqrt", Const("pi"))), call("exp", neg(power(u, 2)))),
}
