"""A formula as it is written. Nothing here depends on what its letters mean."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import wraps
from hashlib import blake2b
from typing import Any, Literal, TypeAlias, TypeVar, dataclass_transform

from chalkproof.messages import Message
from chalkproof.syntax.atoms import Row
from chalkproof.syntax.records import once

Span: TypeAlias = tuple[int, int]
Operator: TypeAlias = Literal["sum", "prod", "max", "min"]


class Tree:
    """Two trees are equal if they are written alike, wherever they stand."""

    span: Span | None = None  # in the formula's text
    __match_args__: tuple[str, ...] = ()

    def values(self) -> list[Any]:
        return [getattr(self, field) for field in self.__match_args__]

    @once
    def children(self) -> tuple["Tree", ...]:
        return tuple(_trees_in(self.values()))

    @once
    def digest(self) -> bytes:
        """Readings share their parts, so comparing those one by one could take very long."""
        outline = type(self).__name__, _digested(self.values())
        return blake2b(ascii(outline).encode(), digest_size=16).digest()

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        fields = (f"{field}={getattr(self, field)!r}" for field in self.__match_args__)
        return f"{type(self).__name__}({', '.join(fields)})"


_T = TypeVar("_T", bound=Tree)
_V = TypeVar("_V")
Parse: TypeAlias = Callable[[Row], Tree]


@dataclass_transform(frozen_default=True, eq_default=False)
def _tree(cls: type[_T]) -> type[_T]:
    """Frozen as a `record` is. Each method that is not generated shortens the start."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made from its signature
    return dataclass(eq=False, repr=False)(cls)


def _digested(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(
        [
            x.digest if isinstance(x, Tree) else _digested(x) if type(x) is tuple else x
            for x in values
        ]
    )


def _trees_in(values: Iterable[object]) -> list[Tree]:
    found = []
    for value in values:
        if isinstance(value, Tree):
            found.append(value)
        elif type(value) is tuple:
            found += _trees_in(value)
    return found


def map_trees(value: Any, change: Callable[[Tree], object]) -> Any:
    if isinstance(value, Tree):
        return change(value)
    return tuple([map_trees(item, change) for item in value]) if type(value) is tuple else value


def rebuilt(tree: _T, change: Callable[[Tree], Tree]) -> _T:
    """The tree with `change` applied to each child."""
    return type(tree)(*map_trees(tuple(tree.values()), change))


def placed(tree: _T, row: Row) -> _T:
    if row and tree.span is None:
        tree.span = row[0].start, row[-1].end
    return tree


def kept(function: Callable[[Tree], _V]) -> Callable[[Tree], _V]:
    """For a function of a tree alone, whose result then lives as long as the tree does."""
    name = f"{function.__module__}.{function.__name__}"

    @wraps(function)
    def lookup(tree: Tree) -> _V:
        known: dict[str, _V] = tree.__dict__
        if name not in known:
            known[name] = function(tree)
        return known[name]

    return lookup


def walk(*trees: Tree) -> Iterator[Tree]:
    """Every node of the likeliest reading, outermost first."""
    found: list[Tree] = []
    for tree in trees:
        found.append(tree)
        found += _inside(tree) if tree.children else ()
    return iter(found)


@kept
def _inside(whole: Tree) -> tuple[Tree, ...]:
    found, pending = [], [whole]
    while pending:
        found.append(tree := pending.pop())
        pending += (tree.first,) if type(tree) is Ambiguous else tree.children[::-1]
    return tuple(found[1:])


@_tree
class Number(Tree):
    value: Fraction
    decimals: int = 0  # the places that are printed, if it may have been rounded


@_tree
class Quantity(Tree):
    figure: Tree
    unit: str  # as `syntax/units.py` reads it


@_tree
class Modulo(Tree):
    """A remainder; or, if it `is_note`, a side of a congruence with the modulus that follows it."""

    tree: Tree
    modulus: Tree
    is_note: bool


@_tree
class Infinity(Tree):
    pass


@_tree
class EitherSign(Tree):
    """The factor 1 or -1 that ± stands for. It is the same throughout a step."""


@_tree
class Transpose(Tree):
    """A superscript. A plain T is not `sure`, since it may be a power."""

    sure: bool
    inverse: bool = False


@_tree
class Subscript(Tree):
    """A label or indices: that depends on which of its letters count."""

    text: str
    items: tuple[Tree, ...]  # between its commas
    indices: tuple[Tree, ...]  # none unless it is arithmetic on letters and numbers
    paired: tuple[Tree, ...]  # the same under a matrix, where `12` and `2k` are two
    label: str  # the text, with `#` for each of `letters`
    letters: tuple[str, ...]  # that could run inside a label, as n does in `c_n`

    @once
    def children(self) -> tuple[Tree, ...]:
        return self.items


@_tree
class Name(Tree):
    r"""`\hat{x}'^{*(n)}_i` has the stem `\hat{x}`, a prime, the mark `^{*}` and the step n."""

    stem: str
    sub: Subscript | None = None
    primes: int = 0
    mark: str = ""  # a superscript that is a label; with `#` where it holds the step
    step: Tree | None = None
    step_text: str = ""

    def __eq__(self, other: object) -> bool:
        """Most differ in their stems, which spares two digests."""
        return type(other) is Name and self.stem == other.stem and self.digest == other.digest

    __hash__ = Tree.__hash__


@_tree
class Scripts(Tree):
    sub: Subscript | None = None
    sup: Tree | None = None
    primes: int = 0


NO_SCRIPTS = Scripts()


@_tree
class Scripted(Tree):
    base: Tree
    scripts: Scripts


@_tree
class Group(Tree):
    """`fence` is its two marks with a space between, or nothing where none is printed."""

    fence: str
    items: tuple[Tree, ...]
    separators: tuple[str, ...] = ()


@_tree
class Applied(Tree):
    """A name before a bracket, which is a call or a product; or a function and its argument."""

    head: Name
    power: Tree | None
    bracket: Group
    scripts: Scripts = NO_SCRIPTS


@_tree
class Sum(Tree):
    terms: tuple[Tree, ...]


@_tree
class Negated(Tree):
    tree: Tree


@_tree
class Product(Tree):
    factors: tuple[Tree, ...]
    signs: tuple[str, ...]  # between them; empty where they stand side by side


@_tree
class Quotient(Tree):
    top: Tree
    bottom: Tree


@_tree
class Root(Tree):
    radicand: Tree
    degree: Tree | None = None


@_tree
class Binomial(Tree):
    top: Tree
    bottom: Tree


@_tree
class Factorial(Tree):
    base: Tree


@_tree
class Range(Tree):
    """What one index runs over. A tuple such as `(x, y)` has several letters."""

    letters: tuple[str, ...]
    low: Tree | None = None
    high: Tree | None = None
    members: Tree | None = None  # the set after ∈
    tests: tuple[Tree, ...] = ()


@_tree
class Reduction(Tree):
    """It has no ranges if nothing is written under it."""

    operator: Operator
    ranges: tuple[Range, ...]
    body: Tree


@_tree
class Integral(Tree):
    variable: Name
    body: Tree
    low: Tree | None
    high: Tree | None
    sign: str  # as written, with its scripts


@_tree
class Limit(Tree):
    variable: Name
    target: Tree
    side: int
    body: Tree


@_tree
class Derivative(Tree):
    """`variables` are in the order in which they are applied."""

    partial: bool
    variables: tuple[Tree, ...]
    body: Tree


@_tree
class DerivativeAt(Tree):
    """∂f/∂x before a bracket, which is a factor or the point where it is taken."""

    derivative: Derivative
    bracket: Group
    scripts: Scripts


@_tree
class Gradient(Tree):
    variable: Tree | None
    order: int
    body: Tree


@_tree
class Evaluated(Tree):
    """Under a bar: `f|_{x=a}` or `F|_a^b`."""

    body: Tree
    below: Subscript
    above: Tree | None


@_tree
class Matrix(Tree):
    rows: tuple[tuple[Tree, ...], ...]
    determinant: bool = False


@_tree
class Column(Tree):
    """`x_1, …, x_n`: `body` for `ellipses.INDEX` from 1 to `size`."""

    body: Tree
    size: Tree


@_tree
class Cases(Tree):
    branches: tuple[tuple[Tree, Tree | None], ...]


@_tree
class Relation(Tree):
    """Each side is a list, as in `0 < a, b < 1`."""

    sides: tuple[tuple[Tree, ...], ...]
    signs: tuple[str, ...]


@_tree
class Logic(Tree):
    every: bool  # "and", as against "or"
    parts: tuple[Tree, ...]


@_tree
class NumberSet(Tree):
    letter: str  # R, Q, Z, N or C
    sign: Literal[">", ">=", "<"] | None  # how its members compare with 0


@_tree
class Power(Tree):
    r"""The vectors or matrices with entries in a set: `\mathbb{R}^{m \times n}`."""

    members: Tree
    sizes: tuple[Tree, ...]


@_tree
class Counted(Tree):
    """The integers of `1, …, n`."""

    low: int
    high: Tree


@_tree
class Opaque(Tree):
    """What the grammar does not know. `outline` has `#` for each of its `parts`, which it does."""

    outline: str
    parts: tuple[Tree, ...]
    reason: Message


@_tree
class Optimiser(Opaque):
    """`arg max` or `arg min`. Inside an expression nothing is known of it."""

    operator: Operator
    under: tuple[Tree, ...]

    @property
    def objective(self) -> Tree:
        return self.parts[-1]


@_tree
class Dotted(Opaque):
    """A sum whose `parts` have dots before the one at `gap`, and after the last if `endless`."""

    gap: int
    endless: bool


class Ambiguity(Enum):
    SLASH = auto()  # a/bc
    ARGUMENT = auto()  # \log a \, b
    POWER = auto()  # \log(x)^2
    PRODUCT = auto()  # \prod_i a_i \cdot b
    OPERAND = auto()  # \frac{d}{dx} (u) v
    INDEX = auto()  # \sum_i a_i + b_i
    REACH = auto()  # \sum_i a_i + b
    MIXED_NUMBER = auto()  # 2\frac{1}{2}
    SEPARATOR = auto()  # 1,125 and 1.125
    SCIENTIFIC = auto()  # 2e-3
    UNIT = auto()  # 10\% and 75^\circ
    EXCLAMATION = auto()  # a closing !
    BINOMIAL = auto()  # a column of two
    REMAINDER = auto()  # a + b \bmod m


@_tree
class Ambiguous(Tree):
    """Two readings. If they are `even`, neither is likelier; else the second can only excuse.

    For `INDEX`, `subject` is the index. Otherwise it is a name before a bracket, which the second
    reading parts: so there is no second reading if that is a call.
    """

    kind: Ambiguity
    first: Tree
    second: Tree
    even: bool = False
    subject: Tree | None = None


def likeliest(tree: Tree) -> Tree:
    """Without the ambiguities and the unprinted braces around it."""
    while True:
        match tree:
            case Ambiguous(first=inner) | Group("", (inner,)):
                tree = inner
            case _:
                return tree


def names_in(*trees: Tree) -> Iterator[Name]:
    return iter([tree for tree in walk(*trees) if type(tree) is Name])


@kept
def size_of(tree: Tree) -> int:
    """About the number of symbols that it prints."""
    return sum(not isinstance(node, Scripts | Subscript | Ambiguous) for node in walk(tree))


def partner_in(ranges: Sequence[Range]) -> str | None:
    """The j of a sum over `i < j` or `i ≠ j`."""
    match ranges:
        case [Range(letters, None, _, None, (Relation((_, (Name(other, None, 0),))),))]:
            return None if other in letters else other
    return None


def free_letters(tree: Tree, wide: bool = False) -> frozenset[str]:
    """The stems, with their primes, that no sum, integral or limit in it binds.

    If `wide`, a sum reaches as far as its index is used, and one over `i < j` binds j too.
    """
    return _widely_free(tree) if wide else _narrowly_free(tree)


@kept
def _widely_free(tree: Tree) -> frozenset[str]:
    return _free_letters(tree, True)


@kept
def _narrowly_free(tree: Tree) -> frozenset[str]:
    return _free_letters(tree, False)


def _free_letters(tree: Tree, wide: bool) -> frozenset[str]:
    bound: set[str] = set()
    match tree:
        case Ambiguous(kind, first, second):
            return free_letters(second if wide and kind is Ambiguity.INDEX else first, wide)
        case Reduction(ranges=ranges):
            bound = {letter for one in ranges for letter in one.letters}
            bound |= {other} if wide and (other := partner_in(ranges)) else set()
        case Integral(variable) | Limit(variable):
            bound = {variable.stem}
    own = {tree.stem + "'" * tree.primes} if isinstance(tree, Name) else set()
    return frozenset(own.union(*(free_letters(child, wide) for child in tree.children)) - bound)


def invisible_braces(tree: Tree) -> Iterator[Span]:
    """Where braces group a sum, so that the page shows something else than the source means."""
    for node in walk(tree):
        match node:
            case Product(grouped):
                pass
            case Negated(inner) | Scripted(inner) | Reduction(body=inner) | Limit(body=inner):
                grouped = (inner,)
            case Derivative(body=inner) | Gradient(body=inner) if node.span and inner.span:
                grouped = (inner,) * (inner.span[1] == node.span[1])  # not a numerator
            case _:
                continue
        for group in grouped:
            match group:
                case Group("", (inside,)) if group.span and isinstance(likeliest(inside), Sum):
                    yield group.span
