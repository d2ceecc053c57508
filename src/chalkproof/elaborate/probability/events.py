"""What stands in the bracket of a probability: variables at values, and events."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from chalkproof.bind.keys import spelling_of
from chalkproof.syntax import tree as s
from chalkproof.syntax.side import tree_of
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import is_capital, plain, word_of


@dataclass(frozen=True)
class Slot:
    """A variable at a value: `x`, or `X = x`."""

    variable: str
    value: Tree
    name: Name | None = None  # the X, if it is written

    @property
    def is_bare(self) -> bool:
        return self.name is None


@dataclass(frozen=True)
class Happens:
    """An event of which nothing is known."""

    tree: Tree

    @property
    def variable(self) -> str:
        return spelt(self.tree)


@dataclass(frozen=True)
class Not:
    event: "Event"


@dataclass(frozen=True)
class Joined:
    every: bool  # an intersection, as against a union
    parts: tuple["Event", ...]


Event: TypeAlias = Slot | Happens | Not | Joined
_COMPLEMENTS = ("c", "C", r"\mathrm{c}", r"\mathrm{C}", r"\mathcal{C}", r"\text{c}")
_JOINS = {r"\cup": False, r"\lor": False, r"\cap": True, r"\land": True, r"\setminus": True}
_OPERAND = re.compile(r"(?P<not>\\l?neg|\\lnot)?(?:#|\(#\))(?P<sup>\^\{(?:#|\\complement)\})?")
_CONNECTIVES = {"and": True, "or": False}
_UNCLEAR_WORDS = re.compile(r"\b(?:not|no|given|n?either|but)\b")


def label(name: Name) -> str:
    return spelling_of(name, lambda _: False).literal.latex


def variable_named(name: Name) -> str:
    """X is the variable whose values are x."""
    letter = plain(name.stem)
    return label(name).replace(letter, letter.lower(), 1) if len(letter) == 1 else label(name)


def spelt(tree: Tree) -> str:
    """Of plain arithmetic, or a relation in that; else nothing."""
    match s.likeliest(tree):
        case Name() as name:
            return label(name)
        case s.Number(value):
            return str(value) if value.denominator == 1 else str(float(value))
        case s.Negated(inner) if text := spelt(inner):
            return "-" + text
        case s.Opaque("+" | "-" as sign):
            return sign
        case s.Group("( )" | "| |" | "[ ]" as fence, (inner,)) if text := spelt(inner):
            return fence.replace(" ", text)
        case s.Sum(terms) if all(texts := list(map(spelt, terms))):
            return " + ".join(texts).replace("+ -", "- ")
        case s.Product(factors, signs) if not any(signs) and all(texts := [*map(spelt, factors)]):
            return " ".join(texts)
        case s.Quotient(top, bottom) if spelt(top) and spelt(bottom):
            return rf"\frac{{{spelt(top)}}}{{{spelt(bottom)}}}"
        case s.Relation(sides, signs) if all(
            texts := [spelt(x) * (not more) for x, *more in sides]
        ):
            return (
                "".join(f"{text} {sign} " for text, sign in zip(texts, signs, strict=False))
                + texts[-1]
            )
    return ""


def shown(event: Event) -> str:
    match event:
        case Not(inner):
            return rf"\lnot {shown(inner)}"
        case Joined(every, parts):
            return "(" + (r" \cap " if every else r" \cup ").join(map(shown, parts)) + ")"
        case Slot(_, value, name):
            return (f"{label(name)} = " if name else "") + (spelt(value) or r"\cdot")
    return event.variable


def leaves(event: Event) -> Iterator[Slot | Happens]:
    match event:
        case Not(inner):
            yield from leaves(inner)
        case Joined(_, parts):
            yield from (leaf for part in parts for leaf in leaves(part))
        case _:
            yield event


def occurs(event: Event, outcome: Mapping[str, bool]) -> bool:
    """Variables are held at their values, so only the events are in question."""
    match event:
        case Not(inner):
            return not occurs(inner, outcome)
        case Joined(every, parts):
            return (all if every else any)(occurs(part, outcome) for part in parts)
        case Happens():
            return outcome[event.variable]
    return True


def argument(tree: Tree, of_events: bool, summed: frozenset[str]) -> Event | None:
    """A capital is an event in a probability `of_events`, unless it is `summed` over."""
    match tree := s.likeliest(tree):
        case s.Relation(((Name() as name,), (value,)), ("=",)):
            return None if value == name else Slot(variable_named(name), value, name)
        case s.Logic(True, parts):
            return _joined(True, [argument(part, of_events, summed) for part in parts])
        case Name() if not word_of(tree.stem):
            is_indexed = tree.sub is not None and tree.sub.letters
            if not (of_events and is_capital(tree.stem)) or tree.stem in summed or is_indexed:
                return None if r"\c" in tree.stem else Slot(label(tree), tree)
    return event_of(tree) if of_events or word_of(getattr(tree, "stem", "")) else None


def event_of(tree: Tree) -> Event | None:
    match tree := s.likeliest(tree):
        case Name(stem) if stem.startswith(r"\bar{"):
            inner = tree_of(
                stem[len(r"\bar{") : -1] + (f"_{{{tree.sub.text}}}" if tree.sub else "")
            )
            return None if tree.primes or tree.mark else _opposite(event_of(inner))
        case Name(stem, None, 0, "") if word_of(stem):
            return _in_words(word_of(stem).strip())
        case Name(stem, sub, 0, mark) if mark[2:-1] in _COMPLEMENTS:
            return _opposite(event_of(Name(stem, sub)))
        case Name(stem):
            return Happens(tree) if is_capital(stem) and stem not in _CERTAIN else None
        case s.Relation() if spelt(tree):
            return Happens(tree)
        case s.Group("( )" | r"\{ \}", (inner,)):
            return event_of(inner)
        case s.Scripted(base, s.Scripts(None, Name(stem, None), 0)) if stem in _COMPLEMENTS:
            return _opposite(event_of(base))
        case s.Logic(every, parts):
            return _joined(every, list(map(event_of, parts)))
        case s.Product(factors, signs) if not any(signs):
            return _in_a_row(factors)
        case s.Opaque("+" | "-"):
            return Happens(tree)  # the result of a test
        case s.Opaque():
            return _of_sets(tree)
    return None


_CERTAIN = (r"\Omega", r"\Phi")  # the sure event, and a way to write the empty one


def _opposite(event: Event | None) -> Event | None:
    return event and Not(event)


def _joined(every: bool, parts: list[Event | None]) -> Event | None:
    found = tuple(filter(None, parts))
    return Joined(every, found) if len(found) == len(parts) else None


def _in_words(words: str) -> Event | None:
    if words in _CONNECTIVES or not words:
        return None
    first, *rest = words.split()
    if first == "not" and len(rest) == 1:
        return _opposite(_in_words(rest[0]))
    present = [word for word in _CONNECTIVES if word in rest[:-1]]
    if len(present) == 1 and not _UNCLEAR_WORDS.search(words):
        parts = words.split(f" {present[0]} ")
        return _joined(_CONNECTIVES[present[0]], [_in_words(part.strip()) for part in parts])
    is_letter = len(words) == 1 and words.isupper()
    return Happens(Name(words if is_letter else rf"\text{{{' '.join(words.split())}}}"))


def _in_a_row(factors: tuple[Tree, ...]) -> Event | None:
    """`AB`, `A and B` or `not A`."""
    words = [word_of(x.stem).strip() if isinstance(x, Name) else "" for x in factors]
    if words[0] == "not" and len(factors) == 2:
        return _opposite(event_of(factors[1]))
    joins = set(words[1::2])
    if len(factors) % 2 and len(joins) == 1 and joins <= _CONNECTIVES.keys():
        return _joined(_CONNECTIVES[words[1]], list(map(event_of, factors[::2])))
    return None if any(words) else _joined(True, list(map(event_of, factors)))


def _of_sets(tree: s.Opaque) -> Event | None:
    """Operands with one kind of sign between them; a mixture has no agreed order."""
    outline, parts = tree.outline.replace(" ", ""), iter(tree.parts)
    signs = [sign for sign in _JOINS if sign in outline]
    operands: list[Event | None] = []
    for text in outline.split(signs[0]) if signs else [outline]:
        if not (found := _OPERAND.fullmatch(text)):
            return None
        event = event_of(next(parts))
        if found["sup"]:
            is_power = "#" in found["sup"] and next(parts) not in [*map(Name, _COMPLEMENTS)]
            event = None if is_power else _opposite(event)
        event = _opposite(event) if found["not"] else event
        operands.append(_opposite(event) if operands and signs[0] == r"\setminus" else event)
    return _joined(_JOINS[signs[0]], operands) if signs else operands[0]
