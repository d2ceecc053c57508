"""The helpers that read the same in every library, with `np` for whichever it is."""

import math
from typing import Any

import numpy as np

from chalkproof.export.runtime.for_tensors import _Classes, _softplus

Array = Any


def _sizes(given: list[tuple[str, str, tuple[int, ...]]]) -> dict[str, int]:
    """The length of each side, from each name, due shape and shape."""
    sizes: dict[str, int] = {}
    origins: dict[str, str] = {}
    for name, due, shape in sorted(given, key=lambda it: -len(it[2])):
        symbols = [symbol.strip() for symbol in due[1:-1].split(",") if symbol]
        wrong = f"{name} must have shape {due}, not {shape}"
        if len(shape) != len(symbols):
            raise ValueError(wrong)
        for symbol, size in zip(symbols, shape, strict=True):
            if size == 0 or (symbol.isdigit() and size != int(symbol)):
                raise ValueError(wrong)
            origin = origins.setdefault(symbol, name)
            if sizes.setdefault(symbol, size) != size:
                raise ValueError(f"{wrong}: {symbol} is {sizes[symbol]} in {origin}")
    return sizes


def _count(name: str, value: int) -> int:
    if value != int(value) or value < 1:
        raise ValueError(f"{name} must be a whole number from 1 up, not {value}")
    return int(value)


def _sech(z: Array) -> Array:
    """1 / cosh(z)"""
    small = np.exp(-np.abs(z))
    return 2 * small / (1 + small * small)


def _logcosh(z: Array) -> Array:
    """log(cosh(z))"""
    near = np.log1p(2 * np.sinh(np.clip(z, -1, 1) / 2) ** 2)
    return np.where(np.abs(z) < 1, near, np.logaddexp(z, -z) - math.log(2))


def _log1mexp(z: Array) -> Array:
    """log(1 - exp(z))"""
    return np.where(z > -0.5, np.log(-np.expm1(z)), np.log1p(-np.exp(np.clip(z, None, -0.5))))


def _log1p_exp(a: Array, z: Array) -> Array:
    """log(1 + a exp(z))"""
    size = np.abs(a + np.zeros_like(z))
    z = np.where(size == 0, -np.inf, z + np.log(size + (size == 0)))
    return np.where(a < 0, _log1mexp(np.where(a < 0, z, -1)), _softplus(z))


def _cofactors(a: Array, axis: int) -> Array:
    """For each entry, the product of the others."""
    rows = np.moveaxis(a, axis, 0)
    before, after = (
        np.cumprod(np.concatenate([np.ones_like(rows[:1]), side[:-1]]), 0)
        for side in (rows, np.flip(rows, (0,)))
    )
    return np.moveaxis(before * np.flip(after, (0,)), 0, axis)


def _logdet(a: Array) -> Array:
    """log(det(a))"""
    sign, size = np.linalg.slogdet(a)
    return np.log(sign) + size


def _root(a: Array, n: Array) -> Array:
    """The real n-th root"""
    return np.where((a < 0) & (n % 2 != 1), np.nan, np.sign(a) * np.abs(a) ** (1 / n))


def _power_slope(u: Array, n: Array) -> Any:
    """n u^(n - 1), which is 0 wherever n is"""
    return n * u ** (n + (n == 0) - 1)


class _Softmax(_Classes):
    """exp(z) / sum(exp(z)). The largest term is kept apart, so that nothing cancels."""

    def __init__(self, z: Array, axis: int) -> None:
        self.axis = axis
        z = self.turned(z)
        self.top = self.largest(z)
        self.shifted = z - self.top
        self.terms = np.exp(self.shifted)
        ones = np.floor(self.terms)
        self.rest = self.sum(self.terms - ones) + (self.sum(ones) - 1.0)
        self.total = 1.0 + self.rest

    def value(self) -> Array:
        return self.turned(self.terms / self.total)

    def value_less_one(self) -> Array:
        return self.turned((self.terms - 1 - self.rest) / self.total)

    def error(self, t: Array) -> Array:
        """value * sum(t) - t"""
        t = self.turned(t)
        result = self.terms * self.sum(t)
        result -= t
        result -= t * self.rest
        result /= self.total
        return self.turned(result)

    def log(self) -> Array:
        return self.turned(self.shifted - np.log1p(self.rest))

    def logsumexp(self) -> Array:
        return self.squeezed(self.top + np.log1p(self.rest))
