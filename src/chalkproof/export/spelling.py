"""How NumPy, or the runtime, spells each operation and each number."""

from fractions import Fraction

from chalkproof.errors import ChalkproofError
from chalkproof.export.code import Binding, Code, atom, negated
from chalkproof.export.zeros import LOG_OF_BASE

_SAME_NAME = (
    "exp log log1p expm1 abs sign floor ceil sin cos tan arcsin arccos arctan sinh cosh tanh"
)
FUNCTIONS: dict[str, str] = {
    **{name: f"np.{name}({{}})" for name in _SAME_NAME.split()},
    **{name: f"_{name}({{}})" for name in ("sigmoid", "softplus", "sech", "logcosh", "log1mexp")},
    **{name: f"_{name}({{}}, {{}})" for name in ("root", "power_slope", "binomial", "logbinomial")},
    **{name: f"np.{name}" for name in ("pi", "inf", "nan")},
    **{f"ar{name}": f"np.arc{name}({{}})" for name in ("sinh", "cosh", "tanh")},
    "log1p_exp": "_log1p_exp({}, {})",
    "max": "np.maximum({}, {})",
    "min": "np.minimum({}, {})",
    "and": "np.logical_and({}, {})",
    "or": "np.logical_or({}, {})",
    "where": "np.where({}, {}, {})",
    "delta": "np.equal({}, {}).astype(dtype)",
    "logaddexp": "np.logaddexp({}, {})",
    LOG_OF_BASE: "np.log({})",
    "logabs": "np.log(np.abs({}))",
    "erf": "_each(math.erf, {})",
    "gamma": "_each(math.gamma, {})",
    "loggamma": "_each(math.lgamma, {})",
}

# The function that gives each of these, at one more than its argument.
OF_NEXT = {"factorial": "gamma", "logfactorial": "loggamma"}

SOFTMAX_METHODS = {"log_softmax": "log", "logsumexp": "logsumexp"}

ON_MATRICES = {
    "inverse": "np.linalg.inv({})",
    "det": "np.linalg.det({})",
    "logdet": "_logdet({})",
    "logabsdet": "np.linalg.slogdet({})[1]",
}


def literal(value: Fraction) -> Code:
    if value < 0:
        return negated(literal(-value))
    if value != 0 and not Fraction(1, 10**300) < value < 10**300:
        raise ChalkproofError(
            "cannot export: a number in the model is too large or small for NumPy"
        )
    if value.denominator == 1 and value < 2**31:
        return atom(str(value))
    if value.denominator < 1000 and Fraction(repr(float(value))) != value:
        return Code(f"{value.numerator} / {value.denominator}", binding=Binding.PRODUCT, view=True)
    return atom(repr(float(value)))
