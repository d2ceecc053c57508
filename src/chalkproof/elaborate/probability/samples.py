"""The density of a whole sample whose members are said to be independent."""

from dataclasses import replace

from chalkproof.bind.chance import independences
from chalkproof.bind.cues import DENYING, Cue
from chalkproof.elaborate.probability import forms
from chalkproof.elaborate.probability.densities import Densities
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.ellipses import DOTS
from chalkproof.syntax.relations import whole_number
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms.tree import Term


def of_a_sample(d: Densities, tree: s.Applied) -> Term | None:
    """`p(x_1, …, x_n | θ)` is the product of the `p(x_i | θ)` that the chain has."""
    parts = forms.sections(tree.bracket)
    match parts and parts[0]:
        case [Name(stem, first), *_, s.Opaque(dots), Name(same, last)] if first and last:
            pass
        case _:
            return None
    assert parts and first and last
    between = [(x.stem, x.sub.text) for x in parts[0][1:-2] if isinstance(x, Name) and x.sub]
    is_run = dots == DOTS and stem == same and first.text == "1" and len(last.items) == 1
    if not is_run or len(between) < len(parts[0]) - 3 or between not in ([], [(stem, "2")]):
        return None
    for call in d.census.calls:
        own = forms.sections(call.bracket)
        if call.head != tree.head or not own or own[1:] != parts[1:]:
            continue
        match own[0]:
            case [Name(member, s.Subscript(items=(Name(index, None),)), 0, "")] if member == stem:
                is_density = d.census.accepted(forms.density(call, d.census.bound))
                if is_density and index in d.census.summed and _is_a_sample(d, stem, parts[1]):
                    every = s.Range((index,), whole_number(1), last.items[0])
                    factor = replace(call, power=None, scripts=s.NO_SCRIPTS)
                    return d.r.term(s.Reduction("prod", (every,), factor))
    return None


def _is_a_sample(d: Densities, stem: str, givens: list[Tree]) -> bool:
    """Unless the statement names what is given, that must be only parameters."""
    are_parameters = all(isinstance(x, Name) and v.plain(x.stem) in v.GREEK for x in givens)
    for said in independences(d.r.context):
        if said.groups[0] == said.groups[1] and said.groups[0][0].stem == stem:
            if set(said.given) == set(givens) or (are_parameters and not said.given):
                d.r.rest_on(said.premise)
                return True
    cues = d.r.context.cues
    if Cue.SAMPLED in cues and not cues & DENYING and are_parameters:
        d.r.guess(rf"{stem}_i \text{{ independent}}")
        return True
    return False
