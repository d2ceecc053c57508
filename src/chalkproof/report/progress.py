"""A progress bar, for a terminal only."""

import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

_CLEAR = "\r\x1b[K"
_WIDEST = 40
_PAUSE = 0.1  # seconds before the first drawing, and between two


@contextmanager
def progress_bar(stream: TextIO) -> Iterator[Callable[[float], None]]:
    """Gives a function that any thread may call with the share of the work that is done."""
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        yield lambda _: None
        return
    lock, drawn = threading.Lock(), time.monotonic()

    def draw(share: float) -> None:
        nonlocal drawn
        with lock:
            if time.monotonic() - drawn >= _PAUSE:
                width = max(1, min(_WIDEST, shutil.get_terminal_size().columns - 18))
                bar = ("#" * int(share * width)).ljust(width, "-")
                print(f"{_CLEAR}Checking [{bar}] {int(share * 100)}%", end="", file=stream)
                stream.flush()
                drawn = time.monotonic()

    try:
        yield draw
    finally:
        with lock:
            drawn = float("inf")
            print(_CLEAR, end="", file=stream, flush=True)
