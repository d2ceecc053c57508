"""A line as its reader sees it: a term in which nothing is written out.

The elaborator turns a density or an expectation into sums of a table, which hides the rule that a
step applies. A sketch keeps each as it is written. It is never judged.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from chalkproof.bind.heads import moment_of
from chalkproof.elaborate.probability import forms
from chalkproof.syntax import tree as s
from chalkproof.syntax import vocabulary as v
from chalkproof.syntax.tree import Name, Tree
from chalkproof.terms import tree as t
from chalkproof.terms.functions import BY_SPELLING
from chalkproof.terms.shapes import is_scalar, shape_of
from chalkproof.terms.tree import ONE, SCALAR, TWO, Ref, Shape, Term

E, MINUS_ONE = t.Const("e"), t.Neg(ONE)
VECTOR, MATRIX = (TWO, ONE), (TWO, TWO)  # sizes are of no account
_BARS = {"| |": "abs", r"\| \|": "norm"}
_FUNCTIONS = {*v.FUNCTION_LETTERS, *v.BUILT_IN_LETTERS, *forms.USUAL, "O", "o", r"\mathcal{O}"}


@t.node
class Unread(Ref):
    """Notation that has no term of its own here. Its name is not LaTeX."""


@t.node
class Ends(Unread):
    """An antiderivative between its limits."""


@t.node
class Chance(Ref):
    """A probability or a density of its first `targets` arguments, given the others."""

    targets: int = 0


@t.node
class Moment(Unread):
    """A `mean`, a `variance` or a `covariance` of its first `targets` arguments."""

    targets: int = 0
    kind: str = ""


EITHER_SIGN = Unread("either sign")
UNSAID = Unread("unsaid")  # a limit or a variable that is not written


@dataclass(frozen=True)
class Lettering:
    """What the reading made of the letters, by their stems."""

    called: frozenset[str]
    shapes: dict[tuple[str, bool], Shape]  # of the values, each with or without a subscript
    free: frozenset[str]
    has_slopes: bool  # then y' is a derivative, and no name of its own

    def sketch(self, tree: Tree) -> Term:
        sketch = self.sketch
        match tree:
            case Name(primes=1) if self.has_slopes and (tree.stem, False) in self.shapes:
                return t.Partial(self._name(replace(tree, primes=0)), UNSAID)
            case Name():
                return self._name(tree)
            case s.Number(value):
                return t.Num(value)
            case s.Product(factors):
                return product(map(sketch, factors))
            case s.Sum(terms):
                return t.Add(tuple(map(sketch, terms)))
            case s.Negated(inner):
                return t.Neg(sketch(inner))
            case s.Quotient(top, bottom):
                return t.Div(sketch(top), sketch(bottom))
            case s.Ambiguous(s.Ambiguity.INDEX, narrow, wide, _, Name(index)):
                return sketch(narrow if index in self.free else wide)
            case s.Ambiguous(first=likelier):
                return sketch(likelier)
            case s.Applied():
                return self._applied(tree)
            case s.Group(fence, (inner,)) if fence in ("", *v.FENCES):
                return sketch(inner)
            case s.Group(fence, (inner,)) if fence in _BARS:
                inside = sketch(inner)
                is_square = isinstance(inside, t.Matrix) or shape_of(inside) == MATRIX
                return t.call("det" if is_square and fence == "| |" else _BARS[fence], inside)
            case s.Scripted(base, scripts):
                return self._scripted(sketch(base), scripts)
            case s.Root(radicand, None):
                return t.call("sqrt", sketch(radicand))
            case s.Root(radicand, Tree() as degree):
                return t.Pow(sketch(radicand), t.Div(ONE, sketch(degree)))
            case s.Binomial() | s.Factorial():
                return t.Call(type(tree).__name__.lower(), tuple(map(sketch, tree.children)))
            case s.Matrix(rows, is_determinant):
                matrix = t.Matrix(tuple(tuple(map(sketch, row)) for row in rows))
                return t.call("det", matrix) if is_determinant else matrix
            case s.Infinity():
                return t.INFINITY
            case s.EitherSign():
                return EITHER_SIGN
        return self._operator(tree)

    def _operator(self, tree: Tree) -> Term:
        sketch = self.sketch
        match tree:
            case s.Reduction(operator, ranges, body):
                term = sketch(body)
                for one in reversed(ranges or [s.Range(("i",))]):
                    low, high = map(self._limit, (one.low, one.high or one.members))
                    low = ONE if one.high and not one.low else low
                    tests = tuple(map(sketch, one.tests))
                    term = Unread("where", (term, *tests)) if tests else term
                    for letter in reversed(one.letters):
                        term = t.Reduce(operator, Ref(letter), low, high, term)
                return term
            case s.Integral(variable, body, low, high):
                return t.Integral(self._name(variable), *map(self._limit, (low, high, body)))
            case s.Limit(variable, target, _, body):
                return t.Limit(self._name(variable), sketch(target), sketch(body))
            case s.Derivative(_, variables, body):
                term = sketch(body)
                for by in variables:
                    term = t.Partial(term, sketch(by))
                return term
            case s.Gradient(by, order, body):
                term = t.Partial(sketch(body), self._limit(by))
                return t.Partial(term, term.variable) if order > 1 else term
            case s.DerivativeAt(slope, bracket, scripts):
                return t.Mul((sketch(slope), self._scripted(sketch(bracket), scripts)))
            case s.Evaluated(body, below, Tree() as above):
                return Ends("ends", (sketch(body), sketch(below), sketch(above)))
        outline = repr([x for x in tree.values() if isinstance(x, str) or _are_signs(x)])
        return Unread(type(tree).__name__ + outline, tuple(map(sketch, tree.children)))

    def _limit(self, tree: Tree | None) -> Term:
        return self.sketch(tree) if tree else UNSAID

    def _name(self, name: Name) -> Ref:
        """The letters of its subscript are its arguments, since a sum may bind them."""
        sub, text = name.sub, name.stem
        args: tuple[Term, ...] = tuple(map(Ref, sub.letters)) if sub else ()
        if sub:
            slot = "# " if "\\" in sub.text and sub.label != "#" else "#"  # a space ends a command
            text += f"_{{{sub.label.replace('#', slot)}}}"
        args += (self.sketch(name.step),) if name.step else ()
        shape = self.shapes.get((name.stem, bool(sub)), SCALAR)
        return Ref(text + "'" * name.primes + name.mark, args, shape)

    def _scripted(self, base: Term, scripts: s.Scripts) -> Term:
        sub, sup = scripts.sub, scripts.sup
        if sub and not (isinstance(base, t.Call) and base.function == "norm"):
            if sup and not isinstance(sup, s.Transpose) and shape_of(base) != MATRIX:
                return Ends("ends", (base, self.sketch(sub), self.sketch(sup)))
            base = Unread("entry", (base, self.sketch(sub)))
        for _ in range(scripts.primes):
            base = t.Partial(base, UNSAID) if is_scalar(base) else t.call("transpose", base)
        return self._raised(base, sup)

    def _raised(self, base: Term, power: Tree | None) -> Term:
        match power:
            case None:
                return base
            case s.Transpose(sure, inverse) if sure or ("T", False) not in self.shapes:
                return t.call("transpose", t.Pow(base, MINUS_ONE) if inverse else base)
            case s.Transpose():
                return t.Pow(base, Ref("T"))
        return t.Pow(E if base is Ref("e") else base, self.sketch(power))

    def _applied(self, tree: s.Applied) -> Term:
        head, bracket = tree.head, tree.bracket
        if not self._is_call(tree):
            factor = self._scripted(self.sketch(bracket), tree.scripts)
            return product([self._raised(self._name(head), tree.power), factor])
        return self._scripted(self._raised(self._call(tree), tree.power), tree.scripts)

    def _is_call(self, tree: s.Applied) -> bool:
        stem, bracket = tree.head.stem, tree.bracket
        if bracket.separators or not bracket.fence or stem in self.called:
            return True
        is_value = (stem, bool(tree.head.sub)) in self.shapes
        is_worded = v.word_of(stem) or moment_of(tree) or forms.measure_of(tree)
        return not is_value and bool(is_worded or stem in _FUNCTIONS)

    def _call(self, tree: s.Applied) -> Term:
        head, bracket = tree.head, tree.bracket
        function = BY_SPELLING.get(v.word_of(head.stem))
        name, args = self._name(head), tuple(map(self.sketch, bracket.items))
        if function == "exp" and len(args) == 1:
            return t.Pow(E, args[0])
        if function == "log" and head.sub:
            radix = t.call("log", self.sketch(head.sub.items[0]))
            return t.Div(t.Call("log", args), radix)
        if function or (head == Name(r"\sigma") and len(args) == 1):
            return t.Call(function or "sigmoid", args)
        parts = forms.sections(bracket)
        if parts and (kind := moment_of(tree)) and head.stem not in self.called:
            return Moment(
                head.sub.text if head.sub else "", args, SCALAR, "real", len(parts[0]), kind
            )
        if parts and forms.density(tree, frozenset()):
            targets, givens = (tuple(map(self.sketch, _events(part))) for part in parts[:2])
            slots = r" \mid ".join(",".join("#" * len(x)) for x in (targets, givens) if x)
            args = (*targets, *givens)
            label = head.stem + (f"_{{{head.sub.text}}}" if head.sub else "")
            return Chance(f"{label}({slots})", args, SCALAR, "real", len(targets))
        slots = "#" + "".join(f"{mark} #" for mark in bracket.separators)
        order = head.primes * self.has_slopes
        label = name.name.replace("'", "", order)
        term: Term = Ref(f"{label}({slots})", name.args + args, name.shape)
        for _ in range(order):
            term = t.Partial(term, args[0])
        return term


def _are_signs(value: object) -> bool:
    return isinstance(value, tuple) and all(isinstance(one, str) for one in value)


def _events(trees: Iterable[Tree]) -> Iterator[Tree]:
    """An intersection is a list."""
    for tree in trees:
        is_joint = isinstance(tree, s.Opaque) and set(tree.outline.split(r"\cap")) == {"#"}
        yield from tree.children if is_joint else [tree]


def product(factors: Iterable[Term]) -> Term:
    flat = tuple(one for x in factors for one in (x.factors if isinstance(x, t.Mul) else (x,)))
    return t.Mul(flat) if flat[1:] else flat[0] if flat else ONE
