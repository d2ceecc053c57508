"""The built-in functions: their arity and how they are spelt."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Function:
    """`spellings` are the words that authors write, the usual one first; none if it has a notation.

    An `entrywise` function of one argument applies to each entry of a matrix. With more arguments
    they are scalars or share one shape.
    """

    spellings: tuple[str, ...] = ()
    arity: int | None = 1  # None: two or more
    entrywise: bool = True


FUNCTIONS: dict[str, Function] = {
    "exp": Function(("exp",)),
    "log": Function(("log", "ln")),  # natural; another base is a quotient of two
    "sqrt": Function(),
    "root": Function(arity=2),  # (x, n); real for negative x when n is odd
    "abs": Function(("abs",)),
    "sign": Function(("sign", "sgn")),
    "floor": Function(),
    "ceil": Function(),
    "sigmoid": Function(("sigmoid", "sigm", "logistic", "expit")),
    "sin": Function(("sin",)),
    "cos": Function(("cos",)),
    "tan": Function(("tan",)),
    "cot": Function(("cot",)),
    "sec": Function(("sec",)),
    "csc": Function(("csc",)),
    "arcsin": Function(("arcsin", "asin")),
    "arccos": Function(("arccos", "acos")),
    "arctan": Function(("arctan", "atan")),
    "sinh": Function(("sinh",)),
    "cosh": Function(("cosh",)),
    "tanh": Function(("tanh",)),
    "coth": Function(("coth",)),
    "sech": Function(("sech",)),
    "arsinh": Function(("arsinh", "arcsinh", "asinh")),
    "arcosh": Function(("arcosh", "arccosh", "acosh")),
    "artanh": Function(("artanh", "arctanh", "atanh")),
    "erf": Function(("erf",)),
    "gamma": Function(),
    "factorial": Function(),  # of an integer ≥ 0
    "binomial": Function(arity=2),  # (n, k) for an integer k; 0 when k < 0; n is any real
    "max": Function(("max",), arity=None),
    "min": Function(("min",), arity=None),
    "delta": Function(arity=2, entrywise=False),  # Kronecker's, of two integers
    "hadamard": Function(arity=2),
    "transpose": Function(entrywise=False),
    "trace": Function(("tr", "Tr", "trace"), entrywise=False),
    "det": Function(("det",), entrywise=False),
    "diag": Function(("diag", "Diag"), entrywise=False),  # a column to a diagonal matrix
    "norm": Function(entrywise=False),  # the root of the sum of the squared entries
}

BY_SPELLING = {word: name for name, entry in FUNCTIONS.items() for word in entry.spellings}

# The names of calls that are written out in a claim, and that a derivation keeps whole.
NORMAL_DENSITY = r"\mathcal{N}(# \mid #,#)"  # of a value, with a mean and a variance
SOFTMAX = r"\operatorname{softmax}(#)"  # of a vector, or of each row of a matrix
