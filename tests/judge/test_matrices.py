"""Differentials, losses that are not given, blocks and Kronecker products."""

import pytest
from support import report


def grid(*rows):
    return r"\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}"


def slope(variable):
    return rf"\frac{{\partial J}}{{\partial {variable}}}"


LAYER = r"!Let $U$ be a $p \times q$ matrix, $u$ a $q$-vector, $c$ a $p$-vector and $z = Uu + c$."
NETWORK = (LAYER, r"!Let $V \in \mathbb{R}^{r \times p}$, $a = \sigma(z)$ and $o = Va$.")
BRANCHES = (LAYER, r"!Let $V \in \mathbb{R}^{p \times q}$ and $s = Vu$.")
SQUARE = r"!Let $E$, $F$, $G$ and $H$ be $n \times n$ matrices."
M = grid("E & F", "G & H")
SCHUR = "(H - G E^{-1} F)^{-1}"
VEC = r"\operatorname{vec}"
SPACE = r"!Let $u, v, w \in \mathbb{R}^3$."

ROW = "!Here $u$ is a row vector and $z = uV$."
ELSEWHERE = ("!# Fit", r"J = \frac12 \|Ux - c\|^2", "!# Softmax", r"p = \operatorname{softmax}(z)")

PROVED = [
    (ROW, slope("u") + "=" + slope("z") + r"V^\top"),
    (ROW, slope("V") + r"= u^\top" + slope("z")),
    (*ELSEWHERE, slope("z") + rf"= p \odot ({slope('p')} - p^\top {slope('p')})"),
    (SQUARE, rf"\det {M} = \det(E) \det(H - G E^{{-1}} F)"),
    (SQUARE, rf"\det {M} = \det(E - F H^{{-1}} G) \det(H)"),
    (r"\vec a \times \vec b = -\vec b \times \vec a",),
    ("!Let $a$ and $b$ be vectors in three dimensions.", r"a \cdot (a \times b) = 0"),
    (
        r"!Let $s^{(k)} = U^{(k)} h^{(k-1)}$ and $g^{(k)} = \partial J / \partial s^{(k)}$.",
        slope("U^{(k)}") + r"= g^{(k)} (h^{(k-1)})^\top",
    ),
    ("s^{[2]} = U^{[2]} h^{[1]}", slope("U^{[2]}") + "=" + slope("s^{[2]}") + r"(h^{[1]})^\top"),
    (LAYER, f"!Write ${slope('z')} = g$.", slope("u") + r"= U^\top g"),
    (LAYER, r"a = \max(0, z)", r"\nabla_z J = \nabla_a J \odot \mathbb{1}[z > 0]"),
    (
        r"!Let $H$ be $n \times p$ and $U$ be $p \times q$. Take $c \in \mathbb{R}^q$.",
        "Z = HU + c",
        slope("c_j") + r"= \sum_i" + slope("Z_{ij}"),
    ),
    (grid("S & u", r"0^\top & 1") + "^{-1} =" + grid("S^{-1} & -S^{-1} u", r"0^\top & 1"),),
    (LAYER, slope("U") + "=" + slope("z") + r"u^\top"),
    (LAYER, slope("U") + "=" + slope("c") + r"u^\top"),
    (LAYER, slope("U_{ij}") + "=" + slope("z_i") + "u_j"),
    (*NETWORK, slope("c") + r"= (V^\top" + slope("o") + r") \odot a \odot (1 - a)"),
    (*NETWORK, slope("z") + "=" + slope("a") + r"\odot \sigma'(z)"),
    (LAYER, "a = g(z)", r"\nabla_z J = \nabla_a J \odot g'(z)"),
    (LAYER, r"a = \tanh z", r"\nabla_z J = \nabla_a J \odot (1 - a^2)"),
    (
        r"!Let $Z \in \mathbb{R}^{p \times q}$ and $H = \tanh(Z)$.",
        r"\nabla_Z J = \nabla_H J \odot (1 - H^2)",
    ),
    (*BRANCHES, slope("u") + r"= U^\top" + slope("z") + r"+ V^\top" + slope("s")),
    (
        r"x = r \cos t, \quad y = r \sin t",
        slope("r") + r"= \cos(t)" + slope("x") + r"+ \sin(t)" + slope("y"),
    ),
    (r"a_j = \sum_{i=1}^D w_{ji} z_i", slope("z_i") + r"= \sum_j w_{ji}" + slope("a_j")),
    (
        r"!Let $Z \in \mathbb{R}^{p \times q}$ and $P = \operatorname{softmax}(Z)$, row by row.",
        r"\sum_j P_{ij} = 1",
    ),
    (
        r"!Let $Z \in \mathbb{R}^{p \times q}$ and $P = \operatorname{softmax}(Z)$, columnwise.",
        r"\sum_i P_{ij} = 1",
    ),
    (SQUARE, M + grid("u", "v") + "=" + grid("Eu + Fv", "Gu + Hv")),
    (SQUARE, M + grid("I & -E^{-1} F", "0 & I") + "=" + grid("E & 0", "G & H - G E^{-1} F")),
    (SQUARE, grid("I & F", "0 & I") + grid("I & -F", "0 & I") + "= I"),
    (SQUARE, r"\det" + grid("E & F", "0 & H") + r"= \det E \det H"),
    (SQUARE, M + r"- \lambda I =" + grid(r"E - \lambda I & F", r"G & H - \lambda I")),
    (
        SQUARE,
        M
        + "^{-1} ="
        + grid(
            f"E^{{-1}} + E^{{-1}} F {SCHUR} G E^{{-1}} & -E^{{-1}} F {SCHUR}",
            f"-{SCHUR} G E^{{-1}} & {SCHUR}",
        ),
    ),
    (SQUARE, grid("E & c", "0 & 1") + grid("u", "1") + "=" + grid("Eu + c", "1")),
    (SQUARE, r"\left\|" + grid("Eu", "Fu") + r"\right\|^2 = \|Eu\|^2 + \|Fu\|^2"),
    (
        grid(r"\mathbf{1}_n^\top", r"u^\top")
        + grid(r"\mathbf{1}_n & u")
        + "="
        + grid(
            r"\mathbf{1}_n^\top \mathbf{1}_n & u^\top \mathbf{1}_n",
            r"u^\top \mathbf{1}_n & u^\top u",
        ),
    ),
    (SQUARE, r"(E \otimes F)(G \otimes H) = EG \otimes FH"),
    (SQUARE, r"(E + G) \otimes F = E \otimes F + G \otimes F"),
    (SQUARE, r"(E \otimes F)^{-1} = E^{-1} \otimes F^{-1}"),
    (SQUARE, r"\operatorname{tr}(E \otimes F) = \operatorname{tr}(F) \operatorname{tr}(E)"),
    (SQUARE, rf"{VEC}(EFG) = (G^\top \otimes E) {VEC}(F)"),
    (SQUARE, rf"{VEC}(E)^\top {VEC}(F) = \operatorname{{tr}}(F^\top E)"),
    (SQUARE, rf"{VEC}(EF + FG) = (I \otimes E + G^\top \otimes I) {VEC}(F)"),
    (grid("1", "2") + r"\otimes" + grid("3", "4") + "=" + grid("3", "4", "6", "8"),),
    (SPACE, r"u \times (v \times w) = (u \cdot w) v - (u \cdot v) w"),
    ("!The matrix $Q$ has orthonormal columns.", r"\|Qu\|^2 = u^\top u"),
    ("!A prime denotes the transpose.", "(EF)' = F'E'"),
    ("!Take $u$ an $m$-vector.", r"\operatorname{tr}(I + u u^\top) = m + u^\top u"),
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
    (SQUARE, rf"\det {M} = \det(E) \det(H + G E^{{-1}} F)"),
    (r"!For vectors $p$ and $q$ in space,", r"p \times q = q \times p"),
    (r"!For an $m \times m$ matrix $B$, we have $$\det(-B) = -\det B.$$",),
    ("(p + q)(p - q) =" + grid("p & q", "q & p"),),
    (LAYER, slope("u") + "= U" + slope("z")),
    (
        *NETWORK,
        slope("z")
        + "="
        + slope("a")
        + r"\odot a \odot (1 + a) ="
        + slope("a")
        + r"\odot (a + a \odot a)",
    ),
    (SQUARE, M + grid("u", "v") + "=" + grid("Eu + Gv", "Fu + Hv")),
    (SQUARE, grid("E & 0", "G & H") + "^{-1} =" + grid("E^{-1} & 0", "H^{-1} G E^{-1} & H^{-1}")),
    (SQUARE, r"(E \otimes F)(G \otimes H) = EG \otimes HF"),
    (SQUARE, rf"{VEC}(EFG) = (G^\top \otimes F) {VEC}(E)"),
    ("!Put $v = t^3$.", r"dv = t^2 \, dt"),
    (r"d(uv) = u \, dv - v \, du",),
    (r"Z = U^{-1}", r"dZ = U^{-1} (dU) U^{-1}"),
]
# Neither proved nor an error: they are false, or true, for a reason that is not read.
UNDECIDED = [
    (ROW, slope("u") + "=" + slope("z") + "V"),
    ("Z = HU", slope("U") + "=" + slope("Z") + "H"),
    ("!# Convolution", "z = k * u", slope("u") + "= k *" + slope("z")),
    (*ELSEWHERE[1:], slope("z") + r"= p \odot (1 - p) \odot" + slope("p")),
    (*ELSEWHERE, slope("z") + r"= p \odot (1 - p) \odot" + slope("p")),
    (r"!Let $U$ be unitary, and $E$, $F$ complex matrices.", r"\operatorname{tr}(E^\top E) \ge 0"),
    (LAYER, r"!Let $g = \partial J / \partial z$.", slope("U") + r"= g^\top u^\top"),
    (
        r"z_j = \sum_i c_{ij} u_i",
        slope("u_i") + "=" + slope("z_j") + r"\frac{\partial z_j}{\partial u_i}",
    ),
    (
        SQUARE,
        grid(r"E^\top", r"F^\top")
        + grid("E & F")
        + "="
        + grid(r"E^\top E & E^\top F", r"F^\top E & F^\top F")
        + "="
        + grid(r"E^\top E & 0", r"0 & F^\top F"),
    ),
    (
        grid(r"u^\top & v^\top")
        + grid("K_{11} & K_{12}", "K_{21} & K_{22}")
        + grid("u", "v")
        + r"= u^\top K_{11} u + u^\top K_{12} v + v^\top K_{21} u + v^\top K_{22} v"
        + r"= u^\top K_{11} u + 2 u^\top K_{12} v + v^\top K_{22} v",
    ),
    ("s = u + v", r"\frac{\partial g}{\partial u} = \frac{\partial g}{\partial v}"),
    ("z = cu", slope("u") + "=" + slope("u") + "+ c" + slope("z")),
    (r"!For vectors $u$ and $v$, $\|u + v\| = \|u\| + \|v\|$ when they point one way.",),
    (*BRANCHES, slope("u") + r"= U^\top" + slope("z")),
    (LAYER, slope("U") + "=" + slope("z") + r"u^\top + \lambda U"),
    (LAYER, slope("U") + r"= \frac{1}{m}" + slope("z") + r"u^\top"),
    (LAYER, "!The loss has weight decay.", slope("U") + "=" + slope("z") + r"u^\top"),
    (LAYER, slope("u") + "=" + slope("z") + "U"),
    ("z = 3u", r"\frac{\partial^2 J}{\partial u^2} = 0 \cdot" + slope("z")),
    ("z = 3u", r"\frac{\partial}{\partial u}" + slope("z") + "= 0 \\cdot" + slope("u")),
    ("z = t^2", r"\frac{dJ}{dt} =" + slope("t") + "+ 2t" + slope("z")),
    (SQUARE, rf"{VEC}(EFG) = (E \otimes G^\top) {VEC}(F)"),
    (r"\mathbf{u} \otimes \mathbf{v} = \mathbf{u} \mathbf{v}^\top",),
    (r"V \otimes W = W \otimes V",),
    ("!The matrix $Q$ has orthonormal columns.", r"Q Q^\top u = u"),
    (SPACE, r"u \cdot v \times w = (u \cdot v) w"),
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
