"""Units of measure, as exact multiples of base units."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

CURRENCIES = {r"\$": "$", r"\pounds": "£", r"\euro": "€", r"\yen": "¥", **{x: x for x in "£€¥"}}
_PREFIXES = {"p": -12, "n": -9, "µ": -6, "m": -3, "c": -2, "d": -1, "k": 3, "M": 6, "G": 9}
_PREFIX_WORDS = {"nano": "n", "micro": "µ", "milli": "m", "centi": "c", "kilo": "k", "mega": "M"}
# Each with its value, the prefixes that it takes, and its other spellings.
_TABLE = """
m; ; nµmcdk; metre meter
g; ; µmk; gram
s; ; pnµm; sec second
A; ; µmk; amp ampere
K; ; ; kelvin
mol; ; mk; mole
rad; ; m; radian
bit; ; ;
month; ; ;
year; 12 month; ; yr
min; 60 s; ; minute
h; 60 min; ; hr hour
day; 24 h; ;
week; 7 day; ;
L; 1 dm^3; µmcd; l litre liter
Hz; 1 s^-1; kMG; hertz
N; 1 kg m s^-2; mk; newton
Pa; 1 N m^-2; kMG; pascal
J; 1 N m; mkMG; joule
W; 1 J s^-1; µmkMG; watt
Wh; 1 W h; kMG;
C; 1 A s; pnµm; coulomb
V; 1 W A^-1; µmk; volt
Ω; 1 V A^-1; mkM; ohm
F; 1 C V^-1; pnµm; farad
in; 2.54 cm; ; inch inches
ft; 12 in; ; foot feet
yd; 3 ft; ; yard
mi; 5280 ft; ; mile
mph; 1 mi h^-1; ;
lb; 453.59237 g; ; pound
oz; 1/16 lb; ; ounce
$; ; ; dollar
cent; 0.01 $; ;
£; ; ;
€; ; ; euro
¥; ; ; yen
°C; ; ;
°F; ; ;
"""
IMPERIAL = frozenset({"in", "ft", "yd", "mi", "mph", "lb", "oz"})
# How many times as large the troy and the nautical units of these names are.
OTHER_SIZES = {"oz": 1.0971, "lb": 0.8229, "mi": 1.1508}
_FACTOR = re.compile(r"(?P<symbol>[^\s/^\d]+)(?:\^(?P<power>-?\d))?|/")
_POWER_WORDS = {"square": 2, "sq": 2, "cubic": 3, "reciprocal": -1}
_LONGEST = 60

_GAP = r"(?:\s|~|\\[ ,;:!])*"
_UPRIGHT = r"\\(?:text|textrm|mathrm|mbox|textnormal|operatorname)\s*\{(?:[^{}]|\{[^{}]*\})*\}"
_PIECE = (
    rf"(?:(?:\\mu{_GAP})?{_UPRIGHT}|\{{\\rm\b[^{{}}]*\}})(?:\s*\\Omega\b)?(?:\^(?:\d|\{{-?\d\}}))?"
)
_WRITTEN = re.compile(
    rf"{_PIECE}(?:{_GAP}(?:(?:/|\\cdot){_GAP})?{_PIECE})*|\\frac\s*\{{{_PIECE}\}}\s*\{{{_PIECE}\}}"
)
_SPELLINGS = {
    r"\}\s*\{(?=\s*\\)": "/",
    r"\\(?:text\w*|mathrm|mbox|operatorname|frac|rm)\b|[{}]|\.\s*(?=\}|$)": "",
    r"\\cdot|\\[ ,;:!]|[~·.]": " ",
    r"(?:\\mu|μ)\s*": "µ",
    r"\s*\\Omega": "Ω",
    r"\bper\b": "/",
    r"\\\$": "$",
}
_SIUNITX = re.compile(r"\s*\{-?\d+(?:\.\d+)?\}\s*\{(?P<unit>(?:[^{}]|\{-?\d\})+)\}")
_SIUNITX_SPELLINGS = {
    rf"\\({'|'.join(_PREFIX_WORDS)})\s*\\": r"\\\1",
    r"\s*\\squared": "^2",
    r"\s*\\cubed": "^3",
    r"\\per\b": " reciprocal ",  # of the next unit alone
    r"\\(?=[a-z])": " ",
}


class Unit(NamedTuple):
    size: Fraction
    powers: frozenset[tuple[str, int]] = frozenset()  # of the base units

    def times(self, other: "Unit", power: int = 1) -> "Unit":
        mine, its = dict(self.powers), dict(other.powers)
        powers = ((base, mine.get(base, 0) + power * its.get(base, 0)) for base in mine | its)
        return Unit(self.size * other.size**power, frozenset(x for x in powers if x[1]))


NO_UNIT = Unit(Fraction(1))


def written_unit(text: str, start: int) -> tuple[str, int] | None:
    """The unit in upright letters that begins there, as plain text, and where it ends."""
    if not (found := _WRITTEN.match(text, start, start + 4 * _LONGEST)):
        return None
    words = _respelt(found[0], _SPELLINGS)
    return (words, found.end()) if factors_of(words) else None


def siunitx_unit(text: str, start: int) -> str | None:
    """That of a quantity whose two arguments begin there, if its figure is a plain one."""
    if not (found := _SIUNITX.match(text, start, start + 4 * _LONGEST)):
        return None
    words = _respelt(found["unit"], _SIUNITX_SPELLINGS | _SPELLINGS)
    return words if factors_of(words) else None


def _respelt(words: str, spellings: dict[str, str]) -> str:
    for pattern, plain in spellings.items():
        words = re.sub(pattern, plain, words)
    return " ".join(words.split())


@lru_cache(maxsize=256)
def factors_of(words: str) -> tuple[tuple[str, int], ...]:
    """The symbols with their powers; none if any is not known. A slash covers all after it."""
    if _FACTOR.sub("", words).strip() or words.startswith("/") or words.endswith("/"):
        return ()
    factors, sign, power = [], 1, 1
    for part in _FACTOR.finditer(words):
        if part[0] == "/":
            sign = -1
        elif part[0] in _POWER_WORDS:
            power *= _POWER_WORDS[part[0]]
        elif symbol := _SYMBOLS.get(part["symbol"]):
            factors.append((symbol, sign * power * int(part["power"] or 1)))
            power = 1
        else:
            return ()
    return tuple(factors)


def unit_of(words: str) -> Unit:
    unit = NO_UNIT
    for symbol, power in factors_of(words):
        unit = unit.times(_UNITS[symbol], power)
    return unit


def parts_in(whole: str, part: str) -> int:
    """How many of the second unit make the first; 0 unless that is a whole number above 1."""
    ratio = unit_of(whole).times(unit_of(part), -1)
    return int(ratio.size) if not ratio.powers and ratio.size > 1 and ratio.size % 1 == 0 else 0


def conversions(words: str) -> set[Fraction]:
    """What a figure in this unit is multiplied by, when it is given in others of the same kinds."""
    found = {Fraction(1)}
    for symbol, power in factors_of(words)[:2]:
        own = _UNITS[symbol]
        others = (one for one in _UNITS.values() if one.powers == own.powers)
        found = {x * (own.size / one.size) ** power for one in others for x in found}
    return found


_UNITS: dict[str, Unit] = {}
_SYMBOLS: dict[str, str] = {}  # by every spelling


def _enter(symbol: str, value: str, prefixes: str, spellings: str) -> None:
    size, _, words = value.partition(" ")
    base = Unit(Fraction(1), frozenset({(symbol, 1)}))
    unit = Unit(Fraction(size)).times(unit_of(words)) if value else base
    for word, prefix in {"": "", **_PREFIX_WORDS, **{x: x for x in _PREFIXES}}.items():
        if prefix in prefixes:
            _UNITS[prefix + symbol] = Unit(Fraction(10) ** _PREFIXES.get(prefix, 0)).times(unit)
            for name in (symbol, *spellings.split()):
                plural = [name + "s"] * (len(name) > 1 and name.islower())
                _SYMBOLS.update({word + one: prefix + symbol for one in (name, *plural)})


for _line in _TABLE.strip().splitlines():
    _enter(*(cell.strip() for cell in _line.split(";")))
