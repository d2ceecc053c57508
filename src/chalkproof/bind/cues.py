"""The words by which a sentence says what its formulas are. `cues.toml` has them by language."""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

HERE, OTHER, OTHER_DISPLAY = "■", "□", "◇"  # the formula in question, and the others


class Cue(StrEnum):
    """The table says what each means."""

    SUPPOSED = auto()
    CONDITION = auto()
    REASON = auto()
    EXPLAINS = auto()
    EXCEPTED = auto()
    DOMAIN = auto()
    IMPLICIT = auto()
    FOCUS = auto()
    TO_SOLVE = auto()
    POSED = auto()
    SOLVED = auto()
    SOLE = auto()
    PARTIAL = auto()
    SUBJECT = auto()
    CONCLUDED = auto()
    ARGUED = auto()
    MOVED = auto()
    SEVERAL = auto()
    ALTERED = auto()
    REMARKED = auto()
    REFUTED = auto()
    ZEROED = auto()
    EIGENVALUE = auto()
    STATIONARY = auto()
    DENIED = auto()
    NEGATED = auto()
    ENTRYWISE = auto()
    DEMANDED = auto()
    GENERAL = auto()
    UNIVERSAL = auto()
    IDENTICAL = auto()
    REWRITTEN = auto()
    EVALUATED = auto()
    QUALIFIED = auto()
    ROUNDED = auto()
    VECTOR_PRODUCT = auto()
    EXHIBITED = auto()
    OTHER_ARITHMETIC = auto()
    GROUPS = auto()
    QUATERNIONS = auto()
    ORDINALS = auto()
    RESIDUE_SYMBOLS = auto()
    CONVOLUTION = auto()
    DEGREES = auto()
    COMPLEX = auto()
    BINARY_LG = auto()
    DECIMAL_LG = auto()
    MATRICES = auto()
    GENERIC = auto()
    BLOCKS = auto()
    CROSSED = auto()
    PRIMES = auto()
    BY_ROWS = auto()
    BY_COLUMNS = auto()
    OTHER_PATHS = auto()
    BACKWARD = auto()
    DIFFERENTIAL = auto()
    STOCHASTIC = auto()
    SPECIAL_DATA = auto()
    EINSTEIN = auto()
    PERHAPS_EINSTEIN = auto()
    NO_SUM = auto()
    LOGISTIC = auto()
    GAMMA = auto()
    PROBABILITY = auto()
    INFORMATION = auto()
    INDEPENDENCE = auto()
    SAMPLED = auto()
    SPECIAL_LAW = auto()


_EVERY_CUE = tuple(Cue)
DENYING = frozenset({Cue.DENIED, Cue.NEGATED})


class Trait(StrEnum):
    """What the prose can say of a name."""

    POSITIVE = auto()
    NEGATIVE = auto()
    NON_NEGATIVE = auto()
    NON_ZERO = auto()
    INTEGER = auto()
    NATURAL = auto()
    REAL = auto()
    VECTOR = auto()
    ROW = auto()  # a row vector
    MATRIX = auto()
    SQUARE = auto()
    SYMMETRIC = auto()
    ORTHOGONAL = auto()
    INVERTIBLE = auto()
    DEFINITE = auto()
    SEMIDEFINITE = auto()
    ORTHONORMAL_COLUMNS = auto()
    ORTHONORMAL_ROWS = auto()
    UNIT = auto()
    ACUTE = auto()
    COMPLEX = auto()
    OPERATOR = auto()
    SPACE = auto()  # its members are vectors
    RANDOM = auto()
    DEPENDENT = auto()
    CONSTANT = auto()
    MEAN = auto()
    GENERAL = auto()  # what was supposed of it no longer is
    SPECIAL = auto()  # in a way that no formula here can say
    DESCRIBED = auto()  # the author has given it a meaning in words
    TIED = auto()  # a formula that is no definition has given it one


@dataclass(frozen=True, eq=False)
class Language:
    cues: dict[Cue, re.Pattern[str]]
    traits: dict[Trait, re.Pattern[str]]
    grammar: dict[str, re.Pattern[str]]

    def cues_in(self, sentence: str) -> frozenset[Cue]:
        return _found(self, _EVERY_CUE, sentence)

    def among(self, wanted: tuple[Cue, ...], prose: str) -> frozenset[Cue]:
        return _found(self, wanted, prose)

    def traits_in(self, words: str) -> set[Trait]:
        return {trait for trait, pattern in self.traits.items() if pattern.search(words)}


@lru_cache(maxsize=1 << 13)
def _found(language: Language, wanted: tuple[Cue, ...], words: str) -> frozenset[Cue]:
    return frozenset(cue for cue in wanted if language.cues[cue].search(words))


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files(__package__) / "cues.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=4)
def language_of(prose: str) -> Language:
    """English cues count in every document, since authors mix it in."""
    prose = prose.lower()
    votes = Counter({name: len(re.findall(t["common"], prose)) for name, t in _tables().items()})
    return _language(votes.most_common(1)[0][0])


@cache
def _language(name: str) -> Language:
    tables = [_tables()[one] for one in dict.fromkeys(("en", name))]

    def merged(part: str, key: str) -> re.Pattern[str]:
        options = (_spelt_out(t[part][key], t) for t in tables if key in t[part])
        return re.compile("|".join(options) or "(?!)", re.IGNORECASE)

    return Language(
        {cue: merged("cues", cue) for cue in Cue},
        {trait: merged("traits", trait) for trait in Trait},
        {key: merged("grammar", key) for key in tables[0]["grammar"]},
    )


def _spelt_out(patterns: list[str], table: dict[str, Any]) -> str:
    clause = rf"(?:(?!{table['concludes']})[^{HERE}{OTHER_DISPLAY},，、]){{0,80}}?"
    text = "|".join(f"(?:{pattern})" for pattern in patterns).replace("…", clause)
    return text.replace("‹", r"\b").replace("›", r"\b")
