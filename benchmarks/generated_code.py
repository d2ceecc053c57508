"""Times exported logistic and softmax regression beside JAX, scikit-learn and `lambdify`.

Needs the `benchmark` dependency group. Prints Markdown, and exits with 1 if a target is missed.
"""

import argparse
import os
import platform
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jax
import numpy as np
import sympy
from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss
from sklearn.linear_model._linear_loss import LinearModelLoss
from threadpoolctl import threadpool_info

import chalkproof

K = 10
SIZES = [(100, 10), (10**4, 100), (10**6, 50)]
TARGETS = {"logistic": (1.0, 1.0, 1.0), "softmax": (1.1, 1.5, 1.1)}
THREADS_TARGET = 0.7  # at the last size
MAX_EXTRA_MB = 64
TURN = 0.1  # seconds
PEERS = ("JAX", "scikit-learn", "scikit-learn, threads", "lambdify")
OURS = ("exported", "exported, threads")

DOCUMENTS = {
    "logistic": r"""
<!-- chalk: assume w, x_n \in \mathbb{R}^D -->

$$y_n := \sigma(w^\top x_n + b)$$

$$E := -\sum_{n=1}^N (t_n \log y_n + (1 - t_n) \log(1 - y_n))$$
""",
    "softmax": r"""
<!-- chalk: assume w_k, x_n \in \mathbb{R}^D -->

$$z_{nk} := w_k^\top x_n + b_k$$

$$y_{nk} := \frac{\exp(z_{nk})}{\sum_{m=1}^K \exp(z_{nm})}$$

$$E := -\sum_{n=1}^N \sum_{k=1}^K t_{nk} \log y_{nk}$$
""",
}

Data = dict[str, Any]
# What is timed, and how to turn its result into the loss and the gradients by w and b.
Contender = tuple[Callable[[], Any], Callable[[Any], tuple[Any, Any, Any]]]


def draw(model: str, rows: int, columns: int) -> Data:
    random = np.random.default_rng(0)
    classes = () if model == "logistic" else (K,)
    labels = random.integers(K if classes else 2, size=rows)
    return {
        "w": random.normal(size=(*classes, columns)) / np.sqrt(columns),
        "b": random.normal(size=classes),
        "x": random.normal(size=(rows, columns)),
        "t": np.eye(K)[labels] if classes else labels.astype(float),
    }


@cache
def export(model: str, threads: bool) -> Callable[..., Any]:
    return chalkproof.loads(DOCUMENTS[model]).function("E", ["w", "b"], threads=threads)


def exported(model: str, data: Data, threads: bool) -> Contender:
    return partial(export(model, threads), **data), lambda it: (it[0], it[1]["w"], it[1]["b"])


def with_jax(model: str, data: Data) -> Contender:
    def loss(w: Any, b: Any, x: Any, t: Any) -> Any:
        z = x @ w.T + b
        terms = jax.nn.softplus(z) - t * z if model == "logistic" else -t * jax.nn.log_softmax(z)
        return terms.sum()

    def run() -> Any:
        result = compiled(*arrays)
        result[0].block_until_ready()  # the outputs of one call are ready together
        return result

    compiled = jax.jit(jax.value_and_grad(loss, argnums=(0, 1)))
    arrays = [jax.device_put(data[name]) for name in "wbxt"]
    return run, lambda it: (it[0], *it[1])


def with_scikit_learn(model: str, data: Data, threads: int) -> Contender:
    w, b, x, t = (data[name] for name in "wbxt")
    base = HalfBinomialLoss() if model == "logistic" else HalfMultinomialLoss(n_classes=K)
    labels = t if model == "logistic" else t.argmax(axis=1).astype(float)
    weights = np.concatenate([w, b[..., None]], axis=-1)
    mean = LinearModelLoss(base, fit_intercept=True).loss_gradient
    return (
        partial(mean, weights, x, labels, n_threads=threads),
        lambda it: (it[0] * len(x), it[1][..., :-1] * len(x), it[1][..., -1] * len(x)),
    )


def with_lambdify(model: str, data: Data) -> Contender:
    """SymPy gives one sample's loss and its slopes by the logits; the products are written out."""
    w, b, x, t = (data[name] for name in "wbxt")
    zs, ts = (sympy.symbols(f"{letter}:{b.size}") for letter in "zt")
    if model == "logistic":
        y = 1 / (1 + sympy.exp(-zs[0]))
        loss = -ts[0] * sympy.log(y) - (1 - ts[0]) * sympy.log(1 - y)
    else:
        total = sum(map(sympy.exp, zs))
        loss = -sum(tk * sympy.log(sympy.exp(zk) / total) for zk, tk in zip(zs, ts, strict=True))
    function = sympy.lambdify([*zs, *ts], [loss, *map(loss.diff, zs)], cse=True)

    def run() -> Any:
        z = w @ x.T + b[..., None]
        losses, *rows = function(*np.atleast_2d(z), *np.atleast_2d(t.T))
        slopes = np.reshape(rows, z.shape)
        return losses.sum(), slopes @ x, slopes.sum(axis=-1)

    return run, tuple


def turn(run: Callable[[], Any]) -> float:
    """The median call. The wait and the first call let the last contender's threads go to sleep."""
    time.sleep(TURN)
    run()
    times: list[float] = []
    end = time.perf_counter() + TURN
    while (start := time.perf_counter()) < end or not times:
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def race(model: str, data: Data, rounds: int) -> dict[str, float]:
    contenders = [
        with_jax(model, data),
        *(with_scikit_learn(model, data, threads) for threads in (1, os.cpu_count() or 1)),
        with_lambdify(model, data),
        *(exported(model, data, threads) for threads in (False, True)),
    ]
    first, *others = (read(run()) for run, read in contenders)
    for other in others:
        for got, wanted in zip(other, first, strict=True):
            np.testing.assert_allclose(got, wanted, rtol=1e-8, atol=1e-8)
    turns = [[turn(run) for run, _ in contenders] for _ in range(rounds)]
    return dict(zip((*PEERS, *OURS), np.min(turns, axis=0), strict=True))


def extra_megabytes(model: str, data: Data, threads: bool) -> float:
    """The peak of allocation in one call, on a float32 file whose every tile must be converted."""
    function = export(model, threads)
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "x.npy"), data["x"].astype(np.float32))
        mapped = data | {"x": np.load(path, mmap_mode="r")}
        tracemalloc.start()
        function(**mapped)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return peak / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    jax.config.update("jax_enable_x64", True)
    load = os.getloadavg()[0]
    header = ["Model", "N × D", *PEERS, *OURS, "Ratio (target)", "With threads (target)"]
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    met, notes = [], []
    for model, targets in TARGETS.items():
        for size, target in zip(SIZES, targets, strict=True):
            data = draw(model, *size)
            times = race(model, data, rounds)
            plain, threaded = (times[name] / min(map(times.__getitem__, PEERS)) for name in OURS)
            cells = [
                model,
                "{:,} × {}".format(*size),
                *(f"{it * 1e3:.3g}" for it in times.values()),
            ]
            cells += [f"{plain:.2f} ({target})", f"{threaded:.2f}"]
            met.append(plain <= target)
            if size == SIZES[-1]:
                cells[-1] += f" ({THREADS_TARGET})"
                extra = [extra_megabytes(model, data, threads) for threads in (False, True)]
                notes.append("Extra memory, {}: {:.1f} MB; threads {:.1f} MB".format(model, *extra))
                met += [threaded <= THREADS_TARGET, max(extra) < MAX_EXTRA_MB]
            print("| " + " | ".join(cells) + " |", flush=True)
    kernels = {it["architecture"] for it in threadpool_info() if "architecture" in it}
    print("", "Times are in milliseconds.", *notes, sep="\n")
    print(*(f"{it} {version(it)}" for it in ("numpy", "jax", "scikit-learn", "sympy")), sep=", ")
    print(
        f"{os.cpu_count()} cores, {platform.machine()}, BLAS kernels {', '.join(sorted(kernels))}"
    )
    print(f"Load average {load:.1f} before and {os.getloadavg()[0]:.1f} after")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
