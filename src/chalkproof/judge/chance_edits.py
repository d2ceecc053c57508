"""The small edits that mend slips in probability."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from chalkproof.judge.edits import Edit, Family, Site
from chalkproof.syntax.atoms import Atom, spell, split
from chalkproof.syntax.vocabulary import plain, word_of

_BARS = ("|", r"\mid")


def _calls(site: Site, *words: str) -> list[tuple[Atom, Atom]]:
    """Each head with its bracket, from left to right."""
    pairs = (pair for row in site.value_rows() for pair in pairwise(row))
    found = (
        (head, bracket)
        for head, bracket in pairs
        if bracket.kind == "bracket" and (word_of(head.text) or plain(head.text)).lower() in words
    )
    return sorted(found, key=lambda pair: pair[0].start)


def _marginals(site: Site) -> Iterator[Edit]:
    """Two marginals that have changed places, as in Bayes' rule upside down."""
    rows = [x.parts[0] for _, x in _calls(site, "p", "pr") if len(split(x.parts[0], _BARS)) == 1]
    for first, second in combinations(filter(None, rows), 2):
        (start, cut), (resume, end) = ((row[0].start, row[-1].end) for row in (first, second))
        if spell(first) != spell(second) and cut <= resume:
            yield Edit(
                start, end, site.of(resume, end) + site.of(cut, resume) + site.of(start, cut)
            )


def _weights(site: Site) -> Iterator[Edit]:
    """A conditional that has lost the chance of its condition; or all of them have."""
    found = []
    for head, bracket in _calls(site, "p", "pr"):
        match split(bracket.parts[0], _BARS):
            case [_, [first, *_] as given]:
                weight = f" {site.of(head.start, head.end)}({site.of(first.start, given[-1].end)})"
                found.append(Edit(bracket.end, bracket.end, weight))
    yield from found
    if found[1:]:
        between = (a.text + site.of(a.end, b.start) for a, b in pairwise(found))
        yield Edit(found[0].start, found[-1].end, "".join(between) + found[-1].text)


def _cross_terms(site: Site) -> Iterator[Edit]:
    """A covariance that is counted once."""
    return (site.before(head, "2") for head, _ in _calls(site, "cov"))


OF_CHANCE: tuple[Family, ...] = (_marginals, _weights, _cross_terms)
