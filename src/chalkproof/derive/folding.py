"""Putting the author's names, and assumed values, back into a result."""

from collections.abc import Iterator

from chalkproof.derive import build as b
from chalkproof.derive.algebra import Algebra, cost, is_tractable
from chalkproof.derive.entries import entry, grid_for, meaning_of
from chalkproof.derive.factors import Factors, factors_of, is_product
from chalkproof.derive.matching import match
from chalkproof.derive.notations import is_softmax
from chalkproof.derive.scope import Scope
from chalkproof.derive.symbols import (
    index_names,
    symbol_of,
)
from chalkproof.terms import tree as t
from chalkproof.terms.functions import FUNCTIONS
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.traverse import free_names, substitute, walk
from chalkproof.terms.tree import Ref, Term


def _as_fractions(term: Term) -> Term:
    return b.everywhere(term, lambda part: factors_of(part).written() if is_product(part) else None)


def _without_calls(term: Term, scope: Scope) -> Term:
    def opened(part: Term) -> Term | None:
        if isinstance(part, Ref) and scope.is_call(part):
            return _without_calls(scope.body(part), scope)
        return None

    return b.everywhere(term, opened)


def _patterns(scope: Scope) -> Iterator[tuple[Term, Term, frozenset[str]]]:
    """Each name that is worth folding, with a way to write it and its indices."""
    for name in scope.foldable:
        head, body = scope.definitions[name].head, scope.definitions[name].body
        if isinstance(body, Ref) and not (scope.is_call(body) or is_softmax(body)):
            continue
        if isinstance(body, t.Entry) or t.rational(body) is not None:
            continue
        indices = index_names(head)
        opened = _without_calls(body, scope)
        for pattern in dict.fromkeys((body, opened, _as_fractions(opened))):
            yield head, pattern, indices
        if not is_scalar(head):
            grid = grid_for(shape_of(head), scope, head, opened)
            place = indices | free_names(grid.row) | free_names(grid.column)
            one = entry(opened, grid.row, grid.column, scope)
            for pattern in dict.fromkeys((one, _as_fractions(one))):
                if not isinstance(pattern, t.Entry | Ref | t.Num):
                    yield t.Entry(head, grid.row, grid.column), pattern, place


def named(term: Term, scope: Scope) -> Term | None:
    """The name whose definition this term is."""
    for head, pattern, indices in _patterns(scope):
        if type(pattern) is type(term):
            values = match(pattern, term, indices)
            if values is not None and indices == set(values):
                return substitute(head, values)
    return None


def is_share(body: Term) -> bool:
    """Whether a definition divides by a sum."""
    return any(isinstance(base, t.Add | t.Reduce) for base in factors_of(body).denominators())


def named_ratio(term: Term, scope: Scope) -> Term | None:
    """A product, with a name for those of its factors that make a normalised quantity. The author
    may define one, such as a responsibility, only to write the result with it."""
    if not is_product(term):
        return None
    for name in scope.spare:
        head, ratio = scope.definitions[name].head, factors_of(scope.definitions[name].body)
        if not is_share(scope.definitions[name].body):
            continue
        indices = index_names(head)
        whole = factors_of(term)
        for values, taken in among(list(ratio.powers.items()), whole.powers, indices):
            if indices == set(values) and not ratio.matrices:
                rest = Factors(whole.coefficient / ratio.coefficient, matrices=whole.matrices)
                rest.include(substitute(head, values))
                rest.powers |= {k: n for k, n in whole.powers.items() if k not in taken}
                return rest.written()
    return None


def among(
    wanted: list[tuple[Term, int]], powers: dict[Term, int], indices: frozenset[str]
) -> Iterator[tuple[dict[str, Term], list[Term]]]:
    """Each way to find the wanted powers in a product: the indices, and the factors used."""
    if not wanted:
        yield {}, []
        return
    (pattern, times), *others = wanted
    for values, taken in among(others, powers, indices):
        for base, power in powers.items():
            own = match(pattern, base, indices) if power == times and base not in taken else None
            if own is not None and own | values == values | own:
                yield own | values, [*taken, base]


def _is_solvable_for(term: Term) -> bool:
    """Whether a reader would rather see a name than this."""
    match term:
        case t.Mul():
            return b.is_matrix_product(term)
        case t.Call(function):
            return FUNCTIONS[function].entrywise and is_scalar(term)
        case t.Pow(exponent=exponent):
            return t.rational(exponent) is None
    return False


def solved_for_names(term: Term, scope: Scope) -> Term | None:
    """A shorter form of a term, in names. If y := A/(A + B) for an exponential A, then A is
    By/(1 − y), and so wherever A stands."""
    if not (isinstance(term, t.Add) or is_product(term)) or not is_tractable(term):
        return None
    if not any(_is_solvable_for(node) for node in walk(term) if isinstance(node, Term)):
        return None
    for head, pattern, indices in _patterns(scope):
        if not is_product(pattern) or not is_scalar(pattern):
            continue
        own = Algebra(pattern)
        own.lower(pattern)
        for key in filter(_is_solvable_for, own.atoms.values()):
            if isinstance(key, t.Mul) and factors_of(pattern).powers.get(key) != 1:
                continue
            result = _eliminate(term, key, head, pattern, indices, scope)
            if result and cost(result) < cost(term) and not _divides_anew(result, term, head):
                return result
    return None


def _divides_anew(result: Term, term: Term, head: Term) -> bool:
    """With F := A/B, 1/B is F/A only where A is not 0."""
    before, after = (
        {base for part in b.summands(it) for base in factors_of(part).denominators()}
        for it in (term, result)
    )
    return any(symbol_of(head).name not in free_names(base) for base in after - before)


def _eliminate(
    term: Term, key: Term, head: Term, pattern: Term, indices: frozenset[str], scope: Scope
) -> Term | None:
    algebra = Algebra(term)
    sympy, value = algebra.sympy, algebra.lower(term)
    solutions = {}
    for symbol, atom in list(algebra.atoms.items()):
        values = match(key, atom, indices)
        if values is None or indices != set(values):
            continue
        equation = algebra.lower(scope.put(pattern, values))
        equation -= algebra.symbol(substitute(head, values))
        polynomial = sympy.Poly(sympy.numer(sympy.together(equation)), symbol)
        if polynomial.degree() == 1:
            slope, offset = polynomial.all_coeffs()
            solutions[symbol] = -offset / slope
    return algebra.factored(value.xreplace(solutions)) if solutions else None


def spelt_out(term: Term, before: Term, scope: Scope) -> Term:
    """The term, with the names that were not there `before` replaced by what they stand for."""
    new = set(scope.mentioned(term)) - set(scope.mentioned(before))

    def opened(part: Term) -> Term | None:
        meaning = meaning_of(part, scope)
        if meaning and scope.mentioned(part)[0] in new:
            return _without_calls(scope.apart(meaning, free_names(term)), scope)
        return None

    return b.everywhere(term, opened)


def _facts(scope: Scope) -> Iterator[tuple[t.Condition, frozenset[str]]]:
    """Each assumption, with the indices for which it holds."""
    pending = [(condition, frozenset[str]()) for condition in scope.assumptions]
    for condition, indices in pending:
        match condition:
            case t.ForAll(variable, _, inner):
                pending.append((inner, indices | {variable.name}))
            case t.AllOf(conditions):
                pending += [(inner, indices) for inner in conditions]
            case _:
                yield condition, indices


def assumed_value(term: Term, scope: Scope) -> Term | None:
    """The shorter side of an assumed equation whose other side is this term."""
    for fact, indices in _facts(scope):
        if isinstance(fact, t.Compare) and fact.relation == "=":
            short, long = sorted((fact.left, fact.right), key=cost)
            values = match(long, term, indices) if cost(short) < cost(long) else None
            if values is not None and not isinstance(long, Ref | t.Entry):
                return substitute(short, values)
    return None


def is_symmetric(matrix: Term, scope: Scope) -> bool:
    if isinstance(matrix, t.Pow):
        return is_symmetric(matrix.base, scope)
    for fact, indices in _facts(scope):
        match fact:
            case t.Definite(known):
                pass
            case t.Compare("=", known, other) if other == b.transpose(known):
                known = min(known, other, key=lambda side: isinstance(side, t.Call))
            case _:
                continue
        if match(known, matrix, indices) is not None:
            return True
    return False
