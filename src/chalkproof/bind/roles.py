"""Which links of a statement define something, which are posed, and which claim something."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf

from chalkproof.bind.chain import CLAIM, LONE, Kind, Role
from chalkproof.bind.chance import is_settled
from chalkproof.bind.context import Context, Definition, Head, Source
from chalkproof.bind.conventions import BUILT_IN, DEVIATIONS, VALUES
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.heads import has_own_meaning, head_of, is_conjugate, keys_in, moment_of
from chalkproof.bind.keys import (
    DENSITIES,
    Family,
    Key,
    arguments_of,
    family_of,
    letter_of,
    letters_in,
)
from chalkproof.bind.marks import is_rate, is_slope_of_definition, moves_a_definition
from chalkproof.bind.network import named_gradient
from chalkproof.bind.usage import Use, is_plain_argument
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Atom
from chalkproof.syntax.side import Side
from chalkproof.syntax.tree import Name, Tree

DEFINITION = Role(Kind.GIVEN, say("a definition"))
SPECIAL_CASE = Role(Kind.GIVEN, say("a special case"))
CONDITION = Role(Kind.GIVEN, say("a condition"))
RANGE = Role(Kind.GIVEN, say("a range of values"))
UPDATE = Role(Kind.GIVEN, say("an update rule"))
RECURRENCE = Role(Kind.POSED, say("a recurrence"))
PREMISE = Role(Kind.POSED, say("a premise"))
EQUATION = Role(Kind.POSED, say("an equation to solve"))
STATIONARY = Role(Kind.POSED, say("a derivative set to zero"))
NEW_DEFINITION = Role(Kind.RESTATED, say("a new definition"), is_guess=True)
ALIAS = Role(Kind.RESTATED, say("it says what an undefined expression stands for"), True)
SOLUTION = Role(Kind.SOLUTION)
_DEFINING = ("=", ":=", r"\equiv")
_BOUNDS = ("<", ">", r"\le", r"\ge", r"\ne")
_ORDERS = frozenset("Oo")
_CONCRETE, _UNKNOWN_FUNCTION, _WORDS, _UNREAD = range(4)


@dataclass(frozen=True)
class Casting:
    roles: tuple[Role, ...]
    definitions: tuple[Definition, ...] = ()
    restates: bool = False  # so its first step is judged without them
    ties: Family | None = None  # a name that it gives a meaning, but no definition
    moves: bool = False  # that meaning has a variable of the document's derivatives

    def after_an_arrow(self) -> "Casting":
        """What looks like a definition is then a solution."""
        *first, last = self.roles
        solved = (
            replace(one, source=Source.SOLUTION, was_variable=True)
            for one in self.definitions[:1]
            if not isinstance(one.body, s.Opaque) and not one.earlier
        )
        roles = (*[CLAIM] * len(first), last if last is STATIONARY and first else CLAIM)
        return Casting(roles, tuple(solved), restates=True)

    def as_a_solution(self, is_bound: bool) -> "Casting":
        rest = [SOLUTION if is_bound else CLAIM] * len(self.roles[1:])
        solved = self.after_an_arrow()
        anew = tuple(one for one in self.definitions[:1] if one.earlier)
        return replace(solved, roles=(SOLUTION, *rest), definitions=solved.definitions or anew)

    def marked_wrong(self) -> "Casting":
        """What might have been a definition or a premise is then a claim."""
        alone = len(self.roles) == 1
        roles = (CLAIM if alone or x.kind in (Kind.LONE, Kind.POSED) else x for x in self.roles)
        return replace(self, roles=tuple(roles), restates=self.restates or alone)


@dataclass(frozen=True)
class Setting:
    """Where a statement stands."""

    context: Context
    display: bool
    leads_on: bool  # an arrow follows it
    unknowns: frozenset[str]  # the letters of the equations that its block has posed
    latest: frozenset[str]  # the letters of the equation before it, posed or not
    fellows_of: Callable[[Key], frozenset[str]]


def cast(sides: Sequence[Side], signs: Sequence[Atom], setting: Setting) -> Casting:
    trees, marks = [side.tree for side in sides], [sign.text for sign in signs]
    roles = [_link_role(trees, signs, place, setting) for place in range(len(signs))]
    context = setting.context
    if marks[0] == r"\leftarrow":
        return Casting((UPDATE, *roles[1:]))
    if len(signs) == len(sides[0].row) == 1 and _is_range(sides[1]):
        return Casting((RANGE,))
    if marks[-1] == "=:" or (marks[-1] in _DEFINING[1:] and signs[1:]):
        head = head_of(trees[-1], trees[-2], context.usage)
        if head and not _is_circular(head, trees[-2], context):
            before = cast(sides[:-1], signs[:-1], setting) if signs[1:] else Casting(())
            named = _definition(head, sides[-1], sides[-2], Source.EXPLICIT)
            roles, found = [*before.roles, DEFINITION], (*before.definitions, named)
            return replace(before, roles=tuple(roles), definitions=found)
    if marks == ["=:"] and sides[0].row and sides[1].row:
        return _implicit(sides[::-1], roles, setting, is_explicit=True)
    if marks[0] not in _DEFINING or signs[0].sup or not (sides[0].row and sides[1].row):
        return Casting(tuple(roles))
    if marks == ["="] and Cue.SUBJECT in context.cues:
        return Casting((EQUATION,))
    if roles[0] is EQUATION and Cue.TO_SOLVE in context.cues and has_derivative(trees[0]):
        return Casting(tuple(roles))
    if marks == ["="] and (head := named_gradient(trees[0], trees[1], context)):
        return Casting((DEFINITION,), (_definition(head, sides[1], sides[0], Source.PLAIN),))
    if head := head_of(trees[0], s.Sum(tuple(trees[1:])), context.usage):
        is_posed = context.cues & {Cue.SUPPOSED, Cue.POSED, Cue.TO_SOLVE, Cue.EXPLAINS}
        if marks[0] == "=" and not is_posed and is_slope_of_definition(head.key, context):
            return Casting(tuple(roles))
        return _defining(head, sides, marks, roles, setting)
    return _implicit(sides, roles, setting, is_explicit=marks[0] == ":=")


def _link_role(trees: list[Tree], signs: Sequence[Atom], place: int, setting: Setting) -> Role:
    sign, pair, cues = signs[place], trees[place : place + 2], setting.context.cues
    alone, last = len(signs) == 1, place == len(signs) - 1
    if sign.sup or sign.text == ":=":
        return Role(Kind.POSED, say("a demand") if sign.sup else DEFINITION.reason)
    is_implicit = Cue.IMPLICIT in cues and isinstance(pair[0], s.Sum) and has_derivative(pair[0])
    if alone and (is_implicit or moves_a_definition(pair[0], pair[1], setting.context)):
        return LONE
    ends = [(pair[1], trees[:-1])] * last + [(pair[0], trees[1:])] * (place == 0)
    if sign.text == "=" and any(
        _is_zero(end) and any(map(has_derivative, rest)) for end, rest in ends
    ):
        if not alone or setting.leads_on or cues & {Cue.STATIONARY, Cue.CONDITION, Cue.POSED}:
            return STATIONARY
    if (
        sign.text == "="
        and any(map(_is_zero, pair))
        and any(map(has_derivative, trees[: place + 1]))
    ):
        if not (last and _is_zero(pair[1])):
            return STATIONARY  # as in f′ = 0 = 2x - 1
    bound = sign.text in _BOUNDS
    if bound and all(map(_is_name_or_number, pair)) and any(s.names_in(*pair)):
        is_answer = Cue.CONCLUDED in cues and letters_in(*pair) <= setting.unknowns
        return PREMISE if (alone or not setting.display) and not is_answer else LONE
    to_a_number = any(not any(s.names_in(end)) for end, _ in ends) and any(s.names_in(*pair))
    if (
        setting.leads_on
        and place == 0
        and not any(s.names_in(*trees[1:]))
        and any(s.names_in(pair[0]))
    ):
        return EQUATION  # the rest of the chain works out its right side
    if alone or to_a_number or (bound and not setting.display):
        if Cue.TO_SOLVE in cues or setting.leads_on:
            return EQUATION
        if Cue.UNIVERSAL not in cues and not looks_like_identity(*pair):
            is_worked_out = (
                _differentiates_a_definition(pair[0], setting.context) and not to_a_number
            )
            if cues & {Cue.SUPPOSED, Cue.CONDITION}:
                return replace(PREMISE, is_guess=is_worked_out)
            if Cue.POSED in cues and (alone or place == 0) and not is_worked_out:
                return EQUATION
        return LONE if alone or not setting.display else CLAIM
    return CLAIM


def looks_like_identity(left: Tree, right: Tree) -> bool:
    """Both sides have the same letters, and are more than `A = Aᵀ` or `AB = BA`."""
    letters = [_variables(tree) for tree in (left, right)]
    return letters[0] == letters[1] and s.size_of(left) + s.size_of(right) > 7


def _variables(tree: Tree) -> set[str]:
    return {stem for stem in s.free_letters(tree, True) if not v.function_word(v.word_of(stem))}


def _is_range(side: Side) -> bool:
    """`1, 2, 3`, or `1 … n` with its commas left out."""
    texts = [atom.text for atom in side.row]
    return "," in texts or (len(texts) == 3 and texts[0] in ("0", "1") and texts[1] == r"\dots")


def _is_zero(tree: Tree) -> bool:
    match s.likeliest(tree):
        case s.Number(0):
            return True
        case Name(stem):
            return v.plain(stem) == "0"
    return False


def _is_name_or_number(tree: Tree) -> bool:
    return isinstance(s.likeliest(tree), Name) or not any(s.names_in(tree))


def has_derivative(tree: Tree) -> bool:
    return any(
        isinstance(node, s.Derivative | s.Gradient) or (isinstance(node, Name) and is_rate(node))
        for node in s.walk(tree)
    )


def _differentiates_a_definition(tree: Tree, context: Context) -> bool:
    slope = s.likeliest(tree)
    return isinstance(slope, s.Derivative) and context.defines_any(slope.body)


def _definition(head: Head, left: Side, body: Side, source: Source) -> Definition:
    return Definition(head, body.tree, source, text=f"{left.text} = {body.text}")


def _implicit(
    sides: Sequence[Side], roles: list[Role], setting: Setting, is_explicit: bool
) -> Casting:
    """Its left side is no name, but it may say what one is: `σ² = …`, `w^{(k+1)} = …`."""
    context, left = setting.context, s.likeliest(sides[0].tree)
    body = min(sides[1:], key=lambda side: _opacity(side.tree, context) > _CONCRETE)
    if isinstance(left, Name):
        if has_own_meaning(left, body.tree) or (is_conjugate(left, context.usage) and not left.sub):
            return Casting(tuple(roles))
        known = context.definitions.get(context.usage.spelling(left).key)
        if known is None or known.source <= Source.PLAIN:
            others = context.reach(letters_in(body.tree)) - letters_in(left)
            moves = not others.isdisjoint(_moving_letters(context))
            update = replace(UPDATE, kind=Kind.POSED)
            return Casting((update, *roles[1:]), ties=family_of(left), moves=moves)
    if isinstance(left, s.Applied) and _is_unknown_call(left, body.tree, context):
        is_guess, following = roles[0].kind is not Kind.POSED, s.likeliest(sides[1].tree)
        is_law = _calls_its_like(left, following) and not isinstance(following, s.Applied)
        if is_guess and (is_law or is_settled(left, context)):
            return Casting(tuple(roles))
        return Casting((replace(PREMISE, is_guess=is_guess), *roles[1:]))
    names = [name for name in _outer_names(left) if not v.function_word(v.word_of(name.stem))]
    names = [name for name in names if not context.usage.is_index(name.stem)]
    if has_derivative(left) or roles[0] is EQUATION:
        return Casting(tuple(roles))
    heads = (head_of(name, body.tree, context.usage) for name in dict.fromkeys(names))
    entries = [
        _definition(head, sides[0], body, Source.PLAIN)
        for head in heads
        if head and not _in_force(head, context) and not _is_circular(head, body.tree, context)
    ]
    are_new = all(family_of(name) not in context.seen for name in names)
    if entries and names[1:] and are_new and not is_explicit:  # `a + b = 3x`, before a d/dx
        moving = _moving_letters(context)
        is_explicit = moving.isdisjoint(letters_in(left)) and bool(moving & letters_in(body.tree))
    if not entries or (names[1:] and not is_explicit):
        return Casting(tuple(roles))
    entry = entries[0]
    match left:
        case s.Scripted(Name(stem), s.Scripts(None, s.Number(2))) if stem in DEVIATIONS:
            return Casting((DEFINITION, *roles[1:]), (replace(entry, body=s.Root(body.tree)),))
        case s.Scripted(Name(stem), s.Scripts(None, s.Negated(s.Number(1))) as inverse) if (
            v.is_capital(stem) and len(sides) > 2
        ):
            inverted = s.Scripted(s.Group("( )", (body.tree,)), inverse)
            return Casting((DEFINITION, *roles[1:]), (replace(entry, body=inverted),))
        case _ if any(s.names_in(body.tree)) and (
            isinstance(left, s.Scripted)
            or entry.head.key.family not in context.seen
            or (is_explicit and not isinstance(s.likeliest(body.tree), Name))
        ):
            reason = say("it is only said to satisfy {x}", x=entry.text)
            unsolved = s.Opaque(entry.text, (body.tree,), reason)
            unread = (replace(x, body=unsolved) for x in entries if x.head.key not in BUILT_IN)
            return Casting(tuple(roles), tuple(unread), restates=True)
    return Casting(tuple(roles))


def _moving_letters(context: Context) -> set[str]:
    """Those that the document differentiates by."""
    return {letter_of(x.family.stem) for x in context.usage.facts if x.use is Use.VARIABLE}


def _outer_names(tree: Tree) -> list[Name]:
    """The B of `σ_B` is a part of that name."""
    if isinstance(tree := s.likeliest(tree), Name):
        return [tree]
    return [name for child in tree.children for name in _outer_names(child)]


def _is_unknown_call(call: s.Applied, body: Tree, context: Context) -> bool:
    """Like `E[X²] = 3c` or `p(L = on) = 1/4`, which say something of what is not defined."""
    key = context.usage.spelling(call.head).key
    if v.function_word(v.word_of(key.stem)) or context.functions(key) or key in context.definitions:
        return False
    if call.head.primes or call.power or call.bracket.fence not in v.FENCES:
        return False
    if key._replace(call="#") in BUILT_IN and not context.has(key.family, Trait.DESCRIBED):
        return False
    if not moment_of(call) and not is_plain_argument(call.bracket):
        return False
    shared = (_variables(call.bracket) & _variables(body)) - v.INDEX_LETTERS
    return not (moment_of(call) and shared) and not _calls_its_like(call, body)


def _calls_its_like(call: s.Applied, body: Tree) -> bool:
    """Then it is a law, such as Bayes' or `Var(X - Y) = Var(X) + Var(Y)`, and names nothing."""
    is_information = call.head.stem == "I" and ";" in call.bracket.separators
    stems = {call.head.stem, *"Hh" * is_information}
    stems |= _ORDERS if call.head.stem in _ORDERS else set()
    alike = [
        node
        for node in s.walk(body)
        if isinstance(node, s.Applied)
        and (node.head.stem in stems or (moment_of(node) and moment_of(call)))
    ]
    inside = letters_in(*(node.bracket for node in alike))
    return bool(alike) and (not moment_of(call) or inside <= letters_in(call.bracket))


def _defining(
    head: Head, sides: Sequence[Side], marks: list[str], roles: list[Role], setting: Setting
) -> Casting:
    context, plain = setting.context, marks[0] == "="
    equal = next((p for p, mark in enumerate(marks) if mark not in _DEFINING), len(marks))
    places = [p for p in range(1, equal + 1) if sides[p].row]
    places = [p for p in places if not _is_circular(head, sides[p].tree, context)]
    old, left = _in_force(head, context), s.likeliest(sides[0].tree)
    if old and old.is_case and sides[1].row and 1 not in places and not head.arguments:
        reason = say("it has been updated")  # as by `w = w - 0.2`, so it has no one value here
        unknown = _definition(head, sides[0], sides[1], Source.VALUE)
        unknown = replace(unknown, body=s.Opaque(unknown.text, (), reason))
        return Casting((UPDATE, *roles[1:]), (unknown,), restates=True)
    if not places or (places[0] != 1 and not old):
        is_by_cases = isinstance(s.likeliest(sides[1].tree), s.Cases)
        if head.indices and not old and len(sides) == 2 and (is_by_cases or _steps_back(sides)):
            return Casting((RECURRENCE,))
        steps_on = not old and sides[1].row[:1] and sides[1].row[0].text == sides[0].row[0].text
        return Casting(
            (UPDATE, *roles[1:]) if not plain or steps_on and not head.arguments else tuple(roles)
        )
    if plain and not old and isinstance(left, s.Applied) and _calls_its_like(left, sides[1].tree):
        return Casting(tuple(roles))
    body = _most_concrete(head, [sides[p] for p in places], plain, context)
    entry = _definition(head, sides[0], body, Source.PLAIN if plain else Source.EXPLICIT)
    entry = replace(entry, supposed=bool(context.cues & {Cue.SUPPOSED, Cue.CONDITION}))
    if plain:
        return _with_plain_sign(entry, old, sides, roles, setting)
    return _with_aliases(entry, sides, [DEFINITION, *roles[1:]], context)


def _steps_back(sides: Sequence[Side]) -> bool:
    """Whether the x_n on its left is given by such as x_{n-1}."""
    left = s.likeliest(sides[0].tree)
    alike = [x for x in s.names_in(sides[1].tree) if isinstance(left, Name) and x.stem == left.stem]
    return all(x.sub and isinstance(x.sub.items[-1], s.Sum) for x in alike)


def _with_plain_sign(
    entry: Definition,
    old: Definition | None,
    sides: Sequence[Side],
    roles: list[Role],
    setting: Setting,
) -> Casting:
    context, head, rest = setting.context, entry.head, roles[1:]
    cues, key = context.cues, head.key
    is_number = _is_number(entry.body)
    is_number &= bool(head.arguments) or not _is_to_be_worked_out(entry.body)
    announced = entry.supposed or Cue.EXPLAINS in cues
    if old and not old.is_case:
        if is_number and (head.arguments or (roles[0].kind is Kind.POSED and not entry.supposed)):
            return Casting(tuple(roles))  # `f(x) = 0` is an equation
        if _can_only_be_a_claim(old, entry, context) and Cue.SUPPOSED not in cues:
            return Casting((CLAIM, *rest))
        role = NEW_DEFINITION if announced or old.elsewhere else Role(Kind.RESTATED)
        role = DEFINITION if entry.supposed and old.elsewhere else role
        if Cue.ALTERED in cues:
            role, entry = replace(NEW_DEFINITION, is_guess=False), replace(entry, supposed=True)
        source = Source.VALUE if is_number and not head.arguments else Source.PLAIN
        restated = replace(entry, source=source, earlier=replace(old, earlier=None))
        if old.head.key != key and _opacity(entry.body, context) > _opacity(old.body, context):
            return Casting((role, *rest))
        return Casting((role, *rest), (restated,), restates=True)
    is_chance = v.plain(key.stem) in DENSITIES and any(v.is_capital(x.stem) for x in head.arguments)
    is_point = is_chance or any(name.sub for name in head.arguments)
    if is_number and head.arguments and (is_point or Cue.SUPPOSED not in cues):
        # `H(X) = 2` gives one value, and not the function. A chance may follow from others.
        may_follow = is_chance and roles[0].kind is not Kind.POSED
        return Casting((replace(PREMISE, is_guess=may_follow), *rest))
    if key in BUILT_IN or v.function_word(v.word_of(key.stem)):
        number = s.likeliest(entry.body)
        rounds = isinstance(number, s.Number) and abs(number.value - VALUES.get(key, inf)) < 0.1
        states_it = not head.arguments and (rounds or any(s.names_in(entry.body))) and is_number
        return Casting((NEW_DEFINITION, *rest), () if states_it else (entry,), restates=True)
    is_located = Cue.SOLVED in cues and not cues & {Cue.SUPPOSED, Cue.EXPLAINS}  # "least at x = y"
    if _follows_from_others(entry, setting) and (is_located or not announced):
        solved = replace(entry, source=Source.SOLUTION, was_variable=True)
        return Casting((SOLUTION, *rest), (solved,), restates=True)
    renames = not setting.display and all(_is_name_or_number(side.tree) for side in sides)
    renames &= not _has_arrays(entry.body) and not context.usage.has(Use.MOVED, key.family)
    if (is_number or renames) and not head.arguments and not head.indices:
        was_variable = key.family in context.seen or not setting.display
        value = replace(entry, source=Source.VALUE, was_variable=was_variable)
        return Casting((SPECIAL_CASE if was_variable else DEFINITION, *rest), (value,))
    if Cue.POSED in cues and Cue.SUPPOSED not in cues and key.latex in ("y", "z"):
        entry = replace(entry, source=Source.SOLUTION)  # the equation of a curve
    # After `L(a, b) = …`, `b = 1 - 2a` gives one variable in terms of another.
    is_fellow = not head.arguments and not entry.letters.isdisjoint(setting.fellows_of(key))
    entry = replace(entry, was_variable=is_fellow)
    return _with_aliases(entry, sides, [DEFINITION, *rest], context)


def _is_number(tree: Tree) -> bool:
    return not _variables(tree) - {"e", r"\pi"} and not _has_arrays(tree)


def _is_to_be_worked_out(tree: Tree) -> bool:
    return any(isinstance(node, s.Integral | s.Limit | s.Reduction) for node in s.walk(tree))


def _has_arrays(tree: Tree) -> bool:
    return any(
        isinstance(node, s.Matrix | s.Opaque) or (isinstance(node, s.Group) and node.separators)
        for node in s.walk(tree)
    )


def _follows_from_others(entry: Definition, setting: Setting) -> bool:
    """Whether it is a solution, or something else that earlier formulas have settled."""
    context, key = setting.context, entry.head.key
    if entry.head.arguments:
        return False
    moves = key.above.startswith("'") or v.accent_of(key.stem) in (r"\dot", r"\ddot")
    parent = context.definitions.get(Key(v.plain(key.stem), key.below))
    if moves and parent and not parent.is_case:
        return True
    solves = Cue.SOLVED in context.cues or key.letter in setting.unknowns
    solves |= moves and Cue.CONCLUDED in context.cues
    solves |= setting.display and entry.letters | {key.letter} == setting.latest
    return (solves and key.family in context.seen) or (
        bool(key.below) and not entry.head.indices and (key.family, Trait.TIED) in context.traits
    )


def _with_aliases(
    entry: Definition, sides: Sequence[Side], roles: list[Role], context: Context
) -> Casting:
    """The sides before the concrete one are other names for it."""
    found = [entry]
    for place, side in enumerate(sides[1:], 1):
        if side.tree is entry.body:
            break
        alias = head_of(side.tree, entry.body, context.usage)
        if alias and not _in_force(alias, context) and not _is_circular(alias, entry.body, context):
            found.append(replace(entry, head=alias, text=side.text + " = " + sides[0].text))
            roles[place] = roles[0]
        elif not isinstance(side.tree, s.Optimiser):
            roles[place] = ALIAS
    return Casting(tuple(roles), tuple(found))


def _most_concrete(head: Head, sides: list[Side], plain: bool, context: Context) -> Side:
    if not plain and _opacity(sides[0].tree, context) < _WORDS:
        return sides[0]
    arguments = letters_in(*head.arguments)

    def vagueness(side: Side) -> tuple[int, bool, int]:
        letters = letters_in(side.tree)
        names_its_entries = letters == {head.key.letter}
        missing = arguments - context.reach(letters)
        return _opacity(side.tree, context), names_its_entries, len(missing)

    return min(sides, key=vagueness)


def _in_force(head: Head, context: Context) -> Definition | None:
    """The definition that already gives the head a value, perhaps in another spelling."""
    definitions, key = context.definitions, head.key
    if key in definitions:
        return definitions[key]
    stem = key.uncalled if head.arguments else key._replace(above=key.above.lstrip("'"))
    if not head.arguments and len(functions := context.functions(stem)) == 1:
        return definitions[functions[0]]
    if head.arguments and not head.indices and (entry := definitions.get(stem)):
        if letters_in(*head.arguments) <= context.reach(entry.letters):
            return entry
    letter = v.plain(key.stem)
    for other, entry in definitions.items() if head.indices and not v.is_bold(key.stem) else ():
        if other == Key(other.stem) and v.plain(other.stem) in (letter, letter.upper()):
            if _is_array(other, context) or (
                other.stem == key.stem and _is_linear_in_arrays(entry.body, context)
            ):
                return entry
    return None


def _is_array(key: Key, context: Context) -> bool:
    declared = context.declarations.get(key)
    written = v.is_bold(key.stem) or context.usage.has(Use.TRANSPOSED, key.family)
    return bool(declared.rank) if declared else written


def _is_linear_in_arrays(tree: Tree, context: Context) -> bool:
    """Like `y - Xβ`, which is then a vector."""
    match s.likeliest(tree):
        case Name() as name:
            return _is_array(context.usage.spelling(name).key, context)
        case s.Sum(terms):
            return any(_is_linear_in_arrays(term, context) for term in terms)
        case s.Product(factors) if not any(isinstance(n, s.Transpose) for n in s.walk(tree)):
            return _is_linear_in_arrays(factors[-1], context)
    return False


def _can_only_be_a_claim(old: Definition, new: Definition, context: Context) -> bool:
    if old.source <= Source.PLAIN:  # a number for `I = ∫₀¹ x dx` can only be its value
        is_worked = _is_to_be_worked_out(old.body) and not _is_to_be_worked_out(new.body)
        return is_worked and not old.elsewhere and _is_number(old.body) and _is_number(new.body)
    if _opacity(old.body, context) >= _WORDS > _opacity(new.body, context):
        return False
    if old.source is Source.DIRECTIVE or not old.elsewhere:
        return True
    known = context.reach(old.letters) | letters_in(*new.head.arguments)
    known |= {key.letter for key in context.definitions} | v.INDEX_LETTERS
    return letters_in(*map(Name, _variables(new.body))) <= known


def _reached_keys(tree: Tree, context: Context) -> Iterator[Key]:
    seen: set[Key] = set()
    pending = list(keys_in(tree, context.usage))
    while pending:
        if (key := pending.pop()) not in seen:
            seen.add(key)
            yield key
            if (entry := context.definitions.get(key)) and not entry.is_case:
                own = {context.usage.spelling(name).literal for name in entry.head.arguments}
                pending += (k for k in keys_in(entry.body, context.usage) if k not in own)


def _is_circular(head: Head, body: Tree, context: Context) -> bool:
    ranges = (node for node in s.walk(body) if isinstance(node, s.Range))
    bound = {letter for one in ranges for letter in one.letters}
    return head.key.latex not in bound and head.key in _reached_keys(body, context)


def _opacity(tree: Tree, context: Context) -> int:
    """How little an expression says."""
    top = s.likeliest(tree)
    found = int(isinstance(top, Name))
    for node in s.walk(tree):
        if isinstance(node, s.Opaque):
            return _UNREAD
        if isinstance(node, s.Applied) and not v.function_word(v.word_of(node.head.stem)):
            key = context.usage.spelling(node.head).key
            if (
                key.stem in v.BUILT_IN_LETTERS
                or context.functions(key)
                or key in context.definitions
            ):
                continue
            vague = moment_of(node) or not arguments_of(node.bracket).is_plain_list
            if vague or v.word_of(key.stem) or v.plain(key.stem) == "P":
                found = _WORDS
            elif is_plain_argument(node.bracket):
                found = max(found, _WORDS if node is top else _UNKNOWN_FUNCTION)
    return found
