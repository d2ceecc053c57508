"""Rules for steps that are so nearly right that no unstated meaning is likely to explain them."""

from collections import Counter

from chalkproof.bind.chain import Kind
from chalkproof.bind.keys import letters_in
from chalkproof.elaborate.trace import Width
from chalkproof.judge.edits import DETERMINANT
from chalkproof.judge.failure import LONG, SHORT, Failure
from chalkproof.syntax import tree as s


def odd_line_out(failure: Failure) -> bool:
    """The lines before and after it agree, and it has no name that they lack."""
    if failure.width > Width.NARROW or failure.found.posed is None:
        return False
    fresh = failure.right.names - failure.left.names - failure.reading.r.lowered.keys()
    is_a_name = isinstance(s.likeliest(failure.right.tree), s.Name)
    if (failure.gaps and (fresh or is_a_name)) or not (failure.across and failure.is_surrounded):
        return False
    return failure.assessor.assess(failure.across).holds


def reversed_inequality(failure: Failure) -> bool:
    """The opposite inequality is proved."""
    is_general = failure.role.kind is Kind.LONE and failure.is_like_an_identity
    if (
        failure.is_equality
        or not (failure.role.kind is Kind.CLAIM or is_general)
        or not failure.is_plain
    ):
        return False
    return failure.chain.display and failure.telling_repair is not None


def one_edit(failure: Failure) -> bool:
    """One small edit gives a proof."""
    if failure.width > Width.NARROW or not _may_tell(failure):
        return False
    return failure.telling_repair is not None


def misplaced_factor(failure: Failure) -> bool:
    """It has blocks or passes a gradient back, and an edit that keeps its letters proves it."""
    if not (failure.is_of_parts and failure.chain.display and failure.link.sign == "="):
        return False
    if failure.width > Width.NARROW or failure.role.kind not in (Kind.CLAIM, Kind.LONE):
        return False
    repair = failure.telling_repair
    if repair is None or repair.mended is None or repair.side is None:
        return False
    return letters_in(repair.mended.tree) == letters_in(failure.assessor.trees[repair.side])


def missing_determinant(failure: Failure) -> bool:
    """It equates a scalar with a matrix that is written out, and is proved of its determinant."""
    if failure.found.code != "shape-mismatch" or not failure.chain.display:
        return False
    repair = failure.telling_repair
    return repair is not None and repair.edit.text.strip() == DETERMINANT


def misfit_letter(failure: Failure) -> bool:
    """Its shapes do not fit, and it is proved without one letter, or with another of its own."""
    is_long = failure.chain.display and failure.length >= LONG
    if failure.found.code != "shape-mismatch" or not is_long or failure.role.reason:
        return False
    repair = failure.small_repair
    if not (repair and repair.proved and repair.mended) or repair.side != failure.link.right:
        return False
    old, new = (Counter(s.names_in(side.tree)) for side in (failure.right, repair.mended))
    is_own = set(new) <= set(old) <= {*new, *s.names_in(failure.left.tree)}
    return is_own and (old - new).total() == 1


def near_copy(failure: Failure) -> bool:
    """Much in it is unknown, but it is long, and another sign, number or index gives a proof."""
    if not (failure.chain.display and failure.link.sign == "=" and _may_tell(failure)):
        return False
    is_long = failure.length >= LONG
    repair = failure.telling_repair if is_long or failure.trusted else None
    return repair is not None and (is_long or repair.edit.text in ("+", "-"))


def _may_tell(failure: Failure) -> bool:
    if not failure.is_equality or failure.found.posed is None or failure.role.kind is Kind.POSED:
        return False
    if not failure.link.left and failure.gaps and failure.length < (SHORT + LONG) // 2:
        return False  # a chain's first side is the richest in notation, and the oftenest misread
    if (failure.role.kind is Kind.CLAIM or failure.trusted) and failure.chain.display:
        return (
            failure.length >= SHORT
            or (failure.is_plain and failure.link.left > 0)
            or (failure.trusted and failure.keeps_its_letters)
        )
    if failure.role.kind not in (Kind.CLAIM, Kind.LONE) or failure.length < SHORT:
        return False
    differing = len(failure.letters[0] ^ failure.letters[1])
    return differing == 0 or (failure.chain.display and (differing == 1 or failure.length >= LONG))
