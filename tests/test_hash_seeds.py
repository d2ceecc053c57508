"""Workers pin their hash seed, so this file, run as a script, judges in its own process."""

import json
import os
import subprocess
import sys
from concurrent.futures import Future
from dataclasses import asdict

from support import document

from chalkproof.judge.documents import judge_document
from chalkproof.judge.jobs import perform
from chalkproof.judge.workers import Result
from chalkproof.read import read_text

SEEDS = ("0", "1", "77", "4242")
EXAMPLES = [
    [r"(p + q - r)^2 = p^2 + q^2 + r^2 + 2pq - 2pr + 2qr"],
    [r"(u - v)(u + v) = u^2 - uv + uv - v^2 = u^2 + v^2 = -v^2 + u^2"],
    [r"\sin(a + b) = \sin a \cos b + \sin b \cos a"],
    [r"\sqrt{m^2 k^2} = m k"],
    [r"\sum_{j=1}^{n} (2j + 1) = n^2 + 3n"],
    [r"\sum_{i=1}^{n} \sum_{j=1}^{m} a_i b_j = \sum_{j=1}^{m} b_j \sum_{i=1}^{n} a_i"],
    [r"assume P, Q \in \mathbb{R}^{n \times n}", r"(P Q)^\top = P^\top Q^\top"],
    [r"assume c, x \in \mathbb{R}^D", r"\nabla_x (c^\top x)^2 = 2 (c^\top x) c"],
    [r"g(s) := s^2 e^{-ks}", r"g'(s) = 2 s e^{-ks} + k s^2 e^{-ks}"],
    [r"assume h > 0", r"\int_0^h (3z^2 + w) \, dz = h^3 + w h"],
    [r"assume a > 0, b > 0, c > 0", r"\frac{a}{b + c} \ge \frac{a}{b}"],
    [r"\frac{3}{8} + \frac{1}{4} = 0.675"],
    [r"\max(a, b) + \min(a, b) = a + b"],
]


class InThisProcess:
    def submit(self, job):
        future = Future()
        future.set_result(Result(perform(job, (), lambda step: None), {}))
        return future


def judged(parts):
    return asdict(judge_document(read_text(document(*parts), "notes.md"), InThisProcess()).report)


def under_seed(seed):
    path = os.pathsep.join(sys.path)
    environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": path}
    done = subprocess.run(
        [sys.executable, __file__], env=environment, stdout=subprocess.PIPE, text=True, check=True
    )
    return done.stdout.splitlines()


def test_reports_are_the_same_under_every_hash_seed():
    runs = [under_seed(seed) for seed in SEEDS]
    assert len({hashed for hashed, *_ in runs}) == len(SEEDS)
    first, *others = (reports for _, *reports in runs)
    for reports in others:
        assert reports == first  # as text, so the order of a counterexample's values counts too

    findings = [finding for report in first for finding in json.loads(report)["findings"]]
    verdicts = {step["verdict"] for report in first for step in json.loads(report)["steps"]}
    assert verdicts >= {"proved", "refuted", "conditional"}
    assert sum(bool(finding["fix"] and finding["counterexample"]) for finding in findings) >= 4


if __name__ == "__main__":
    print(hash("chalk"))
    for example in EXAMPLES:
        print(json.dumps(judged(example), default=str))
