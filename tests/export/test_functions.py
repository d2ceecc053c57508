"""Every built-in function goes through export: the smooth ones with their derivatives."""

import pytest

from chalkproof import evaluate
from chalkproof.export import load_function, module_source
from chalkproof.terms.claims import Model
from chalkproof.terms.functions import FUNCTIONS
from chalkproof.terms.tree import Add, Mul, Ref, call, number

U, N = Ref("u"), Ref("n", domain="integer")
ARGUMENTS = {
    "root": (U, number(3)),
    **dict.fromkeys(("gamma", "factorial", "sign", "floor", "ceil", "det"), (N,)),
    "binomial": (number(5), N),
    "delta": (N, number(2)),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name):
    arguments = ARGUMENTS.get(name, (U,) if FUNCTIONS[name].arity == 1 else (U, N))
    target = Add((U, Mul((N, call(name, *arguments)))))
    u = 1.5 if name == "arcosh" else 0.5
    value, gradients = load_function(module_source(target, [U], Model({}, ())))(u=u, n=2)
    centre, up, down = (evaluate.value(target, {"u": u + h, "n": 2}) for h in (0, 1e-6, -1e-6))
    assert value == pytest.approx(centre, rel=1e-14)
    assert gradients["u"] == pytest.approx((up - down) / 2e-6, rel=1e-7)
