"""The slips that people make, each where a step invites it.

A habit only proposes. The judge decides whether the changed line is wrong.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, product

from chalkproof.judge.edits import is_variable, name_end
from chalkproof.plant.moves import (
    Move,
    Term,
    is_derivative,
    is_operator,
    letters,
    span,
    sums_of,
    terms_of,
    whole_number,
)
from chalkproof.slips import Kind, Range, Slip
from chalkproof.syntax.atoms import Atom, Row, atoms_in, rows_in, spell, split
from chalkproof.syntax.scripts import is_transpose
from chalkproof.syntax.tex import atoms_of
from chalkproof.syntax.vocabulary import plain

_LOGS = ("log", "ln")
_SUMS = (r"\sum", r"\prod")
_VARIANCE = r"\sigma^{2}"  # a name, to those who write it
_CONFUSED = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh"}
_REVERSED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
_JOINT = re.compile(r"(?:\s|\\[,;:! ]|\\(?:cdot|times)(?![A-Za-z]))*")
_MATRIX = re.compile(r"(?s)\\begin\{(.matrix|cases)\}.*?\\end\{\1\}")
_LAYOUT = re.compile(r"&|\\\\|\\(?:label|tag|nonumber|notag)(?![A-Za-z])")


def slips_of(move: Move) -> list[Slip]:
    """Of two that make the same line, the one with the more telling name is kept."""
    found: dict[str, Slip] = {}
    for slip in (slip for habit in _HABITS for slip in habit(move)):
        if _keeps_the_layout(move, slip) and not _makes_twins(move, slip):
            found.setdefault("".join(slip.made_in(move.text).split()), slip)
    found.pop("".join(move.text.split()), None)
    return list(found.values())


def _keeps_the_layout(move: Move, slip: Slip) -> bool:
    """What it replaces and what the key quotes must each be a formula of one row.

    An opening brace may be that of a command's argument, as in `\\boxed{...}`.
    """
    old = move.text[slice(*slip.span)]
    parts = [_MATRIX.sub("", part) for part in (old, slip.x, slip.y)]
    return not old.startswith("{") and not any(
        _LAYOUT.search(part) or part.count("{") != part.count("}") for part in parts
    )


def _makes_twins(move: Move, slip: Slip) -> bool:
    """Nobody would write `x - x` without a second look."""

    def twins(row: Row) -> int:
        sums = (
            [spell(t.atoms) for t in terms] for inner in rows_in(row) for terms in sums_of(inner)
        )
        return sum(len(terms) - len(set(terms)) for terms in sums)

    text, (start, end) = slip.made_in(move.text), span(move.step.right)
    return twins(atoms_of(text[start : end + len(text) - len(move.text)])) > twins(move.step.right)


def _flipped(kind: Kind, term: Term, x: str = "") -> Iterator[Slip]:
    start = term.atoms[0].start
    if term.sign is None:
        yield Slip(kind, (start, term.atoms[0].end), ("-", span(term.atoms[:1])), x)
    elif term.negative and not term.place:
        yield Slip(kind, span((term.sign,)), (), x)
    elif term.sign.text in ("+", "-"):
        yield Slip(kind, span((term.sign,)), ("+" if term.negative else "-",), x)


def _without_factor(move: Move, kind: Kind, term: Term, factor: Row) -> Iterator[Slip]:
    """What is left must look as if somebody wrote it: no idle bracket, no sum of nothing."""
    start, end = span(factor)
    rest = [other for other in term.factors if not start <= other[0].start < end]
    values = [other for other in rest if not is_operator(other)]
    if is_operator(factor) or not values or rest[-1][0].kind in ("big", "mark"):
        return
    if len(rest) == 1 and rest[0][0].text in ("( )", "[ ]") and not rest[0][0].scripted:
        return
    if not _counters(term) <= letters(sum(values, ())):
        return
    if end == term.atoms[-1].end:
        start = rest[-1][-1].end
    elif joint := _JOINT.match(move.text, end):
        end = joint.end()
    yield Slip(kind, (start, end), (), move.of(factor))


def _without_term(move: Move, kind: Kind, term: Term) -> Iterator[Slip]:
    opens_row = term.sign and re.search(r"(&|\\\\|quad)[\s{}]*$", move.text[: term.sign.start])
    if term.sign and term.place and not opens_row:
        start = len(move.text[: term.sign.start].rstrip())
        yield Slip(kind, (start, term.atoms[-1].end), (), move.of(term.atoms))


def _counters(term: Term) -> set[str]:
    """The indices that its sums and products run over."""
    return {atom.sub[0].text for atom in term.atoms if atom.text in _SUMS and atom.sub}


def _opened(move: Move) -> Iterator[tuple[Term, Row, list[Term]]]:
    """Each bracket round a sum that the step took away, in its term and with its own terms."""
    for term in move.old_terms:
        for factor in term.factors:
            bracket = factor[0]
            if len(factor) == 1 and bracket.kind == "bracket" and move.is_gone(bracket.bare()):
                if len(inner := terms_of(bracket.parts[0])) > 1:
                    yield term, factor, inner


def _brackets(move: Move) -> Iterator[Slip]:
    for outer, bracket, inner in _opened(move):
        rest = outer.besides(bracket)
        if bracket[0].scripted or bracket[0].text not in ("( )", "[ ]"):
            continue
        for old, new in product(inner[1:], move.new_terms):
            uncollected = new.place and new.among >= outer.among + len(inner) - 1
            same_sign = new.negative == (outer.negative != old.negative)
            if uncollected and same_sign and letters(new.atoms) == letters(rest + old.atoms):
                if outer.negative:
                    yield from _flipped(Kind.BRACKET_SIGN, new, move.of(bracket))
                is_plain = all(atom.kind in ("letter", "number", "command") for atom in rest)
                if rest and is_plain and rest[-1].end <= bracket[0].start:
                    names = move.of(bracket), move.of(rest)
                    yield Slip(
                        Kind.BRACKET_FACTOR, span(new.atoms), (move.quote(old.atoms),), *names
                    )


def _squares(move: Move) -> Iterator[Slip]:
    for outer, bracket, inner in _opened(move):
        if len(inner) != 2 or spell(bracket[0].sup or ()) != "2":
            continue
        wanted = letters(outer.besides(bracket) + bracket[0].parts[0])
        if sum(letters(term.atoms) == wanted for term in terms_of(move.step.left)) > 1:
            continue  # the middle term is not the square's alone
        for term in move.new_terms:
            squared = any(spell(atom.sup or ()) == "2" for atom in term.atoms)
            if letters(term.atoms) == wanted and 0 < term.place < term.among - 1 and not squared:
                yield from _without_term(move, Kind.CROSS_TERM, term)
                if spell(term.factors[0]) == "2" and len(outer.factors) == 1:
                    for slip in _without_factor(move, Kind.CROSS_TWICE, term, term.factors[0]):
                        yield replace(slip, x=move.of(bracket))


def _moved_terms(move: Move) -> Iterator[Slip]:
    if not move.earlier:
        return
    stayed = {spell(term.atoms) for term in terms_of(move.step.left)}
    old, new = whole_number(move.earlier.right), whole_number(move.step.right)
    for moved in terms_of(move.earlier.left):
        if spell(moved.atoms) in stayed:
            continue
        for term in terms_of(move.step.right):
            if term.spelling == (not moved.negative, spell(moved.atoms)):
                yield from _flipped(Kind.MOVED_TERM, term, move.of(moved.atoms))
        size = whole_number(moved.atoms)
        if size and old is not None and new == old + (size if moved.negative else -size):
            wrong = str(2 * old - new)
            yield Slip(Kind.MOVED_TERM, span(move.step.right), (wrong,), str(size))


def _inequalities(move: Move) -> Iterator[Slip]:
    """Nobody takes a square to be negative, so a bound of 0 is left alone."""
    other = _REVERSED.get(move.step.sign)
    if other and spell(move.step.right) != "0":
        turned = move.earlier and move.earlier.sign == other
        written = move.text[slice(*move.sign)]
        mirrored = written.translate(str.maketrans("<>≤≥", "><≥≤"))
        mirrored = re.sub(r"\\[gl]e", lambda found: _REVERSED[found[0]], mirrored)
        yield Slip(Kind.NEGATIVE_FACTOR if turned else Kind.DIRECTION, move.sign, (mirrored,))


def _inside(factor: Row) -> Row:
    """The argument of a function, or the base of a power."""
    last = factor[-1]
    if last.text == "e":
        return last.sup or ()
    is_applied = last.kind == "bracket" and (last.sup or factor[0].kind == "word")
    return last.parts[0] if is_applied else ()


def _derivatives(move: Move) -> Iterator[Slip]:
    if not move.differentiates:
        return
    outers = [factor for term in move.old_terms for factor in term.factors]
    for term in move.new_terms:
        if term.negative and move.had("cos") and any(a.text == "sin" for a in term.atoms):
            yield from _flipped(Kind.COSINE, term)
        for outer, factor in product(outers, term.factors):
            yield from _power_rule(move, outer[-1], factor[-1])
            if len(inside := _inside(outer)) < 2 and not any(a.scripted for a in inside):
                continue
            kept = _inside(factor) or (factor[-1].parts[0] if factor[-1].kind == "bracket" else ())
            if spell(kept) == spell(inside):
                yield from _inner_derivative(move, term, factor, outer)


def _inner_derivative(move: Move, term: Term, factor: Row, outer: Row) -> Iterator[Slip]:
    """It is whatever the step put beside the outer function, but for an exponent come down."""
    others = [one for one in term.factors if one is not factor and not is_operator(one)]
    if others and spell(others[0]) == spell(outer[-1].sup or ()):
        others.pop(0)
    host = next(old for old in move.old_terms if outer in old.factors)
    others = [one for one in others if spell(one) not in map(spell, host.factors)]
    inner = sum(others, ())
    if inner and letters(inner) <= letters(_inside(outer)):
        first = term.factors.index(others[0])
        if term.factors[first : first + len(others)] == others:
            for slip in _without_factor(move, Kind.INNER_DERIVATIVE, term, inner):
                yield replace(slip, x=move.of(_inside(outer)))


def _power_rule(move: Move, old: Atom, new: Atom) -> Iterator[Slip]:
    if old.sup and new.sup and spell((old.bare(),)) == spell((new.bare(),)):
        lowered = spell(new.sup) == f"{spell(old.sup)}-1"
        if (power := whole_number(old.sup)) is not None:
            lowered = whole_number(new.sup) == power - 1
        if lowered:
            yield _with_power(move, Kind.POWER_RULE, new, move.of(old.sup), move.of((old,)))


def _with_power(move: Move, kind: Kind, atom: Atom, power: str, x: str) -> Slip:
    written = "" if power == "1" else f"^{power}" if len(power) == 1 else f"^{{{power}}}"
    return Slip(kind, _superscript(move, atom), (written,), x)


def _superscript(move: Move, atom: Atom) -> Range:
    """With its `^` and its braces."""
    assert atom.sup
    start = move.text.rfind("^", atom.start, atom.sup[0].start)
    if start < 0:  # a raised figure, such as ²
        return span(atom.sup)
    if atom.sub and atom.sub[0].start > start:
        return start, move.text.rfind("_", start, atom.sub[0].start)
    return start, atom.end


def _base(move: Move, atom: Atom) -> str:
    return move.text[atom.start : name_end(move.text, atom)]


def _logarithms(move: Move) -> Iterator[Slip]:
    logs = [f for term in move.old_terms for f in term.factors if f[0].text in _LOGS and f[1:]]
    opened = [_argument(log) for log in logs if spell(log) not in spell(move.step.right)]
    divisors = [row[0].parts[1] for row in opened if len(row) == 1 and row[0].text == r"\frac"]
    for term in move.new_terms:
        for log in (factor for factor in term.factors if factor[0].text in _LOGS and factor[1:]):
            if term.negative and spell(_argument(log)) in map(spell, divisors):
                yield from _flipped(Kind.LOG_OF_QUOTIENT, term, move.of(log))
            if move.is_new(log[-1]):
                yield from _log_of_sum(move, term, log)
                yield from _log_of_ratio(move, log[-1])
    for first, second in pairwise(move.new_terms):
        alone = all(len(t.factors) == 1 and t.atoms[0].text in _LOGS for t in (first, second))
        if opened and alone and second.place == first.place + 1 and second.sign:
            if not (first.negative or second.negative):
                yield Slip(Kind.LOG_OF_PRODUCT, span((second.sign,)), (r"\cdot",))


def _argument(call: Row) -> Row:
    return call[1].parts[0] if call[1].text in ("( )", "[ ]") else call[1:]


def _log_of_sum(move: Move, term: Term, log: Row) -> Iterator[Slip]:
    match terms_of(_argument(log)):
        case [Term(None, first), Term(Atom(text=sign), second)] if "1" not in (
            spell(first),
            spell(second),
        ):
            name = span(log[:1])
            pieces = name, " ", span(first), f" {sign} ", name, " ", span(second)
            bare = len(term.factors) == 1 and not term.negative
            whole = pieces if bare else ("(", *pieces, ")")
            yield Slip(Kind.LOG_OF_SUM, span(log), whole, move.of(log))


def _log_of_ratio(move: Move, ratio: Atom) -> Iterator[Slip]:
    """Here a fraction upside down is a lost sign. Anywhere else, nobody writes one."""
    if ratio.text == r"\frac" and all(map(letters, ratio.parts)):
        top, bottom = map(span, ratio.parts)
        if re.fullmatch(r"\s*\}\s*\{\s*", move.text[top[1] : bottom[0]]):
            pieces = bottom, "}{", top
            yield Slip(Kind.UPSIDE_DOWN, (top[0], bottom[1]), pieces, move.of((ratio,)))


def _is_matrix(factor: Row) -> bool:
    """By its look. The judge turns down a change to what is only a number."""
    atom = factor[0]
    if len(factor) > 1 or is_operator(factor):
        return False
    if atom.kind == "bracket" or is_derivative(atom):
        return any(_is_matrix((inner,)) for inner in atoms_in(sum(atom.parts, ())))
    is_entry = len(letters(atom.sub or ())) > 1
    name = plain(atom.text).lstrip("\\")
    return is_variable(atom) and name[:1].isupper() and name != "I" and not is_entry


def _is_turned(atom: Atom) -> bool:
    return is_transpose(atom.sup) or spell(atom.sup or ()) == "-1"


def _matrices(move: Move) -> Iterator[Slip]:
    if not any(_is_turned(atom) for side in move.sides for atom in atoms_in(side)):
        return
    products = [a for a in move.old_atoms if a.kind == "bracket" and _is_turned(a)]
    undone = [letters(a.parts[0]) for a in products if len(terms_of(a.parts[0])) == 1]
    copied = {spell(a + b) for term in move.old_terms for a, b in pairwise(term.factors)}
    for term in move.new_terms:
        for first, second in pairwise(term.factors):
            if _is_matrix(first) and _is_matrix(second) and spell(first + second) not in copied:
                both = _is_turned(first[0]) and _is_turned(second[0])
                reverses = both and any(letters(first + second) <= inside for inside in undone)
                pieces = span(second), " ", span(first)
                kind = Kind.REVERSED_PRODUCT if reverses else Kind.ORDER
                yield Slip(kind, span(first + second), pieces, move.of(first), move.of(second))
        for factor in term.factors:
            atom = factor[0]
            doubled = sum(other.text == atom.text for other in term.atoms) > 1
            if _is_matrix(factor) and is_transpose(atom.sup) and not doubled:
                if atom.kind == "letter" and move.is_new(atom):
                    yield _with_power(move, Kind.TRANSPOSE, atom, "1", _base(move, atom))


def _exponents(move: Move) -> Iterator[Slip]:
    for term in move.new_terms:
        for atom in term.atoms:
            if not atom.sup or atom.kind not in ("letter", "bracket") or not move.is_new(atom):
                continue
            if move.repeats((atom,)) or spell((atom,)) == _VARIANCE:
                continue
            base, power = _base(move, atom), whole_number(atom.sup)
            idle = atom.text == "( )" and len(term.factors) == 1
            halves = re.fullmatch(r"(-?[0-9])/2", spell(atom.sup))
            if power == -1 and not idle:
                yield _with_power(move, Kind.INVERSE, atom, "1", base)
            elif power and abs(power) > 1 + idle and atom.text != r"\| \|":
                nearer = power - 1 if power > 0 else power + 1
                yield _with_power(move, Kind.EXPONENT, atom, str(nearer), base)
            elif halves and abs(top := int(halves[1])) > 1:
                nearer = top - 2 if top > 0 else top + 2
                yield _with_power(move, Kind.EXPONENT, atom, f"{nearer}/2", base)


def _indices(move: Move) -> Iterator[Slip]:
    """Another index that is in force at that place, or a shift that is lost."""
    names = [a for side in move.sides for a in atoms_in(side) if is_variable(a) and a.sub]
    bound = {a.sub[0].text for s in move.sides for a in atoms_in(s) if a.text in _SUMS and a.sub}
    indices = {a.sub[0].text: a.sub for a in names if a.sub and letters(a.sub) and not a.sub[1:]}
    for term in move.new_terms:
        counters = set().union(*map(_counters, (*term.within, term)))
        beside = spell((term.within[-1] if term.within else term).atoms)
        for atom in (atom for atom in term.atoms if atom in names and move.is_new(atom)):
            assert atom.sub
            others = [atom.sub[:1]] if re.fullmatch(r"[a-z][-+]1", spell(atom.sub)) else []
            if spell(atom.sub) in indices:
                others = [row for n, row in indices.items() if n in counters or n not in bound]
            for other in others:
                wrong = spell((replace(atom, sub=other, sup=None),))
                if wrong not in beside:
                    right = spell((replace(atom, sup=None),))
                    yield Slip(Kind.INDEX, span(atom.sub), (spell(other),), wrong, right)


def _conditions(move: Move) -> Iterator[Slip]:
    for call in (factor for term in move.new_terms for factor in term.factors):
        for head, bracket in pairwise(call):
            if bracket.text != "( )" or not head.is_name or not move.is_new(bracket):
                continue
            halves = split(bracket.parts[0], ("|", r"\mid"))
            if len(halves) == 2 and all(halves) and not any(a.text == "," for a in sum(halves, ())):
                (start, cut), (resume, end) = map(span, halves)
                pieces = (resume, end), (cut, resume), (start, cut)
                right = move.of((head, bracket))
                turned = " ".join(move.text[slice(*piece)].strip() for piece in pieces)
                wrong = right.replace(move.text[start:end], turned)
                yield Slip(Kind.CONDITION, (start, end), pieces, wrong, right)


def _signs(move: Move) -> Iterator[Slip]:
    for term in move.new_terms:
        x = move.of(term.atoms)
        if term.negative and term.place and term.atoms[0].text == r"\int" and move.had(r"\int"):
            if terms_of(move.step.right)[0].atoms[0].text != r"\int":
                yield from _flipped(Kind.BY_PARTS, term)
        if term.negative and not _is_a_deviation(term):
            yield from _flipped(Kind.MINUS, term, x)
        elif term.place and not term.negative and _has_two_minuses(move, term):
            yield from _flipped(Kind.TWO_MINUSES, term, x)


def _is_a_deviation(term: Term) -> bool:
    """Nobody miscopies the sign in `(1 - p)` or `(x - m)`, and it would leap to the eye."""
    if not term.within or term.among != 2 or not term.place:
        return False
    brackets = (atom for atom in term.within[-1].atoms if atom.kind == "bracket")
    is_bracketed = any(term.sign in bracket.parts[0] for bracket in brackets)
    is_plain = all(atom.kind in ("letter", "number") for atom in term.atoms)
    return is_bracketed and is_plain and len(term.atoms) < 3


def _has_two_minuses(move: Move, new: Term) -> bool:
    """It comes of a negative term within a negative term."""
    return any(
        old.negative
        and sum(outer.negative for outer in old.within) == 1
        and letters(old.atoms)
        and letters(old.atoms) <= letters(new.atoms) <= letters(old.within[0].atoms)
        for old in move.old_terms
    )


def _dropped(move: Move) -> Iterator[Slip]:
    for term in move.new_terms:
        for factor in term.factors:
            atom = factor[0]
            if not letters(factor) and atom.kind in ("number", "command"):
                if letters(term.atoms):
                    yield from _without_factor(move, Kind.CONSTANT, term, factor)
            elif len(factor) == 1 and atom.text == r"\frac" and spell(atom.parts[0]) == "1":
                yield from _without_factor(move, Kind.CONSTANT, term, factor)
            elif atom.kind in ("letter", "bracket") and _is_easily_lost(term, factor):
                yield from _without_factor(move, Kind.FACTOR, term, factor)
            if len(factor) == 1 and atom.text == r"\frac" and not atom.scripted:
                yield from _fraction(move, atom)
        is_remainder = term.atoms[0].kind == "word" and not term.atoms[1:]
        if term.among > 2 and not (is_remainder or term.atoms[0].text in ("C", "O", "o")):
            yield from _without_term(move, Kind.TERM, term)


def _is_easily_lost(term: Term, factor: Row) -> bool:
    """A small factor beside the main one, but no link in a product of matrices."""
    if any(map(_is_matrix, term.factors)) or any(is_transpose(a.sup) for a in term.atoms):
        return False
    place = term.factors.index(factor)
    if plain(factor[0].text) == "I" or (place and is_derivative(term.factors[place - 1][0])):
        return False
    values = [other for other in term.factors if not is_operator(other)]
    own, whole = (len(list(atoms_in(row))) for row in (factor, sum(values, ())))
    return 2 * own + (factor in values[-1:]) <= whole


def _fraction(move: Move, atom: Atom) -> Iterator[Slip]:
    """The 2 of `x/2`, or that of `2/n`."""
    top, bottom = atom.parts
    if not move.is_new(atom):
        return
    if (divisor := whole_number(bottom)) and letters(top) and len(terms_of(top)) == 1:
        yield Slip(Kind.CONSTANT, span((atom,)), (span(top),), rf"\frac{{1}}{{{divisor}}}")
    elif (whole_number(top) or 0) > 1 and letters(bottom):
        yield Slip(Kind.CONSTANT, span(top), ("1",), move.of(top))


def _functions(move: Move) -> Iterator[Slip]:
    for atom in (atom for term in move.new_terms for atom in term.atoms):
        if (other := _CONFUSED.get(atom.text)) and move.is_new(atom):
            names = f"\\{other}", f"\\{atom.text}"
            yield Slip(Kind.FUNCTION, (atom.start, atom.stem), names[:1], *names)


def _arithmetic(move: Move) -> Iterator[Slip]:
    """A figure that the step worked out is out by one."""
    figures = {atom.text for atom in move.old_atoms if atom.kind == "number"}
    for term in move.new_terms:
        atom = term.atoms[0]
        if figures and (value := whole_number((atom,))) and value > 2 and move.is_new(atom):
            if (wrong := str(value - 1)) not in figures and not term.within:
                yield Slip(Kind.ARITHMETIC, span((atom,)), (wrong,), wrong, atom.text)


# The more telling come first.
_HABITS: tuple[Callable[[Move], Iterator[Slip]], ...] = (
    _moved_terms,
    _inequalities,
    _squares,
    _derivatives,
    _logarithms,
    _brackets,
    _conditions,
    _matrices,
    _exponents,
    _indices,
    _signs,
    _dropped,
    _functions,
    _arithmetic,
)
