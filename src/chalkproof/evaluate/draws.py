"""Drawing one number: what it must obey, and the styles in which slips show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Literal, TypeAlias, TypeVar

from flint import fmpq

from chalkproof.evaluate.scalars import ONE, ZERO, Scalar

T = TypeVar("T")
Kind: TypeAlias = Literal[
    "mixed",
    "positive",
    "unit",
    "negative",
    "whole",
    "tiny",
    "zero",
    "landmark",
    "edge",
    "far",
    "remote",
]

_UNIT = [fmpq(p, q) for q in (3, 4, 5, 10) for p in range(1, q) if fmpq(p, q).q == q]
_ABOVE_ONE = [fmpq(n) for n in (2, 3, 4)] + [
    fmpq(p, q) for p, q in ((3, 2), (5, 2), (7, 2), (4, 3), (5, 3), (7, 3), (5, 4), (7, 4), (6, 5))
]
_POSITIVE = _UNIT + _ABOVE_ONE
_TINY = [ZERO, ZERO, ONE, ONE, -ONE, fmpq(2), fmpq(1, 2)]


class Dice:
    """Choices that depend on nothing but the seed."""

    __slots__ = ("_left", "_seed")

    def __init__(self, *seed: object) -> None:
        self._seed = repr(seed).encode()
        self._left = 0

    def below(self, count: int) -> int:
        if self._left < 1 << 32:
            self._seed = blake2b(self._seed, digest_size=16).digest()
            self._left = int.from_bytes(self._seed)
        self._left, rolled = divmod(self._left, count)
        return rolled

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self.below(1 << 16))


@dataclass(frozen=True)
class Style:
    """`alike` makes all numbers equal, or those that differ only in their symbol's name."""

    kind: Kind = "mixed"
    sizes: tuple[int, int] = (2, 3)
    alike: Literal["all", "names"] | None = None
    landmarks: tuple[Scalar, ...] = ()  # numbers that the claim mentions


@dataclass(frozen=True)
class Law:
    """The values open to a symbol: an interval, perhaps cut down to integers or to a few values."""

    low: Scalar = None
    high: Scalar = None
    excluded: tuple[Scalar, ...] = ()
    only: tuple[Scalar, ...] | None = None

    def admits(self, x: Scalar) -> bool:
        return (
            (self.low is None or x >= self.low)
            and (self.high is None or x <= self.high)
            and all(x != other for other in self.excluded)
            and (self.only is None or x in self.only)
        )

    def restricted(self, relation: str, bound: Scalar) -> "Law":
        """This law together with `x relation bound`."""
        law = self
        if relation == "=":
            return law.among((bound,))
        if relation in ("<", ">", "!="):
            law = replace(law, excluded=(*law.excluded, bound))
        if relation in (">", ">=") and (law.low is None or bound > law.low):
            law = replace(law, low=bound)
        if relation in ("<", "<=") and (law.high is None or bound < law.high):
            law = replace(law, high=bound)
        return law

    def among(self, values: Sequence[Scalar]) -> "Law":
        return replace(self, only=tuple(filter(self.admits, values)))

    def room(self, x: Scalar) -> Scalar:
        """How far `x` can move either way without meeting an end or an excluded value, up to 4."""
        if self.only is not None:
            return ZERO
        ends = [end for end in (self.low, self.high, *self.excluded) if end is not None]
        return min([fmpq(4), *(abs(x - end) for end in ends)])


FREE = Law()


def draw(law: Law, domain: str, style: Style, dice: Dice) -> Scalar | None:
    """A value that the law admits, or None if there seems to be none."""
    if domain == "size":
        law = law.restricted(">=", ONE) if law is not FREE else _SIZE
    for attempt in range(12):
        if law.only is not None:
            x = dice.pick(law.only) if law.only else None
        elif domain == "real":
            x = _real(law, style, dice)
        else:
            x = _integer(law, domain, style, dice, attempt)
        if x is not None and (law is FREE or law.admits(x)) and (domain == "real" or x.q == 1):
            return x
    return None


_SIZE = Law(low=ONE)


def _integer(law: Law, domain: str, style: Style, dice: Dice, attempt: int) -> Scalar:
    least, most = style.sizes
    if style.kind == "landmark" and style.landmarks and dice.below(2):
        wanted = min(abs(int(dice.pick(style.landmarks).floor())) + dice.below(2), 12)
    elif domain == "size":
        wanted = least + dice.below(most - least + 1)
    elif style.kind in ("negative", "tiny", "edge"):
        wanted = dice.below(most + 3) - most
    elif style.kind in ("far", "remote"):
        wanted = 1 + dice.below(4 * most)
    else:
        wanted = 1 + dice.below(most + 1)
    spread = dice.below(most + attempt)
    if law.low is not None and wanted <= law.low and not law.admits(fmpq(wanted)):
        return fmpq(law.low.ceil() + (0 if style.kind == "edge" and not attempt else spread))
    if law.high is not None and not law.admits(fmpq(wanted)):
        return fmpq(law.high.floor() - spread)
    return fmpq(wanted)


def _real(law: Law, style: Style, dice: Dice) -> Scalar:
    low, high, kind = law.low, law.high, style.kind
    x = _unconstrained(style, dice)
    if low is None and high is None:
        return x
    width = None if low is None or high is None else high - low
    if kind in ("edge", "far", "remote") and (kind == "edge" or width is not None):
        step = dice.pick((ZERO, ZERO, fmpq(1, 50), fmpq(1, 1000), fmpq(1, 10**6))) * (width or ONE)
        return low + step if high is None or (low is not None and dice.below(2)) else high - step
    if law.admits(x) and (width is None or kind in ("tiny", "zero", "landmark", "whole", "unit")):
        return x
    if width is not None:
        return low + width * dice.pick(_UNIT)
    distance = abs(x) or ONE
    return low + distance if high is None else high - distance


def _unconstrained(style: Style, dice: Dice) -> Scalar:
    either = dice.pick((1, -1))
    match style.kind:
        case "positive":
            return dice.pick(_POSITIVE)
        case "unit":
            return dice.pick(_UNIT)
        case "negative":
            return -dice.pick(_POSITIVE)
        case "whole":
            return fmpq(1 + dice.below(7))
        case "zero":
            return ZERO
        case "tiny":
            return dice.pick(_TINY)
        case "landmark" if style.landmarks:
            return dice.pick(style.landmarks) * dice.pick((1, 1, -1))
        case "edge":
            return dice.pick(_POSITIVE) * fmpq(dice.pick((1, 1, -1)), dice.pick((10, 1000, 10**6)))
        case "far":
            return dice.pick(_ABOVE_ONE) * dice.pick((3, 10, 100)) * dice.pick((1, 1, -1))
        case "remote":
            return dice.pick(_ABOVE_ONE) * 10 ** dice.pick((4, 9, 30, 60)) * dice.pick((1, 1, -1))
    return dice.pick(_POSITIVE) * either
