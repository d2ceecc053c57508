"""Python names for the author's symbols."""

import keyword
import re
import unicodedata
from collections.abc import Iterable

from chalkproof.export.tensors import Input
from chalkproof.syntax.printer import latex
from chalkproof.terms.tree import Ref

_BOLD = ("mathbf", "boldsymbol", "bm", "pmb", "bf", "textbf", "mathbfit")
_FONTS = {"text", "operatorname", "rm", "it", "cal", "left", "right", "vec", "textrm", "textit"}
_ACCENTS = {"hat", "tilde", "bar", "overline", "dot", "ddot", "check", "widehat", "widetilde"}
_MARKS = {"'": "prime", "*": "star", "+": "plus", "-": "minus"}
_RESERVED = set(
    "np torch jax jnp math float list sizes dtype like tile value_and_grad Any Array "
    "ValueError".split()
)


def bare_name(symbol: Ref | Input) -> str:
    r"""`\mathbf{w}` is `w`, `\lambda` is `lambda_`, and `\hat{y}_n` is `y_hat`."""
    if isinstance(symbol, Input):
        text = latex(symbol.symbol) if symbol.member else symbol.symbol.name
    else:
        text = symbol.name
    words: list[str] = []
    accents: list[str] = []
    for command, word in re.findall(r"\\([A-Za-z]+)|([^\W_]+|['*+-])", text):
        if command in _ACCENTS:
            accents.append(command.removeprefix("wide"))
        elif not (command in _FONTS or command in _BOLD or command.startswith("math")):
            words.append(command or _MARKS.get(word, word))
    name = unicodedata.normalize("NFKC", "_".join([*words[:1], *accents, *words[1:]]))
    name = "".join(character for character in name if f"a{character}".isidentifier())
    if not name.isidentifier() or name.startswith("_"):
        name = "v" + name
    return name + "_" if keyword.iskeyword(name) or name in _RESERVED else name


class Namespace:
    def __init__(self) -> None:
        self.taken: set[str] = set()

    def claim(self, name: str) -> str:
        """The name, numbered if it is taken."""
        unique, number = name, 1
        while unique in self.taken:
            number += 1
            unique = f"{name.rstrip('_')}_{number}"
        self.taken.add(unique)
        return unique

    def arguments(self, inputs: Iterable[Input]) -> dict[Input, str]:
        """Of symbols that share a letter the plainest keeps it; the others say how they differ."""
        ordered = sorted(inputs, key=lambda source: (_marks(source), len(source.symbol.name)))
        owners: dict[str, Input] = {}
        for source in ordered:
            owners.setdefault(bare_name(source), source)
        names = {source: self.claim(name) for name, source in owners.items()}
        for source in ordered:
            if source not in names:
                name = bare_name(source)
                extra = [mark for mark in _marks(source) if mark not in _marks(owners[name])]
                names[source] = self.claim("_".join([name.rstrip("_"), *extra]) if extra else name)
        return names


def _marks(source: Input) -> list[str]:
    bold = any(word in _BOLD for word in re.findall(r"\\([A-Za-z]+)", source.symbol.name))
    return ["bold"] * bold + ["family"] * bool(source.family_rank)
