"""The oracle's terms as LaTeX, with only the brackets that an author would need."""

from soundness.trees import RELATIONS, SCALAR, head_of, shape

_SIGNS = dict(zip(RELATIONS, ("=", r"\ne", "<", r"\le", ">", r"\ge"), strict=True))
_NAMES = {"tau": r"\tau", "pi": r"\pi", "oo": r"\infty", "theta": r"\theta"}
_FORMS = {
    "div": r"\frac{%s}{%s}",
    "sqrt": r"\sqrt{%s}",
    "cbrt": r"\sqrt[3]{%s}",
    "abs": r"\left| %s \right|",
    "floor": r"\lfloor %s \rfloor",
    "binom": r"\binom{%s}{%s}",
    "delta": r"\delta_{%s,%s}",
    "cases": r"\begin{cases} %s & %s \\ %s & \text{otherwise} \end{cases}",
}
_OPERATOR_NAMES = ("sign", "erf", "tr", "diag")
_REDUCTIONS = {"sum": r"\sum", "prod": r"\prod", "largest": r"\max"}
_LOOSE = ("add", "sub", "neg", "odot")
_OPEN = (*_LOOSE, *_REDUCTIONS, "diff", "int")  # these would take in a factor that follows


def latex(tree):
    match tree:
        case int() | str():
            return _NAMES.get(tree, str(tree))
        case (relation, left, right) if relation in RELATIONS:
            return f"{latex(left)} {_SIGNS[relation]} {latex(right)}"
        case ("add" | "sub" as head, left, right):
            first = _bracket(left, ("odot",))
            return f"{first} {'+' if head == 'add' else '-'} {_bracket(right, _LOOSE)}"
        case ("neg", inner):
            return "-" + _bracket(inner, _LOOSE)
        case ("mul", left, right):
            first = _bracket(left, _OPEN)
            second = _bracket(right, _OPEN if shape(left) == SCALAR else (*_OPEN, "mul"))
            call_like = second[0] == "(" and shape(left) == SCALAR
            dotted = call_like or second[0].isdigit() or second.startswith(r"\frac")
            return first + (r" \cdot " if dotted else " ") + second
        case ("odot", left, right):
            return rf"{_base(left)} \odot {_base(right)}"
        case ("pow", base, exponent):
            return f"{_base(base)}^{{{latex(exponent)}}}"
        case ("T", inner):
            return _base(inner) + r"^\top"
        case ("inv", inner):
            return _base(inner) + "^{-1}"
        case ("fact", inner):
            return _base(inner) + "!"
        case ("norm", inner):
            return rf"\left\| {latex(inner)} \right\|" + ("" if 1 in shape(inner) else "_F")
        case ("at", base, *indices):
            return f"{_base(base)}_{{{','.join(map(latex, indices))}}}"
        case (head, index, low, high, body, *filters) if head in _REDUCTIONS:
            below = ", ".join([f"{index}={latex(low)}", *map(latex, filters)])
            return f"{_REDUCTIONS[head]}_{{{below}}}^{{{latex(high)}}} {_bracket(body, _LOOSE)}"
        case ("int", variable, low, high, body):
            limits = f"_{{{latex(low)}}}^{{{latex(high)}}}"
            return rf"\int{limits} {_bracket(body, _OPEN)} \, d{latex(variable)}"
        case ("diff", body, variable):
            return rf"\frac{{\partial}}{{\partial {latex(variable)}}} \left[ {latex(body)} \right]"
        case ("cases", test, then, otherwise):
            return _FORMS["cases"] % (latex(then), latex(test), latex(otherwise))
        case (head, *parts) if head in _FORMS:
            return _FORMS[head] % tuple(map(latex, parts))
    head, *parts = tree
    command = rf"\operatorname{{{head}}}" if head in _OPERATOR_NAMES else "\\" + head
    return f"{command}({', '.join(map(latex, parts))})"


def _bracket(tree, heads):
    return f"({latex(tree)})" if head_of(tree) in heads else latex(tree)


def _base(tree):
    return f"({latex(tree)})" if isinstance(tree, tuple) else latex(tree)
