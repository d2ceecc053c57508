"""A loss L that is not given. To first order it is ⟨G, Y⟩, for a later layer Y and G = ∂L/∂Y."""

from collections.abc import Iterable

from chalkproof.bind.cues import Cue
from chalkproof.bind.keys import Key
from chalkproof.bind.network import Network, layer_of
from chalkproof.bind.usage import Use
from chalkproof.elaborate.lowering import Lowering
from chalkproof.elaborate.trace import Gap
from chalkproof.elaborate.unfold import OUTCOME
from chalkproof.messages import say
from chalkproof.syntax import tree as s
from chalkproof.syntax.atoms import Unreadable
from chalkproof.syntax.vocabulary import LOSSES
from chalkproof.terms import tree as t
from chalkproof.terms.shapes import is_scalar
from chalkproof.terms.traverse import walk
from chalkproof.terms.tree import ONE, Ref, Term

_MATRICES = say("its capitals are matrices")
_TRANSPOSED = say("a gradient has the shape of its variable's transpose")


def stand_in(r: Lowering, loss: Term, variable: Term, partial: bool) -> Term:
    """What to differentiate in place of `loss`: itself, unless the chain relates its slopes."""
    root = _root_of(r, variable)
    if not (isinstance(loss, Ref) and root):
        return loss
    if not _is_not_given(r, loss):
        _require_its_variable(r, loss, root)
        return loss
    inference, keys = r.inference, r.inference.keys
    inference.note(inference.slopes, (loss.name, root.name, partial))
    slopes = [slope for slope in inference.slopes if slope[0] == loss.name]
    written = {layer_of(keys[name]): keys[name] for _, name, _ in sorted(slopes)}
    # With both dL/dt and ∂L/∂t, L has a t of its own.
    if len(written) < max(len(slopes), 2) or layer_of(keys[root.name]) not in written:
        return loss
    network = Network(r.context, keys[loss.name])
    cut = [(network.keys | written)[layer] for layer in sorted(network.cut(set(written)) or ())]
    if not cut or loss.name in inference.curved:
        return loss
    if is_scalar(root) and r.usage.has(Use.PAIRED, keys[root.name].family):
        if keys[loss.name].stem in LOSSES and r.choose(_MATRICES, _MATRICES, even=True):
            r.shaper.promote(root, matrix=True)
    term = r.shaper.add([_paired(r, loss, key) for key in cut])
    if root.name not in r.reached(term) or not _counts_from_one(r, cut):
        inference.note(inference.curved, loss.name)
        return loss
    shown, layers = keys[loss.name].shown, ", ".join(key.shown for key in cut)
    r.guess(say("{x} depends on earlier layers only through {y}", x=shown, y=layers))
    other_ways = say("{x} may depend on its variables in other ways", x=shown)
    r.trace.gaps[Gap(other_ways, lasts=False)] = None
    r.shaper.stand_ins[term] = loss.name
    return term


def laid_out(r: Lowering, slope: Term, body: Term) -> Term:
    """Some authors transpose every gradient, and some only those by vectors."""
    if body not in r.shaper.stand_ins or is_scalar(slope):
        return slope
    is_turned = r.choose((_TRANSPOSED, ONE in r.shaper.shape(slope)), _TRANSPOSED)
    return t.call("transpose", slope) if is_turned else slope


def _root_of(r: Lowering, variable: Term) -> Ref | None:
    """The name in `W`, `W_{ij}`, `xᵀ` or `σ²`."""
    match variable:
        case t.Entry(inner) | t.Call("transpose", (inner,)) | t.Pow(inner, t.Num()):
            return _root_of(r, inner)
        case Ref(name) if name in r.inference.keys and not t.is_function_name(name):
            return variable
    return None


def _is_not_given(r: Lowering, loss: Ref) -> bool:
    key = r.inference.keys.get(loss.name)
    if key is None or key.call or not is_scalar(loss) or Cue.OTHER_PATHS in r.context.cues:
        return False
    return not any(other.stem == key.stem for other in r.context.definitions)


def _require_its_variable(r: Lowering, loss: Ref, root: Ref) -> None:
    """An earlier loss of the same name, which lacks the layer, would make every gradient 0."""
    lowered, keys = r.lowered.get(loss.name), r.inference.keys
    if not (lowered and lowered.definition and keys[loss.name].stem in LOSSES):
        return
    inputs = {layer_of(keys[name]) for name in r.reached(loss) & keys.keys()}
    is_foreign = lowered.said.elsewhere or r.meaning(keys[root.name])
    if is_foreign and layer_of(keys[root.name]) not in inputs:
        x, y = keys[loss.name].shown, keys[root.name].shown
        raise Unreadable(say("the definition of {x} does not have {y}", x=x, y=y))


def _paired(r: Lowering, loss: Ref, key: Key) -> Term:
    axes = range(key.latex.count("#"))
    indices = tuple(Ref(rf"\text{{member {axis}}}", domain="integer") for axis in axes)
    layer = r.member(key, indices)
    name = _slope_of(loss.name) + rf"{{\partial {layer.name}}}"
    term = r.shaper.dot(Ref(name, loss.args + indices, layer.shape), layer)
    for axis, index in enumerate(indices):
        term = t.Reduce("sum", index, ONE, r.inference.size(key.latex + "'" * axis), term)
    return term


def _counts_from_one(r: Lowering, cut: list[Key]) -> bool:
    lows = (one.low for one in r.usage.ranges.values() if one.low)
    is_plain = all(isinstance(low, s.Number) and low.value == 1 for low in lows)
    return is_plain or not any("#" in key.latex for key in cut)


def withdraw_where_curved(r: Lowering, terms: Iterable[Term]) -> None:
    """G is constant only at one point: not under a second derivative, an integral or a mean."""
    if not r.shaper.stand_ins:
        return
    bodies = (definition.body for definition in r.shaper.definitions.values())
    for node in (node for term in (*terms, *bodies) for node in walk(term)):
        match node:
            case t.Partial(body) if body in r.shaper.stand_ins:
                continue
            case t.Reduce(index=index) if index != OUTCOME:
                continue
            case t.Partial() | t.At() | t.Integral() | t.Limit() | t.Reduce():
                inside = r.reached(node.body)
                for loss in r.shaper.stand_ins.values():
                    if any(name.startswith(_slope_of(loss)) for name in inside):
                        r.inference.note(r.inference.curved, loss)


def _slope_of(loss: str) -> str:
    """How the name of each G begins."""
    return rf"\frac{{\partial {loss}}}"
