"""Times exported models beside JAX, and the regressions also beside scikit-learn and `lambdify`.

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
from generated_models import MODELS, REGRESSIONS, Data, K
from sklearn._loss import HalfBinomialLoss, HalfMultinomialLoss
from sklearn.linear_model._linear_loss import LinearModelLoss
from threadpoolctl import threadpool_info

import chalkproof

TARGET = 1.0
THREADS_TARGET = 0.6  # at the last size
TIE = 1.1  # times within this factor are not told apart
MAX_EXTRA_MB = 64
TURN = 0.1  # seconds
PEERS = ("JAX", "scikit-learn", "scikit-learn, threads", "lambdify")
OURS = ("exported", "exported, threads", "exported to JAX")

# What is timed, and how to turn its result into the loss and the gradients.
Contender = tuple[Callable[[], Any], Callable[[Any], tuple[Any, ...]]]


@cache
def export(model: str, threads: bool, to: str = "numpy") -> Callable[..., Any]:
    notes = chalkproof.loads(MODELS[model].document)
    return notes.function("E", MODELS[model].wrt, threads, to=to)


def exported(model: str, data: Data, threads: bool) -> Contender:
    return partial(export(model, threads), **data), lambda it: (it[0], *it[1].values())


def under_jit(function: Callable[..., Any], data: Data) -> Callable[[], Any]:
    def run() -> Any:
        result = compiled(*arrays)
        result[0].block_until_ready()  # the outputs of one call are ready together
        return result

    compiled = jax.jit(function)
    arrays = [jax.device_put(array) for array in data.values()]
    return run


def with_jax(model: str, data: Data) -> Contender:
    both = jax.value_and_grad(MODELS[model].loss, argnums=range(len(MODELS[model].wrt)))
    return under_jit(both, data), lambda it: (it[0], *it[1])


def exported_to_jax(model: str, data: Data) -> Contender:
    def in_order(*arrays: Any) -> tuple[Any, ...]:
        value, gradients = export(model, False, "jax")(**dict(zip(data, arrays, strict=True)))
        return value, *gradients.values()

    return under_jit(in_order, data), tuple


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
    peers = [with_jax(model, data)]
    if model in REGRESSIONS:
        peers += [with_scikit_learn(model, data, threads) for threads in (1, os.cpu_count() or 1)]
        peers += [with_lambdify(model, data)]
    contenders = [*peers, *(exported(model, data, threads) for threads in (False, True))]
    contenders.append(exported_to_jax(model, data))
    first, *others = (read(run()) for run, read in contenders)
    for other in others:
        for got, wanted in zip(other, first, strict=True):
            np.testing.assert_allclose(got, wanted, rtol=1e-8, atol=1e-8)
    turns = [[turn(run) for run, _ in contenders] for _ in range(rounds)]
    return dict(zip((*PEERS[: len(peers)], *OURS), np.min(turns, axis=0), strict=True))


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


def against(ratio: float, target: float | None) -> str:
    text = f"{ratio:.2f}" + f" ({target})" * bool(target)
    return f"**{text}**" if target and ratio > target else text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", metavar="MODEL", help=f"from: {', '.join(MODELS)}")
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    jax.config.update("jax_enable_x64", True)
    load = os.getloadavg()[0]
    header = ["Model", "N × D", *PEERS, *OURS, "Ratio (target)", "With threads (target)"]
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    met, notes = [], []
    for model in arguments.models or MODELS:
        for size in MODELS[model].sizes:
            data = MODELS[model].draw(np.random.default_rng(0), *size)
            times = race(model, data, arguments.rounds)
            fastest = min(times[name] for name in PEERS if name in times)
            plain, threaded = (times[name] / fastest for name in OURS[:2])
            has_target = model in REGRESSIONS
            is_largest = has_target and size == MODELS[model].sizes[-1]
            cells = [model, "{:,} × {}".format(*size)]
            cells += [f"{times[it] * 1e3:.3g}" if it in times else "" for it in (*PEERS, *OURS)]
            cells.append(against(plain, TARGET if has_target else None))
            cells.append(against(threaded, THREADS_TARGET if is_largest else None))
            met.append(not any("**" in cell for cell in cells))
            if threaded > plain * TIE:
                notes.append(f"Threads are the slower: {model}, {cells[1]}")
                met.append(False)
            if is_largest:
                extra = [extra_megabytes(model, data, threads) for threads in (False, True)]
                notes.append("Extra memory, {}: {:.1f} MB; threads {:.1f} MB".format(model, *extra))
                met.append(max(extra) < MAX_EXTRA_MB)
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
