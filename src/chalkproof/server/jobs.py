"""Between a document and the workers: what goes first, what is known, and what is dropped."""

import heapq
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from functools import partial
from itertools import count
from threading import RLock

from chalkproof.cache.chains import Fingerprints
from chalkproof.judge.jobs import Job
from chalkproof.judge.workers import Pool, Result, Workers


class NearestFirst:
    """Holds jobs back until a worker is free. Set `distance` before each is submitted."""

    def __init__(self, workers: Workers) -> None:
        self.distance = 0
        self._workers = workers
        self._waiting: list[tuple[int, int, Job, Future[Result]]] = []
        self._running: dict[Future[Result], Job] = {}
        self._order, self._lock = count(), RLock()

    def submit(self, job: Job) -> Future[Result]:
        future: Future[Result] = Future()
        with self._lock:
            heapq.heappush(self._waiting, (self.distance, next(self._order), job, future))
            self._send()
        return future

    @property
    def spare(self) -> int:
        """How many workers have nothing of this queue's to do."""
        return self._workers.count - len(self._running)

    def withdraw(self) -> None:
        with self._lock:
            waiting, self._waiting = self._waiting, []
            for job in self._running.values():
                self._workers.withdraw(job)
        for *_, future in waiting:
            future.set_exception(CancelledError())

    def _send(self) -> None:
        while self._waiting and len(self._running) < self._workers.count:
            _, _, job, future = heapq.heappop(self._waiting)
            self._running[future] = job
            self._workers.submit(job).add_done_callback(partial(self._done, future))

    def _done(self, future: Future[Result], done: Future[Result]) -> None:
        with self._lock:
            del self._running[future]
            if not self._workers.stopped:
                self._send()
        _pass_on(future, done)


class Recent:
    """The results of the last pass over a document, and of the passes that were cut short since."""

    def __init__(self, workers: Pool, earlier: "Recent | None") -> None:
        self._workers, self._fingerprint = workers, Fingerprints()
        self._earlier = earlier._usable() if earlier else {}
        self._earlier_keys = earlier._keys if earlier else {}
        self._results: dict[str, Future[Result]] = {}
        self._keys: dict[int, tuple[Job, str]] = {}  # holding the job keeps its id taken
        self.is_putting_off = False  # any job that is new, until `catch_up`
        self._put_off: list[tuple[Job, Future[Result]]] = []

    def submit(self, job: Job) -> Future[Result]:
        known = self._earlier_keys.get(id(job))
        if self.is_putting_off and not known:
            self._put_off.append((job, Future()))
            return self._put_off[-1][1]
        _, key = self._keys[id(job)] = known or (job, self._fingerprint(job))
        if key not in self._results:
            self._results[key] = self._earlier.get(key) or self._workers.submit(job)
        return self._results[key]

    def catch_up(self) -> Iterator[None]:
        """Submits what was put off, the latest first, and yields after each."""
        self.is_putting_off = False
        while self._put_off:
            job, future = self._put_off.pop()
            self.submit(job).add_done_callback(partial(_pass_on, future))
            yield

    def complete(self) -> None:
        """Every job of the document has been submitted, so no other need be kept."""
        self._earlier, self._earlier_keys, self._fingerprint = {}, {}, Fingerprints()

    def _usable(self) -> dict[str, Future[Result]]:
        fresh = (pair for pair in self._results.items() if pair[0] not in self._earlier)
        sound = {key: x for key, x in fresh if is_ready(x) and not x.result().abandoned}
        return self._earlier | sound


def _pass_on(future: Future[Result], done: Future[Result]) -> None:
    try:
        future.set_result(done.result())
    except Exception as error:
        future.set_exception(error)


def is_ready(future: Future[Result] | None) -> bool:
    return future is None or (future.done() and future.exception() is None)
