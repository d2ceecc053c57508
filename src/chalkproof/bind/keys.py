"""Which symbol a name stands for, and which of its scripts are indices."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle
from typing import NamedTuple, TypeVar, cast

from chalkproof.syntax import tree as s
from chalkproof.syntax.side import under_bar
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import plain

_T = TypeVar("_T")
DENSITIES = frozenset({"p", "P", "q", "Q", r"\text{Pr}", r"\text{Prob}"})


class Family(NamedTuple):
    """`x`, the `x_i` or the `x^{(i)}`: all members of a family are used alike."""

    stem: str
    below: bool = False
    above: bool = False


def _kept(function: Callable[["Key"], _T]) -> _T:
    """A property that is worked out once for all equal keys."""
    return cast(_T, property(lru_cache(maxsize=4096)(function)))


class Key(NamedTuple):
    """A symbol, with `#` for each of its indices and arguments."""

    stem: str
    below: str = ""
    above: str = ""  # primes and labels
    call: str = ""  # its arguments, such as `#|#,#`

    @_kept
    def latex(self) -> str:
        """The name of its `Ref`."""
        below, call = f"_{{{self.below}}}" * bool(self.below), f"({self.call})" * bool(self.call)
        return self.stem + below + self.above + call

    @_kept
    def shown(self) -> str:
        letters = cycle("ijk")
        name = "".join(next(letters) if char == "#" else char for char in self.uncalled.latex)
        return name + f"({self.call})".replace("#", r"\cdot") * bool(self.call)

    @_kept
    def family(self) -> Family:
        return Family(self.stem, bool(self.below), self.above.lstrip("'")[:3] in ("^{(", "^{["))

    @_kept
    def letter(self) -> str:
        return letter_of(self.stem)

    @_kept
    def uncalled(self) -> "Key":
        return self._replace(call="")


class Spelling(NamedTuple):
    """A name as a member of a family, with its indices; and as a symbol of its own."""

    key: Key
    literal: Key
    lower: tuple[Tree, ...] = ()
    upper: tuple[Tree, ...] = ()  # and those inside a label, which pick no entry

    @property
    def indices(self) -> tuple[Tree, ...]:
        return self.lower + self.upper

    @property
    def is_numbered(self) -> bool:
        return bool(self.indices) and all(isinstance(index, s.Number) for index in self.indices)

    @property
    def alone(self) -> "Spelling":
        return Spelling(self.literal, self.literal)


@lru_cache(maxsize=4096)
def letter_of(stem: str) -> str:
    """What all names that may be related have in common."""
    return plain(stem).lower()


def letters_in(*trees: Tree) -> frozenset[str]:
    return frozenset[str]().union(*map(_letters, trees))


@s.kept
def _letters(tree: Tree) -> frozenset[str]:
    found: set[str] = set()
    for node in s.walk(tree):
        if isinstance(node, Name):
            found.add(letter_of(node.stem))
            if node.stem.startswith(r"\bar") and (inner := under_bar(node)):
                found |= _letters(inner)
        elif isinstance(node, s.Range):
            found.update(letter_of(letter.rstrip("'")) for letter in node.letters)
    return frozenset(found)


def family_of(name: Name) -> Family:
    return _family(name.stem, name.sub is not None, name.step is not None)


_family = lru_cache(maxsize=4096)(Family)  # to find one is quicker than to make it


def spelling_of(name: Name, is_index: Callable[[str], bool], paired: bool = False) -> Spelling:
    """`paired`: it names an entry of a matrix, so `12` and `2k` are two indices."""
    sub = name.sub
    alone = _alone(name.stem, sub.text if sub else "", name.primes, name.mark, name.step_text)
    if sub is None and name.step is None:
        return alone
    literal, primes = alone.literal, "'" * name.primes
    lower = (sub.paired if paired else sub.indices) if sub else ()
    if not all(is_index(index.stem) for index in s.names_in(*lower)):
        lower = ()
    key = Key(name.stem, ",".join("#" * len(lower)) or literal.below, primes + name.mark)
    return Spelling(key, literal, lower, (name.step,) if name.step else ())


@lru_cache(maxsize=4096)
def _alone(stem: str, below: str, primes: int, mark: str, step: str) -> Spelling:
    literal = Key(stem, below, "'" * primes + mark.replace("#", step))
    return Spelling(literal, literal)


def with_running_label(
    spelling: Spelling, sub: s.Subscript, counts: Callable[[str], bool]
) -> Spelling:
    """`m_{c_n}` is one member of a family, though its subscript is a label."""
    first, *pieces = sub.label.split("#")
    holes = (
        "#" if counts(letter) else letter + " " * (letter[0] == "\\") for letter in sub.letters
    )
    below = first + "".join(hole + piece for hole, piece in zip(holes, pieces, strict=True))
    running = tuple(Name(letter) for letter in sub.letters if counts(letter))
    if not running:
        return spelling
    return spelling._replace(key=spelling.key._replace(below=below), upper=running + spelling.upper)


@dataclass(frozen=True)
class Arguments:
    pattern: str  # such as `#|#,#`
    trees: tuple[Tree, ...]
    groups: str = ""  # the letters on either side of a bar: `y|x`

    @property
    def is_plain_list(self) -> bool:
        return not self.pattern.strip("#,;")


def arguments_of(bracket: s.Group, variances: bool = False) -> Arguments:
    """With `variances`, the σ² of `ℓ(μ, σ²)` is a part of the name."""
    pattern, trees, groups = "", [], ""
    for separator, item in zip(("", *bracket.separators), bracket.items, strict=True):
        pattern += separator
        groups += separator + "".join(dict.fromkeys(_main_letters(item)))
        match item:
            case s.Relation(sides, signs) if all(len(side) == 1 for side in sides):
                pattern += "#" + "".join(f" {sign} #" for sign in signs)
                trees += [side[0] for side in sides]
            case s.Scripted(Name(r"\sigma", None), s.Scripts(None, s.Number(2))) if variances:
                pattern += r"\sigma^{2}"
            case _:
                pattern += "#"
                trees.append(item)
    return Arguments(pattern, tuple(trees), groups)


def _main_letters(tree: Tree) -> list[str]:
    if isinstance(tree, Name):
        return [plain(tree.stem) + " " * plain(tree.stem).startswith("\\")]
    return [letter for child in tree.children for letter in _main_letters(child)]


def called(key: Key, arguments: Arguments) -> Key:
    """Authors write p for every density, so `p(y|x)` is `p_{y|x}`, and `p(x|y)` is another."""
    conditional = plain(key.stem) in DENSITIES and "|" in arguments.pattern and not key.below
    return key._replace(
        below=arguments.groups if conditional else key.below, call=arguments.pattern
    )
