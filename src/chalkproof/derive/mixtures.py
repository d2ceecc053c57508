"""The logarithm of a mixture, whose derivative is written with each component's share."""

from collections.abc import Iterator
from dataclasses import replace

from chalkproof.derive import build as b
from chalkproof.derive.factors import factors_of
from chalkproof.derive.folding import among
from chalkproof.derive.logarithms import is_mixture
from chalkproof.derive.scope import Scope
from chalkproof.derive.symbols import free_indices, index_names
from chalkproof.terms import tree as t
from chalkproof.terms.claims import Definition
from chalkproof.terms.traverse import substitute, walk
from chalkproof.terms.tree import ONE, Partial, Ref, Term

_LETTERS = (r"\gamma", "r", r"\rho", r"\tau")


def mixtures_in(term: Term, scope: Scope) -> Iterator[Term]:
    """The sums of densities that it takes the logarithm of."""
    for node in walk(term):
        match node:
            case t.Call("log", (total,)) if is_mixture(total, scope):
                yield total


def _components(total: Term) -> list[Term]:
    return [total.body] if isinstance(total, t.Reduce) else list(b.summands(total))


def share_of(component: Term, total: Term, scope: Scope) -> Term | None:
    """The author's name for that part of the whole."""

    def opened(term: Term) -> Term | None:
        is_total = isinstance(term, Ref) and scope.is_defined(term) and is_mixture(term, scope)
        return scope.body(term) if isinstance(term, Ref) and is_total else None

    whole = factors_of(component).include(total, -1)
    for definition in scope.definitions.values():
        ratio, indices = (
            factors_of(b.everywhere(definition.body, opened)),
            index_names(definition.head),
        )
        if len(ratio.powers) == len(whole.powers) and ratio.coefficient == whole.coefficient:
            for values, _ in among(list(ratio.powers.items()), whole.powers, indices):
                if indices == set(values):
                    return substitute(definition.head, values)
    return None


def _shares(total: Term, scope: Scope) -> list[Term | None]:
    """Of two, one is 1 less the other."""
    shares = [share_of(component, total, scope) for component in _components(total)]
    if shares.count(None) == 1 and shares[1:]:
        rest = b.add(ONE, *(b.neg(share) for share in shares if share))
        return [share or rest for share in shares]
    return shares


def missing_share(total: Term, scope: Scope) -> Definition | None:
    """A new name for a share that has none. The scope has it from then on."""
    pairs = zip(_components(total), _shares(total, scope), strict=True)
    if not (component := next((one for one, share in pairs if share is None), None)):
        return None
    indices = tuple(dict.fromkeys((*free_indices(total), *free_indices(component))))
    stems = {name.partition("_")[0] for name in scope.names}
    primed = (letter + "'" * primes for primes in range(3) for letter in _LETTERS)
    below = f"_{{{','.join('#' * len(indices))}}}" * bool(indices)
    head = Ref(next(stem for stem in primed if stem not in stems) + below, indices)
    body = scope.apart(t.Div(component, total), index_names(head))
    scope.names.add(head.name)
    scope.spare.append(head.name)
    return scope.definitions.setdefault(head.name, Definition(head, body))


def by_shares(total: Term, x: Term, scope: Scope) -> Term | None:
    """The derivative of its logarithm: that of each component's, weighted by its share."""
    shares = _shares(total, scope)
    pairs = zip(shares, _components(total), strict=True)
    terms = [b.mul(share, Partial(b.log(component), x)) for share, component in pairs if share]
    if len(terms) < len(shares):
        return None
    return replace(total, body=terms[0]) if isinstance(total, t.Reduce) else b.add(*terms)
