"""The proof link by link. Each near miss must be refused by it, before any code is run."""

from dataclasses import replace

import pytest
from export.models import EXAMPLES, document, notes, source

from chalkproof.errors import ChalkproofError
from chalkproof.export import gradient, proof, stable
from chalkproof.export import tensors as x
from chalkproof.export.links import gradient_links, value_links
from chalkproof.export.plan import make_plan


def plan_of(model, wrt):
    return make_plan(model.term("E"), list(map(model.term, wrt)), model.model)


def is_proved(links):
    return not any(proof.why_unproved(claims) for _, claims in links)


@pytest.fixture(scope="module")
def forked():
    """`a` has two readers, of which one reads the other."""
    formulas = r"a_n := \sin(w x_n)", r"m := \sum_{n=1}^N a_n^2", r"E := \sum_{n=1}^N e^{m a_n}"
    return notes([], *formulas)


@pytest.mark.parametrize(
    "name", ["logistic written out", "softmax regression", "multivariate Gaussian", "attention"]
)
def test_links_are_proved(name):
    plan = plan_of(document(name), EXAMPLES[name].wrt)
    assert is_proved(value_links(plan)) and is_proved(gradient_links(plan))


def test_every_wrong_adjoint_is_noticed(forked):
    plan = plan_of(forked, ["w"])
    assert is_proved(gradient_links(plan))
    for table, adjoint in plan.adjoints.items():
        wrong = adjoint._replace(body=x.mul(x.number(2), adjoint.body))
        assert not is_proved(gradient_links(replace(plan, adjoints=plan.adjoints | {table: wrong})))


def test_a_reader_that_is_left_out_is_noticed(forked, monkeypatch):
    real = gradient._partial
    monkeypatch.setattr(
        gradient,
        "_partial",
        lambda expr, *rest, **named: (
            x.NOUGHT if x.split_power(expr)[1] == 2 else real(expr, *rest, **named)
        ),
    )
    assert not is_proved(gradient_links(plan_of(forked, ["w"])))


def test_a_wrong_value_behind_a_name_is_noticed(monkeypatch):
    model = notes([], r"a := 1 - \sigma(u)", "b := a^2", "E := b + u")
    assert is_proved(value_links(plan_of(model, ["u"])))
    monkeypatch.setattr(stable, "complement", lambda p: p)
    assert not is_proved(value_links(plan_of(model, ["u"])))


def test_a_shift_that_does_not_cancel_is_noticed():
    """Its gradient is never taken, so the value has to be right for any shift."""
    plan = plan_of(document("mixture"), ["a_k"])
    [peak] = [table for table in x.tables(plan.value) if table.kind == "peak"]
    shift, maximum = (x.Item(replace(peak, kind=kind), (x.UNIT,)) for kind in ("peak", "max"))
    with pytest.raises(ChalkproofError, match="no proof of the formula for E "):
        proof.prove(replace(plan, value=x.add(plan.value, x.sub(shift, maximum))))


def test_a_module_says_whether_it_rests_on_the_chain_rule():
    words = "wherever each link has a derivative"
    assert words in source("six links") and words not in source("logistic")


def test_a_refusal_is_short():
    long = " + ".join(rf"\sin({k} v)" for k in range(2, 200))
    with pytest.raises(ChalkproofError, match="closed form") as caught:
        notes([], rf"E := \int_0^u ({long}) \, dv").export("E", ["u"])
    assert len(str(caught.value)) < 300
