"""The functions that exported modules use. A module gets a copy of those that it needs."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def _read(**given: tuple[ArrayLike, str]) -> tuple[list[Array], dict[str, int]]:
    """Checks each argument against its shape, and finds the sizes."""
    arrays = {}
    for name, (value, _) in given.items():
        try:
            arrays[name] = array = np.asarray(value)
        except ValueError as error:
            raise ValueError(f"{name} is not a rectangular array") from error
        if array.dtype.kind not in "biuf":
            raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    sizes: dict[str, int] = {}
    origins: dict[str, str] = {}
    for name, array in sorted(arrays.items(), key=lambda pair: -pair[1].ndim):
        shape = given[name][1]
        symbols = [symbol.strip() for symbol in shape[1:-1].split(",") if symbol]
        wrong = f"{name} must have shape {shape}, not {array.shape}"
        if array.ndim != len(symbols):
            raise ValueError(wrong)
        for symbol, size in zip(symbols, array.shape, strict=True):
            if size == 0 or (symbol.isdigit() and size != int(symbol)):
                raise ValueError(wrong)
            origin = origins.setdefault(symbol, name)
            if sizes.setdefault(symbol, size) != size:
                raise ValueError(f"{wrong}: {symbol} is {sizes[symbol]} in {origin}")
    floats = [array.dtype for array in arrays.values() if array.ndim and array.dtype.kind == "f"]
    dtype = np.result_type(np.float32, *floats) if floats else np.float64
    return [array.astype(dtype, copy=False) for array in arrays.values()], sizes


def _count(name: str, value: int) -> int:
    if value != int(value) or value < 1:
        raise ValueError(f"{name} must be a whole number from 1 up, not {value}")
    return int(value)


def _positions(what: str, index: ArrayLike, first: int, last: int) -> NDArray[np.intp]:
    """Positions from 0, for indices that run from `first` to `last`."""
    whole = np.asarray(index).astype(np.intp)
    if np.any((whole != index) | (whole < first) | (whole > last)):
        raise ValueError(f"{what} must be a whole number from {first} to {last}")
    return whole - first


def _scatter(values: Array, index: Array, first: int, last: int) -> Array:
    """For each j from `first` to `last`, the sum of the rows of `values` whose index is j."""
    sums = np.zeros((last - first + 1, *values.shape[1:]), np.result_type(values, 1.0))
    lands = (first <= index) & (index <= last) & (index % 1 == 0)
    np.add.at(sums, index[lands].astype(np.intp) - first, values[lands])
    return sums


def _sigmoid(z: Array) -> Array:
    """1 / (1 + exp(-z))"""
    return np.asarray(np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z))))


def _softplus(z: Array) -> Array:
    """log(1 + exp(z))"""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def _sech(z: Array) -> Array:
    """1 / cosh(z)"""
    small = np.exp(-np.abs(z))
    return np.asarray(2 * small / (1 + small * small))


def _logcosh(z: Array) -> Array:
    """log(cosh(z))"""
    near = np.log1p(2 * np.sinh(np.clip(z, -1, 1) / 2) ** 2)
    return np.where(np.abs(z) < 1, near, np.logaddexp(z, -z) - math.log(2))


def _split_logsumexp(z: Array, axis: int) -> tuple[Array, Array]:
    """The largest z, and what the others add to it in log(sum(exp(z)))."""
    top = z.max(axis, keepdims=True)
    below = z < top
    ties = z.shape[axis] - 1 - below.sum(axis, keepdims=True, dtype=z.dtype)
    return top, np.log1p((np.exp(z - top) * below).sum(axis, keepdims=True) + ties)


def _logsumexp(z: Array, axis: int) -> Array:
    """log(sum(exp(z)))"""
    top, rest = _split_logsumexp(z, axis)
    return (top + rest).squeeze(axis)


def _log_softmax(z: Array, axis: int) -> Array:
    """z - log(sum(exp(z)))"""
    top, rest = _split_logsumexp(z, axis)
    return np.asarray((z - top) - rest)


def _xlogy(x: Array, y: Array) -> Array:
    """x log(y), where 0 log(0) is 0"""
    return x * np.log(np.where((x == 0) & (y == 0), 1, y))


def _cofactors(a: Array, axis: int) -> Array:
    """For each entry, the product of the others."""
    rows = np.moveaxis(a, axis, 0)
    others = np.ones_like(rows)
    others[1:] = np.cumprod(rows[:-1], axis=0)
    others[:-1] *= np.cumprod(rows[:0:-1], axis=0)[::-1]
    return np.moveaxis(others, 0, axis)


def _logdet(a: Array) -> Array:
    """log(det(a))"""
    sign, size = np.linalg.slogdet(a)
    return np.asarray(np.log(sign) + size)


def _root(a: Array, n: Array) -> Array:
    """The real n-th root"""
    return np.where((a < 0) & (n % 2 != 1), np.nan, np.sign(a) * np.abs(a) ** (1 / n))


def _each(function: Callable[[float], float], a: Array) -> Array:
    """A function that NumPy lacks, called once for each distinct value."""
    distinct, where = np.unique(a, return_inverse=True)
    values = np.array([function(value) for value in distinct], np.result_type(distinct, 1.0))
    return values[where].reshape(np.shape(a))


def _binomial(n: Array, k: Array) -> Array:
    """n (n - 1) ... (n - k + 1) / k!"""
    result = np.where(k < 0, 0.0, np.ones_like(n))
    for j in range(int(np.max(k))):
        result = result * np.where(j < k, (n - j) / (j + 1), 1)
    return result


def _logbinomial(n: Array, k: Array) -> Array:
    """log |binomial(n, k)|"""
    if np.any(n - k <= -1) or np.any(k < 0):
        return np.asarray(np.log(np.abs(_binomial(n, k))))
    whole, part, rest = (_each(math.lgamma, count + 1) for count in (n, k, n - k))
    return np.asarray(whole - part - rest)
