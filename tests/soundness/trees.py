"""The oracle's own terms: nested tuples `(head, *parts)`, whose leaves are integers and names."""

import ast

SCALAR = (1, 1)
SHAPES = dict.fromkeys("uv", ("N", 1)) | dict.fromkeys("ABSPQI", ("N", "N")) | {"X": ("M", "N")}
FAMILIES = ("a", "b", "c", "w", "s", "m", "tau")
RELATIONS = ("=", "!=", "<", "<=", ">", ">=")

_OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow",
    ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip


def read(text):
    """A tree from Python's syntax. `a[i]` is `("at", "a", "i")`."""
    return _from_syntax(ast.parse(text.strip(), mode="eval").body)


def _from_syntax(node):
    match node:
        case ast.Constant(leaf) | ast.Name(leaf):
            return leaf
        case ast.UnaryOp(ast.USub(), operand):
            head, parts = "neg", [operand]
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            head, parts = _OPERATORS[type(operator)], [left, right]
        case ast.Subscript(base, ast.Tuple(indices)):
            head, parts = "at", [base, *indices]
        case ast.Subscript(base, index):
            head, parts = "at", [base, index]
        case ast.Call(ast.Name(head), parts):
            pass
    return (head, *map(_from_syntax, parts))


def head_of(tree):
    return tree[0] if isinstance(tree, tuple) else None


def subtrees(tree):
    yield tree
    if isinstance(tree, tuple):
        for part in tree[1:]:
            yield from subtrees(part)


def names(tree):
    return sorted({leaf for leaf in subtrees(tree) if isinstance(leaf, str)})


def substitute(tree, values):
    if isinstance(tree, tuple):
        return (tree[0], *(substitute(part, values) for part in tree[1:]))
    return values.get(tree, tree)


def replace(tree, path, new):
    if not path:
        return new
    place = path[0]
    return (*tree[:place], replace(tree[place], path[1:], new), *tree[place + 1 :])


def operands(tree, path=()):
    """Each subterm with its path, but for indices, bounds and variables of calculus."""
    yield path, tree
    match tree:
        case ("sum" | "prod" | "largest" | "int", *_):
            places = [4]
        case ("diff", *_):
            places = [1]
        case ("at" | "delta", *_) | int() | str():
            places = []
        case ("cases", *_):
            places = [2, 3]
        case _:
            places = range(1, len(tree))
    for place in places:
        yield from operands(tree[place], (*path, place))


class IllShaped(Exception):
    pass


def _require(condition, result):
    if not condition:
        raise IllShaped
    return result


def shape(tree):
    match tree:
        case int() | str():
            return SHAPES.get(tree, SCALAR)
        case ("at", base, *indices):
            rank = sum(size != 1 for size in shape(base))
            return _require(base in FAMILIES or rank == len(indices), SCALAR)
        case ("sum", _, _, _, body, *_):
            return shape(body)
    head, parts = tree[0], [shape(part) for part in tree[1:]]
    first, last = parts[0], parts[-1]
    square = first[0] == first[1] != 1
    match head:
        case "add" | "sub" | "neg" | "=":
            return _require(first == last, first)
        case "mul" | "diff" if SCALAR in parts:
            return last if first == SCALAR else first
        case "mul":
            return _require(first[1] == last[0], (first[0], last[1]))
        case "div":
            return _require(last == SCALAR, first)
        case "T":
            return _require(first != SCALAR, first[::-1])
        case "inv":
            return _require(square, first)
        case "tr" | "det":
            return _require(square, SCALAR)
        case "norm":
            return _require(first != SCALAR, SCALAR)
        case "odot":
            return _require(first == last != SCALAR, first)
        case "diag":
            return _require(first == ("N", 1), ("N", "N"))
    return _require(all(part == SCALAR for part in parts), SCALAR)


def well_shaped(tree):
    try:
        shape(tree)
    except IllShaped:
        return False
    return True
