"""What is assumed of each name: as directives, as a way to draw values, and as a test of them."""

from fractions import Fraction
from itertools import product

_SQUARE = r" \in \mathbb{R}^{N \times N}"
ASSUMED = {
    "p": ["p > 0"],
    "q": ["q > 0"],
    "r": ["0 < r < 1"],
    "t": [r"t \in \{0,1\}"],
    "k": [r"k, N \in \mathbb{N}", r"1 \le k \le N"],
    "w": ["w_i > 0"],
    "tau": [r"\tau_i \in \{0,1\}"],
    "s": ["s_i > 0", r"\sum_{i=1}^N s_i = 1"],
    "m": ["m_i > 0", r"\sum_{i=1}^N m_i = 1"],
    "u": [r"u \in \mathbb{R}^N"],
    "v": [r"v \in \mathbb{R}^N"],
    "A": ["A" + _SQUARE],
    "B": ["B" + _SQUARE],
    "S": ["S" + _SQUARE, r"S = S^\top"],
    "P": ["P" + _SQUARE, r"P \succ 0"],
    "Q": ["Q" + _SQUARE, r"Q^\top Q = I"],
    "X": [r"X \in \mathbb{R}^{M \times N}"],
}


class World:
    """Exact values by `(name, *indices)`. One that is not given is drawn when it is asked for."""

    def __init__(self, random, given=()):
        self.random = random
        self.values = dict(given)
        self.coarse = random.random() < 0.4  # small integers meet ties and zeros

    def __getitem__(self, cell):
        if cell not in self.values:
            self.values = self._draw(*cell) | self.values
        return self.values[cell]

    def span(self, size):
        return range(1, 1 + (1 if size == 1 else int(self[size,])))

    def _real(self):
        if self.coarse:
            return Fraction(self.random.randint(-2, 2))
        return Fraction(self.random.randint(-48, 48), self.random.choice((13, 16, 16, 64)))

    def _positive(self):
        return abs(self._real()) or Fraction(1)

    def _draw(self, name, *indices):
        match name:
            case "N" | "M":
                value = self.random.choice((1, 2, 2, 3, 3, 4))
            case "k":
                value = self.random.choice(self.span("N"))
            case "t" | "tau":
                value = self.random.randint(0, 1)
            case "r":
                value = Fraction(self.random.randint(1, 15), 16)
            case "s" | "m" if indices[0] in self.span("N"):
                weights = {(name, i): self._positive() for i in self.span("N")}
                return {cell: x / sum(weights.values()) for cell, x in weights.items()}
            case "p" | "q" | "w" | "s" | "m":
                value = self._positive()
            case "S" | "P" | "Q":
                return self._matrix(name)
            case _:
                value = self._real()
        return {(name, *indices): Fraction(value)}

    def _matrix(self, name):
        span = self.span("N")
        cells = list(product(span, span))
        free = {cell: self._real() for cell in cells}
        if name == "S":
            return {(name, i, j): free[i, j] + free[j, i] for i, j in cells}
        if name == "P":
            gram = {(i, j): sum(free[i, n] * free[j, n] for n in span) for i, j in cells}
            return {(name, i, j): gram[i, j] + Fraction(i == j, 4) for i, j in cells}
        normal = {i: free[i, 1] or Fraction(1) for i in span}
        length = sum(x * x for x in normal.values())
        flips = {j: self.random.choice((-1, 1)) for j in span}  # a reflection, then sign changes
        return {
            (name, i, j): ((i == j) - 2 * normal[i] * normal[j] / length) * flips[j]
            for i, j in cells
        }

    def meets_assumptions(self):
        return all(self._admits(cell, x) for cell, x in list(self.values.items()))

    def _admits(self, cell, x):
        name = cell[0]
        if name in ("S", "P", "Q"):
            return self._admits_entry(*cell)
        match name:
            case "k":
                return 1 <= x <= self["N",]
            case "t" | "tau":
                return x in (0, 1)
            case "r":
                return 0 < x < 1
            case "s" | "m":
                return x > 0 and sum(self[name, i] for i in self.span("N")) == 1
            case "p" | "q" | "w":
                return x > 0
        return True

    def _admits_entry(self, name, i, j):
        span = self.span("N")
        if name == "Q":
            dot = sum(self[name, n, i] * self[name, n, j] for n in span)
            return abs(dot - (i == j)) < 1e-30
        if name == "P" and i == j == 1:
            rows = [[self[name, row, column] for column in span] for row in span]
            while rows and rows[0][0] > 0:  # every pivot must be positive
                (pivot, *top), *rest = rows
                rows = [
                    [x - first * y / pivot for x, y in zip(row, top, strict=True)]
                    for first, *row in rest
                ]
            return not rows
        return self[name, i, j] == self[name, j, i]
