import gc
from functools import cache, lru_cache
from types import SimpleNamespace

from support import document

from chalkproof.judge import workers as pool
from chalkproof.judge.chains import OVER_BUDGET
from chalkproof.judge.documents import judge_document
from chalkproof.judge.forgetting import MAX_BLOCKS, Forgetting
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


def test_caches_are_emptied_once_they_have_grown_but_constants_stay():
    lists = lru_cache(maxsize=4)(lambda size: [[] for _ in range(size)])
    constant, forgetting, held = cache(object), Forgetting(), []
    first = constant()
    for size in (10, 2 * MAX_BLOCKS):
        lists(size)
        forgetting.if_grown()
        held.append(lists.cache_info().currsize)
    gc.unfreeze()
    assert held == [1, 0]
    assert constant() is first
