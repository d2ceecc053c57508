"""Keeps the memory of a long-lived worker level.

Each cache has a limit on its entries, but none on their size, and there are some fifty of them.
No verdict depends on what they hold.
"""

import gc
import sys
from functools import _lru_cache_wrapper

MAX_BLOCKS = 250_000  # of Python's allocator, which come to about 25 MB


class Forgetting:
    def __init__(self) -> None:
        self._settle()

    def _settle(self) -> None:
        gc.freeze()  # what is left stays, so the collector need not look at it
        self._most = sys.getallocatedblocks() + MAX_BLOCKS

    def if_grown(self) -> None:
        """Empties the caches that have a limit. Those with none hold constants."""
        if sys.getallocatedblocks() > self._most:
            gc.unfreeze()
            for cache in [x for x in gc.get_objects() if type(x) is _lru_cache_wrapper]:
                if cache.cache_info().maxsize:
                    cache.cache_clear()
            gc.collect()
            self._settle()
