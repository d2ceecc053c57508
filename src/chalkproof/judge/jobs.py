"""The work that is sent to a worker process, and the loop that such a process runs."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from chalkproof.meaning.chain import Chain
from chalkproof.meaning.scope import Scope


def perform(job: Chain | Scope, abandoned: Collection[int], announce: Callable[[int], None]) -> Any:
    """The rulings on a chain, or whether the assumptions of a scope contradict each other."""
    from chalkproof.judge.chains import judge_chain
    from chalkproof.judge.decide import contradictory
    from chalkproof.meaning.reading import Reading

    if isinstance(job, Chain):
        return judge_chain(job, abandoned, announce)
    return not abandoned and contradictory(tuple(Reading((), job).assumptions))


def _exit_without(parent: int) -> None:
    """A parent that is killed cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def serve(parent: int) -> None:
    """The parent names itself, since it may be gone before this process can ask."""
    threading.Thread(target=_exit_without, args=(parent,), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr

    def reply(kind: str, content: object) -> None:
        pickle.dump((kind, content), replies)
        replies.flush()

    while requests.peek(1):  # type: ignore[union-attr]
        job, abandoned = pickle.load(requests)
        try:
            reply("done", perform(job, abandoned, lambda step: reply("step", step)))
        except Exception as error:  # a bug of ours must cost one step, not the run
            reply("failed", f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):  # the parent has gone
        serve(int(sys.argv[1]))
    os._exit(0)
