"""Worker processes that can be killed: the backstop behind every budget."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from chalkproof.judge.jobs import WITHDRAW, Job, Reply

STEP_SECONDS = 60.0
MAX_WORKERS = 8
# A fixed seed gives the same verdicts on every run, and a worker keeps to one core.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Result:
    value: Any
    abandoned: dict[int, str]  # by step: our own error, or nothing if the worker was stopped


class Pool(Protocol):
    def submit(self, job: Job) -> Future[Result]: ...


class Workers:
    def __init__(self, count: int) -> None:
        self.threads = ThreadPoolExecutor(count, thread_name_prefix="chalkproof")
        self.idle: list[subprocess.Popen[bytes]] = []
        self.processes: set[subprocess.Popen[bytes]] = set()
        self.count, self.stopped = count, False
        self.busy: dict[subprocess.Popen[bytes], Job] = {}
        self.writing = threading.Lock()  # so that a job is withdrawn before the next is sent
        self.starting = threading.Lock()  # so that no process starts once `stop` has begun

    def submit(self, job: Job) -> Future[Result]:
        return self.threads.submit(self.run, job)

    def start(self, most: int) -> None:
        """Ahead of the first job, so that they load while a document is read."""
        for _ in range(min(most, self.count) - len(self.processes)):
            self.idle.append(self.spawn())

    def withdraw(self, job: Job) -> None:
        """If a worker has it, that one soon gives up, and the job's future is cancelled."""
        with self.writing, suppress(OSError, ValueError):
            for process in [process for process, own in self.busy.items() if own is job]:
                _send(process, pickle.dumps(WITHDRAW))

    def run(self, job: Job) -> Result:
        """A step that stops its worker is left out, and the chain is judged again."""
        abandoned: dict[int, str] = {}
        while not self.stopped:
            kind, content, step = self.attempt(job, frozenset(abandoned))
            if kind == "done":
                return Result(content, abandoned)
            if kind == "withdrawn":
                raise CancelledError
            if step in abandoned:
                break
            abandoned[step] = content
        raise RuntimeError(f"no worker process could be run: {abandoned}")

    def attempt(self, job: Job, abandoned: frozenset[int]) -> tuple[Reply, Any, int]:
        request, process = pickle.dumps((job, abandoned)), self.take()
        assert process.stdout
        kind: Reply = "step"
        content, step = 0, 0
        try:
            _send(process, request)
            with self.writing:
                self.busy[process] = job
            while kind == "step":
                step = content
                timer = threading.Timer(STEP_SECONDS, _kill, [process])
                timer.daemon = True
                timer.start()
                try:
                    kind, content = pickle.load(process.stdout)
                finally:
                    timer.cancel()
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):  # a pipe has closed
            self.end(process)
            return "stopped", "", step
        finally:
            with self.writing:
                self.busy.pop(process, None)
        self.idle.append(process)
        return kind, content, step

    def take(self) -> subprocess.Popen[bytes]:
        with suppress(IndexError):
            while (process := self.idle.pop()).poll() is not None:
                self.end(process)
            return process
        return self.spawn()

    def spawn(self) -> subprocess.Popen[bytes]:
        # -P: a file in the working folder must not stand in for a module.
        command = [sys.executable, "-P", "-m", "chalkproof.judge.jobs"]
        path = os.pathsep.join(entry for entry in sys.path if Path(entry).is_absolute())
        with self.starting:
            if self.stopped:
                raise RuntimeError("the workers were stopped")
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | _ENVIRONMENT | {"PYTHONPATH": path},
                # In our group, Ctrl-C would make one that is still starting print a traceback.
                process_group=0,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # for Windows
            )
            self.processes.add(process)
        return process

    def end(self, process: subprocess.Popen[bytes]) -> None:
        self.processes.discard(process)
        _kill(process)
        with suppress(OSError), process:
            pass

    @contextmanager
    def stopped_on(self, *failures: type[BaseException]) -> Iterator[None]:
        """Or else Python would finish every job in the queue before it exits."""
        try:
            yield
        except failures:
            self.stop()
            raise

    def stop(self) -> None:
        with self.starting:
            self.stopped = True
        self.threads.shutdown(wait=False, cancel_futures=True)
        for process in list(self.processes):
            _kill(process)
            process.wait()
        shared_workers.cache_clear()


def _send(process: subprocess.Popen[bytes], message: bytes) -> None:
    assert process.stdin
    process.stdin.write(message)
    process.stdin.flush()


def _kill(process: subprocess.Popen[bytes]) -> None:
    """The process may be a launcher, as in a Windows environment; its child ends with the pipe."""
    process.kill()
    assert process.stdin
    with suppress(OSError):
        process.stdin.close()


def worker_count() -> int:
    """One for each core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS)


@cache
def shared_workers() -> Workers:
    """Kept between checks, so that only the first pays for starting them."""
    workers = Workers(worker_count())
    atexit.register(workers.stop)
    return workers
