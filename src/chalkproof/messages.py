"""What a check says, kept with its parts so that a page can typeset and translate it."""

import re
from functools import lru_cache
from typing import Self, TypeAlias, TypedDict, Unpack

SLOT = re.compile(r"\{(x|y|code|other|why|what|n)\}")
_Filled: TypeAlias = tuple[tuple[str, object], ...]


class Slots(TypedDict, total=False):
    x: str  # x and y are formulas, in LaTeX
    y: str
    code: str  # code and other are text to be typed as it is shown
    other: str
    why: str  # why and what are other messages
    what: str
    n: int | str  # a number or a plain word


class Message(str):
    """It is its English text. Its `template`, the English with its slots empty, is its id."""

    template: str
    slots: _Filled

    def __new__(cls, template: str, slots: _Filled = ()) -> Self:
        values = dict(slots)
        message = super().__new__(cls, SLOT.sub(lambda slot: str(values[slot[1]]), template))
        message.template, message.slots = template, slots
        return message

    def __reduce__(self) -> tuple[object, tuple[str, _Filled]]:
        return restored, (self.template, self.slots)


def restored(template: str, slots: _Filled) -> Message:
    """One that was stored or sent. Equal messages are mostly one object, as a book has many."""
    return _filled(template, **dict(slots))


@lru_cache(maxsize=2048, typed=True)
def _filled(template: str, **slots: object) -> Message:
    return Message(template, tuple(slots.items()))


def say(template: str, **slots: Unpack[Slots]) -> Message:
    return _filled(template, **slots)
