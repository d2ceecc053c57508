"""The helpers of PyTorch and JAX, with `np` for either. They change no array in place, and need
not look at its entries, so they can be traced and differentiated."""

from typing import Any

import jax.numpy as np

from chalkproof.export.runtime.for_jax import _added_at, _is_known, _lgamma, _Like, _whole
from chalkproof.export.runtime.shared import _sizes

Array = Any


def _read(**given: tuple[Any, str]) -> tuple[list[Array], dict[str, int], Any]:
    """Checks the arguments, and converts them to one type."""
    like = _Like([value for value, _ in given.values()])
    arrays = {name: like.array(value) for name, (value, _) in given.items()}
    shapes = [(name, due, tuple(arrays[name].shape)) for name, (_, due) in given.items()]
    return list(arrays.values()), _sizes(shapes), like


def _positions(what: str, index: Array, first: int, last: int) -> Array:
    """Positions from 0. Where a wrong index cannot be seen, it is put past the end."""
    fits = (first <= index) & (index <= last) & (index % 1 == 0)
    if _is_known(everywhere := fits.all()) and not everywhere:
        raise ValueError(f"{what} must be a whole number from {first} to {last}")
    return _whole(np.where(fits, index, last + 1) - first)


def _scatter(values: Array, index: Array, first: int, last: int) -> Array:
    """For each j from `first` to `last`, the sum of the rows of `values` whose index is j."""
    lands = (first <= index) & (index <= last) & (index % 1 == 0)
    positions = _whole(np.where(lands, index, last + 1) - first)
    return _added_at(positions, values, last - first + 2)[:-1]


class _Classes:
    """Works along one axis, which stays where it is."""

    axis: int

    def turned(self, a: Array) -> Array:
        return a

    def sum(self, a: Array) -> Array:
        return a.sum(self.axis, keepdims=True)

    def largest(self, a: Array) -> Array:
        return np.amax(a, self.axis, keepdims=True)

    def squeezed(self, a: Array) -> Array:
        return a.squeeze(self.axis)


def _log_dot(softmax: Any, t: Array) -> Array:
    """The sum of all of t * softmax.log()"""
    return (t * softmax.log()).sum()


def _softplus(z: Array) -> Array:
    """log(1 + exp(z))"""
    return np.logaddexp(z, np.zeros_like(z))


class _Logit:
    """A logit z against a target t. Nothing overflows or cancels."""

    def __init__(self, z: Array, t: Array) -> None:
        self.z = z
        self.side = np.where(z < 0, -1, 1)  # unlike abs, this keeps the slope at 0
        self.small = np.exp(-self.side * z)
        self.miss = np.where(z < 0, -t, 1 - t)

    def loss(self) -> Array:
        """(1 - t) softplus(z) + t softplus(-z)"""
        return self.miss * self.z + np.log1p(self.small)

    def error(self) -> Array:
        """(1 - t) sigmoid(z) - t sigmoid(-z), which is sigmoid(z) - t"""
        return self.miss - self.side * self.small / (1 + self.small)


def _weighted(term: Array, weight: Array) -> Array:
    """A term that is 0 where its factor `weight` is, as in 0 log(0)"""
    return np.where(np.isnan(term) & (weight == 0), 0, term)


def _weighted_dot(weights: Array, values: Array) -> Array:
    """weights @ values, without the terms whose weight is 0"""
    result = weights @ values
    if _is_known(spoilt := np.isnan(result).any()) and not spoilt:
        return result
    weights = weights[..., None] if values.ndim == 2 else weights
    return _weighted(weights * values, weights).sum(axis=-values.ndim)


def _gamma_sign(a: Array) -> Array:
    return np.where((a < 0) & (np.floor(a) % 2 == 1), -1, 1)


def _gamma(a: Array) -> Array:
    return np.where((a <= 0) & (a % 1 == 0), np.nan, _gamma_sign(a) * np.exp(_lgamma(a)))


def _logbinomial(n: Array, k: Array) -> Array:
    """log |binomial(n, k)|"""
    n = np.where(n < 0, k - n - 1, n)
    return np.where(k < 0, -np.inf, _lgamma(n + 1) - _lgamma(k + 1) - _lgamma(n - k + 1))


def _binomial(n: Array, k: Array) -> Array:
    """n (n - 1) ... (n - k + 1) / k!"""
    sign = np.where(n < 0, 1 - 2 * (k % 2), _gamma_sign(n - k + 1))
    return sign * np.exp(_logbinomial(n, k))
