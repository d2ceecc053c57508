"""The helpers of NumPy modules: exact conversions, tiles, threads, and what NumPy lacks."""

import math
import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

from chalkproof.export.runtime.shared import _sizes

Array = NDArray[Any]


@lru_cache(maxsize=64)
def _check(*given: tuple[str, str, tuple[int, ...], Any]) -> tuple[dict[str, int], Any]:
    """The sizes and the working type, from each name, due shape, shape and type."""
    for name, _, _, dtype in given:
        if dtype.kind not in "biuf":
            raise TypeError(f"{name} must hold real numbers, not {dtype}")
    sizes = _sizes([it[:3] for it in given])
    floats = [dtype for _, _, shape, dtype in given if shape and dtype.kind == "f"]
    return sizes, np.result_type(np.float32, *floats or [np.float64])


def _lossless(name: str, value: Any) -> Any:
    """Refuses what would lose a mask, a unit or digits as an array, also inside lists."""
    if isinstance(value, float) or (isinstance(value, int) and abs(value) <= 2**53):
        return value
    if isinstance(value, int):
        _check_digits(name, value)
        return float(value)
    if isinstance(value, list | tuple | deque):
        kinds = set(map(type, value))
        plain = kinds == {float} or (kinds == {int} and max(map(abs, value)) <= 2**53)
        return value if plain else [_lossless(name, part) for part in value]
    array = value
    if type(value) is not np.ndarray:
        holder = value if isinstance(value, np.ndarray) else type(value)  # not a table's columns
        if any(getattr(holder, it, None) is not None for it in ("unit", "units")):
            raise TypeError(f"{name} has a unit: pass its plain numbers")
        array = np.asanyarray(value)
        if array.dtype.kind in "biuf" and np.any(getattr(array, "mask", False)):
            raise ValueError(f"{name} has masked entries: drop them, or fill them in")
        array = np.asarray(array)
    if array.dtype.kind in "iu" and array.itemsize > 4 and not _within(array, 2**53):
        for part in np.nditer(array, ["external_loop", "buffered"]):
            _check_digits(name, part)
    return array


def _check_digits(name: str, whole: Any) -> None:
    lowest_bit = (whole & -whole) + (whole == 0)
    if np.any(abs(whole // lowest_bit) > 2**53):
        raise ValueError(
            f"{name} has an integer that float64 cannot hold: "
            "subtract an offset, or pass floats to accept the rounding"
        )


def _within(whole: Array, limit: int) -> bool:
    if 0 <= int(np.bitwise_or.reduce(whole, None)) <= limit:  # one pass, for labels and counts
        return True
    return -limit <= int(whole.min()) and int(whole.max()) <= limit


def _fits_float32(array: Array) -> bool:
    """Beyond 2**24 it skips whole numbers. A lone float may be rounded, but not to 0."""
    if array.dtype.kind != "f":
        return array.itemsize < 4 or _within(array, 2**24)
    return array.itemsize <= 4 or not array or 2.0**-126 <= abs(float(array)) <= 2**24


def _read(
    tiled: tuple[str, ...] = (), /, **given: tuple[ArrayLike, str]
) -> tuple[list[Array], dict[str, int], Any]:
    """Checks the arguments, and converts all but the `tiled`, whose tiles are converted."""
    arrays, found = [], []
    for name, (value, due) in given.items():
        if type(value) is not np.ndarray or value.dtype.kind != "f":
            value = _lossless(name, value)
        try:
            array = np.asarray(value)
        except ValueError as error:
            raise ValueError(f"{name} is not a rectangular array") from error
        arrays.append(array)
        found.append((name, due, array.shape, array.dtype))
    sizes, dtype = _check(*found)
    if dtype.itemsize == 4 and not all(map(_fits_float32, arrays)):
        dtype = np.dtype(np.float64)
    for k, (name, _, _, actual) in enumerate(found):
        if actual != dtype and name not in tiled:
            arrays[k] = arrays[k].astype(dtype)
    return arrays, sizes, dtype


@lru_cache(maxsize=64)
def _tile_rows(width: int) -> int:
    """As many samples as stay in the processor's cache."""
    # Once glibc has freed a block this large, it keeps a tile's memory for the next tile.
    np.empty(2**19)
    return max(2**19 // width, 32)


@lru_cache(maxsize=1)
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def _run_count(tiles: int) -> int:
    """A power of two, so that the cores get equal shares. A short run does not repay a thread."""
    return 1 << min((tiles // 10).bit_length(), 6)


def _on_threads(add_up: Callable[[range], list[Any]], starts: range) -> list[Any]:
    """Shares out runs of tiles. BLAS gets one thread each, or its threads would fight these."""
    count, cores = _run_count(len(starts)), min(os.cpu_count() or 1, 8)
    if count == 1 or cores == 1:
        return add_up(starts)
    context = copy_context()  # holds np.errstate
    runs = [starts[k::count] for k in range(count)]
    with _blas().limit(limits=1), ThreadPoolExecutor(cores) as pool:
        return _added(pool.map(lambda run: context.copy().run(add_up, run), runs))


def _added(results: Any) -> list[Any]:
    totals: list[Any] = next(results)
    for result in results:
        totals = [total + part for total, part in zip(totals, result, strict=True)]
    return totals


def _sum_tiles(
    tile: Callable[..., list[Any]],
    arrays: list[tuple[Array, int]],
    dtype: Any,
    width: int,
    run: Callable[..., list[Any]] | None = None,
) -> list[Any]:
    """Cuts each array along its axis, and adds up the results of `tile` in a fixed order."""
    count, rows = arrays[0][0].shape[arrays[0][1]], _tile_rows(width)
    if count <= rows:
        return tile(*[np.asarray(array, dtype) for array, _ in arrays])

    def at(start: int) -> list[Any]:
        cut = slice(start, start + rows)
        parts = [array[(slice(None),) * axis + (cut,)] for array, axis in arrays]
        return tile(*[np.asarray(part, dtype) for part in parts])

    def add_up(starts: range) -> list[Any]:
        return _added(map(at, starts))

    starts = range(0, count, rows)
    return run(add_up, starts) if run else add_up(starts)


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


class _Classes:
    """Works along one axis, which is turned to come first: NumPy broadcasts fastest so."""

    axis: int
    sum = staticmethod(np.add.reduce)
    largest = staticmethod(np.maximum.reduce)

    def turned(self, a: Array) -> Array:
        return a.swapaxes(0, self.axis)

    def squeezed(self, a: Array) -> Array:
        return self.turned(a[None]).squeeze(self.axis)


def _log_dot(softmax: Any, t: Array) -> Any:
    """The sum of all of t * softmax.log(), for a matrix t"""
    t = softmax.turned(t)
    return np.vdot(t, softmax.shifted) - softmax.sum(t) @ np.log1p(softmax.rest)


class _Tanh:
    """tanh(z) and its slope, from one exponential."""

    def __init__(self, z: Array) -> None:
        self.z = z
        self.small = np.exp(-2 * np.abs(z))
        self.total = 1 + self.small

    def value(self) -> Any:
        result = np.copysign((1 - self.small) / self.total, self.z)
        near = self.small > 0.9  # there the difference cancels
        result[near] = np.tanh(self.z[near])
        return result

    def slope(self) -> Any:
        return 4 * self.small / self.total**2


def _sigmoid(z: Array) -> Array:
    """1 / (1 + exp(-z))"""
    small = np.exp(-np.abs(z))
    return np.asarray(np.maximum(small, z > 0) / (1 + small))


def _softplus(z: Array) -> Array:
    """log(1 + exp(z))"""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


class _Logit:
    """A logit z against a target t. Nothing overflows or cancels."""

    def __init__(self, z: Array, t: Array) -> None:
        self.z = z
        self.small = np.exp(-np.abs(z))
        self.miss = np.subtract(~np.signbit(z), t, dtype=self.small.dtype)

    def loss(self) -> Any:
        """(1 - t) softplus(z) + t softplus(-z)"""
        return self.miss * self.z + np.log1p(self.small)

    def error(self) -> Any:
        """(1 - t) sigmoid(z) - t sigmoid(-z), which is sigmoid(z) - t"""
        return self.miss - np.copysign(self.small / (1 + self.small), self.z)


def _weighted(term: Array, weight: Array) -> Array:
    """A term that is 0 where its factor `weight` is, as in 0 log(0)"""
    return np.where(weight == 0, 0, term) if np.isnan(term).any() else term


def _weighted_dot(weights: Array, values: Array) -> Any:
    """weights @ values, without the terms whose weight is 0"""
    result = np.dot(weights, values)
    if not np.isnan(result).any():
        return result
    weights = weights[..., None] if values.ndim == 2 else weights
    return _weighted(weights * values, weights).sum(axis=-values.ndim)


def _each(function: Callable[[float], float], a: Array) -> Array:
    """A function that NumPy lacks, called once for each distinct value."""

    def at(value: float) -> float:
        try:
            return function(value)
        except OverflowError:
            return math.inf
        except ValueError:  # a pole, perhaps in a branch that is not taken
            return math.nan

    distinct, where = np.unique(a, return_inverse=True)
    values = np.array([at(value) for value in distinct], np.result_type(distinct, 1.0))
    return values[where].reshape(np.shape(a))


def _binomial(n: Array, k: Array) -> Array:
    """n (n - 1) ... (n - k + 1) / k!"""
    result = np.where(k < 0, 0.0, np.ones_like(n))
    for j in range(int(np.max(k))):
        result = result * np.where(j < k, (n - j) / (j + 1), 1)
    return result


def _logbinomial(n: Array, k: Array) -> Array:
    """log |binomial(n, k)|"""
    dtype = np.result_type(n, k, 1.0)
    n, k = np.broadcast_arrays(np.asarray(n, float), np.asarray(k, float))  # the logs cancel
    whole, part, rest = (_each(math.lgamma, count + 1) for count in (n, k, n - k))
    result = np.asarray(whole - part - rest)
    if (direct := (n - k <= -1) | (k < 0)).any():
        result[direct] = np.log(np.abs(_binomial(n[direct], k[direct])))
    return np.asarray(result, dtype)
