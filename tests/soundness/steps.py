"""Random true steps, and near misses made from them."""

from functools import cache

from soundness import laws
from soundness.trees import (
    RELATIONS,
    SCALAR,
    head_of,
    names,
    operands,
    read,
    replace,
    shape,
    substitute,
    subtrees,
    well_shaped,
)

TOPICS = {
    "scalars": (laws.SCALARS, 60),
    "inequalities": (laws.INEQUALITIES, 11),
    "sums": (laws.SUMS, 17),
    "matrices": (laws.MATRICES, 5),
    "derivatives": (laws.DERIVATIVES, 6.7),
    "integrals": (laws.INTEGRALS, 0.3),
}

# A sort's leaves, and its compound forms, in which each name of a sort stands for a new term.
_SORTS = {
    "ANY": (
        "x; x; x; y; y; y; z; z; p; r; t; 2; 3",
        """ANY + ANY; ANY - ANY; ANY*ANY; ANY/ANY; -ANY; ANY + 1; 1 - ANY; ANY**2; ANY**3; POS**ANY;
        log(ANY); exp(ANY); sqrt(ANY); abs(ANY); sin(ANY); cos(ANY); tanh(ANY); sigma(ANY);
        sign(ANY); max(ANY, ANY); min(ANY, 1); cases(x > ANY, ANY, ANY); sum(n, 1, N, a[n]*ANY)""",
    ),
    "POS": (
        "p; p; q; q; r; 2",
        "POS + POS; POS*POS; POS/POS; exp(ANY); 1 + ANY**2; sqrt(POS); sigma(ANY); 1 - r",
    ),
    "INX": (
        "x; x; x; x*y",
        """INX + y; INX*INX; 1 - INX; 2*INX; y/INX; INX**2; INX**3; log(INX); exp(INX); sqrt(INX);
        sin(INX); cos(INX); tanh(INX); sigma(INX); arctan(INX)""",
    ),
    "SMOOTH": (
        "one**2; one**3; exp(one); sin(one)",
        "SMOOTH + one; one*SMOOTH; 2*SMOOTH; sigma(one); tanh(one); cos(2*one); exp(-one)",
    ),
    "TERM": (
        "a[one]; a[one]; b[one]; b[one]; w[one]; tau[one]",
        """TERM*TERM; TERM + TERM; TERM - x; one*TERM; TERM**2; exp(TERM); log(TERM); abs(TERM);
        y*TERM; TERM/w[one]; max(TERM, 0); 1/TERM""",
    ),
    "WEIGHT": ("w[one]; w[one]; exp(a[one])", "p*WEIGHT; WEIGHT + 1; 1 + TERM**2; 1/WEIGHT"),
    "PAIR": (
        "c[one, two]; c[one, two]; a[one]*b[two]",
        "PAIR*TERM; PAIR + b[two]; PAIR**2; PAIR - c[two, one]; two*PAIR; delta(one, two)*PAIR",
    ),
    "VEC": ("u; v", "VEC + VEC; u - v; MAT*VEC; x*VEC; 2*VEC"),
    "MAT": ("A; A; B; B; S", "MAT*MAT; MAT + MAT; T(MAT); x*MAT; u*T(v); MAT + I; inv(MAT)"),
}
_HOLES = {
    "E": "ANY", "F": "ANY", "G": "ANY", "U": "POS", "V": "POS", "Y": "INX", "Z": "INX",
    "phi": "SMOOTH", "f": "TERM", "g": "TERM", "pos": "WEIGHT", "h": "PAIR",
    "vec": "VEC", "vec2": "VEC", "mat": "MAT", "mat2": "MAT",
}  # fmt: skip

_ALIKE = [
    group.split()
    for group in (
        "add sub", "add mul", "mul div", "max min", "sin cos", "sinh cosh", "tanh sigma", "exp log",
        "tr det", "T inv", "sum prod", "sqrt abs", "sqrt cbrt", "abs sign", "tan arctan",
        "< <= > >=", "< <=", "> >=", "= <= >= !=",
    )
]  # fmt: skip
_SYMBOLS = [group.split() for group in ("x y p q r t", "u v", "A B S P", "a b w")]
_UNASSUMED = {
    "p": "x", "q": "y", "r": "p", "t": "r", "w": "b", "s": "w", "m": "w", "tau": "a",
    "S": "B", "P": "S", "Q": "B",
}  # fmt: skip


@cache
def _forms(text):
    return [read(form) for form in text.split(";")]


def random_term(random, sort, depth):
    def grow(form):
        if isinstance(form, tuple):
            return (form[0], *map(grow, form[1:]))
        return random_term(random, form, depth - 1) if form in _SORTS else form

    return grow(random.choice(_forms(_SORTS[sort][depth > 0])))


def _fill(random, tree, chosen):
    def hole(name):
        if name not in chosen:
            [depth] = random.choices((0, 1, 2), (68, 30, 2))
            chosen[name] = random_term(random, _HOLES[name], depth)
        return chosen[name]

    if not isinstance(tree, tuple):
        return hole(tree) if tree in _HOLES else tree
    head, *parts = tree[0], *(_fill(random, part, chosen) for part in tree[1:])
    if head in _HOLES:
        return substitute(hole(head), dict(zip(("one", "two"), parts, strict=False)))
    if head == "slope_at":
        return substitute(_slope(parts[0]), {"x": parts[1]})
    return _slope(parts[0]) if head == "slope" else (head, *parts)


def _slope(tree):
    if "x" not in names(tree):
        return 0
    if tree == "x":
        return 1
    values = dict(zip("EF", tree[1:], strict=False))
    values |= {"d" + name: _slope(part) for name, part in values.items()}
    return _tidy(substitute(laws.SLOPES[tree[0]], values))


def _tidy(tree):
    if not isinstance(tree, tuple):
        return tree
    match tree := (tree[0], *map(_tidy, tree[1:])):
        case ("mul", 0, _) | ("mul", _, 0):
            return 0
        case ("mul", 1, x) | ("mul" | "pow", x, 1) | ("add", 0, x) | ("add" | "sub", x, 0):
            return x
        case ("sub", int(x), int(y)) if x >= y:
            return x - y
    return tree


def _match(pattern, tree, found):
    if pattern in _HOLES:
        return found.setdefault(pattern, tree) == tree and shape(tree) == SCALAR
    if head_of(pattern) is None or head_of(pattern) != head_of(tree):
        return pattern == tree
    return all(_match(*pair, found) for pair in zip(pattern[1:], tree[1:], strict=True))


def _rewrite(random, step):
    path, part = random.choice(list(operands(step))[1:])
    for _, before, after in random.sample(laws.REWRITES, len(laws.REWRITES)):
        if _match(before, part, found := {}):
            return replace(step, path, substitute(after, found))
    return step


def _surround(random, step, topic):
    if topic in ("derivatives", "integrals"):
        contexts = laws.LINEAR  # estimates are too rough for anything steeper
    else:
        contexts = laws.INCREASING + (laws.ANY_FUNCTION if step[0] == "=" else [])
    context = _fill(random, random.choice(contexts), {})
    wider = (step[0], *(substitute(context, {"side": side}) for side in step[1:]))
    return wider if well_shaped(wider) else step


def true_step(random):
    """A topic, and a relation that holds wherever both of its sides are defined."""
    [topic] = random.choices(list(TOPICS), [weight for _, weight in TOPICS.values()])
    step = _fill(random, random.choice(TOPICS[topic][0]), {})
    if random.random() < 0.2:
        step = _surround(random, step, topic)
    if random.random() < 0.25:
        step = _rewrite(random, step)
    if step[0] == "=" and random.random() < 0.5:
        step = ("=", step[2], step[1])
    return topic, step


def _slips(random, part):
    """What a careless hand might write for this term."""
    yield random.choice([("neg", part), ("mul", 2, part), ("add", part, 1), ("abs", part)])
    yield ("T", part)
    yield from _others(part, _SYMBOLS)
    match part:
        case int():
            yield from (part + 1, abs(part - 1))
        case ("at" | "delta" as head, first, *rest):
            yield (head, first, *rest[::-1])
            yield (head, first, _shift(random, rest[0]), *rest[1:])
            yield from ((head, other, *rest) for other in _others(first, _SYMBOLS))
        case ("sum" | "prod" | "largest" | "int" as head, index, low, high, body, *filters):
            yield (head, index, low, high, body)
            if head != "int":
                yield (head, index, _shift(random, low), high, body, *filters)
                yield (head, index, low, _shift(random, high), body, *filters)
                yield (head, index, low, "M", body, *filters)
            for test in filters:
                yield (head, index, low, high, body, (random.choice(RELATIONS), *test[1:]))
        case ("cases", test, *branches):
            yield from (("cases", (other, *test[1:]), *branches) for other in RELATIONS)
        case ("diff", body, _):
            yield body
        case (head, *parts):
            yield from parts
            yield (head, *parts[::-1])
    if isinstance(part, tuple):
        yield from ((other, *part[1:]) for other in _others(part[0], _ALIKE))


def _others(item, groups):
    return [other for group in groups if item in group for other in group if other != item]


def _shift(random, index):
    offset = random.choice((-1, 1))
    if isinstance(index, int):
        return abs(index + offset)
    return ("add" if offset > 0 else "sub", index, 1)


def near_miss(random, step):
    """The step with one slip, or with an assumption lost. It may happen to be true still."""
    while True:
        assumed = [name for name in names(step) if name in _UNASSUMED]
        chance = random.random()
        if assumed and chance < 0.25:
            name = random.choice(assumed)
            changed = substitute(step, {name: _UNASSUMED[name]})
        elif chance > (0.96 if step[0] == "=" else 0.6):
            changed = (random.choice(RELATIONS), *step[1:])
        else:
            path, part = random.choice(list(operands(step))[1:])
            changed = replace(step, path, random.choice(list(_slips(random, part))))
        if changed != step and well_shaped(changed) and _is_fair(changed):
            return changed


def _is_fair(step):
    """Estimates can show that two values differ, but not that they tie."""
    estimated = any(head_of(part) in ("diff", "int") for part in subtrees(step))
    return step[0] == "=" or not estimated
