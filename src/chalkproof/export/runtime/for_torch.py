"""The helpers that only PyTorch can spell."""

from functools import reduce
from typing import Any

import torch
from torch import Tensor as Array


class _Like:
    """The type and the device of the arguments. Half precision is worked in float32."""

    def __init__(self, given: list[Any]) -> None:
        typed = [torch.as_tensor(it) for it in given if hasattr(it, "dtype")]
        if any(it.is_complex() for it in typed):
            raise TypeError("the arguments must hold real numbers")
        floats = [it for it in typed if it.is_floating_point()]
        dtypes = [it.dtype for it in [it for it in floats if it.ndim] or floats]
        self.dtype = reduce(torch.promote_types, dtypes or [torch.float64])
        self.working = torch.promote_types(self.dtype, torch.float32)
        devices = [it.device for it in typed if it.device.type != "cpu"]
        self.device = devices[0] if devices else torch.device("cpu")

    def array(self, value: Any) -> Array:
        return torch.as_tensor(value, dtype=self.working, device=self.device)

    def result(self, value: Any) -> Array:
        return self.array(value).to(self.dtype)

    def arange(self, start: float, stop: int) -> Array:
        return torch.arange(start, max(start, stop), dtype=self.working, device=self.device)

    def eye(self, size: int) -> Array:
        return torch.eye(size, dtype=self.working, device=self.device)

    def full(self, shape: tuple[int, ...], value: Any) -> Array:
        return self.array(value).expand(shape).clone()


def _is_known(a: Array) -> bool:
    """Whether its entries can be looked at."""
    return not a.is_meta


def _whole(a: Array) -> Array:
    return a.long()


def _added_at(positions: Array, rows: Array, count: int) -> Array:
    return rows.new_zeros((count, *rows.shape[1:])).index_add(0, positions, rows)


def _sigmoid(z: Array) -> Array:
    return torch.sigmoid(z)


def _erf(a: Array) -> Array:
    return torch.erf(a)


def _lgamma(a: Array) -> Array:
    return torch.lgamma(a)
