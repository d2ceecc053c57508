"""From index form to whole-array code, in NumPy's words: broadcasting, contractions and solves."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce

from chalkproof.export import tensors as x
from chalkproof.export.arrays import Array, contracted, einsum, joint_axes, summed
from chalkproof.export.backends import Backend
from chalkproof.export.code import Code, atom, call, infix, listed, negated, suffix
from chalkproof.export.fused import OF_LOG_SOFTMAX, Blend, find_blend, find_softmax_error
from chalkproof.export.patterns import argument, is_condition, is_constant
from chalkproof.export.plan import Plan
from chalkproof.export.spelling import FUNCTIONS, OF_NEXT, ON_MATRICES, SOFTMAX_METHODS, literal
from chalkproof.export.subscripts import guarded, subscript
from chalkproof.export.tensors import Axis, Bound, Expr, Input, Item, Op, Span, Table
from chalkproof.export.tiles import Tiling
from chalkproof.export.zeros import LOGGED, weights_among


class Compiler:
    """Also notes, for the code that it makes, the author's names, the shapes and the sizes used."""

    def __init__(
        self, plan: Plan, names: Mapping[Input, str], tiling: Tiling | None, backend: Backend
    ) -> None:
        self.backend = backend
        self.has_gradients = bool(plan.variables)
        self.tiling = tiling
        self.by_columns = tiling.classes if tiling else set()
        self.row_numbers: dict[Code, None] = {}  # the sample's index, where it is used as a number
        self.names = names
        self.spans = plan.spans
        # Products are laid out like the inputs and the named values, to spare transpositions.
        named = (tuple(axis.span for axis in table.axes) for table in plan.named)
        self.layouts = {*plan.spans.values(), *named}
        self.tables: dict[Table, Array] = {}
        self.named: dict[Code, Table] = {}
        self.shapes: dict[Code, tuple[Axis, ...]] = {}

    def size(self, bound: Bound) -> str:
        if bound.size is None:
            return str(bound.offset)
        sign = "+" if bound.offset > 0 else "-"
        return self.names[bound.size] + (f" {sign} {abs(bound.offset)}" if bound.offset else "")

    def shape(self, spans: Sequence[Span]) -> str:
        return f"({', '.join(self.size(span.length) for span in spans)}{',' * (len(spans) == 1)})"

    def whole(self, array: Array, axes: Sequence[Axis]) -> Code:
        """With exactly these axes, repeated along those that it does not depend on."""
        if len(array.axes) == len(axes):
            return array.along(axes)
        lengths = [self._length(axis.span) for axis in axes]
        shape = listed(lengths, "({})" if axes[1:] else "({},)")
        return call("np.full({}, {}, dtype)", shape, array.along(axes))

    def _length(self, span: Span) -> Code:
        """For the samples, that of the tile at hand."""
        if self.tiling and span == self.tiling.span:
            source, dimension = next(iter(self.tiling.inputs.items()))
            return suffix(atom(self.names[source]), f".shape[{dimension}]", view=True)
        return atom(self.size(span.length))

    def exponential(self, code: Code, name: str = "exp") -> Code:
        """`exp` or `expm1`. A softmax has both at hand."""
        if code.template == "{}.log()":
            return suffix(code.operands[0], f".{OF_LOG_SOFTMAX[name]}()")
        return call(FUNCTIONS[name], code)

    def array(self, expr: Expr) -> Array:
        array = self._array(expr)
        self.shapes.setdefault(array.code, array.axes)
        return array

    def _array(self, expr: Expr) -> Array:
        match expr:
            case Axis(_, span):
                stop = self.size(span.high.shifted(1))
                numbers = call("np.arange({}, {})", atom(f"{span.low}.0"), atom(stop))
                if self.tiling and span == self.tiling.span:
                    self.row_numbers[numbers] = None
                return Array(numbers, (expr,))
            case x.Number(value):
                return Array(literal(value))
            case Item():
                return self._item(expr)
            case Op("delta", (Axis() as i, Axis() as j)) if i != j and i.span == j.span:
                side = atom(self.size(i.span.length))
                return Array(call("np.eye({}, dtype=dtype)", side), (i, j))
            case Op(name, (exponent,)) if name in OF_LOG_SOFTMAX and exponent.axes:
                inner = self.array(exponent)
                return Array(self.exponential(inner.code, name), inner.axes)
            case Op(name, (inner,)) if name == LOGGED:
                return self.array(inner)
            case Op(name, (inner,)) if name in OF_NEXT:
                return self.array(x.op(OF_NEXT[name], x.add(inner, x.UNIT)))
            case Op("logaddexp", (a, b, *more)) if more:
                return self.array(x.op("logaddexp", x.op("logaddexp", a, b), *more))
            case Op("add", terms) if blend := find_blend(terms):
                return self._blend(blend)
            case Op("add", terms) if found := find_softmax_error(terms):
                log, t = map(self.array, found)
                softmax = log.code.operands[0]
                return Array(suffix(softmax, ".error({})", t.along(log.axes)), log.axes)
            case Op("add", terms):
                return self._addition(terms)
            case Op("tanh", (z,)) if self._shares_tanh(z):
                return self._of_tanh(z, "value")
            case Op("mul") | Op("pow", (_, x.Number())):
                return self._product(expr)
            case Op("pow", args) if is_constant(expr):  # 2**N as an integer outgrows a float
                if self.backend.has_tensors:
                    return self._infix(self._typed(args[0]), "**", self._typed(args[1]))
                return self._call("float(np.float_power({}, {}))", *map(self.array, args))
            case Op("where", (_, *branches)) if not is_constant(expr):
                plain = all(map(is_constant, branches)) and not self.backend.has_tensors
                condition, *parts = guarded(expr, self.spans)
                arrays = self.array(condition), *map(self._typed, parts)
                return self._call(FUNCTIONS["where"] + ".astype(dtype)" * plain, *arrays)
        assert isinstance(expr, Op)
        return self._operation(expr)

    def _shares_tanh(self, z: Expr) -> bool:
        """For a layer, one exponential is quicker than NumPy's tanh and then its slope."""
        return self.has_gradients and len(z.axes) > 1 and not self.backend.has_tensors

    def _of_tanh(self, z: Expr, method: str) -> Array:
        tanh = self._call("_Tanh({})", self.array(z))
        return Array(suffix(tanh.code, f".{method}()"), tanh.axes)

    def _typed(self, expr: Expr) -> Array:
        """For a library whose functions take no plain numbers, as an array even if it is one."""
        array = self.array(expr)
        if self.backend.has_tensors and is_constant(expr) and not is_condition(expr):
            return Array(call("like.array({})", array.code))
        return array

    def _operation(self, expr: Op) -> Array:
        if expr.name not in FUNCTIONS:
            left, right = map(self._typed if is_constant(expr) else self.array, expr.args)
            return self._infix(left, {"pow": "**", "=": "=="}.get(expr.name, expr.name), right)
        made = self._call(FUNCTIONS[expr.name], *map(self._typed, expr.args))
        if expr.args and is_constant(expr) and not self.backend.has_tensors:
            return Array(call("float({})", made.code))  # a NumPy float64 would widen float32 data
        return made

    def _addition(self, terms: Sequence[Expr]) -> Array:
        first, *rest = sorted(terms, key=lambda term: x.split_coefficient(term)[0] < 0)
        result = self.array(first)
        for term in rest:
            less = x.split_coefficient(term)[0] < 0
            other = self.array(x.neg(term) if less else term)
            result = self._infix(result, "-" if less else "+", other)
        return result

    def _blend(self, blend: Blend) -> Array:
        logit = self._call("_Logit({}, {})", self._typed(blend.z), self._typed(blend.t))
        made = Array(suffix(logit.code, f".{blend.method}()"), logit.axes)
        if blend.rest != x.NOUGHT:
            return self._infix(self.array(blend.rest), "-" if blend.less else "+", made)
        return Array(negated(made.code), made.axes) if blend.less else made

    def _call(self, template: str, *args: Array) -> Array:
        axes = joint_axes(args)
        return Array(call(template, *(arg.along(axes) for arg in args)), axes)

    def _infix(self, left: Array, sign: str, right: Array) -> Array:
        axes = joint_axes([left, right])
        code = infix(left.along(axes), sign, right.along(axes))
        self.shapes.setdefault(code, axes)
        return Array(code, axes)

    def _product(self, expr: Expr) -> Array:
        coefficient, rest = x.split_coefficient(expr)
        if coefficient < 0:
            positive = self.array(x.neg(expr))
            return Array(negated(positive.code), positive.axes)
        factors = x.factors_of(rest)
        ratio = coefficient.as_integer_ratio() if coefficient.denominator < 10 else (coefficient, 1)
        above, below = ([Array(literal(Fraction(n)))] if n != 1 else [] for n in ratio)
        powers = sorted(map(x.split_power, factors), key=lambda power: len(power[0].axes))
        # A product of sizes can outgrow the integers of a library.
        degree = sum(abs(n) for base, n in powers if is_constant(base) and x.inputs(base))
        for base, exponent in powers:
            array = self._typed(base) if degree > 1 else self.array(base)
            if exponent == 2 and (z := argument(base, "sech")) and self._shares_tanh(z):
                array = self._of_tanh(z, "slope")
            elif abs(exponent) != 1:
                array = self._infix(array, "**", Array(literal(abs(exponent))))
            (above if exponent > 0 else below).append(array)
        top, bottom = (
            reduce(lambda a, b: self._infix(a, "*", b), side or [Array(atom("1"))])
            for side in (above, below)
        )
        made = self._infix(top, "/", bottom) if below else top
        for weight in weights_among(factors):
            made = self._call("_weighted({}, {})", made, self.array(x.split_power(weight)[0]))
        return made

    def _item(self, item: Item) -> Array:
        if isinstance(item.source, Input):
            name = self.names[item.source]
            code, spans, indices = atom(name), self.spans.get(item.source, ()), item.indices
            if spans in self.by_columns:
                code = call("np.asfortranarray({})", code)
        else:
            stored = self.table(item.source)
            name, code, spans = "a table", stored.code, tuple(axis.span for axis in stored.axes)
            indices = tuple(item.indices[axis.serial] for axis in stored.axes)
        cuts = [subscript(index, span) for index, span in zip(indices, spans, strict=True)]
        axes = [axis for index in indices for axis in index.axes]
        if None in cuts:
            return self._gathered(name, code, indices, spans)
        if set(cuts) - {":"}:
            code = suffix(code, f"[{', '.join(map(str, cuts))}]", view=True)
        distinct = tuple(dict.fromkeys(axes))
        if len(distinct) < len(axes):
            code = einsum([Array(code, tuple(axes))], distinct)
        return Array(code, distinct)

    def _positions(self, name: str, index: Expr, span: Span) -> Array:
        if isinstance(index, Axis) and index.span == span:
            return Array(call("np.arange({})", self._length(span)), (index,))
        read = [self.names[source] for source in x.inputs(index) if not source.is_size]
        what = read[0] if isinstance(index, Item) and read else f"an index of {name}"
        template = f'_positions("{what}", {{}}, {span.low}, {self.size(span.high)})'
        return self._call(template, self._typed(index))

    def _gathered(
        self, name: str, code: Code, indices: Sequence[Expr], spans: Sequence[Span]
    ) -> Array:
        places = list(zip(indices, spans, strict=True))
        rest: list[Axis] = []
        while isinstance(last := places[-1][0], Axis) and last.span == places[-1][1]:
            if sum(last in index.axes for index in indices) > 1:
                break
            rest.insert(0, last)
            places.pop()
        positions = [self._positions(name, index, span) for index, span in places]
        axes = joint_axes(positions)
        first, *others = (position.along(axes) for position in positions)
        place = listed([first, *others]) if others else first
        return Array(suffix(code, "[{}]", place), (*axes, *rest))

    def table(self, table: Table) -> Array:
        if table not in self.tables:
            array = self.tables[table] = self._table(table)
            self.shapes.setdefault(array.code, array.axes)
            if table.label and not array.code.borrows:
                self.named.setdefault(array.code, table)
        return self.tables[table]

    def _table(self, table: Table) -> Array:
        if table.kind == "entries":
            return self.array(table.body)
        if table.kind == "sum" and table.axes[-1] in table.body.axes:
            return self._contraction(table.axes[-1], x.factors_of(table.body))
        body = self.array(table.body)
        if table.kind in ON_MATRICES:
            return Array(call(ON_MATRICES[table.kind], self.whole(body, table.axes)), table.outer)
        axes = tuple(dict.fromkeys((*body.axes, table.axes[-1])))
        code, position = self.whole(body, axes), axes.index(table.axes[-1])
        if (kind := "max" if table.kind == "peak" else table.kind) in x.NEUTRAL:
            along = [atom(str(position))] if axes[1:] else []
            code = suffix(code, f".{kind}({'axis={}' if along else ''})", *along)
        elif method := SOFTMAX_METHODS.get(table.kind):
            code = suffix(call(f"_Softmax({{}}, axis={position})", code), f".{method}()")
        else:
            code = call(f"_{table.kind}({{}}, axis={position})", code)
        return Array(code, tuple(axis for axis in axes if axis in table.outer))

    def _contraction(self, axis: Axis, factors: Sequence[Expr]) -> Array:
        """The sum of a product, as a product of two arrays wherever there are two factors."""
        if scattered := self._scatter(axis, factors):
            return scattered
        widest = set(max(reversed(factors), key=lambda factor: len(factor.axes)).axes)
        right = [factor for factor in factors if set(factor.axes) == widest]
        left = [factor for factor in factors if factor not in right]
        if not left:
            left, right = right[:-1], right[-1:]
        base, exponent = x.split_power(right[0])
        if not left and exponent == 2 and len(widest) == 1:
            left = right = [base]
        if not left or exponent < 0:
            return summed(self.array(x.mul(*factors)), axis)
        if weights := weights_among(factors):
            return self._weighted_sum(axis, left, right, weights)
        one, other = x.mul(*left), x.mul(*right)
        if factors[0] in right:
            one, other = other, one
        solved = self._solve(axis, one, other) or self._solve(axis, other, one)
        layout = tuple(it.span for it in (*one.axes, *other.axes) if it != axis)
        if layout not in self.layouts and layout[::-1] in self.layouts:
            one, other = other, one
        made = solved or contracted(self.array(one), self.array(other), axis)
        if made.code.template == "{} @ {}" and (tiling := self.tiling):
            if tuple(it.span for it in made.axes) in self.by_columns:
                return Array(call('np.matmul({}, {}, order="F")', *made.code.operands), made.axes)
            # `@` holds the interpreter's lock if its result is small, however long the sum.
            if tiling.on_threads and axis.span == tiling.span and len(made.axes) < 3:
                return Array(call("np.dot({}, {})", *made.code.operands), made.axes)
        return made

    def _weighted_sum(
        self, axis: Axis, left: Sequence[Expr], right: Sequence[Expr], weights: Sequence[Expr]
    ) -> Array:
        """A product of matrices if one of them is made of weights alone, or else term by term."""
        for first, second in ((left, right), (right, left)):
            one, other = x.mul(*first), x.mul(*second)
            rows, columns = ([it for it in side.axes if it != axis] for side in (one, other))
            if set(first) <= set(weights) and not (rows[1:] or columns[1:] or {*rows} & {*columns}):
                a = self.array(one).along((*rows, axis))
                b = self.array(other).along((axis, *columns))
                return Array(call("_weighted_dot({}, {})", a, b), (*rows, *columns))
        return summed(self.array(x.mul(*left, *right)), axis)

    def _solve(self, axis: Axis, inverse: Expr, other: Expr) -> Array | None:
        inverse = x.reveal(inverse)
        if not (isinstance(inverse, Item) and isinstance(table := inverse.source, Table)):
            return None
        if table.kind != "inverse" or inverse.indices != inverse.axes or len(table.axes) != 2:
            return None
        free = next(index for index in inverse.axes if index != axis)
        if (
            free in other.axes
            or len(other.axes) > 2
            or {free.span, axis.span} != {table.axes[0].span}
        ):
            return None
        matrix = Array(self.whole(self.array(table.body), table.axes), inverse.axes)
        rest = [index for index in other.axes if index != axis]
        operands = matrix.along((free, axis)), self.array(other).along((axis, *rest))
        return Array(call("np.linalg.solve({}, {})", *operands), (free, *rest))

    def _scatter(self, axis: Axis, factors: Sequence[Expr]) -> Array | None:
        """Σₙ δ(j, index n) gₙ with no table of deltas."""
        for factor in factors:
            match factor:
                case Op("delta", (index, Axis() as onto)) if index.axes == (axis,) and onto != axis:
                    rest = x.div(x.mul(*factors), factor)
                    if onto not in rest.axes:
                        others = [other for other in rest.axes if other != axis]
                        values = self.whole(self.array(rest), (axis, *others))
                        template = (
                            f"_scatter({{}}, {{}}, {onto.span.low}, {self.size(onto.span.high)})"
                        )
                        return Array(
                            call(template, values, self.array(index).code), (onto, *others)
                        )
        return None
