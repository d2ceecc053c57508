"""Which links of a statement define something, and which claim something."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from chalkproof.meaning.chain import CLAIM, Role
from chalkproof.meaning.ellipses import DOTS
from chalkproof.meaning.heads import (
    arguments_of,
    head_of,
    is_probability,
    keys_in,
    stated_key,
    survey_name,
)
from chalkproof.meaning.names import (
    BUILT_IN_KEYS,
    COMPOSITES,
    INDEX_LETTERS,
    is_bold,
    is_capital,
    letters_in,
    plain,
)
from chalkproof.meaning.passes import is_readable, is_vector
from chalkproof.meaning.scope import Defined, Firmness, Head, Path, Scope
from chalkproof.meaning.survey import (
    is_differential_quotient,
    is_plain_argument,
    key_of,
)
from chalkproof.notation.atoms import Atom, Row, atoms_in, rows_in, spell, with_next
from chalkproof.notation.vocabulary import BUILT_IN_LETTERS
from chalkproof.terms.functions import BY_SPELLING

DEFINITION = Role("given", "a definition")
SOLUTION = Role("given", "a solution, taken on trust")
STATIONARY = Role("optional", "a derivative set to zero")
UPDATE = Role("optional", "an update rule")
_STATED = "it says what an expectation is"
_OPAQUE = 2


@dataclass(frozen=True)
class Casting:
    roles: list[Role]
    definitions: tuple[Defined, ...] = ()
    contested: bool = False  # they replace what is in force only if the first step does not hold
    spoken_for: str = ""


def cast(
    sides: list[Row], signs: list[Atom], scope: Scope, section: Path, display: bool
) -> Casting:
    marks = [sign.text for sign in signs]
    roles = [Role("lone") if len(signs) == 1 else CLAIM for _ in signs]
    for place, sign in enumerate(signs):
        simple = all(len(side) == 1 and not side[0].parts for side in sides[place : place + 2])
        if sign.text in ("<", ">", r"\le", r"\ge", r"\ne") and (simple or not display):
            roles[place] = Role("lone")  # a bound, even in a chain
        if sign.sup or sign.text == ":=":
            roles[place] = Role("optional", "a demand" if sign.sup else "a definition")
    if marks[-1] == "=" and _sets_derivative_to_zero(sides):
        roles[-1] = STATIONARY
    if marks[0] == "=" and _sets_derivative_to_zero(sides[1::-1]):
        roles[0] = STATIONARY
    if marks[0] == r"\leftarrow":
        return Casting([replace(UPDATE, kind="given"), *roles[1:]])
    if len(signs) == len(sides[0]) == 1 and _is_range(sides[-1]):
        return Casting([Role("given", "a range of values")])
    if marks[-1] in ("=:", ":=", r"\equiv") and (marks[-1] == "=:" or len(signs) > 1):
        if (head := head_of(sides[-1], sides[-2], scope.survey)) and not _is_circular(
            head, sides[-2], scope
        ):
            before = (
                cast(sides[:-1], signs[:-1], scope, section, display) if signs[1:] else Casting([])
            )
            named = Defined(head, sides[-2], "explicit", section)
            return replace(
                before, roles=[*before.roles, DEFINITION], definitions=(*before.definitions, named)
            )
    if marks[0] not in ("=", ":=", r"\equiv") or signs[0].sup or not sides[1]:
        return Casting(roles)
    head = head_of(sides[0], sum(sides[1:], ()), scope.survey)
    if head is None and (solved := _solved(sides, scope, section)):
        return Casting([DEFINITION, *roles[1:]], (solved,))
    if head is None:
        if _is_next_member(sides[0], sides[1], scope):
            return Casting([UPDATE, *roles[1:]], spoken_for=key_of(sides[0][0]))
        return Casting(roles)
    return _defining(head, sides, marks, roles, scope, section, display)


def _is_range(row: Row) -> bool:
    """`1, 2, 3`, or `1 … n` with its commas left out."""
    texts = [atom.text for atom in row]
    return "," in texts or (len(texts) == 3 and texts[0] in ("0", "1") and texts[1] == DOTS)


def _solved(sides: list[Row], scope: Scope, section: Path) -> Defined | None:
    """`σ² = B` defines a deviation, and `S⁻¹ = B` in a chain a matrix, by what they must be."""
    if len(sides[0]) != 1 or not sides[0][0].is_name:
        return None
    atom, power = sides[0][0], spell(sides[0][0].sup or ())
    body = next((side for side in sides[1:] if not _opacity(side, scope)), sides[1])
    head = head_of((replace(atom, sup=None),), body, scope.survey)
    if head is None or _in_force(head, scope) or _is_circular(head, body, scope):
        return None
    if power == "2" and plain(atom.text) in (r"\sigma", "s") and not is_bold(atom.text):
        inverse = Atom("command", r"\sqrt", atom.start, atom.end, atom.end, (body,))
    elif power == "-1" and is_capital(atom.text) and len(sides) > 2:
        inverse = Atom("bracket", "( )", atom.start, atom.end, atom.end, (body,), sup=atom.sup)
    else:
        return None
    stated = any(
        e.firmness != "plain" and letters_in(sides[0]) <= e.letters
        for e in scope.definitions.values()
    )
    doubt = f"{spell(sides[0])} is taken to be what an earlier line says"
    return None if stated else Defined(head, (inverse,), "plain", section, doubt)


def _defining(
    head: Head,
    sides: list[Row],
    marks: list[str],
    roles: list[Role],
    scope: Scope,
    section: Path,
    display: bool,
) -> Casting:
    equal = next(
        (p for p, mark in enumerate(marks) if p and mark not in ("=", r"\equiv", ":=")), len(marks)
    )
    places = [
        p for p in range(1, equal + 1) if sides[p] and not _is_circular(head, sides[p], scope)
    ]
    special = not display and marks == ["="] * len(marks) and all(map(_is_name_or_number, sides))
    special &= not head.arguments and not head.indices
    firmness: Firmness = "special" if special else "plain" if marks[0] == "=" else "explicit"
    old = _in_force(head, scope)
    if not places or (places[0] != 1 and not old):
        if marks[0] != "=" or (not old and spell(sides[1][:1]) == spell(sides[0])):
            return Casting([replace(UPDATE, kind="given"), *roles[1:]])
        return Casting(roles)
    arguments = letters_in(*head.arguments)
    concrete = (
        places[0]
        if len(places) == 1
        or (firmness == "explicit" and _opacity(sides[places[0]], scope) < _OPAQUE)
        else min(
            places,
            key=lambda p: (
                _opacity(sides[p], scope),
                len(arguments - scope.reach(letters_in(sides[p]), False)),
            ),
        )
    )
    entry = Defined(head, sides[concrete], firmness, section)
    built_in = head.key in BUILT_IN_KEYS or sides[0][0].text.lower() in COMPOSITES
    if stated_key(sides[0]):
        doubt = f"{spell(sides[0])} is taken to be what an earlier line says"
        if _relates_moments(sides[0], entry.body):
            return Casting([Role("restatement"), *roles[1:]])
        fact = f"{spell(sides[0])} = {spell(entry.body)}"
        stated = replace(entry, firmness="plain", doubt=doubt, stated=fact)
        return Casting([Role("restatement", _STATED), *roles[1:]], (stated,), contested=True)
    if firmness == "plain" and (old or built_in) and not (old and old.firmness == "special"):
        if old and _is_claim(old, entry, scope):
            return Casting([CLAIM, *roles[1:]])
        if not letters_in(*sides[1:]) - {"n", "k", "x"} and not head.arguments and not old:
            return Casting([CLAIM, *roles[1:]])
        if old and not letters_in(*sides[1:]) and head.arguments:
            return Casting([Role("lone"), *roles[1:]])  # `f(x) = 0` is an equation to solve
        current = old is not None and section[: len(old.section)] == old.section
        role = Role("restatement", "a new definition" if not current else "")
        doubt = f"{spell(sides[0])} has been given more than one meaning" * current
        return Casting([role, *roles[1:]], (replace(entry, doubt=doubt),), contested=True)
    found = [entry]
    roles[0] = Role("given", "a special case") if special else DEFINITION
    for place in range(1, concrete):
        alias = head_of(sides[place], sides[concrete], scope.survey)
        if (
            alias
            and not _in_force(alias, scope)
            and not _is_circular(alias, sides[concrete], scope)
        ):
            found.append(replace(entry, head=alias))
            roles[place] = roles[0]
        else:
            roles[place] = Role("restatement", "it says what an undefined expression stands for")
    return Casting(roles, tuple(found))


def _relates_moments(head: Row, body: Row) -> bool:
    """`Var(X - Y) = Var(X) - Var(Y)` is a claim about the same variables, and names nothing."""
    inside = head[1].parts[0]
    pairs = (pair for row in rows_in(body) for pair in pairwise(row))
    again = letters_in(*(pair[1].parts[0] for pair in pairs if stated_key(pair)))
    return (len(inside) > 1 or bool(inside[0].sup)) and bool(again) and again <= letters_in(inside)


def _in_force(head: Head, scope: Scope) -> Defined | None:
    """The definition that already gives the head a value, perhaps in another spelling."""
    if head.key in scope.definitions:
        return scope.definitions[head.key]
    stem = head.key.partition("(")[0] if head.arguments else head.key.rstrip("'")
    others = [scope.definitions[key] for key in scope.function_keys(stem)]
    if not head.arguments and len(others) == 1:
        return others[0]
    if head.arguments and stem in scope.definitions and not head.indices:
        entry = scope.definitions[stem]
        if letters_in(*head.arguments) <= scope.reach(entry.letters, through_assumptions=False):
            return entry
    letter = plain(head.key.partition("_")[0])
    for key, entry in scope.definitions.items() if head.indices and not is_bold(head.key) else ():
        if plain(key) in (letter, letter.upper()) and is_vector(key, scope):
            return entry
    return None


def _is_claim(old: Defined, new: Defined, scope: Scope) -> bool:
    """Whether `A = B` can only be a claim about the `A` that is defined already."""
    if old.firmness == "plain" or _opacity(old.body, scope) == _OPAQUE > _opacity(new.body, scope):
        return False
    if old.firmness == "directive" or new.section[: len(old.section)] == old.section:
        return True
    known = scope.reach(old.letters) | INDEX_LETTERS | letters_in(*new.head.arguments)
    functions = letters_in(tuple(a for a in atoms_in(new.body) if a.text in BY_SPELLING))
    return new.letters <= known | functions | _defined_letters(scope)


def _defined_letters(scope: Scope) -> set[str]:
    return {plain(key.partition("_")[0].partition("(")[0]).lower() for key in scope.definitions}


def _reached_keys(row: Row, scope: Scope) -> Iterator[str]:
    seen: set[str] = set()
    pending = list(keys_in(row, scope.survey))
    while pending:
        if (key := pending.pop()) not in seen:
            seen.add(key)
            yield key
            if entry := scope.definitions.get(key):
                own = {spell(parameter) for parameter in entry.head.arguments}
                pending += (k for k in keys_in(entry.body, scope.survey) if k not in own)


def _is_circular(head: Head, body: Row, scope: Scope) -> bool:
    bound = {a.sub[0].text for a in atoms_in(body) if a.kind == "big" and a.sub}
    return head.key not in bound and head.key in _reached_keys(body, scope)


def _opacity(row: Row, scope: Scope) -> int:
    """0 for a concrete expression, 1 with an unknown function, 2 with words or probabilities."""
    if not is_readable(row, Scope(scope.survey)):
        return _OPAQUE + 1
    found = 0
    for inner in rows_in(row):
        for atom, following in with_next(inner):
            if not atom.is_name or atom.text in BY_SPELLING or atom.text in BUILT_IN_LETTERS:
                continue
            pair = (atom, following) if following else (atom,)
            if any(
                key in scope.definitions for key in keys_in((atom.bare(), *pair[1:]), scope.survey)
            ):
                continue
            called = following is not None and following.text in ("( )", "[ ]")
            stem = survey_name(atom, scope.survey).stem
            if following and called and is_probability(stem, arguments_of(following.parts[0])):
                return _OPAQUE
            if atom.kind != "letter" and inner is row and atom.text.lower() not in COMPOSITES:
                return _OPAQUE
            if following and called and is_plain_argument(following.parts[0]):
                found = 1 + (len(row) == 2)
    return found or (len(row) == 1 and row[0].is_name and not row[0].sup)


def _is_name_or_number(row: Row) -> bool:
    if len(row) == 1 and row[0].is_name:
        return row[0].sup is None or spell(row[0].sup) == "*"
    return not any(atom.is_name for atom in atoms_in(row)) and len(list(atoms_in(row))) <= 4


def has_derivative(row: Row) -> bool:
    return any(
        atom.text in (r"\partial", r"\nabla")
        or (atom.primes and atom.is_name)
        or is_differential_quotient(atom)
        for atom in atoms_in(row)
    )


def _sets_derivative_to_zero(sides: list[Row]) -> bool:
    is_zero = len(sides[-1]) == 1 and plain(sides[-1][0].text) == "0"
    return is_zero and any(map(has_derivative, sides[:-1]))


def _is_next_member(left: Row, right: Row, scope: Scope) -> bool:
    """`w^{(k+1)} = …`, where `w^{(k)}` has no definition."""
    if len(left) != 1 or not left[0].is_name or not right:
        return False
    name = survey_name(left[0], scope.survey)
    shifted = any(len(index) > 1 for index in name.indices)
    defined = scope.definitions.get(name.template)
    return shifted and not name.power and (defined is None or defined.firmness == "plain")
