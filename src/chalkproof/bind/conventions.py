"""What letters usually mean, where a document does not say."""

import math

from chalkproof.bind.keys import Key
from chalkproof.syntax.vocabulary import INDEX_LETTERS

CONSTANTS_OF_INTEGRATION = frozenset("CcK")
RENAMED_CONSTANT = "C"  # it may take in other constants from line to line
MATRICES = frozenset("ABEI")
IDENTITIES = frozenset("IE")
COUNTERS = INDEX_LETTERS - {"n", "m"}  # those two are more often sizes
SIZES = frozenset("nNmMdDkK")
DEVIATIONS = frozenset({r"\sigma", "s"})  # named by their squares
SMALL = frozenset({r"\epsilon", r"\varepsilon", r"\delta", "h"})
ORDERS = frozenset({r"\Theta", r"\Omega", r"\omega"})  # of growth, beside O and o
PARAMETERS = frozenset("abckCK")
COEFFICIENTS = frozenset({*"abckmnABC", r"\alpha", r"\beta", r"\lambda", r"\omega"})
SCALARS = frozenset({*"CKLNTZ", r"\alpha", r"\beta", r"\epsilon", r"\eta", r"\lambda", r"\tau"})
UNKNOWNS = frozenset("xt")  # a formula for one of these is a worked example, and no definition
VARIABLES = ("x", r"\theta")  # what a function is of
ARGUMENTS = frozenset({*"xytu", r"\theta"})  # what is integrated over
COORDINATES = frozenset("xy")
GROWING = frozenset("nNm")  # in O-notation they tend to infinity
PRIMED = frozenset("fghsuvwxyz")  # a prime on one of these is a derivative
MOVING = frozenset({*"puvxyzEFHKPSTUVW", r"\theta", r"\phi", r"\varphi"})  # seldom constant in time
ENERGIES = frozenset("EHLTUV")  # functions of the state, though no argument is written
DEPENDENT = {"x": frozenset("y")}  # what a total derivative by each letter may move
TIME = "t"
RANDOM = frozenset({"x", "y", "z", r"\epsilon", r"\varepsilon"})
FIXED = frozenset({"a", "b", "c", r"\mu"})
PASSED_AS_FUNCTIONS = frozenset("pqPQfg")
WITH_HIDDEN_PARAMETERS = frozenset("pqPQE")  # densities and energies
ORTHOGONAL = frozenset("uvqrp")
OPERATORS = frozenset({*"JLSR", r"\sigma"})  # with an axis below: spins and rotations
ELEMENTS = frozenset({*"abcghrstuvwxyz", r"\sigma", r"\tau", r"\rho", r"\alpha", r"\beta"})
QUATERNIONS = frozenset({*"ijkpq", r"\mathrm{i}", r"\mathrm{j}", r"\mathrm{k}"})
NUMBER_SETS = frozenset(rf"\mathbb{{{letter}}}" for letter in "NZQRC")
IMAGINARY = frozenset({"i", r"\mathrm{i}", r"\mathrm{j}"})
UNIT_LETTERS = (r"\mathrm{i}", r"\mathrm{j}", "i", "j")
IMAGINARY_UNITS = {letter: f"{letter}^2 = -1" for letter in "ij"}  # as a report lists each
COMPLEX_LETTERS = frozenset("zw")  # in a section about complex numbers
REAL_LETTERS = frozenset({*"xytrkmnNT", r"\theta", r"\phi", r"\varphi", r"\omega", r"\Omega"})
CIRCUIT_LETTERS = frozenset({*"RLC", r"\tau"})  # real, beside a frequency ω
LG = {base: rf"\lg x = \log_{{{base}}} x" for base in (2, 10)}
SEQUENCE_CAPITALS = frozenset("ABFGHSUWXYZ")  # as in X[k]; every small letter is one too
MOMENTS = {"E": "mean", "V": "variance", "var": "variance", "cov": "covariance"}

EULER, PI = Key("e"), Key(r"\pi")
VALUES = {EULER: math.e, PI: math.pi}
LOGISTIC, GAMMA = Key(r"\sigma", call="#"), Key(r"\Gamma", call="#")
KRONECKER = Key(r"\delta", "#,#")
# Each with the formula that a report lists for it.
BUILT_IN = {
    EULER: r"e = \exp(1)",
    PI: r"\pi = 3.14159\dots",
    LOGISTIC: r"\sigma(z) = \frac{1}{1 + e^{-z}}",
    GAMMA: r"\Gamma(n + 1) = n!",
    KRONECKER: r"\delta_{ij} = \mathbb{1}[i = j]",
}
UNITS = frozenset([*"ACFHJKNTVWgms", r"\Omega"])
ABSORBING = frozenset({*"CKOo", r"\Theta", r"\Omega"})  # a term that may take others in
SYMMETRIC = frozenset({r"\Sigma", r"\Lambda"})
INDETERMINATES = frozenset({"t", "x", r"\lambda"})
