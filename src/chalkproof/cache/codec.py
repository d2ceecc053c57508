"""Dataclasses to JSON and back. Only the classes of the modules that are given can be built."""

from dataclasses import fields, is_dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from chalkproof.messages import Message, restored


def encode(value: Any) -> Any:
    """Whatever JSON has no form for becomes an object with one key, which names its type."""
    if isinstance(value, Message):
        return {"Message": [value.template, encode(value.slots)]}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, Path):
        return {"Path": [str(value)]}
    if isinstance(value, dict):
        value, name = value.items(), "dict"
    elif is_dataclass(value):
        value, name = [getattr(value, field.name) for field in fields(value)], type(value).__name__
    else:
        name = type(value).__name__
    return {name: [encode(item) for item in value]}


class Decoder:
    def __init__(self, *modules: ModuleType) -> None:
        self._builders: dict[str, Any] = {
            "Message": restored,
            "Path": Path,
            "tuple": lambda *items: items,
            "dict": lambda *pairs: dict(pairs),
        }
        for module in modules:
            self._builders |= {name: it for name, it in vars(module).items() if is_dataclass(it)}

    def __call__(self, data: Any) -> Any:
        if isinstance(data, list):
            return [self(item) for item in data]
        if isinstance(data, dict):
            [(name, parts)] = data.items()
            return self._builders[name](*self(parts))
        return data
