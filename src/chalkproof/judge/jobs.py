"""The work that is sent to a worker process, and the loop that such a process runs."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, TypeAlias

from chalkproof.judge import effort
from chalkproof.judge.forgetting import Forgetting

if TYPE_CHECKING:
    from chalkproof.bind.chain import Chain
    from chalkproof.bind.context import Context

Job: TypeAlias = "Chain | Context"
Reply: TypeAlias = Literal["step", "done", "withdrawn", "failed", "stopped"]
WITHDRAW = None  # in place of a request: the one before it is no longer wanted

# Each definition in a chain of them takes some fifteen calls.
_DEPTH, _STACK_BYTES = 16_000, 128 << 20


def perform(job: Job, abandoned: Collection[int], announce: Callable[[int], None]) -> Any:
    """The rulings on a chain, or whether the directives of a context contradict each other."""
    from chalkproof.bind.chain import Chain
    from chalkproof.elaborate.models import assumptions_of
    from chalkproof.judge.chains import judge_chain
    from chalkproof.judge.decide import contradictory

    if isinstance(job, Chain):
        return judge_chain(job, abandoned, announce)
    return not abandoned and contradictory(assumptions_of(job))


def _take_over(descriptor: int) -> int:
    """A private copy of a standard stream, which is left on the null device.

    No library can then print into the replies, or, on Windows, hang as it loads by touching a
    pipe that another thread is reading.
    """
    copy, nothing = os.dup(descriptor), os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, descriptor)
    os.close(nothing)
    return copy


def _listen(requests: BinaryIO, received: SimpleQueue[Any]) -> None:
    """The pipe closes when the parent ends, however it ends, and whatever started this process."""
    try:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                if (request := pickle.load(requests)) is WITHDRAW:
                    effort.unwanted.set()
                else:
                    effort.unwanted.clear()
                    received.put(request)
    except Exception:
        sys.excepthook(*sys.exc_info())
    os._exit(0)


def _work(received: SimpleQueue[Any], replies: BinaryIO) -> None:
    def reply(kind: Reply, content: object) -> None:
        try:
            pickle.dump((kind, content), replies)
            replies.flush()
        except OSError:  # the parent has gone
            os._exit(0)

    try:
        for module in ("chalkproof.judge.chains", "chalkproof.prove"):
            import_module(module)  # while the parent still reads its document
        forgetting = Forgetting()
        while True:
            job, abandoned = received.get()
            try:
                reply("done", perform(job, abandoned, lambda step: reply("step", step)))
            except effort.Withdrawn:
                reply("withdrawn", "")
            except Exception as error:  # a bug of ours must cost one step, not the run
                reply("failed", f"{type(error).__name__}: {error}")
            forgetting.if_grown()
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)


def serve() -> None:
    gc.set_threshold(50_000)  # terms are freed by their counts, and seldom form circles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    requests, replies = os.fdopen(_take_over(0), "rb"), os.fdopen(_take_over(1), "wb")
    sys.stdout = sys.stderr
    received: SimpleQueue[Any] = SimpleQueue()
    sys.setrecursionlimit(_DEPTH)
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_work, args=(received, replies), daemon=True).start()
    _listen(requests, received)


if __name__ == "__main__":
    serve()
