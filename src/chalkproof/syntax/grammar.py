"""Builds the tree of a row: sums and products, and how far each operator reaches.

It never fails. What it does not know is `Opaque`, and what can be read in two ways `Ambiguous`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from chalkproof.messages import say
from chalkproof.syntax import ellipses
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Atom, Row, Unreadable
from chalkproof.syntax.everyday import MODULUS, REMAINDER
from chalkproof.syntax.operands import evaluated, pieces_of
from chalkproof.syntax.pieces import Operand, Piece, Prefix, Reach, Sign, Unknown, opaque
from chalkproof.syntax.relations import is_relation, relation
from chalkproof.syntax.tree import Ambiguity, Ambiguous, Tree
from chalkproof.syntax.vocabulary import LOSSES, is_differential

_LAYOUT = frozenset({"&", r"\\", r"\quad"})
_MOST_FORKS = 4  # in one product; each doubles its readings
_POLICIES, _RETURNS = ("p", r"\pi"), tuple("RrQAGV")  # log p(τ) R(τ) is a product of two
_INCOMPLETE = say("it stops where an expression should follow")
TOO_MANY_READINGS = say("it can be read in too many ways")


def parse(row: Row) -> Tree:
    atoms = _printed(row)
    try:
        return s.placed(_whole(atoms), atoms)
    except Unreadable as fault:
        return opaque(atoms, fault.message, parse)


def _printed(row: Row) -> Row:
    """Without layout and closing punctuation."""
    atoms: list[Atom] = []
    spaced = False
    for atom in row:
        if atom.text in _LAYOUT:
            spaced = True
            continue
        atom = replace(atom, kind="operator", text=r"\cdot") if atom.text == "." else atom
        atoms.append(replace(atom, spaced=True) if spaced else atom)
        spaced = False
    if len(atoms) < 2:
        return tuple(atoms)
    ends = (atom for atom in reversed(row) if atom.text not in _LAYOUT)
    while len(atoms) > 1 and ((end := next(ends)).text in ".,;" or (end.text, end.spaced) == _CRY):
        if end.kind != "mark":
            break
        atoms.pop()
    return tuple(atoms)


_CRY = ("!", True)  # an exclamation mark, set off from the formula


def _whole(row: Row) -> Tree:
    if is_relation(row):
        return relation(row, parse)
    if len(row) > 1 and row[-1].text == MODULUS:
        return s.Modulo(parse(row[:-1]), parse(row[-1].parts[0]), True)
    if len(row) > 2 and row[-2].text == REMAINDER and all(x.text != REMAINDER for x in row[:-2]):
        return _remainder(row[:-2], parse(row[-1:]))
    if ellipses.has_ellipsis(row):
        try:
            return _whole(ellipses.written_out(row))
        except Unreadable as fault:
            if dotted := ellipses.dotted_sum(row, fault.message, parse):
                return dotted
            raise
    tree = _sum(list(pieces_of(row, parse)))
    if len(row) > 2 and row[-1].text == "!" and row[-2].kind != "bracket":
        return Ambiguous(Ambiguity.EXCLAMATION, tree, _whole(row[:-1]))
    for place in [at for at in range(len(row) - 3) if row[at + 1].text == "e"]:
        match four := row[place : place + 4]:
            case Atom("number"), Atom(text="e", sup=None), Atom(text="+" | "-"), Atom("number"):
                text = "".join(atom.text for atom in four)
                if all(a.end == b.start for a, b in pairwise(four)) and len(four[3].text) < 3:
                    figure = (*row[:place], replace(four[0], text=text), *row[place + 4 :])
                    return Ambiguous(Ambiguity.SCIENTIFIC, tree, _whole(figure))
    return tree


def _remainder(row: Row, modulus: Tree) -> Tree:
    whole = s.Modulo(tree := parse(row), modulus, False)
    if not isinstance(tree, s.Sum):
        return whole
    *first, last = tree.terms
    of_last = s.Sum((*first, s.Modulo(last, modulus, False)))
    return Ambiguous(Ambiguity.REMAINDER, whole, of_last)


def _atoms(pieces: Sequence[Piece]) -> Row:
    return tuple([atom for piece in pieces for atom in piece.atoms])


def _is_sign(piece: Piece, *texts: str) -> bool:
    return isinstance(piece, Sign) and piece.text in texts


def _applied(prefix: Prefix, body: Sequence[Piece], tree: Tree) -> Operand:
    atoms = _atoms([prefix, *body])
    return Operand(atoms, s.placed(prefix.make(tree), atoms), made_by=prefix.reach)


def _lone_operand(pieces: Sequence[Piece], forks: int) -> Tree | None:
    """Most rows and most terms are one, and need none of the rules."""
    if len(pieces) == 1 and isinstance(only := pieces[0], Operand) and forks <= _MOST_FORKS:
        return s.placed(only.tree, only.atoms)
    return None


def _sum(pieces: list[Piece], forks: int = 0) -> Tree:
    if lone := _lone_operand(pieces, forks):
        return lone
    for place, piece in enumerate(pieces):
        if isinstance(piece, Prefix) and piece.reach is Reach.ROW:
            rest = pieces[place + 1 :]
            pieces = [*pieces[:place], _applied(piece, rest, _sum(rest))]
            break
    bars = [place for place, piece in enumerate(pieces) if _is_sign(piece, "|")]
    if bars == [len(pieces) - 1] and pieces[-1].atoms[0].sup and pieces[1:]:
        if not any(isinstance(x, Operand) and x.atoms[0].text == r"\int" for x in pieces):
            return evaluated(_sum(pieces[:-1], forks), pieces[-1].atoms[0], parse)  # all before it
    runs: list[list[Piece]] = [[]]
    for piece in pieces:
        if _is_sign(piece, "+", "-") and runs[-1] and _ends_operand(runs[-1][-1]):
            runs.append([])
        runs[-1].append(piece)
    terms = [_signed(run, forks) for run in runs]
    found: list[Tree] = []
    place = 0
    while place < len(runs):
        count, tree = _with_wider_reach(runs, terms, place, forks)
        found.append(tree)
        place += count
    return found[0] if len(found) == 1 else s.placed(s.Sum(tuple(found)), _atoms(pieces))


def _ends_operand(piece: Piece) -> bool:
    return isinstance(piece, Operand | Unknown) or _is_sign(piece, "|")


def _with_wider_reach(
    runs: list[list[Piece]], terms: list[Tree], place: int, forks: int
) -> tuple[int, Tree]:
    """A sum or a derivative may cover the terms after it. Gives how many this tree stands for."""
    run, later = runs[place], range(place + 1, len(runs))
    prefixes = [(at, piece) for at, piece in enumerate(run) if isinstance(piece, Prefix)]
    if not later or not prefixes or forks > _MOST_FORKS:
        return 1, terms[place]

    def both(kind: Ambiguity, at: int, last: int, subject: Tree | None = None) -> tuple[int, Tree]:
        prefix = run[at]
        assert isinstance(prefix, Prefix)
        body = [*run[at + 1 :], *(piece for more in runs[place + 1 : last + 1] for piece in more)]
        wide = _signed([*run[:at], _applied(prefix, body, _sum(body, forks + 2))], forks + 2)
        narrow = s.Sum(tuple(terms[place : last + 1]))
        return last + 1 - place, Ambiguous(kind, narrow, wide, subject=subject)

    for at, prefix in prefixes:
        for letter in prefix.binds:
            if using := [other for other in later if letter in s.free_letters(terms[other])]:
                return both(Ambiguity.INDEX, at, using[-1], s.Name(letter))
    at, prefix = prefixes[0]
    alone = not any(
        isinstance(piece, Prefix) and piece.reach is prefix.reach
        for other in later
        for piece in runs[other]
    )
    bracketed = len(run) == at + 2 and run[-1].atoms[0].kind == "bracket"
    if prefix.reach in (Reach.SUM, Reach.DERIVATIVE, Reach.GRADIENT) and alone and not bracketed:
        return both(Ambiguity.REACH, at, later[-1])
    return 1, terms[place]


def _signed(run: Sequence[Piece], forks: int, excuses: bool = True) -> Tree:
    if lone := _lone_operand(run, forks):
        return lone
    signs = next((place for place, piece in enumerate(run) if not _is_sign(piece, "+", "-")), 0)
    if unknown := next((piece for piece in run if isinstance(piece, Unknown)), None):
        if len(run) > signs + 1 or not unknown.atoms[0].text[1:].isalpha():
            raise Unreadable(unknown.reason)  # it may bind more loosely than a sum
        tree: Tree = opaque(unknown.atoms, unknown.reason, parse)
    else:
        tree = s.placed(_product(run[signs:], forks, excuses), _atoms(run[signs:]))
    negations = sum(_is_sign(piece, "-") for piece in run[:signs])
    for _ in range(negations if negations < 3 else negations % 2):
        tree = s.placed(s.Negated(tree), _atoms(run))
    return tree


@dataclass(frozen=True)
class _Cut:
    """Another place where an operator's reach may end; `within` a name and its bracket."""

    end: int
    kind: Ambiguity
    even: bool = False
    within: bool = False


def _product(run: Sequence[Piece], forks: int, excuses: bool) -> Tree:
    """The last operator takes its operand first. Only the likeliest reading has `excuses`."""
    if forks > _MOST_FORKS + 2:
        raise Unreadable(TOO_MANY_READINGS)
    places = [place for place, piece in enumerate(run) if isinstance(piece, Prefix)]
    if not places:
        return _plain_product(run, forks, excuses)
    before, prefix, rest = run[: places[-1]], run[places[-1]], run[places[-1] + 1 :]
    assert isinstance(prefix, Prefix)
    if not rest:
        raise Unreadable(_INCOMPLETE)
    end, cuts = _reach(prefix, rest)
    cuts = [cut for cut in cuts if (cut.even or excuses) and (cut.end != end or cut.within)]
    forks += sum(cut.even for cut in cuts)

    def taking(body: Sequence[Piece], after: Sequence[Piece], excuses: bool) -> Tree:
        operand = _applied(prefix, body, _signed(body, forks, excuses))
        if prefix.reach is Reach.GRADIENT:
            operand = replace(operand, tree=_transposed_outside(operand.tree))
        return _product([*before, operand, *after], forks, excuses)

    tree = taking(rest[:end], rest[end:], excuses)
    for cut in cuts:
        body, after, subject = _parted(rest, cut)
        tree = Ambiguous(cut.kind, tree, taking(body, after, False), cut.even, subject)
    return tree


def _parted(run: Sequence[Piece], cut: _Cut) -> tuple[list[Piece], list[Piece], Tree | None]:
    body, after = list(run[: cut.end]), list(run[cut.end :])
    if cut.within and isinstance(last := body[-1], Operand):
        return [*body[:-1], last.halves[0]], [last.halves[1], *after], last.tree
    return body, after, None


def _reach(prefix: Prefix, rest: Sequence[Piece]) -> tuple[int, list[_Cut]]:
    """How many pieces the operator most likely takes, and the other places where it may end."""
    whole = len(rest)
    if isinstance(rest[0], Sign):
        return whole, []
    if prefix.reach in (Reach.FUNCTION, Reach.LOGARITHM):
        return _argument(prefix, rest)
    if prefix.reach is Reach.PRODUCT:
        for place, piece in enumerate(rest[1:], 1):
            opens = isinstance(piece, Operand) and piece.made_by in (Reach.SUM, Reach.PRODUCT)
            if (opens or isinstance(piece, Sign)) and not _mentions(rest[place:], prefix.binds):
                return place, [] if opens else [_Cut(whole, Ambiguity.PRODUCT, even=True)]
        return whole, []
    if prefix.reach not in (Reach.DERIVATIVE, Reach.GRADIENT):
        return whole, []
    whole -= _is_sign(rest[-1], "|")  # the bar evaluates the derivative, not its operand
    assert isinstance(first := rest[0], Operand)
    match first.tree:
        case s.Scripted(scripts=s.Scripts(sup=s.Transpose())) if prefix.atoms[0].text != r"\nabla":
            return whole, []
        case s.Scripted(scripts=s.Scripts(sup=s.Transpose())) if prefix.atoms[0].sub:
            return whole, []
        case s.Number():  # nobody differentiates only the 5 of 5x
            return whole, []
        case _ if first.atoms[0].kind == "bracket":
            return whole, [_Cut(1, Ambiguity.OPERAND, even=not _is_sign(rest[1 % whole], "/"))]
    if prefix.reach is Reach.GRADIENT and first.atoms[0].is_name and not first.made_by:
        is_whole = first.atoms[0].text in LOSSES or _is_sign(rest[1 % whole], r"\odot")
        if first.halves or is_whole or not prefix.atoms[0].sub:
            return 1, [_Cut(whole, Ambiguity.OPERAND)]
    return whole, [_Cut(1, Ambiguity.OPERAND)]


def _mentions(pieces: Sequence[Piece], letters: Sequence[str]) -> bool:
    trees = (piece.tree for piece in pieces if isinstance(piece, Operand))
    return any(not s.free_letters(tree).isdisjoint(letters) for tree in trees)


def _transposed_outside(tree: Tree) -> Tree:
    """∇f(x)ᵀ is the transpose of the gradient."""
    match tree:
        case s.Gradient(body=s.Applied(scripts=s.Scripts(sup=s.Transpose()) as scripts) as call):
            return s.Scripted(replace(tree, body=replace(call, scripts=s.NO_SCRIPTS)), scripts)
        case s.Gradient(body=s.Scripted(s.Name() as name, s.Scripts(sup=s.Transpose()) as scripts)):
            return s.Scripted(replace(tree, body=name), scripts)
    return tree


def _argument(prefix: Prefix, rest: Sequence[Piece]) -> tuple[int, list[_Cut]]:
    r"""`\log 2x` is `\log(2x)`; the argument ends before the next function or operator."""
    kind, first = Ambiguity.ARGUMENT, rest[0].atoms[0]
    wider = [_Cut(len(rest), kind)] * (prefix.reach is Reach.LOGARITHM)
    takes_power = prefix.reach is Reach.LOGARITHM and first.sup is not None
    if first.kind == "brace" or (first.text in ("( )", "[ ]", r"\{ \}") and not takes_power):
        return 1, wider
    if wider and first.text in _POLICIES and rest[1:] and rest[1].atoms[0].text in _RETURNS:
        if all(isinstance(piece, Operand) and piece.halves for piece in rest[:2]):
            return 1, wider
    end = 1
    while end < len(rest) and isinstance(piece := rest[end], Operand) and not piece.made_by:
        end += 1
    end = _before_differential(rest, end)
    cuts = list(_cuts_between(rest[:end], kind))
    if end + 1 < len(rest) and _is_sign(rest[end], "/"):
        if isinstance(divisor := rest[end + 1], Operand) and not divisor.made_by:
            if (end, first.text) == (1, "1"):
                return end + 2, cuts
            cuts.append(_Cut(end + 2, kind, even=True))
    ends = {cut.end for cut in cuts if not cut.within}
    return end, cuts + [cut for cut in (_Cut(1, kind), *wider) if cut.end not in ends]


def _before_differential(run: Sequence[Piece], end: int) -> int:
    r"""The `dx` of `\cos x \, dx` or of `1/x \, dx` is no part of the argument or the divisor."""
    for place in range(1, end - 1):
        sign, letter = run[place].atoms[0], run[place + 1].atoms[0]
        if is_differential(sign.text) and not sign.scripted and letter.kind == "letter":
            if sign.spaced or sign.text != "d" or _mentions(run[:place], [letter.text]):
                return place
    return end


def _cuts_between(factors: Sequence[Piece], kind: Ambiguity) -> Iterator[_Cut]:
    """Where a space, a bracket or a fraction sets one factor off from the next."""
    for end, piece in enumerate(factors, 1):
        if isinstance(piece, Operand) and piece.halves and len(piece.atoms[-1].parts[0]) > 1:
            yield _Cut(end, kind, even=True, within=True)
        last = piece.atoms[0]
        if end < len(factors) and last.kind != "number":
            following = factors[end].atoms[0]
            if following.spaced or {last.kind, following.kind} & {"bracket", "command"}:
                yield _Cut(end, kind, even=True)


def _plain_product(run: Sequence[Piece], forks: int, excuses: bool) -> Tree:
    """Operands and the signs between them, from the left."""
    if run and _is_sign(run[0], "*", r"\times", r"\cdot"):  # as in (AB)* and ∇ × F
        raise Unreadable(say("{code} is not understood here", code=run[0].atoms[0].text))
    if not run or not _ends_operand(run[-1]) or not isinstance(run[0], Operand):
        raise Unreadable(_INCOMPLETE)
    for place, piece in enumerate(run):
        if not isinstance(piece, Sign):
            continue
        if _is_sign(piece, "|"):
            body = _plain_product(run[:place], forks, excuses)
            whole = Operand(_atoms(run[: place + 1]), evaluated(body, piece.atoms[0], parse))
            return _plain_product([whole, *run[place + 1 :]], forks, excuses)
        if _is_sign(piece, "/", r"\div") and not any(_is_sign(p, "|") for p in run[:place]):
            rest = run[place + 1 :]
            rest = _with_mixed_divisor(rest) if _is_sign(piece, r"\div") else rest
            return _divided(run[:place], rest, forks, excuses)
    factors: list[Tree] = []
    signs: list[str] = []
    sign, negative = "", False
    for before, piece in zip([None, *run], run, strict=False):
        if isinstance(piece, Sign):
            if sign and piece.text not in "+-":
                raise Unreadable(_INCOMPLETE)
            sign, negative = sign or piece.text, negative != (piece.text == "-")
            continue
        assert isinstance(piece, Operand)
        if isinstance(before, Operand) and before.atoms[-1].kind == piece.atoms[0].kind == "number":
            if not before.atoms[-1].sup:
                raise Unreadable(say("two numbers stand side by side"))
        signs += [sign] * bool(factors)
        factors.append(s.Negated(piece.tree) if negative else piece.tree)
        sign, negative = "", False
    return _with_mixed_numbers(factors, signs)


def _with_mixed_divisor(run: Sequence[Piece]) -> Sequence[Piece]:
    """After ÷, a mixed number is one operand."""
    pair = [piece.tree for piece in run[:2] if isinstance(piece, Operand)]
    if len(pair) == 2 and isinstance(mixed := _with_mixed_numbers(pair, [""]), Ambiguous):
        return [Operand(_atoms(run[:2]), mixed), *run[2:]]
    return run


def _divided(top: Sequence[Piece], rest: Sequence[Piece], forks: int, excuses: bool) -> Tree:
    start = int(bool(rest) and _is_sign(rest[0], "-"))
    end = next((p for p in range(start, len(rest)) if isinstance(rest[p], Sign)), len(rest))
    end = _before_differential(rest, end)
    if end == start:
        raise Unreadable(_INCOMPLETE)
    first = rest[start]
    halved = isinstance(first, Operand) and first.halves and len(first.atoms[-1].parts[0]) > 1
    cuts = [_Cut(start + 1, Ambiguity.SLASH, within=end == start + 1)]
    cuts = cuts if end > start + 1 or halved else []
    if (forks := forks + len(cuts)) > _MOST_FORKS + 2:
        raise Unreadable(TOO_MANY_READINGS)

    def over(bottom: Sequence[Piece], after: Sequence[Piece]) -> Tree:
        quotient = s.Quotient(_plain_product(top, forks, excuses), _signed(bottom, forks, excuses))
        atoms = _atoms([*top, *bottom])
        whole = Operand((replace(atoms[0], kind="command", end=atoms[-1].end),), quotient)
        return _plain_product([whole, *after], forks, excuses)

    tree = over(rest[:end], rest[end:])
    for cut in cuts:
        bottom, after, subject = _parted(rest, cut)
        tree = Ambiguous(cut.kind, tree, over(bottom, after), True, subject)
    return tree


def _with_mixed_numbers(factors: list[Tree], signs: list[str]) -> Tree:
    r"""`2\frac{1}{2}` is two and a half among numbers, and else more likely a product."""
    product = factors[0] if len(factors) == 1 else s.Product(tuple(factors), tuple(signs))
    if signs and isinstance(last := factors[-1], s.Quantity) and not signs[-1]:
        return s.Quantity(_with_mixed_numbers([*factors[:-1], last.figure], signs), last.unit)
    for place, sign in enumerate(signs):
        match factors[place : place + 2]:
            case s.Number(whole, 0), s.Quotient(s.Number(top), s.Number(bottom)) if (
                not sign and top < bottom and whole
            ):
                mixed = s.Group("( )", (s.Sum(tuple(factors[place : place + 2])),))
                rest = [*factors[:place], mixed, *factors[place + 2 :]]
                other = _with_mixed_numbers(rest, signs[:place] + signs[place + 1 :])
                readings = (product, other) if any(s.names_in(product)) else (other, product)
                return Ambiguous(Ambiguity.MIXED_NUMBER, *readings)
    return product
