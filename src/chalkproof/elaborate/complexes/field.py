"""Which letters of a step are complex, and its claim about their real and imaginary parts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from chalkproof.bind import conventions
from chalkproof.bind.cues import Cue, Trait
from chalkproof.bind.usage import Use
from chalkproof.elaborate.complexes.marks import MARKS, PARTS, UNIT
from chalkproof.elaborate.complexes.pairs import ENTIRE, Pair, Splitter, in_full
from chalkproof.elaborate.exact import as_integers, exact_value
from chalkproof.elaborate.reading import Reading
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.messages import say
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.vocabulary import INDEX_LETTERS, is_capital, plain
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Claim
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, free_symbols, size_of, walk
from chalkproof.terms.tree import ONE, ZERO, Node, Ref, Term

_LARGEST = 20_000  # nodes: each product has its factors' parts twice


@dataclass(frozen=True)
class Split:
    claim: Claim
    shown: tuple[Term, Term]
    pairs: tuple[Pair, Pair] | None = None  # of the sides, unless nothing was split
    gaps: tuple[Gap, ...] = ()


class Field:
    """`names` are those of a step, and of its definitions."""

    def __init__(self, reading: Reading, names: frozenset[str]) -> None:
        self._reading, self._keys, self._names = reading, reading.inference.keys, names
        context = reading.context
        own = [name for name in sorted(names) if name in self._keys]
        self._said = {x for x in own if context.has(self._keys[x].family, Trait.COMPLEX)}
        self._usual = {x for x in own if context.usage.has(Use.COMPLEX, self._keys[x].stem)}
        self._usual -= {x for x in own if self._is_said_to_be_real(x)}
        self._unclear = next((self._keys[x].shown for x in own if self._is_unclear(x)), None)
        self.guesses: dict[str, None] = {}

    def _is_unclear(self, name: str) -> bool:
        """An i that nothing shows to be the unit or to count, or what may be a complex matrix."""
        r, key = self._reading.r, self._keys[name]
        if (ref := self._reading.tied.symbols.get(name)) is None:
            return False
        if name in conventions.IMAGINARY or r.usage.has(Use.PHASE, name):
            return ref.domain == "real" and not r.is_known(key) and name not in r.frame.counters
        return name in self._said and (is_capital(key.stem) or not is_scalar(ref))

    def _is_said_to_be_real(self, name: str) -> bool:
        key, context = self._keys[name], self._reading.context
        if name in self._said or name in self._reading.r.lowered:
            return False
        said = _nodes(x for found in self._reading.conditions.values() for x in found)
        orders = (x for x in said if isinstance(x, t.Compare) and x.relation not in ("=", "!="))
        sides = (x for order in orders for x in order.parts() if isinstance(x, Ref))
        # `w_i > 0` speaks of every member, and `w_1 > 0` or `w_N > 0` of one alone.
        is_ordered = any(x.name == name and all(map(_is_index, x.args)) for x in sides)
        return is_ordered or key in context.declarations or context.has(key.family, Trait.REAL)

    def split(self, claim: Claim, shown: tuple[Term, Term]) -> Split:
        """An identity between entire functions that holds for real values holds for complex."""
        sides, unknowns = (claim.left, claim.right), self._unknowns(claim)
        has_letters = unknowns or self._said or self._usual or self._unclear
        has_signs = self._has_moduli(sides) or self._is_marked((*sides, *claim.assumptions))
        if not (has_letters or has_signs):
            return Split(claim, shown)
        is_identity = claim.relation == "=" and all(map(_is_meromorphic, _nodes(sides)))
        if self._unclear:
            why = say("{x} may be complex, and not a plain number", x=self._unclear)
            if not is_identity:
                raise Unreadable(why)
            return replace(self._as_pairs(claim, shown, set()), gaps=(Gap(why, Width.TOTAL),))
        if is_identity and not claim.assumptions:
            return self._as_pairs(claim, shown, set())
        sure, unsure = self._complex_letters(claim)
        (sure if UNIT.name in _names_in((*sides, *claim.assumptions)) else unsure).update(unknowns)
        unsure -= sure
        self._require_real_variables(sure | unsure)
        found = self._as_pairs(claim, shown, sure | unsure)
        doubts = (
            Gap(say("{x} may be real", x=self._shown(x)), Width.TOTAL) for x in sorted(unsure)
        )
        return replace(found, gaps=(*found.gaps, *doubts))

    def _has_moduli(self, sides: Sequence[Term]) -> bool:
        """Among complex numbers, bars round a letter are a sign that it is one."""
        bars = (x for x in _nodes(sides) if isinstance(x, t.Call) and x.function == "abs")
        letters = _names_in(bars) & self._keys.keys()
        return Cue.COMPLEX in self._reading.context.cues and not all(
            self._is_said_to_be_real(x) or self._looks_real(x, ()) for x in letters
        )

    def _unknowns(self, claim: Claim) -> set[str]:
        """Among complex numbers, the one letter of a polynomial equation has all its roots."""
        if Cue.COMPLEX not in self._reading.context.cues:
            return set()
        found = set[str]()
        for one in claim.assumptions:
            if isinstance(one, t.Compare) and one.relation == "=":
                nodes = list(_nodes((one.left, one.right)))
                is_polynomial = all(
                    _is_meromorphic(x) and not isinstance(x, t.Call | t.Const) for x in nodes
                )
                is_linear = UNIT not in nodes and not any(isinstance(x, t.Pow) for x in nodes)
                if is_polynomial and not is_linear and len(own := free_names(one) - MARKS) == 1:
                    found |= {x for x in own & self._keys.keys() if Ref(x) in nodes}
        return {name for name in found if not self._is_said_to_be_real(name)}

    def _is_marked(self, wholes: Sequence[Node]) -> bool:
        """Among complex numbers, the root of a negative number is one too."""
        if Cue.COMPLEX in self._reading.context.cues:
            calls = (x for x in _nodes(wholes) if isinstance(x, t.Call))
            if any(
                (exact_value(x.args[0]) or 0) < 0 for x in calls if x.function in ("sqrt", "log")
            ):
                return True
        return not MARKS.isdisjoint(_names_in(wholes))

    def _shown(self, name: str) -> str:
        return self._keys[name].shown if name in self._keys else name

    def _complex_letters(self, claim: Claim) -> tuple[set[str], set[str]]:
        """The sure ones, and those that nothing shows to be real.

        Outside conjugates and moduli, what holds of a real letter holds of a complex one.
        """
        wholes = (claim.left, claim.right, *claim.assumptions)
        letters = {x for x, ref in free_symbols(*wholes).items() if ref.domain == "real"} - MARKS
        inside = [node.args[0] for node in _nodes(wholes) if _is_part(node) or _is_modulus(node)]  # type: ignore[attr-defined]
        sure = set(self._said)
        for node in filter(_is_part, _nodes(wholes)):  # nobody conjugates what is real
            if (own := free_names(node) - PARTS).isdisjoint({UNIT.name, *self._said}):
                sure |= own & self._usual or own
        lowered = self._reading.r.lowered.items()
        sure |= {name for name, one in lowered if one.inputs & {UNIT.name, *self._said}}
        unsure = set(self._usual)
        for name in sorted(letters.intersection(_names_in(inside)) - sure - unsure):
            if name in self._keys and self._is_said_to_be_real(name):
                continue
            if self._looks_real(name, wholes):
                self.guesses[say("{x} is real", x=self._shown(name))] = None
            else:
                unsure.add(name)
        return sure & letters, (unsure & letters) - sure

    def _looks_real(self, name: str, wholes: Iterable[Node]) -> bool:
        """By its letter, or as a and b do in a + bi."""
        key = self._keys.get(name)
        if key is None or "#" in name or name in self._reading.r.lowered:
            return False
        if key.stem in conventions.CIRCUIT_LETTERS and r"\omega" in self._names:
            return True
        return plain(key.stem) in conventions.REAL_LETTERS or any(
            name in free_names(node) for node in _nodes(wholes) if _is_cartesian(node)
        )

    def _require_real_variables(self, letters: set[str]) -> None:
        """A limit or a derivative along the real axis is not the complex one."""
        for node in _nodes(self._reading.tied.written):
            match node:
                case t.Partial(_, Ref(name)) | t.Limit(Ref(name)) | t.Integral(Ref(name)):
                    key, context = self._keys.get(name), self._reading.context
                    is_said = key and context.has(key.family, Trait.COMPLEX)
                    is_complex = name in letters or context.usage.has(Use.COMPLEX, name)
                    is_conjugated = isinstance(node, t.Limit) and PARTS & free_names(node)
                    if is_said or is_complex or is_conjugated:
                        raise Unreadable(
                            say("its variable {x} may be complex", x=self._shown(name))
                        )

    def _as_pairs(self, claim: Claim, shown: tuple[Term, Term], letters: set[str]) -> Split:
        if not letters and not self._is_marked((*shown, *claim.assumptions)):
            return Split(claim, shown)
        splitter, whole = Splitter(frozenset(letters)), self._whole_exponents(shown, letters)
        assumptions, gaps = [], []
        for condition in claim.assumptions:
            try:
                assumptions.append(splitter.condition(as_integers(condition, whole)))
            except Unreadable as fault:
                gaps.append(Gap(fault.message, Width.TOTAL))
        terms = (claim.left, claim.right, *shown)
        left, right, *pairs = (splitter.pair(as_integers(x, whole)) for x in terms)
        if sum(map(size_of, (*left, *right))) > _LARGEST:
            raise Unreadable(say("it is too large once its definitions are written out"))
        sides = _compared(left, claim, right)
        if claim.relation == "!=" and not is_scalar(sides[0]):
            sides = t.call("norm", t.minus(*sides)), ZERO
        return Split(
            Claim(sides[0], claim.relation, sides[1], tuple(assumptions)),
            _stacked(pairs[0], pairs[1], shown[0]),
            (pairs[0], pairs[1]),
            tuple(gaps),
        )

    def _whole_exponents(self, sides: Iterable[Term], letters: set[str]) -> frozenset[str]:
        """The n of zⁿ."""
        powers = (x for x in _nodes(sides) if isinstance(x, t.Pow) and x.base != t.Const("e"))
        exponents = [x.exponent for x in powers if free_names(x.base) & (letters | MARKS)]
        found = {x for x, ref in free_symbols(*exponents).items() if ref == Ref(x)}
        found &= conventions.SIZES - letters
        self.guesses |= {
            say("{x} is an integer", x=self._shown(name)): None for name in sorted(found)
        }
        return frozenset(found)


def _compared(left: Pair, claim: Claim, right: Pair) -> tuple[Term, Term]:
    """An order holds only between real values."""
    if claim.relation in ("=", "!=") or (left.is_real and right.is_real):
        return _stacked(left, right, claim.left)
    if UNIT.name in _names_in((claim.left, claim.right)):
        raise Unreadable(say("complex numbers have no order"))
    are_real = t.AllOf(tuple(t.Compare("=", x.imaginary, ZERO) for x in (left, right)))
    failing = t.Add((right.real, ONE if "<" in claim.relation else t.Neg(ONE)))
    return t.Cases(((left.real, are_real), (failing, None))), right.real


def _stacked(left: Pair, right: Pair, like: Term) -> tuple[Term, Term]:
    """Each as one column of real numbers."""
    left, right = in_full(left, like), in_full(right, like)
    if left.is_real and right.is_real:
        return left.real, right.real
    rows, columns = map(t.rational, shape_of(like))
    if rows is None or columns is None:
        raise Unreadable(say("complex matrices are read only where they are written out"))
    places = [
        (t.number(i + 1), t.number(j + 1)) for i in range(int(rows)) for j in range(int(columns))
    ]

    def column(pair: Pair) -> Term:
        entries = pair if is_scalar(like) else (t.Entry(x, *at) for x in pair for at in places)
        return t.Matrix(tuple((entry,) for entry in entries))

    return column(left), column(right)


def _nodes(wholes: Iterable[Node]) -> Iterator[Node]:
    return (node for whole in wholes for node in walk(whole))


def _names_in(wholes: Iterable[Node]) -> frozenset[str]:
    return frozenset[str]().union(*map(free_names, wholes))


def _is_part(node: Node) -> bool:
    return isinstance(node, Ref) and node.name in PARTS


def _is_modulus(node: Node) -> bool:
    return isinstance(node, t.Call) and node.function in ("abs", "norm")


def _is_cartesian(node: Node) -> bool:
    match node:
        case t.Add((Ref() | t.Num() as real, t.Neg(imaginary) | imaginary)):
            factors = imaginary.factors if isinstance(imaginary, t.Mul) else ()
            is_plain = all(isinstance(x, Ref | t.Num) and not _is_part(x) for x in (real, *factors))
            return is_plain and UNIT in factors and isinstance(real, Ref)
    return False


def _is_meromorphic(node: Node) -> bool:
    match node:
        case t.Pow(base, exponent):
            value = t.rational(exponent)
            is_whole = value is not None and value.denominator == 1
            return base == t.Const("e") or is_whole or not free_names(node)
        case t.Call(function):
            return function in ENTIRE or not free_names(node)
        case t.Reduce(operator, high=high):
            return operator in ("sum", "prod") and high != t.INFINITY
        case Ref(name):
            return name not in PARTS
    return isinstance(
        node, t.Num | t.Const | t.Add | t.Neg | t.Mul | t.Div | t.Matrix | t.Derivative
    )


def _is_index(term: Term) -> bool:
    return isinstance(term, Ref) and term.domain != "size" and term.name[0] in INDEX_LETTERS
