"""The moments and masses of the common laws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from chalkproof.bind.chance import law_named
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.probability.joint import product_of, sum_of
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.tree import ONE, TWO, ZERO, Condition, Term


@dataclass(frozen=True)
class Law:
    moment: Callable[[int], Term]  # E[Xᵏ]
    generating: Callable[[Term], Term] | None = None  # E[exp(tX)]
    conditions: tuple[Condition, ...] = ()  # on its parameters
    mass: Callable[[Term], Term] | None = None  # P(X = k), for an integer k


def _from(first: int, last: Term | None, mass: Callable[[Term], Term]) -> Callable[[Term], Term]:
    """A mass that is 0 outside these values."""

    def within(k: Term) -> Term:
        value, end = t.rational(k), last and t.rational(last)
        if value is not None and (value.denominator > 1 or value < first or (end and value > end)):
            return ZERO
        if value is not None and (last is None or end):
            return mass(k)
        limits = [t.Compare("<=", t.number(first), k)] + (
            [t.Compare("<=", k, last)] if last else []
        )
        return t.Cases(((mass(k), t.AllOf(tuple(limits))),))

    return within


def _power(base: Term, exponent: int) -> Term:
    return product_of([base] * exponent)


def _stepping(start: Term, step: int, count: int) -> Term:
    """A rising or a falling factorial."""
    return product_of([t.Add((start, t.number(step * k))) if k else start for k in range(count)])


def _positive(*terms: Term) -> tuple[Condition, ...]:
    return tuple(t.Compare(">", term, ZERO) for term in terms)


def _chance(p: Term) -> tuple[Condition, ...]:
    return t.Compare("<=", ZERO, p), t.Compare("<=", p, ONE)


@cache
def _partitions(many: int, blocks: int) -> int:
    """Stirling's numbers of the second kind."""
    if not many or not blocks:
        return int(many == blocks)
    return blocks * _partitions(many - 1, blocks) + _partitions(many - 1, blocks - 1)


def _from_factorial(falling: Callable[[int], Term]) -> Callable[[int], Term]:
    """From E[X(X - 1)…(X - j + 1)]."""
    return lambda k: sum_of(
        [product_of([t.number(_partitions(k, j)), falling(j)]) for j in range(1, k + 1)]
    )


def normal(mean: Term, variance: Term) -> Law:
    def moment(k: int) -> Term:
        if k < 2:
            return _power(mean, k)
        spread = product_of([t.number(k - 1), variance, moment(k - 2)])
        return t.Add((t.Mul((mean, moment(k - 1))), spread))

    def generating(x: Term) -> Term:
        return t.call("exp", t.Add((t.Mul((mean, x)), t.Div(t.Mul((variance, x, x)), TWO))))

    return Law(moment, generating, _positive(variance))


def binomial(trials: Term, p: Term) -> Law:
    def mass(k: Term) -> Term:
        failures = t.Pow(t.minus(ONE, p), t.minus(trials, k))
        return t.Mul((t.call("binomial", trials, k), t.Pow(p, k), failures))

    return Law(
        _from_factorial(lambda j: t.Mul((_stepping(trials, -1, j), _power(p, j)))),
        lambda x: t.Pow(t.Add((ONE, t.Neg(p), t.Mul((p, t.call("exp", x))))), trials),
        _chance(p),
        _from(0, trials, mass),
    )


def poisson(rate: Term) -> Law:
    def mass(k: Term) -> Term:
        return t.Div(t.Mul((t.call("exp", t.Neg(rate)), t.Pow(rate, k))), t.call("factorial", k))

    return Law(
        _from_factorial(lambda j: _power(rate, j)),
        lambda x: t.call("exp", t.Mul((rate, t.minus(t.call("exp", x), ONE)))),
        _positive(rate),
        _from(0, None, mass),
    )


def geometric(p: Term, first: int) -> Law:
    def falling(j: int) -> Term:
        top = t.Mul((_stepping(ONE, 1, j), _power(t.minus(ONE, p), j - first)))
        return t.Div(top, _power(p, j))

    def mass(k: Term) -> Term:
        return t.Mul((p, t.Pow(t.minus(ONE, p), t.minus(k, t.number(first)))))

    return Law(_from_factorial(falling), None, _chance(p), _from(first, None, mass))


def gamma(shape: Term, rate: Term) -> Law:
    def generating(x: Term) -> Term:
        return t.Cases(((t.Pow(t.Div(rate, t.minus(rate, x)), shape), t.Compare("<", x, rate)),))

    return Law(
        lambda k: t.Div(_stepping(shape, 1, k), _power(rate, k)), generating, _positive(shape, rate)
    )


def beta(a: Term, b: Term) -> Law:
    total = t.Add((a, b))
    return Law(lambda k: t.Div(_stepping(a, 1, k), _stepping(total, 1, k)), None, _positive(a, b))


def uniform(low: Term, high: Term) -> Law:
    def moment(k: int) -> Term:
        terms = [product_of([_power(low, j), _power(high, k - j)]) for j in range(k + 1)]
        return t.Div(sum_of(terms), t.number(k + 1))

    return Law(moment, None, (t.Compare("<", low, high),))


def named(r: Lowering, law: s.Applied) -> Law | None:
    """Where authors differ on a parameter, only its usual letter settles which is meant."""
    trees = law.bracket.items
    if not (word := law_named(law)):
        return None
    values = [r.term(tree) for tree in trees] if set(law.bracket.separators) <= {","} else []
    if not all(map(is_scalar, values)):
        return None

    def rate(value: Term) -> Term:
        question = say("the last parameter of {x} is a scale, and no rate", x=law.head.stem)
        is_scale = r.choose(("scale", law.digest), question, trees[-1] != Name(r"\lambda"))
        return t.Div(ONE, value) if is_scale else value

    match word, values:
        case "normal", [mean, spread]:
            question = say("the last parameter of {x} is a deviation", x=law.head.stem)
            is_open = not _is_a_variance(trees[1])
            if is_open and r.choose(("deviation", law.digest), question, _is_a_deviation(trees)):
                spread = t.Pow(spread, TWO)
            return normal(mean, spread)
        case "bernoulli", [p]:
            return binomial(ONE, p)
        case "binomial", [trials, p]:
            r.shaper.narrow(trials, "size")
            return binomial(trials, p)
        case "poisson", [mean]:
            return poisson(mean)
        case "geometric", [p]:
            question = say("the geometric law begins at 0")
            return geometric(p, 0 if r.choose(("geometric", law.digest), question, True) else 1)
        case "exponential", [value]:
            return gamma(ONE, rate(value))
        case "gamma", [shape, value]:
            return gamma(shape, rate(value))
        case "beta", [a, b]:
            return beta(a, b)
        case "uniform", [low, high]:
            may_be_discrete = t.rational(low) == 1 or trees[1] in (Name("n"), Name("N"))
            return None if may_be_discrete else uniform(low, high)
    return None


def _is_a_variance(tree: Tree) -> bool:
    return any(isinstance(x, s.Scripts) and x.sup == s.Number(TWO.value) for x in s.walk(tree))


def _is_a_deviation(trees: Sequence[Tree]) -> bool:
    """Whether it is as likely to be one."""
    return any(name.stem in (r"\sigma", "s", r"\tau") for name in s.names_in(trees[1]))
