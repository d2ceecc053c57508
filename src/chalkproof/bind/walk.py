"""Goes through a document in order, and hands out its chains, each with its roles and context."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeAlias

from chalkproof.bind import directives
from chalkproof.bind.answers import mark_answers
from chalkproof.bind.chain import Chain
from chalkproof.bind.context import Context
from chalkproof.bind.formulas import Binder
from chalkproof.bind.keys import Key
from chalkproof.bind.memory import Memory
from chalkproof.bind.outline import OUR_FAULTS, Entry, Outline
from chalkproof.bind.runs import mark_runs
from chalkproof.bind.snapshots import snapshot
from chalkproof.bind.survey import SoFar, Survey
from chalkproof.document import Block, Boundary, Directive, Document, Section
from chalkproof.messages import Message, say
from chalkproof.results import Severity
from chalkproof.syntax.atoms import Unreadable

_BETWEEN_STOPS = 12  # items, at least


@dataclass(frozen=True)
class Placed:
    item: int
    chain: Chain


@dataclass(frozen=True)
class Fault:
    item: int
    code: str
    message: Message
    severity: Severity = "error"


@dataclass(frozen=True)
class Request:
    """A `derive` or `plot` directive, with all that is in force there."""

    item: int
    keyword: str
    argument: str
    context: Context


@dataclass(frozen=True)
class Directed:
    """A directive that has added to the context, with what bears on it."""

    item: int
    context: Context


Event: TypeAlias = Placed | Fault | Request | Directed


def bad_directive(item: int, fault: Unreadable) -> Fault:
    return Fault(
        item, "bad-directive", say("this directive cannot be read: {why}", why=fault.message)
    )


def our_fault(detail: str) -> Message:
    return say("Chalkproof failed on this step; please report it ({n})", n=detail)


@dataclass(frozen=True)
class _Stop:
    """All that is known just before a part, from which a later walk can go on."""

    place: int
    binder: Binder
    so_far: SoFar
    events: int  # how many came before it


class Walk:
    """One that `keeps` its way lets a walk `like` it, after an edit, begin near that edit."""

    def __init__(self, document: Document, like: "Walk | None" = None, keeps: bool = False) -> None:
        self.outline: Outline = Outline(document, like.outline if like else None)
        mark_answers(self.outline.fresh, self.outline.language)
        fresh = set(self.outline.fresh)
        for _, stretch in groupby(self.outline.entries.values(), lambda entry: entry.block):
            mark_runs(filter(fresh.__contains__, stretch))
        self._survey = Survey(self.outline)
        self._binder = Binder(Memory(), self.outline.language)
        self.ends: dict[int, Context] = {}  # just before each `reset` and at the end, by place
        self._keeps = keeps
        self._stops: list[_Stop] = []
        self._events: list[Event] = []
        if like and like._survey.overall == self._survey.overall:
            self._go_on_from(like)

    def _go_on_from(self, old: "Walk") -> None:
        change = self.outline.first_change(old.outline)
        self._stops = [stop for stop in old._stops if stop.place < change]
        for stop in self._stops[-1:]:
            self._binder, self._survey.so_far = snapshot(stop.binder), stop.so_far
            self._events = old._events[: stop.events]
            self.ends = {place: end for place, end in old.ends.items() if place < stop.place}

    @property
    def _memory(self) -> Memory:
        return self._binder.memory

    @property
    def named(self) -> list[tuple[Key, int]]:
        """Each name that has been defined or declared so far, with the item that did it."""
        return self._memory.named

    def __iter__(self) -> Iterator[Event]:
        """Once only."""
        yield from self._events
        for event in self._onwards():
            self._events += [event] * self._keeps
            yield event

    def _onwards(self) -> Iterator[Event]:
        outline, memory = self.outline, self._memory
        last = self._stops[-1].place if self._stops else 0
        for part in [part for part in outline.parts() if part.start >= last]:
            if self._keeps and part.start >= last + _BETWEEN_STOPS:
                last, binder = part.start, snapshot(self._binder)
                self._stops.append(_Stop(last, binder, self._survey.so_far, len(self._events)))
            if part and isinstance(first := outline.items[part[0]], Directive):
                self.ends |= {part[0]: memory.everything()} if first.words.text == "reset" else {}
            self._survey.enter(part)
            surveyed: Block | None = None
            for number in outline.in_reading_order(part):
                item = outline.items[number]
                if isinstance(item, Section | Boundary):
                    memory.place = replace(memory.place, block=item.block)
                    continue
                if surveyed != memory.place.block:
                    memory.use(*self._survey.within(surveyed := memory.place.block))
                if isinstance(item, Directive):
                    yield from self._obey(item, number)
                else:
                    yield from self._read(outline.entries[number])
        self.ends[len(outline.items)] = memory.everything()
        if outline.dangling is not None:
            yield Fault(outline.dangling, "bad-directive", say("no formula follows this directive"))

    def _obey(self, directive: Directive, number: int) -> Iterator[Event]:
        memory = self._memory
        try:
            keyword, argument = directives.keyword_and_argument(directive.words.text)
            if keyword == "reset":
                memory.reset()
            elif keyword in ("derive", "plot"):
                yield Request(number, keyword, argument, memory.everything())
            elif change := directives.CHANGES.get(keyword):
                change(memory, argument, number)
                lines = directives.lines_in(argument)
                yield Directed(
                    number, memory.context(side.tree for one in lines for side in one.sides)
                )
        except Unreadable as fault:
            yield bad_directive(number, fault)

    def _read(self, entry: Entry) -> Iterator[Event]:
        try:
            if entry.fault:
                raise entry.fault
            chains = self._binder.chains(entry)
        except Unreadable as fault:
            message = say("this formula is not read: {why}", why=fault.message)
            yield Fault(entry.item, "formula-too-deep", message)
        except OUR_FAULTS as error:  # it must cost one formula, not the file
            message = our_fault(f"{type(error).__name__}: {error}")
            yield Fault(entry.item, "internal-error", message, "warning")
        else:
            yield from (Placed(entry.item, chain) for chain in chains)
