"""The words by which a sentence says what its formulas are. `cues.toml` has them by language."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum, auto
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from chalkproof.bind.phrasebook import Phrasebook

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


_EVERY_CUE = frozenset(Cue)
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
    DEVIATION = auto()
    VARIANCE = auto()
    PRECISION = auto()
    SCALE = auto()
    FAILURES = auto()  # it counts those
    GENERAL = auto()  # what was supposed of it no longer is
    SPECIAL = auto()  # in a way that no formula here can say
    DESCRIBED = auto()  # the author has given it a meaning in words
    HELD = auto()  # it is defined, but no derivative follows its definition
    TIED = auto()  # a formula that is no definition has given it one


_EVERY_TRAIT = frozenset(Trait)
# The parts of the grammar that every sentence is searched for.
_TURNS: tuple[str, ...] = (
    "withdraws",
    "replaces",
    "dependent",
    "introduced",
    "modulus",
    "log_base",
    "held",
    "holds_latest",
)


class _Grammar(dict[str, re.Pattern[str]]):
    """Each pattern is compiled when it is first needed."""

    def __init__(self, phrases: Callable[[str], list[str]]) -> None:
        self._phrases = phrases

    def __missing__(self, key: str) -> re.Pattern[str]:
        pattern = re.compile("|".join(self._phrases(key)) or "(?!)", re.IGNORECASE)
        return self.setdefault(key, pattern)


class Language:
    def __init__(self, tables: list[dict[str, Any]]) -> None:
        def phrases(part: str, key: str) -> list[str]:
            return [_spelt_out(one, t) for t in tables for one in t[part].get(key, ())]

        self._cues = Phrasebook({cue: phrases("cues", cue) for cue in Cue})
        self._traits = Phrasebook({trait: phrases("traits", trait) for trait in Trait})
        self._turns = Phrasebook({key: phrases("grammar", key) for key in _TURNS})
        self.grammar: Mapping[str, re.Pattern[str]] = _Grammar(partial(phrases, "grammar"))

    def cues_in(self, sentence: str) -> frozenset[Cue]:
        return _found(self._cues, _EVERY_CUE, sentence)

    def among(self, wanted: Iterable[Cue], prose: str) -> frozenset[Cue]:
        return _found(self._cues, frozenset(wanted), prose)

    def traits_in(self, words: str) -> set[Trait]:
        return set(self._traits.meanings_in(words, _EVERY_TRAIT))

    def turns_in(self, sentence: str) -> frozenset[str]:
        return self._turns.meanings_in(sentence, _TURNS)


@lru_cache(maxsize=1 << 13)
def _found(cues: Phrasebook[Cue], wanted: frozenset[Cue], words: str) -> frozenset[Cue]:
    return cues.meanings_in(words, wanted)


@cache
def _tables() -> dict[str, dict[str, Any]]:
    import tomllib  # a worker never reads the table

    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=4)
def language_of(prose: str) -> Language:
    """English cues count in every document, since authors mix it in."""
    prose = prose.lower()
    votes = Counter({name: len(re.findall(t["common"], prose)) for name, t in _tables().items()})
    return _language(votes.most_common(1)[0][0])


@cache
def _language(name: str) -> Language:
    return Language([_tables()[one] for one in dict.fromkeys(("en", name))])


def _spelt_out(phrase: str, table: dict[str, Any]) -> str:
    clause = rf"(?:(?!{table['concludes']})[^{HERE}{OTHER_DISPLAY},，、]){{0,80}}?"
    return phrase.replace("…", clause).replace("‹", r"\b").replace("›", r"\b")
