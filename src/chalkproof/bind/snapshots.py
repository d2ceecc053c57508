"""A copy of all that a binder has in mind. What was said is immutable, and so is shared."""

from copy import copy
from typing import Any

from chalkproof.bind.equations import Equations
from chalkproof.bind.formulas import Binder
from chalkproof.bind.memory import Memory
from chalkproof.bind.unwritten import Unwritten

_HOLDERS = (Binder, Memory, Equations, Unwritten)


def snapshot(binder: Binder) -> Binder:
    copies: dict[int, Any] = {}

    def copied(value: Any) -> Any:
        if type(value) is dict:
            return {key: copied(item) for key, item in value.items()}
        if type(value) in (list, set):  # none holds anything that changes
            return value.copy()
        if isinstance(value, _HOLDERS) and id(value) not in copies:
            copies[id(value)] = fresh = copy(value)
            vars(fresh).update(copied(vars(value)))
        return copies.get(id(value), value)

    found: Binder = copied(binder)
    return found
