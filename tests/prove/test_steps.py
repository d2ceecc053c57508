"""The prover alone, on the tables beside this file.

A row is `claim ; directive ; ...`, in which `«true¦false»` marks what turns it into a near miss.
"""

import re
from pathlib import Path

import pytest
from support import claim

from chalkproof.prove import prove

CHOICE = re.compile("«(.*?)¦(.*?)»")
ROWS = [
    pytest.param(row, id=f"{table.stem}:{number}")
    for table in sorted((Path(__file__).parent / "tables").glob("*.txt"))
    for number, row in enumerate(table.read_text(encoding="utf-8").splitlines(), 1)
]


def reading(row, choice):
    return claim(*[part.strip() for part in CHOICE.sub(choice, row).split(" ; ")])


@pytest.mark.parametrize("row", ROWS)
def test_a_true_step_is_proved_and_its_near_miss_is_not(row):
    assert prove(reading(row, r"\1"))
    assert prove(reading(row, r"\2")) is None
