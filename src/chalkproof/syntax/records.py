"""Quicker kinds of frozen dataclass and cached property, for what is made by the million."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, dataclass_transform

_T = TypeVar("_T")
_V = TypeVar("_V", covariant=True)


@dataclass_transform(frozen_default=True)
def record(cls: type[_T]) -> type[_T]:
    """Only the type checker holds it frozen: a guard at run time makes it far slower to build."""
    return dataclass(slots=True, unsafe_hash=True)(cls)


class once(Generic[_V]):
    """`cached_property` without the lock that all instances share before Python 3.12."""

    def __init__(self, function: Callable[[Any], _V]) -> None:
        self._function, self._name = function, function.__name__

    def __get__(self, instance: object, owner: type | None = None) -> _V:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self._name] = self._function(instance)
        return value
