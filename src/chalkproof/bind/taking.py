"""Takes into memory what a line defines, supposes or mentions, for as long as each lasts."""

from dataclasses import replace

from chalkproof.bind.answers import is_bound
from chalkproof.bind.context import Definition, Premise, Source, Standing
from chalkproof.bind.cues import DENYING, Cue, Trait
from chalkproof.bind.keys import family_of
from chalkproof.bind.memory import Memory
from chalkproof.bind.outline import Entry, Line
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import spell
from chalkproof.syntax.grammar import parse
from chalkproof.syntax.relations import set_of, whole_number
from chalkproof.syntax.tree import Name, Tree

NEGATIONS = {"=": r"\ne", r"\ne": "=", "<": r"\ge", ">": r"\le", r"\le": ">", r"\ge": "<"}
_TRIVIAL = (whole_number(0), whole_number(1))  # at these, a dropped term or factor would not show
_STATING = frozenset({Cue.SUPPOSED, Cue.CONDITION, Cue.REASON, Cue.EXPLAINS})


def premise_of(memory: Memory, line: Line, standing: Standing) -> Premise:
    general, place = standing is not Standing.POSED and line.statement.link != "if", memory.place
    found = Premise(
        line.relation, standing, general, text=spell(line.row), item=place.item, block=place.block
    )
    is_one_case = standing is Standing.STATED and any(map(is_bound, line.cases))
    return with_its_cases(found, line) if is_one_case else found


def with_its_cases(premise: Premise, line: Line) -> Premise:
    """Of "a or b", neither is known alone."""
    if not line.cases:
        return premise
    relation = s.Logic(False, tuple(one.relation for one in line.cases))
    text = r"\text{ or }".join(spell(one.row) for one in line.cases)
    return replace(premise, relation=relation, text=text)


def suppose(memory: Memory, line: Line, entry: Entry) -> None:
    """A relation that is no step, such as `x ∈ [0, 1]`; or a bound or a premise that is."""
    if line.signs[0].text == r"\sim" and isinstance(name := line.sides[0].tree, Name):
        memory.mark(family_of(name), Trait.TIED)
    if entry.cues & DENYING or not entry.cues & _STATING:
        memory.note(premise_of(memory, line, Standing.MENTIONED))
    else:
        sentence = None if Cue.SUPPOSED in entry.cues else memory.place.sentence
        memory.note(premise_of(memory, line, Standing.STATED), sentence)


def exclude(memory: Memory, line: Line) -> None:
    """After "unless", the opposite holds in its sentence."""
    if len(line.signs) == 1 and (opposite := NEGATIONS.get(line.signs[0].text)):
        relation = s.Relation(tuple((side.tree,) for side in line.sides), (opposite,))
        text = f" {opposite} ".join(side.text for side in line.sides)
        said = replace(premise_of(memory, line, Standing.STATED), relation=relation, text=text)
        memory.note(said, memory.place.sentence)


def define(memory: Memory, made: Definition, entry: Entry) -> None:
    place = memory.place
    made = replace(made, item=entry.item, block=place.block, domain=_domain_of(made, entry))
    if _is_imaginary(made.body):
        memory.mark(made.head.key.family, Trait.COMPLEX)
    elif made.source is not Source.VALUE or entry.formula.display or Cue.SUPPOSED in entry.cues:
        memory.define(made)
    elif Cue.CONDITION in entry.cues or made.body in _TRIVIAL:
        memory.define(made, sentence=place.sentence)
    else:
        memory.define(made, paragraph=place.paragraph)


def _is_imaginary(tree: Tree) -> bool:
    roots = (node.radicand for node in s.walk(tree) if isinstance(node, s.Root) and not node.degree)
    return any(isinstance(one, s.Negated) and isinstance(one.tree, s.Number) for one in roots)


def _domain_of(made: Definition, entry: Entry) -> tuple[Tree, ...]:
    """The bounds that the formula or its sentence puts on a function's one argument."""
    if len(made.head.arguments) != 1:
        return ()
    [argument] = made.head.arguments
    lines = [line for line in entry.lines if line.statement.link == "if"]
    found: list[Tree] = []
    for other in entry.sentence:
        if abs(other.item - entry.item) == 1 and not other.formula.display:
            lines += other.lines if Cue.CONDITION in other.cues else []
            if Cue.DOMAIN in other.cues and other.item > entry.item and len(other.row) == 1:
                if isinstance(members := set_of(other.row, parse), s.Group):
                    found.append(s.Relation(((argument,), (members,)), (r"\in",)))
    for line in lines:
        bounds = {sign.text for sign in line.signs} <= {"<", ">", r"\le", r"\ge", r"\in"}
        numbers = any(
            isinstance(n, s.NumberSet | s.Counted | s.Power) for n in s.walk(line.relation)
        )
        if bounds and not numbers and any(side.tree == argument for side in line.sides):
            found.append(line.relation)
    return tuple(found)
