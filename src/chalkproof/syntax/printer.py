"""Terms to LaTeX that reads back as the same term."""

import re
from fractions import Fraction
from itertools import islice, pairwise

from chalkproof.syntax.vocabulary import BUILT_IN_LETTERS, FUNCTION_LETTERS, plain
from chalkproof.terms import tree as t
from chalkproof.terms.functions import FUNCTIONS
from chalkproof.terms.shapes import shape_of
from chalkproof.terms.traverse import children, free_names, walk
from chalkproof.terms.tree import ONE, UNNAMED_SIZE, Condition, Node, Ref, Term

RELATIONS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
NORM_INDEX = r"\text{entry}"  # what a 1-norm or an ∞-norm runs over
_CONSTANTS = {"e": "e", "pi": r"\pi", "infinity": r"\infty"}
_FENCES = {
    "abs": ("|", "|"),
    "norm": (r"\|", r"\|"),
    "floor": (r"\lfloor ", r" \rfloor"),
    "ceil": (r"\lceil ", r" \rceil"),
}
_DENSITIES = ("p", "P", "q", "Q", r"\text{Pr}", r"\text{Prob}")
_BARRED = ("abs", "norm")
_COMMANDS = "exp log sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth max min det"
_HEADS = {name: "\\" + name for name in _COMMANDS.split()} | {
    function: letter for letter, function in BUILT_IN_LETTERS.items()
}
_TALL = re.compile(r"\\(frac|sum|prod|int|begin|binom)(?![a-zA-Z])")
_LABELLED = re.compile(
    r"(?P<stem>[^_]+)_\{(?P<label>[^#]*\|[^#]*?)\}(?P<above>.*?)\((?P<call>#.*)\)"
)
_SCRIPTED = re.compile(r"[_^]\{(\w)\}", re.ASCII)


def latex(node: Node) -> str:
    return with_bare_scripts(_condition(node) if isinstance(node, Condition) else _term(node))


def with_bare_scripts(text: str) -> str:
    """`x_{n}` as `x_n`."""
    return _SCRIPTED.sub(lambda found: found[0][0] + found[1], text)


def natural_as_ln(text: str) -> str:
    r"""For a document in which a plain `\log` has another base."""
    return re.sub(r"\\log(?![_a-zA-Z])", r"\\ln", text)


def fill(name: str, arguments: list[str]) -> str:
    """A symbol's name with its arguments in place."""
    first, *rest = name.split("#")
    return first + "".join(a + piece for a, piece in zip(arguments, rest, strict=True))


def _term(term: Node) -> str:
    match term:
        case t.Num(value):
            return _number(value)
        case t.Const(name):
            return _CONSTANTS[name]
        case t.Ref(name, args):
            name = _without_evident_label(name, args)
            head, mark, tail = name.partition("(#")
            spaced = name if head.endswith("{") else head + mark + tail.replace(",", ", ")
            return _indices(fill(spaced, [_term(arg) for arg in args]))
        case t.Add((first, *rest)):
            text = _bracket(first) if isinstance(first, t.Add) else _term(first)
            for item in rest:
                negative = isinstance(item, t.Neg)
                text += " - " + _summand(item.term) if negative else " + " + _summand(item)  # type: ignore[attr-defined]
            return text
        case t.Neg(inner):
            return "-" + _summand(inner)
        case t.Mul(factors):
            return _product(factors)
        case t.Div(t.Call("log") as logarithm, t.Call("log", (t.Num() as radix,))):
            return rf"\log_{{{_term(radix)}}}" + _term(logarithm).removeprefix(r"\log")
        case t.Div(top, bottom):
            return rf"\frac{{{_term(top)}}}{{{_term(bottom)}}}"
        case t.Pow(base, exponent):
            return f"{_base(base)}^{{{_exponent(exponent)}}}"
        case t.Call(function, args):
            return _call(function, args)
        case t.Entry(matrix, row, column):
            place = [row] if column == ONE and shape_of(matrix)[1] == ONE else [row, column]
            bare = isinstance(matrix, t.Ref) and "_" not in matrix.name
            whole = _term(matrix) if bare else _bracket(matrix)
            return _indices(f"{whole}_{{{','.join(map(_term, place))}}}")
        case t.Kronecker(left, right):
            return rf"({_bracket(left)} \otimes {_bracket(right)})"
        case t.Stacked(matrix):
            return r"\operatorname{vec}" + _bracket(matrix)
        case t.Matrix(rows) | t.Blocks(rows):
            grid = r" \\ ".join(" & ".join(map(_term, row)) for row in rows)
            return rf"\begin{{pmatrix}} {grid} \end{{pmatrix}}"
        case t.Identity(Ref(name)) if name.startswith(UNNAMED_SIZE):
            return "I"
        case t.Identity(size):
            return f"I_{{{_term(size)}}}"
        case t.Tabulate(row, column, (_, columns), body):
            place = [row] if columns == ONE else [row, column]
            return f"{_fence(_term(body), '[', ']')}_{{{','.join(map(_term, place))}}}"
        case t.Reduce(operator, Ref(name), body=t.Call("abs", (t.Entry(vector),))) if (
            name == NORM_INDEX
        ):
            return _call("norm", (vector,)) + ("_1" if operator == "sum" else r"_\infty")
        case t.Reduce(operator, index, _, Ref(name), body, None) if name.startswith(UNNAMED_SIZE):
            return rf"\{operator}_{{{_term(index)}}} {_summand(body)}"
        case t.Reduce(operator, index, _, Ref(name), body, t.Compare(left=left) as test) if (
            name.startswith(UNNAMED_SIZE) and left == index
        ):
            return rf"\{operator}_{{{_condition(test)}}} {_summand(body)}"
        case t.Reduce() if ordered := _ordered(term):
            return ordered
        case t.Reduce(operator, index, low, high, body, where):
            tests = where.conditions if isinstance(where, t.AllOf) else filter(None, [where])
            limits = ", ".join([f"{_term(index)}={_term(low)}", *map(_condition, tests)])
            return rf"\{operator}_{{{limits}}}^{{{_term(high)}}} {_summand(body)}"
        case t.Cases(((t.ONE, t.Compare() as holds), (t.ZERO, None))):
            return r"\mathbb{1}" + _fence(_condition(holds), "[", "]")
        case t.Cases(branches):
            rows_ = (
                f"{_term(value)} & " + (_condition(test) if test else r"\text{otherwise}")
                for value, test in branches
            )
            return r"\begin{cases} " + r" \\ ".join(rows_) + r" \end{cases}"
        case t.Integral(variable, low, high, body):
            limits = f"_{{{_term(low)}}}^{{{_term(high)}}}"
            return rf"\int{limits} {_summand(body)} \, d{_term(variable)}"
        case t.Limit(variable, target, body, side):
            approach = _term(target) + {0: "", 1: "^{+}", -1: "^{-}"}[side]
            return rf"\lim_{{{_term(variable)} \to {approach}}} {_summand(body)}"
        case t.Partial(t.Ref() | t.Entry() as body, variable):
            return rf"\frac{{\partial {_term(body)}}}{{\partial {_term(variable)}}}"
        case t.Partial(t.Pow(t.Ref(name), t.TWO) as body, variable) if name.startswith(r"\sigma"):
            return rf"\frac{{\partial {_term(body)}}}{{\partial {_term(variable)}}}"
        case t.Partial(t.Partial(t.Ref() as body, first), second):
            return _second_derivative(body, first, second)
        case t.Partial(body, variable):
            operand = _term(body) if _is_closed(body) else _bracket(body)
            return rf"\frac{{\partial}}{{\partial {_term(variable)}}} {operand}"
        case t.Derivative(variable, body):
            return _term(t.At(t.Partial(body, variable), variable, t.ZERO))
        case t.At(body, variable, value) if variable == value:  # it is only held fixed
            return _term(body)
        case t.At(body, variable, value):
            return rf"\left. {_summand(body)} \right|_{{{_term(variable)} = {_term(value)}}}"
    raise TypeError(term)


def _without_evident_label(name: str, args: tuple[Term, ...]) -> str:
    """`p_{y|x}(y|x)` as `p(y|x)`. In `p_{y|x}(a|b)` the label says what the arguments do not."""
    if not (found := _LABELLED.fullmatch(name)) or plain(found["stem"]) not in _DENSITIES:
        return name
    label, rest = "", iter(args[found["above"].count("#") :])
    for piece in re.split("([|,;])", found["call"]):
        letters = (letter for arg in islice(rest, piece.count("#")) for letter in _letters(arg))
        label += "".join(dict.fromkeys(letters)) if "#" in piece else piece
    is_evident = label == found["label"].replace(" ", "")
    return f"{found['stem']}{found['above']}({found['call']})" if is_evident else name


def _letters(node: Node) -> list[str]:
    """Those of its names, with no fonts and no scripts."""
    match node:
        case t.Ref(name, args):
            passed = args[name.partition("(#")[0].count("#") :] if name.endswith(")") else ()
            stem = plain(re.split(r"[_^(']", name)[0])
            return [stem, *(letter for arg in passed for letter in _letters(arg))]
        case t.Const("e" | "pi" as name):
            return [_CONSTANTS[name]]
        case t.Entry(matrix):
            return _letters(matrix)
    return [letter for child in children(node) for letter in _letters(child)]


def _ordered(outer: t.Reduce) -> str | None:
    """Nested sums as one over `1 ≤ i < j ≤ n`, if that is what the innermost filter says."""
    inner, indices = outer, [outer.index]
    while inner.where is None and isinstance(inner.body, t.Reduce):
        inner = inner.body
        indices.append(inner.index)
        if (inner.operator, inner.low, inner.high) != (outer.operator, outer.low, outer.high):
            return None
    if not isinstance(inner.where, t.AllOf) or len(inner.where.conditions) != len(indices) + 1:
        return None
    text, links = _term(outer.low), pairwise([outer.low, *indices, outer.high])
    for test, link in zip(inner.where.conditions, links, strict=True):
        if not isinstance(test, t.Compare) or (test.left, test.right) != link:
            return None
        text += f" {RELATIONS[test.relation]} {_term(test.right)}"
    return rf"\{outer.operator}_{{{text}}} {_summand(inner.body)}"


def _second_derivative(body: Term, first: Term, second: Term) -> str:
    below = rf"\partial {_term(second)} \, \partial {_term(first)}"
    if shape_of(first) != t.SCALAR:
        below = rf"\partial {_term(first)} \, \partial {_base(second)}^\top"
    elif first == second:
        below = rf"\partial {_base(first)}^2"
    return rf"\frac{{\partial^2 {_term(body)}}}{{{below}}}"


def _indices(text: str) -> str:
    """`A_{i,j}` as `A_{ij}`, where no doubt can arise."""
    return re.sub(r"_\{([a-z]),([a-z])\}", r"_{\1\2}", text)


def _number(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    for digits in range(1, 40):
        if (scaled := abs(value) * 10**digits).denominator == 1:
            figures = str(scaled).rjust(digits + 1, "0")
            return f"{'-' * (value < 0)}{figures[:-digits]}.{figures[-digits:]}"
    return rf"\frac{{{value.numerator}}}{{{value.denominator}}}"


def _fence(text: str, left: str, right: str) -> str:
    if _TALL.search(text) or ("|" in left and "|" in text):
        return rf"\left{left.strip()} {text} \right{right.strip()}"
    return left + text + right


def _bracket(term: Term) -> str:
    return _fence(_term(term), "(", ")")


def _summand(term: Term) -> str:
    return _bracket(term) if isinstance(term, t.Add | t.Neg) else _term(term)


def _exponent(term: Term) -> str:
    match term:
        case t.Div(t.Num() | t.Ref() as top, t.Num() as bottom):
            return f"{_term(top)}/{_term(bottom)}"
        case t.Neg(t.Div(t.Num() | t.Ref(), t.Num()) as inner):
            return "-" + _exponent(inner)
        case t.Ref("T"):
            return r"1 \cdot T"  # a bare T would be read as a transpose
    return _term(term)


def _base(term: Term) -> str:
    match term:
        case t.Ref(name) if "^" not in name and "'" not in name:
            return _term(term)
        case t.Num(value) if not _TALL.search(_number(value)):
            return _term(term)
        case t.Entry(t.Ref(name)) if "_" not in name and "^" not in name:
            return _term(term)
        case t.Const() | t.Matrix() | t.Identity():
            return _term(term)
        case t.Call(function) if function in (*_FENCES, *BUILT_IN_LETTERS.values()):
            return _term(term)
    return _bracket(term)


def _is_closed(term: Term) -> bool:
    """Whether the printed term ends where it seems to, so that a factor may follow it."""
    match term:
        case t.Add() | t.Neg() | t.Mul() | t.Reduce() | t.Limit() | t.At() | t.Derivative():
            return False
        case t.Partial(t.Ref() | t.Entry() | t.Partial(t.Ref())):
            return True
        case t.Partial() | t.Call("hadamard"):
            return False
    return True


def _product(factors: tuple[Term, ...]) -> str:
    text = ""
    for place, factor in enumerate(factors):
        last = place == len(factors) - 1
        if _is_closed(factor) or (last and isinstance(factor, t.Reduce | t.Limit | t.Partial)):
            piece = _term(factor)
        else:
            piece = _bracket(factor)
        if not last and piece.startswith(r"\log"):
            logarithm = factor.numerator if isinstance(factor, t.Div) else factor
            if isinstance(logarithm, t.Call) and _is_bare_log(logarithm):
                piece = piece.partition(" ")[0] + _bracket(logarithm.args[0])
        text += (_joint(factors[place - 1], factor, piece) if place else "") + piece
    return text


def _joint(before: Term, factor: Term, piece: str) -> str:
    bracketed = piece.startswith(("(", r"\left("))
    callable_ = isinstance(before, t.Ref) and before.name.partition("_")[0] in (
        *FUNCTION_LETTERS,
        *BUILT_IN_LETTERS,
    )
    mixed_number = (
        isinstance(before, t.Num) and isinstance(factor, t.Div) and not free_names(factor)
    )
    return r" \cdot " if piece[0].isdigit() or mixed_number or (bracketed and callable_) else " "


def _is_bare_log(call: t.Call) -> bool:
    return call.function == "log" and isinstance(call.args[0], t.Ref | t.Entry | t.Num | t.Div)


def _call(function: str, args: tuple[Term, ...]) -> str:
    texts = [_term(arg) for arg in args]
    match function:
        case "transpose":
            return _base(args[0]) + r"^\top"
        case "sqrt":
            return rf"\sqrt{{{texts[0]}}}"
        case "root":
            return rf"\sqrt[{texts[1]}]{{{texts[0]}}}"
        case "binomial":
            return rf"\binom{{{texts[0]}}}{{{texts[1]}}}"
        case "factorial":
            return _base(args[0]) + "!"
        case "delta":
            return _indices(rf"\delta_{{{texts[0]},{texts[1]}}}")
        case "hadamard":
            left, right = (_term(a) if _is_closed(a) else _bracket(a) for a in args)
            is_run = isinstance(args[0], t.Call) and args[0].function == function
            return rf"{texts[0] if is_run else left} \odot {right}"
        case "log" if _is_bare_log(t.Call(function, args)):
            return r"\log " + texts[0]
    if function in _BARRED:
        texts[0] = _with_sized_bars(args[0], texts[0])
    if function == "norm" and ONE not in shape_of(args[0]):
        return _fence(texts[0], *_FENCES[function]) + "_F"
    if function in _FENCES:
        return _fence(texts[0], *_FENCES[function])
    head = _HEADS.get(function) or rf"\operatorname{{{FUNCTIONS[function].spellings[0]}}}"
    return head + _fence(", ".join(texts), "(", ")")


def _with_sized_bars(term: Term, text: str) -> str:
    """Between bars, a plain bar could open or close, so each says which it does."""
    for inner in walk(term):
        if isinstance(inner, t.Call) and inner.function in _BARRED:
            bar, inside = _FENCES[inner.function][0], _term(inner.args[0])
            text = text.replace(bar + inside + bar, rf"\left{bar} {inside} \right{bar}")
    return text


def _condition(condition: Condition) -> str:
    match condition:
        case t.Compare(relation, left, right):
            return f"{_term(left)} {RELATIONS[relation]} {_term(right)}"
        case t.OneOf(term, values):
            return rf"{_term(term)} \in \{{{', '.join(map(_term, values))}\}}"
        case t.AllOf((t.Compare("<" | "<=") as low, t.Compare("<" | "<=") as high)) if (
            low.right == high.left
        ):
            return f"{_condition(low)} {RELATIONS[high.relation]} {_term(high.right)}"
        case t.AllOf(conditions):
            return r" \land ".join(map(_condition, conditions))
        case t.AnyOf(conditions):
            return r" \lor ".join(map(_condition, conditions))
        case t.Definite(matrix, strict):
            return _term(matrix) + (r" \succ 0" if strict else r" \succeq 0")
        case t.ForAll(_, _, inner):
            return _condition(inner)  # in an assumption, a bare index ranges over all its values
    raise TypeError(condition)
