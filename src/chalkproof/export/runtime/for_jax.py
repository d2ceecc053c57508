"""The helpers that only JAX can spell."""

from typing import Any

import jax
import jax.numpy as jnp
from jax import Array


class _Like:
    """The type of the arguments. Half precision is worked in float32."""

    def __init__(self, given: list[Any]) -> None:
        typed = [it for it in given if hasattr(it, "dtype")]
        if any(map(jnp.iscomplexobj, typed)):
            raise TypeError("the arguments must hold real numbers")
        floats = [it for it in typed if jnp.issubdtype(it.dtype, jnp.floating)]
        self.dtype = jnp.result_type(float, *([it for it in floats if it.ndim] or floats))
        self.working = jnp.promote_types(self.dtype, jnp.float32)

    def array(self, value: Any) -> Array:
        return jnp.asarray(value, self.working)

    def result(self, value: Any) -> Array:
        return jnp.asarray(value, self.dtype)

    def arange(self, start: float, stop: int) -> Array:
        return jnp.arange(start, stop, dtype=self.working)

    def eye(self, size: int) -> Array:
        return jnp.eye(size, dtype=self.working)

    def full(self, shape: tuple[int, ...], value: Any) -> Array:
        return jnp.broadcast_to(self.array(value), shape)


def _is_known(a: Array) -> bool:
    """Whether its entries can be looked at."""
    return not isinstance(a, jax.core.Tracer)


def _whole(a: Array) -> Array:
    return a.astype(int)


def _added_at(positions: Array, rows: Array, count: int) -> Array:
    return jax.ops.segment_sum(rows, positions, count)


def _sigmoid(z: Array) -> Array:
    return jax.nn.sigmoid(z)


def _erf(a: Array) -> Array:
    return jax.lax.erf(a)


def _lgamma(a: Array) -> Array:
    return jax.lax.lgamma(a)
