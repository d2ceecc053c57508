"""Differentials, losses that are not given, blocks and Kronecker products."""

import pytest
from support import report

PROVED = [
    ("!Put $v = t^3 - t$.", r"dv = (3t^2 - 1) \, dt"),
    (r"!Put $v = \cos k t$.", r"\mathrm{d}v = -k \sin k t \, \mathrm{d}t"),
    (r"!Put $v = \ln t$.", r"dv = 1/t \, dt"),
    (r"!Put $v = \ln t$.", r"dt = t \, dv"),
    (r"d(u/v) = \frac{v \, du - u \, dv}{v^2}",),
    (r"d \log \det Z = \operatorname{tr}(Z^{-1} dZ)",),
    (r"g(w) = w^\top B w", r"dg = w^\top (B + B^\top) \, dw"),
    (r"r = \frac{1}{1 + e^{a^\top z}}", r"1 - r = \frac{1}{1 + e^{-a^\top z}}"),
]
SLIPS = [
    ("!Put $v = t^3$.", r"dv = t^2 \, dt"),
    (r"d(uv) = u \, dv - v \, du",),
    (r"Z = U^{-1}", r"dZ = U^{-1} (dU) U^{-1}"),
]
# Neither proved nor an error: they are false, or true, for a reason that is not read.
UNDECIDED = [
    (r"d(uv) = u \, dv",),
    (r"d(AB) = A \, dB",),
    (r"x = r \cos t, \quad y = r \sin t", r"dx \, dy = r \, dr \, dt"),
    ("!By Itô's lemma,", r"d(W^2) = 2 W \, dW + dt"),
    ("!By Itô's lemma,", r"d(W^2) = 2 W \, dW"),
    (r"!In the backward pass of $Z = U V$,", r"dV = U^\top dZ"),
    (r"(a u)(d v) = a d u v",),
    ("df = 12",),
]


@pytest.mark.parametrize("parts", PROVED)
def test_a_true_step_is_proved(parts):
    found = report(*parts)
    assert found.steps[-1].verdict == "proved" and not found.errors


@pytest.mark.parametrize("parts", SLIPS)
def test_a_slip_is_one_error(parts):
    assert len(report(*parts).errors) == 1


@pytest.mark.parametrize("parts", UNDECIDED)
def test_what_is_not_known_is_not_decided(parts):
    assert report(*parts).steps[-1].verdict == "unchecked"
