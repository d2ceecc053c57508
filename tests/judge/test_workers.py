from types import SimpleNamespace

from support import document

from chalkproof.judge import workers as pool
from chalkproof.judge.chains import OVER_BUDGET
from chalkproof.judge.documents import judge_document
from chalkproof.read import read_text

TEXT = document("u + u = 2u = u + u + 0 = 3u - u")


def judge(workers):
    try:
        return judge_document(read_text(TEXT, "notes.md"), workers).report
    finally:
        workers.stop()


def test_a_worker_that_dies_costs_one_step(monkeypatch):
    workers, load, heard = pool.Workers(1), pool.pickle.load, []

    def load_then_kill(stream):
        if heard[-1:] == [("step", 1)] and heard.count(("step", 1)) == 1:
            heard.append("killed")
            next(iter(workers.processes)).kill()
            raise EOFError
        heard.append(load(stream))
        return heard[-1]

    monkeypatch.setattr(
        pool, "pickle", SimpleNamespace(**vars(pool.pickle) | {"load": load_then_kill})
    )
    steps = judge(workers).steps
    assert [step.verdict for step in steps] == ["proved", "unchecked", "proved"]
    assert steps[1].reason == OVER_BUDGET


def test_stopping_leaves_no_process():
    workers = pool.Workers(2)
    judge(workers)
    assert workers.processes
    assert all(process.poll() is not None for process in workers.processes)
