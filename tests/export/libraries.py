"""What the tests need of each library. One that is not installed skips its tests."""

import numpy as np
import pytest


class NumPy:
    name = "numpy"

    def call(self, function, arguments):
        return function(**arguments)


class Torch:
    name = "torch"

    def __init__(self):
        self.np = pytest.importorskip("torch")

    def arrays(self, arguments):
        return {name: self.np.tensor(np.asarray(value)) for name, value in arguments.items()}

    def call(self, function, arguments):
        return function(**self.arrays(arguments))

    def autodiff(self, function, arguments, names):
        arrays = self.arrays(arguments)
        variables = {name: arrays[name].requires_grad_() for name in names}
        value = function(**arrays)
        slopes = self.np.autograd.grad(value, list(variables.values()))
        return value.detach(), dict(zip(names, slopes, strict=True))


class Jax:
    name = "jax"

    def __init__(self):
        self.jax = pytest.importorskip("jax")
        self.jax.config.update("jax_enable_x64", True)
        self.jax.config.update("jax_disable_most_optimizations", True)  # to compile sooner
        self.np = self.jax.numpy

    def arrays(self, arguments):
        return {name: np.asarray(value) for name, value in arguments.items()}

    def call(self, function, arguments):
        return self.jax.jit(function)(**self.arrays(arguments))

    def autodiff(self, function, arguments, names):
        arrays = self.arrays(arguments)
        both = self.jax.value_and_grad(lambda varied, others: function(**others | varied))
        return self.jax.jit(both)({name: arrays[name] for name in names}, arrays)


def fixture_of(*libraries):
    return pytest.fixture(params=libraries, ids=lambda it: it.name)(lambda request: request.param())
