"""Where the symbol under the cursor was defined."""

from collections.abc import Iterator

from chalkproof.bind.keys import Key
from chalkproof.bind.usage import Usage
from chalkproof.document import Directive, Formula
from chalkproof.server.analysis import Analysis
from chalkproof.server.buffers import Buffer
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import atoms_in
from chalkproof.syntax.grammar import parse


def definition_of(analysis: Analysis, buffer: Buffer, offset: int) -> Formula | Directive | None:
    for item in analysis.items_in(buffer, offset, offset):
        for name in _names_at(analysis, item, offset):
            if (number := _where_said(analysis, item, name)) is not None:
                found = analysis.document.items[number]
                return found if isinstance(found, Formula | Directive) else None
    return None


def _names_at(analysis: Analysis, item: int, offset: int) -> Iterator[s.Name]:
    """The innermost first: an index, and then the name that has it."""
    if (entry := analysis.walk.outline.entries.get(item)) is None:
        return
    letters = (x for x in atoms_in(entry.row) if x.is_name and x.start < x.end)
    spans = [(entry.formula.latex.span(atom.start, atom.end), atom) for atom in letters]
    around = [pair for pair in spans if pair[0][0] <= offset <= pair[0][1]]
    for _, atom in sorted(around, key=lambda pair: (offset == pair[0][1], -pair[0][0])):
        yield from list(s.names_in(parse((atom,))))[:1]


def _where_said(analysis: Analysis, item: int, name: s.Name) -> int | None:
    """What its step was judged with; else the latest before it, or the first after."""
    contexts = [chain.context for chain in analysis.chains_of(item)]
    spelling = next((x.usage for x in contexts), Usage()).spelling(name)
    in_force = [
        (key, said.item)
        for context in contexts
        for key, said in (*context.declarations.items(), *context.definitions.items())
    ]
    named = list(analysis.walk.named)
    earlier = [pair for pair in named if pair[1] <= item]
    ranked = [*reversed(in_force), *reversed(earlier), *named]
    bare = Key(spelling.key.stem)
    for wanted in (spelling.literal, spelling.key, bare._replace(below=spelling.key.below), bare):
        for key, number in ranked:
            if key.uncalled == wanted and number >= 0:
                return number
    return None
