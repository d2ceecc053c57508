"""Lowers any tree to a term."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from chalkproof.bind import context as bound
from chalkproof.bind.conventions import TIME
from chalkproof.bind.cues import Cue
from chalkproof.bind.heads import numbered
from chalkproof.bind.keys import Key, family_of
from chalkproof.bind.usage import Use, is_plain_argument
from chalkproof.elaborate import (
    blocks,
    brackets,
    calls,
    conditions,
    derivatives,
    differentials,
    dots,
    entrywise,
    functions,
    integrals,
    moments,
    names,
    quantities,
    reductions,
    residues,
    small_terms,
)
from chalkproof.elaborate.complexes import marks
from chalkproof.elaborate.definitions import definition_of
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.probability.calculus import by_chance
from chalkproof.elaborate.probability.densities import Densities
from chalkproof.elaborate.scripts import is_inverse, raised, scripted
from chalkproof.elaborate.trace import Gap, Width
from chalkproof.messages import Message, say
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.tree import Ambiguity, Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.tree import ONE, Term

LABELLED = say("per cent or degrees are only a unit")
# What the second reading supposes; or, where both are as likely, what is not clear.
_QUESTIONS: dict[Ambiguity, Message] = {
    Ambiguity.SLASH: say("a slash covers only the factor after it"),
    Ambiguity.ARGUMENT: say("a function with no brackets has another argument"),
    Ambiguity.POWER: say("the power is inside the logarithm"),
    Ambiguity.PRODUCT: say("a product sign covers all the factors after it"),
    Ambiguity.OPERAND: say("a derivative covers other factors"),
    Ambiguity.INDEX: say("a sum or a limit ends at another term"),
    Ambiguity.REACH: say("a sum or a derivative covers the terms after it too"),
    Ambiguity.MIXED_NUMBER: say("a number before a fraction is read the other way"),
    Ambiguity.SEPARATOR: say("the decimal mark is the other of point and comma"),
    Ambiguity.SCIENTIFIC: say("its e stands for a power of ten"),
    Ambiguity.UNIT: LABELLED,
    Ambiguity.EXCLAMATION: say("it ends with an exclamation mark"),
    Ambiguity.REMAINDER: say("the remainder is of the last term alone"),
    Ambiguity.BINOMIAL: say("a column of two is a binomial coefficient"),
}
_ALIKE_EVERYWHERE = (
    Ambiguity.SEPARATOR,
    Ambiguity.UNIT,
    Ambiguity.BINOMIAL,
    Ambiguity.MIXED_NUMBER,
)
_CONVERTED = say("its result is converted to per cent or degrees")
_WIDE_SUM = say("a sum or a limit covers the later terms that have its variable")


class Elaborator(Lowering):
    def definition(self, key: Key, said: bound.Definition | None = None) -> Definition | None:
        return definition_of(self, key, said)

    def term(self, tree: Tree) -> Term:
        self.inference.work += 1
        if Cue.EINSTEIN in self.context.cues and not isinstance(
            tree, s.Sum | s.Negated | s.Ambiguous
        ):
            tree = reductions.with_implied_sums(self, tree)
        term = self.shaper.multiply(self._factors(tree))
        if self.has_differentials:
            differentials.require_linear(term)
        return term

    @cached_property
    def densities(self) -> Densities:
        return Densities(self)

    def _factors(self, tree: Tree) -> list[Term]:
        if self.context.joint and (chance := by_chance(self.densities, tree)):
            return [chance]
        match tree:
            case s.Ambiguous():
                return self._either(tree)
            case s.Product():
                with self.shaper.among(tree.signs):
                    return self._product(tree)
            case s.Applied():
                return self._applied(tree)
            case s.DerivativeAt(slope, bracket, scripts):
                point = derivatives.at_point(self, tree)
                return (
                    [point] if point else [self.term(slope), brackets.group(self, bracket, scripts)]
                )
        return [self._single(tree)]

    def _single(self, tree: Tree) -> Term:
        shaper = self.shaper
        match tree:
            case s.Number(value):
                return t.Num(value)
            case s.Quantity(figure, unit):
                return quantities.measured(self.term(figure), unit)
            case s.Modulo():
                return residues.lowered(self, tree)
            case Name():
                return self._named(tree, None)
            case s.Scripted(Name() as name, s.Scripts(None, power, 0)):
                return self._named(name, power)
            case s.Scripted(base, s.Scripts(None, star, 0)) if marks.is_star(star) and (
                conjugate := marks.conjugate(self, base, starred=True)
            ):
                return conjugate
            case s.Scripted(s.Group() as group, scripts):
                return brackets.group(self, group, scripts)
            case s.Scripted(base, scripts):
                return scripted(self, self.term(base), scripts)
            case s.Group():
                return brackets.group(self, tree)
            case s.Sum(terms):
                parts = [(part, self.term(part)) for part in terms]
                summands = [x for part, term in parts for x in _summands(part, term)]
                return shaper.add(entrywise.with_bias(self, summands))
            case s.Negated(inner):
                return t.Neg(self.term(inner))
            case s.Quotient(top, bottom):
                differentials.doubt_variations(self, top, bottom)
                return shaper.divide(self.term(top), self.term(bottom))
            case s.Root(radicand, None):
                return t.call("sqrt", self.scalar(radicand))
            case s.Root(radicand, Tree() as degree):
                shaper.narrow(order := self.scalar(degree), "size")
                return t.call("root", self.scalar(radicand), order)
            case s.Binomial(top, bottom):
                shaper.narrow(
                    many := self.scalar(top), "size" if isinstance(top, Name) else "integer"
                )
                shaper.narrow(few := self.scalar(bottom), "integer")
                return t.call("binomial", many, few)
            case s.Factorial(base):
                shaper.narrow(count := self.scalar(base), "integer")
                return t.call("factorial", count)
            case s.Reduction():
                return reductions.reduction(self, tree)
            case s.Integral():
                return integrals.integral(self, tree)
            case s.Limit():
                return integrals.limit(self, tree)
            case s.Evaluated(body, below, above):
                return integrals.evaluated(self, self.term(body), below, above)
            case s.Derivative():
                return derivatives.derivative(self, tree)
            case s.Gradient():
                return derivatives.gradient(self, tree)
            case s.Matrix():
                return brackets.matrix(self, tree)
            case s.Column():
                return brackets.column(self, tree)
            case s.Cases():
                return conditions.cases(self, tree)
            case s.Dotted():
                return dots.dotted_sum(self, tree)
            case s.Opaque(reason=reason):
                raise Unreadable(reason)
            case s.EitherSign():
                flips = self.choose(
                    ("sign", self.frame.place), say("its two signs are in the other order")
                )
                return t.Neg(conditions.EITHER_SIGN) if flips else conditions.EITHER_SIGN
            case s.Infinity():
                raise Unreadable(say("it calculates with infinity"))
        raise Unreadable(say("it has a relation or a set where a value must stand"))

    def _either(self, tree: s.Ambiguous) -> list[Term]:
        first, second, subject = tree.first, tree.second, tree.subject
        if isinstance(subject, s.Applied) and calls.is_call(self, subject):
            return self._factors(first)
        if isinstance(subject, Name) and subject.stem not in self.frame.free:
            if not self.is_local(Key(subject.stem)):  # or it would be left with no value
                self.guess(_WIDE_SUM)
                first, second = second, first
        key = tree.kind if tree.kind in _ALIKE_EVERYWHERE else tree.digest
        if tree is self.frame.labelled:
            self.guess(LABELLED)
            return self._factors(first if self.choose(tree.digest, _CONVERTED) else second)
        if tree.kind is Ambiguity.SLASH:
            try:
                self._factors(first)
            except Unreadable:
                return self._factors(second)
        return self._factors(
            second if self.choose(key, _QUESTIONS[tree.kind], tree.even) else first
        )

    def _named(self, name: Name, power: Tree | None) -> Term:
        family, sub = family_of(name), name.sub
        if found := conditions.indicator(self, name) or marks.conjugate_of_name(self, name):
            return raised(self, found, power)
        if functions.built_in_word(self, name):
            raise Unreadable(say("the arguments of {n} are not understood", n=v.word_of(name.stem)))
        if name.primes == 1 and power is None and self.usage.has(Use.PRIMED, family):
            name, power = replace(name, primes=0), s.Transpose(True)
        match power:
            case s.Number(label) if self.usage.has(Use.NUMBERED, family) and name.stem != "e":
                why = say("the superscripts of {x} may be labels", x=name.stem)
                self.trace.gaps[Gap(why, Width.TOTAL, lasts=False, is_doubt=True)] = None
                if self.usage.spelling(numbered(name, label)).literal in self.context.definitions:
                    return names.symbol(self, numbered(name, label))
            case Name(stem, None) | s.Sum((Name(stem, None), _)) if stem in v.STEP_LETTERS - {"t"}:
                if v.is_bold(name.stem) and not v.is_capital(name.stem) and not name.mark:
                    # A bold vector has no powers, so this is one of its iterates.
                    return names.symbol(
                        self, replace(name, mark="^{#}", step=power, step_text=stem)
                    )
            case s.Transpose() | s.Negated() if sub and len(sub.paired) == 2:
                if entry := self._entry_of_power(name, power):
                    return entry
        if name == Name("e") and power and not isinstance(power, s.Number | s.Transpose):
            if not self.is_known(Key("e")) and not self.is_local(Key("e")):
                return raised(self, t.Const("e"), power)
        return raised(self, blocks.mirrored(self, name, names.symbol(self, name)), power, name)

    def _entry_of_power(self, name: Name, power: Tree) -> Term | None:
        """`Aᵀ_{ij}` is an entry of the transpose, and `A⁻¹_{ij}` may be one of the inverse."""
        inverts, found = is_inverse(power), names.spelling(self, name)
        if not (inverts or isinstance(power, s.Transpose)) or len(found.lower) != 2:
            return None
        question = say("{x} is inverted after its entry is taken", x=name.stem)
        if not self.is_present(Key(found.key.stem)) or (
            inverts and self.choose(name.digest, question, True)
        ):
            return None
        return scripted(self, names.symbol(self, Name(name.stem)), s.Scripts(name.sub, power))

    def _applied(self, tree: s.Applied) -> list[Term]:
        head = tree.head
        if word := functions.built_in_word(self, head):
            return [functions.call(self, word, tree)]
        if special := conditions.indicator(self, tree) or moments.moment(self, tree):
            return [special]
        if conjugate := marks.conjugate_of_call(self, tree):
            return [conjugate]
        if part := marks.part(self, tree) or marks.turn(self, tree) or residues.common(self, tree):
            return [scripted(self, raised(self, part, tree.power), tree.scripts)]
        is_own = self.is_known(Key(head.stem)) or self.context.functions(Key(head.stem))
        if v.plain(head.stem) in ("O", "o") and not head.sub and not is_own:
            return [small_terms.written(self, tree)]
        if differentials.is_operator(self, head) and not (tree.power or tree.bracket.separators):
            body = brackets.group(self, tree.bracket, tree.scripts)
            return [differentials.differential(self, head, tree.bracket, body)]
        if not tree.bracket.separators:
            differentials.doubt_factor(self, head)
        if not marks.unit(self, Key(head.stem)) and calls.is_call(self, tree):
            return [calls.call(self, tree)]
        return [self._named(head, tree.power), brackets.group(self, tree.bracket, tree.scripts)]

    def _are_signals(self, *factors: Tree) -> bool:
        """Like x[n] and h[n], or x(t) and h(t)."""
        return all(
            isinstance(one, s.Applied)
            and not v.word_of(one.head.stem)
            and (
                self.usage.is_sequence(one.head, one.bracket) or one.bracket.items == (Name(TIME),)
            )
            for one in map(s.likeliest, factors)
        )

    def _product(self, tree: s.Product) -> list[Term]:
        for (left, right), sign in zip(pairwise(tree.factors), tree.signs, strict=True):
            self._refuse_operations_on_functions(left, sign, right)
            convolves = sign == "*" and (
                Cue.CONVOLUTION in self.context.cues or self._are_signals(left, right)
            )
            if convolves and any(s.names_in(left)):
                why = say("its {x} may be a convolution", x=sign)
                if any(s.names_in(right)):
                    raise Unreadable(why)
                self.doubt(why, Width.TOTAL)
        runs: list[list[Term]] = [[]]
        pending = list(zip(("", *tree.signs), tree.factors, strict=True))
        while pending:
            sign, factor = pending.pop(0)
            runs += [[]] * bool(sign)
            if pending and not pending[0][0] and differentials.is_operator(self, factor):
                body, *rest = self._factors(operand := pending.pop(0)[1])
                runs[-1] += [differentials.differential(self, factor, operand, body), *rest]
            else:
                runs[-1] += self._factors(factor)
        factors = runs[0]
        for sign, run in zip(filter(None, tree.signs), runs[1:], strict=True):
            factors = self._joined(sign, factors, run)
        return factors

    def _refuse_operations_on_functions(self, left: Tree, sign: str, right: Tree) -> None:
        def is_function(tree: Tree) -> bool:
            if not isinstance(tree, Name):
                return not isinstance(tree, s.Applied) and any(map(is_function, tree.children))
            usual = tree.stem in "fg" and not self.is_known(Key(tree.stem))
            return usual or bool(self.context.functions(Key(tree.stem)))

        base = left.base if isinstance(left, s.Scripted) else left
        if isinstance(base, Name) and not sign and not differentials.is_operator(self, left):
            differentials.doubt_factor(self, base)
            if base.stem.startswith(r"\mathbb") and not v.plain(base.stem).isdigit():
                raise Unreadable(say("it is not clear what {x} applies to", x=base.stem))
        evaluates = not sign and isinstance(base, s.Group) and isinstance(right, s.Group)
        if (evaluates and is_plain_argument(right) or sign == "*") and is_function(base):  # type: ignore[arg-type]
            raise Unreadable(say("it has an operation on functions"))

    def _joined(self, sign: str, left: list[Term], right: list[Term]) -> list[Term]:
        shaper = self.shaper
        first, second = shaper.multiply(left), shaper.multiply(right)
        if sign in (r"\odot", r"\circ"):
            for operand in (first, second) if sign == r"\odot" else ():
                shaper.promote(operand)
            if is_scalar(first) and is_scalar(second):
                raise Unreadable(say("{code} is not understood here", code=sign))
            is_named = sign == r"\odot" or self.context.cues & {Cue.ENTRYWISE, Cue.BACKWARD}
            if not is_named and ONE not in shaper.shape(first):
                raise Unreadable(say("{code} between matrices may be a composition", code=sign))
            return [t.Call("hadamard", tuple(shaper.alike([first, second])))]
        if sign == r"\otimes":
            return [blocks.kronecker(self, first, second)]
        if all(shaper.shape(side)[1] == ONE and not is_scalar(side) for side in (first, second)):
            if sign == r"\times" and (cross := blocks.crossed(self, first, second)):
                return [cross]
            if sign != r"\cdot":
                raise Unreadable(say("{x} between two vectors has no one meaning", x=sign))
            return [shaper.dot(first, second)]
        if sign == r"\times" and blocks.may_be_triple(self, first, second):
            raise Unreadable(say("{x} between two vectors has no one meaning", x=sign))
        return left + right


def _summands(tree: Tree, term: Term) -> tuple[Term, ...]:
    """An ambiguous stretch of a sum is no bracket."""
    return term.terms if isinstance(tree, s.Ambiguous) and isinstance(term, t.Add) else (term,)
