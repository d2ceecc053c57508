"""The `chalk:` directives, and what a formula declares."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from chalkproof.bind.algebras import is_in_an_algebra
from chalkproof.bind.context import Base, Declaration, Definition, Premise, Rank, Source, Standing
from chalkproof.bind.cues import Trait
from chalkproof.bind.heads import head_of
from chalkproof.bind.keys import Family, Key, arguments_of, called, family_of
from chalkproof.bind.memory import Memory
from chalkproof.bind.outline import Line, lines_of
from chalkproof.bind.prose import RELATIONS
from chalkproof.bind.samples import samples_in
from chalkproof.bind.usage import Usage
from chalkproof.document import KEYWORDS, WITH_ARGUMENT, Block
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable, spell
from chalkproof.syntax.side import tree_of
from chalkproof.syntax.tex import atoms_of
from chalkproof.syntax.tree import Name, Tree
from chalkproof.syntax.vocabulary import INDEX_LETTERS, plain, word_of
from chalkproof.terms.tree import Domain

_PLOT_WORD = re.compile(r"(?<!\S)(for|with)(?![A-Za-z])")
_PROPERTIES = {
    "symmetric": Trait.SYMMETRIC,
    "orthogonal": Trait.ORTHOGONAL,
    "invertible": Trait.INVERTIBLE,
    "positive definite": Trait.DEFINITE,
    "symmetric positive definite": Trait.DEFINITE,
    "positive semidefinite": Trait.SEMIDEFINITE,
}
_PROPERTY = "|".join(sorted(_PROPERTIES, key=len, reverse=True))
_IN_WORDS = re.compile(rf"(.+?)\s*(?:\\text\s*\{{)?\s*(?:\b(?:is|are)\s+)?({_PROPERTY})\s*\}}?")
_DOMAINS: dict[str, Domain] = {"Z": "integer", "N": "size"}


def keyword_and_argument(words: str) -> tuple[str, str]:
    keyword, argument = [*words.split(maxsplit=1), "", ""][:2]
    if keyword not in KEYWORDS:
        nearest = get_close_matches(keyword.lower(), KEYWORDS, n=1, cutoff=0)[0]
        unknown = "there is no directive `{code}`; did you mean `{other}`?"
        raise Unreadable(say(unknown, code=keyword, other=nearest))
    if argument and keyword not in WITH_ARGUMENT:
        raise Unreadable(say("`{code}` takes nothing after it", code=keyword))
    if not argument and keyword in WITH_ARGUMENT:
        raise Unreadable(say("`{code}` takes a formula after it", code=keyword))
    if keyword == "plot":
        argument = _PLOT_WORD.sub(r"\\text{\1}", argument.replace("$", " "))
    return keyword, argument.strip().strip("$")


def lines_in(argument: str) -> list[Line]:
    """With `A is symmetric` as the equation that it stands for."""
    if found := _IN_WORDS.fullmatch(argument):
        relation = RELATIONS[_PROPERTIES[found[2]]]
        argument = r", \quad ".join(relation.replace("#", n.strip()) for n in found[1].split(","))
    return lines_of(atoms_of(argument))


def assume(memory: Memory, argument: str, item: int) -> None:
    lines = lines_in(argument)
    if not lines or not all(line.signs for line in lines):
        form = "`assume` takes a relation, or a matrix and one of: {code}"
        raise Unreadable(say(form, code=", ".join(_PROPERTIES)))
    if any(line.statement.link not in ("", "if") or line.statement.doubts for line in lines):
        raise Unreadable(say("`assume` takes plain relations; give each a directive of its own"))
    memory.samples |= {sample.member: sample for sample in samples_in(lines)}
    for line in lines:
        if not declare(memory, line, item, firm=True):
            text = argument if len(lines) == 1 else spell(line.row)
            memory.note(Premise(line.relation, Standing.DIRECTIVE, text=text, item=item))


def define(memory: Memory, argument: str, item: int) -> None:
    match lines_in(argument):
        case [line] if [sign.text for sign in line.signs] in (["="], [":="]) and line.sides[1].row:
            left, body = (side.tree for side in line.sides)
            if head := head_of(left, body, memory.usage):
                memory.define(Definition(head, body, Source.DIRECTIVE, text=argument, item=item))
                return
    raise Unreadable(say("`define` takes a name or a function of names, `=` and a formula"))


def log_base(argument: str, item: int, block: Block = ()) -> Base:
    return Base(tree_of(argument), text=rf"\log = \log_{{{argument}}}", item=item, block=block)


def set_log_base(memory: Memory, argument: str, item: int) -> None:
    memory.set_base(log_base(argument, item))


CHANGES = {"assume": assume, "define": define, "log-base": set_log_base}


def declare(memory: Memory, line: Line, item: int, firm: bool = False) -> bool:
    r"""Takes the shapes and domains from `x, y \in S`. Gives whether that is all that it says."""
    match line.relation:
        case s.Relation((names, (members,)), (r"\in",)):
            pass
        case _:
            return False
    numbers, sizes = _entries_and_sizes(members)
    if _is_of_no_numbers(memory, line, names, members):
        return False
    if len(sizes) > 2 or not isinstance(numbers, s.NumberSet | s.Counted | s.Group):
        return False
    domain: Domain = "real"
    if isinstance(numbers, s.NumberSet) and not sizes:
        domain = "integer" if numbers.sign == ">=" else "size"
        domain = min(
            _DOMAINS.get(numbers.letter, "real"), domain, key=("real", "integer", "size").index
        )
    entry = Declaration(
        (None, "vector", "matrix")[len(sizes)],
        sizes,
        domain,
        firm,
        text=spell(line.row),
        item=item,
        block=memory.place.block,
    )
    for tree in names:
        if key := key_of(tree, memory.usage):
            if isinstance(numbers, s.NumberSet) and numbers.letter == "C":
                memory.mark(key.family, Trait.COMPLEX)
            elif (
                isinstance(numbers, s.NumberSet) and numbers.letter == "R" and _is_any_member(tree)
            ):
                memory.mark(key.family, Trait.REAL)
            if sizes or domain != "real" or not (key.below or key.call):
                memory.declare(key, entry)
                memory.forget_guess(key)
    return isinstance(numbers, s.NumberSet) and numbers.sign is None


def _is_any_member(tree: Tree) -> bool:
    """Like `a_i`. Each of `a_1`, `a_N` and `a_{2i}` leaves some members out."""
    indices = tree.sub.indices if isinstance(tree, Name) and tree.sub else ()
    return bool(indices) and set(indices) <= set(map(Name, INDEX_LETTERS))


def _is_of_no_numbers(memory: Memory, line: Line, names: Sequence[Tree], members: Tree) -> bool:
    """Takes in the members of a group, a ring, or a space over a field that is not known."""
    entries, sizes = _entries_and_sizes(members)
    whole = family_of(members) if isinstance(members, Name) else Family(line.row[-1].text)
    if is_in_an_algebra(line.row) or (memory.has_mark(whole, Trait.OPERATOR) and not sizes):
        for member in (tree for tree in names if isinstance(tree, Name)):
            memory.mark(family_of(member), Trait.OPERATOR)
        return True
    is_of_a_field = isinstance(entries, Name) and plain(entries.stem) in "FKk" and bool(sizes)
    is_array = is_of_a_field or memory.has_mark(whole, Trait.SPACE) and isinstance(members, Name)
    if is_array:
        rank: Rank = "matrix" if sizes[1:] else "vector"
        for key in filter(None, (key_of(tree, memory.usage) for tree in names)):
            memory.declare(key, Declaration(rank, sizes[:2], text="", block=memory.place.block))
    return is_array


def _entries_and_sizes(members: Tree) -> tuple[Tree, tuple[Tree, ...]]:
    match members:
        case s.Power(numbers, sizes):
            return numbers, sizes
        case s.Applied(Name(stem, s.Subscript() as sub), None, s.Group(items=(Name(field),))) if (
            plain(stem) == "M" or word_of(stem) == "Mat"
        ):
            sizes = sub.items[0].children if isinstance(sub.items[0], s.Product) else sub.items
            return s.NumberSet(plain(field), None), sizes * (3 - len(sizes))
    return members, ()


def key_of(tree: Tree, usage: Usage) -> Key | None:
    match s.likeliest(tree):
        case Name() as name:
            spelling = usage.spelling(name)
            return spelling.literal if spelling.is_numbered else spelling.key
        case s.Applied(name, None, s.Group("( )") as bracket, s.NO_SCRIPTS):
            return called(usage.spelling(name).key, arguments_of(bracket))
    return None
