"""Puts generated steps into a document, as formulas that are then judged like the author's."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from chalkproof.bind.context import Context
from chalkproof.bind.walk import Request, Walk
from chalkproof.derivation import DETAILS, Block, Derivation, Wish
from chalkproof.document import Directive, Excerpt, Formula, Item, Problem
from chalkproof.errors import ChalkproofError
from chalkproof.read import ReadDocument

_WORD = re.compile(
    rf"\s*(?:(?P<detail>{'|'.join(DETAILS)})|(?P<solve>solve)|upstream\s+(?P<loss>\S+))\s"
)


def asks_for_steps(written: ReadDocument) -> bool:
    directives = (item for item in written.items if isinstance(item, Directive))
    return any(directive.words.text.startswith("derive") for directive in directives)


def with_steps(
    written: ReadDocument,
    requests: Iterable[Request],
    derive: Callable[[Wish, int, Context], Derivation],
) -> ReadDocument:
    """A chain that an earlier directive has shown is not shown again."""
    groups: list[list[Item]] = [[item] for item in written.items]
    problems = list(written.problems)
    shown: set[Block] = set()
    for request in requests:
        directive = written.items[request.item]
        assert isinstance(directive, Directive)
        try:
            derivation = derive(_wish_in(request.argument), request.item, request.context)
        except ChalkproofError as error:
            place = directive.words.source, directive.words.origins[0][0]
            problems.append(Problem(*place, "cannot-derive", str(error)))
            continue
        fresh = tuple(block for block in derivation.blocks if block not in shown)
        shown.update(fresh)
        groups[request.item] += items_of(Derivation(fresh or derivation.blocks), directive)
    items = tuple(item for group in groups for item in group)
    return replace(written, items=items, problems=tuple(problems))


def items_of(derivation: Derivation, directive: Directive) -> list[Item]:
    """Each has the place of the directive."""
    from chalkproof.derive import chain_latex

    items: list[Item] = []
    for block in derivation.blocks:
        items += (_saying(one, directive) for one in block.unprinted)
        excerpt = _saying(chain_latex(block, language=None), directive).words
        rules = tuple(line.rule for line in block.lines)
        items.append(Formula(excerpt, True, directive.extent, 0, block.lead, rules=rules))
    return items


def at_the_end(written: ReadDocument) -> Directive:
    """A place for steps that no directive has asked for."""
    source = written.sources[0]
    return Directive(Excerpt(source, "", ()), (max(len(source.text) - 1, 0), len(source.text)))


def context_after(derivation: Derivation, written: ReadDocument, place: int) -> Context:
    """What would be in force after its definitions, if they stood before the item at `place`."""
    end = at_the_end(written)
    added = [*items_of(derivation, end), _saying("derive it", end)]
    longer = replace(written, items=(*written.items[:place], *added, *written.items[place:]))
    requests = (event for event in Walk(longer) if isinstance(event, Request))
    return next(one.context for one in requests if one.item == place + len(added) - 1)


def _saying(text: str, directive: Directive) -> Directive:
    words = Excerpt(directive.words.source, text, (directive.extent,) * len(text))
    return Directive(words, directive.extent)


def _wish_in(argument: str) -> Wish:
    """What a `derive` directive asks for. Its first words may be options."""
    wish = Wish(argument)
    while word := _WORD.match(wish.target):
        detail = next((one for one in DETAILS if one == word["detail"]), wish.detail)
        solve, loss = wish.solve or bool(word["solve"]), word["loss"] or wish.upstream
        wish = Wish(wish.target[word.end() :], detail, solve, loss.strip("$"))
    return replace(wish, target=wish.target.strip(" $"))
