"""The definitions that exported modules use. A module gets a copy of those that it needs.

The other files here are read as text, and never imported: two of them need PyTorch or JAX.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from chalkproof.export.backends import Backend


@cache
def definitions(file: str) -> dict[str, str]:
    return dict(_private_blocks((files(__package__) / f"{file}.py").read_text("utf-8")))


def _private_blocks(text: str) -> Iterator[tuple[str, str]]:
    """The name and the text of each definition. Two blank lines part them."""
    for block in text.split("\n\n\n")[1:]:
        match ast.parse(block).body[0]:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                yield name, block.rstrip() + "\n"


def helpers_used(code: str, backend: Backend) -> list[str]:
    helpers = {name: text for file in backend.runtime for name, text in definitions(file).items()}
    used: set[str] = set()
    pending = [code]
    while pending:
        called = set(re.findall(r"\b_\w+", pending.pop())) & helpers.keys() - used
        used |= called
        pending += [helpers[name] for name in called]
    return [backend.spelt(text) for name, text in reversed(helpers.items()) if name in used]
