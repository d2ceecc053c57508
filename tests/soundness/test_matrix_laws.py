"""Laws of blocks, Kronecker products, differentials and back-propagation, and their near misses.

The oracle is NumPy with complex steps. A term is a name, or a tuple of an operator and operands.
"""

from collections import Counter
from random import Random

import numpy as np
from support import claim

from chalkproof import prove
from chalkproof.judge.decide import decide, forget
from chalkproof.prove import kernel
from chalkproof.syntax.atoms import Unreadable

STEP = 1e-30
LETTERS = "EFGHUV"
CONTEXT = (
    r"assume E, F, G, H, U, V \in \mathbb{R}^{n \times n}",
    "define Y := U V",
    r"define Z := \tanh(Y)",
    "define O := Z F + U",
)
SPELT = {
    "+": "({} + {})",
    "*": "({} {})",
    "-": "(-{})",
    "T": r"({}^\top)",
    "inv": "({}^{{-1}})",
    "tr": r"(\operatorname{{tr}}({}))",
    "det": r"(\det({}))",
    "vec": r"(\operatorname{{vec}}({}))",
    "kron": r"({} \otimes {})",
    "had": r"({} \odot {})",
    "grid": r"\begin{{bmatrix}} {} & {} \\ {} & {} \end{{bmatrix}}",
    "d": r"(\mathrm{{d}}({}))",
    "slope": r"(\nabla_{{{}}} J)",
}
VALUED = {
    "+": lambda a, b: a + b.reshape(a.shape),
    "*": np.dot,
    "-": np.negative,
    "T": np.transpose,
    "inv": np.linalg.inv,
    "tr": np.trace,
    "det": np.linalg.det,
    "vec": lambda a: a.T.reshape(-1, 1),
    "kron": np.kron,
    "had": np.multiply,
    "grid": lambda a, b, c, d: np.block([[a, b], [c, d]]),
}


def times(first, *rest):
    return ("*", first, times(*rest)) if rest else first


def laws(a, b, c, d):
    """Whatever square matrices fill their holes."""
    grid, upper = ("grid", a, b, c, d), ("grid", a, b, "0", d)
    corner = ("-", times(("inv", a), b, ("inv", d)))
    lower_row = ("+", times(c, a), times(d, c)), ("+", times(c, b), times(d, d))
    squared = ("+", times(a, a), times(b, c)), ("+", times(a, b), times(b, d)), *lower_row
    by_y, by_z, by_o = (("slope", name) for name in "YZO")
    return [
        (("T", grid), ("grid", ("T", a), ("T", c), ("T", b), ("T", d))),
        (times(grid, grid), ("grid", *squared)),
        (("+", grid, upper), ("grid", ("+", a, a), ("+", b, b), c, ("+", d, d))),
        (("tr", grid), ("+", ("tr", a), ("tr", d))),
        (("det", upper), times(("det", a), ("det", d))),
        (("inv", upper), ("grid", ("inv", a), corner, "0", ("inv", d))),
        (times(("kron", a, b), ("kron", c, d)), ("kron", times(a, c), times(b, d))),
        (("kron", ("+", a, b), c), ("+", ("kron", a, c), ("kron", b, c))),
        (("T", ("kron", a, b)), ("kron", ("T", a), ("T", b))),
        (("inv", ("kron", a, b)), ("kron", ("inv", a), ("inv", b))),
        (("tr", ("kron", a, b)), times(("tr", a), ("tr", b))),
        (("vec", times(a, b, c)), times(("kron", ("T", c), a), ("vec", b))),
        (times(("T", ("vec", a)), ("vec", b)), ("tr", times(("T", a), b))),
        (("d", times(a, b)), ("+", times(("d", a), b), times(a, ("d", b)))),
        (("d", ("inv", a)), ("-", times(("inv", a), ("d", a), ("inv", a)))),
        (("d", ("det", a)), times(("det", a), ("tr", times(("inv", a), ("d", a))))),
        (("slope", "V"), times(("T", "U"), by_y)),
        (("slope", "U"), ("+", times(by_y, ("T", "V")), by_o)),
        (by_z, times(by_o, ("T", "F"))),
        (by_y, ("+", by_z, ("-", ("had", by_z, ("had", "Z", "Z"))))),
    ]


def latex(term):
    return term if isinstance(term, str) else SPELT[term[0]].format(*map(latex, term[1:]))


def layers(world, nudged="", nudge=0):
    found = {}
    rules = {name: lambda name=name: world[name] for name in LETTERS} | {
        "Y": lambda: found["U"] @ found["V"],
        "Z": lambda: np.tanh(found["Y"]),
        "O": lambda: found["Z"] @ found["F"] + found["U"],
    }
    for name, rule in rules.items():
        found[name] = rule() + (nudge if name == nudged else 0)
    return found | {"0": 0 * world["E"]}


def value(term, world):
    match term:
        case str():
            return layers(world)[term]
        case "d", inner:
            moved = {name: world[name] + 1j * STEP * world["d" + name] for name in LETTERS}
            return value(inner, world | moved).imag / STEP
        case "slope", name:
            units = np.eye(world["E"].size).reshape(-1, *world["E"].shape)
            outputs = (layers(world, name, 1j * STEP * unit)["O"] for unit in units)
            losses = [np.sin(output * world["weights"]).sum() ** 2 for output in outputs]
            return np.reshape(losses, world["E"].shape).imag / STEP
    return VALUED[term[0]](*(value(part, world) for part in term[1:]))


def holds(step, seed):
    random = np.random.default_rng(seed)
    names = [*LETTERS, *("d" + name for name in LETTERS), "weights"]
    world = {name: random.normal(size=(3, 3)) for name in names}
    try:
        left, right = (np.ravel(value(side, world)) for side in step)
    except ValueError:  # its shapes do not fit
        return False
    return left.shape == right.shape and np.allclose(left, right, rtol=1e-6, atol=1e-9)


def slipped(random, term):
    """With a sign, a transpose, two operands exchanged, or one dropped."""
    if isinstance(term, str) or term[0] == "slope":
        return (random.choice("T-"), term) if term != "0" else "E"
    operator, *parts = term
    place = random.randrange(len(parts))
    if random.random() < 0.7:
        parts[place] = slipped(random, parts[place])
    elif len(parts) == 1 or (operator == "+" and random.random() < 0.5):
        return parts[place] if operator in ("+", "-", "T", "inv") else ("-", term)
    else:
        parts[place - 1], parts[place] = parts[place], parts[place - 1]
    return (operator, *parts)


def hole(random):
    first, second = random.sample("EFGH", 2)
    return random.choice([first] * 4 + [("T", first), ("+", first, second)])


def test_laws_and_near_misses_are_judged_soundly(monkeypatch):
    monkeypatch.setattr(kernel, "BUDGET", 20_000)
    tally = Counter()
    for seed in range(120):
        random = Random(seed)
        every = laws(*(hole(random) for _ in range(4)))
        left, right = every[seed // 2 % len(every)]
        step = left, slipped(random, right) if seed % 2 else right
        is_true, text = holds(step, seed), " = ".join(map(latex, step))
        assert is_true or seed % 2, text
        try:
            posed = claim(text, *CONTEXT)
        except Unreadable:
            continue
        verdict = decide(posed).verdict
        assert verdict != "refuted" if is_true else not prove.prove(posed), text
        tally[is_true, verdict] += 1
    forget()  # its answers were for a smaller budget
    assert tally[True, "proved"] > 50 and tally[False, "refuted"] > 40, tally
