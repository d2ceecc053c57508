"""Stands before the workers, and sends on only the jobs that they have not done before."""

from collections.abc import Mapping, Set
from concurrent.futures import Future
from dataclasses import fields, is_dataclass
from functools import lru_cache, partial
from hashlib import sha256
from typing import Any

from chalkproof import results
from chalkproof.bind.chain import Chain
from chalkproof.bind.usage import Fact
from chalkproof.cache.codec import Decoder, encode
from chalkproof.cache.store import Store
from chalkproof.judge import rulings
from chalkproof.judge.jobs import Job
from chalkproof.judge.workers import Pool, Result
from chalkproof.syntax.atoms import Atom, atoms_in, spell
from chalkproof.syntax.side import Side
from chalkproof.syntax.tree import Tree

_decode = Decoder(results, rulings)
# Where a thing stands in its document. An edit elsewhere moves these.
_PLACES = frozenset({"item", "block"})


class Remembering:
    def __init__(self, workers: Pool, store: Store) -> None:
        self._workers = workers
        self._store = store
        self._fingerprint = Fingerprints()
        self._futures: dict[str, Future[Result]] = {}

    @property
    def complete(self) -> bool:
        """Whether no step was given up, as it might not be on another day."""
        return not any(future.result().abandoned for future in self._futures.values())

    def submit(self, job: Job) -> Future[Result]:
        key = self._fingerprint(job)
        if key not in self._futures:
            future: Future[Result] = Future()
            if (known := self._store.get(key)) is not None:
                future.set_result(Result(_decode(known), {}))
            else:
                self._workers.submit(job).add_done_callback(partial(self._keep, key, future))
            self._futures[key] = future
        return self._futures[key]

    def _keep(self, key: str, future: Future[Result], done: Future[Result]) -> None:
        try:
            result = done.result()
            if not result.abandoned:
                self._store.put(key, encode(result.value))
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(result)


class Fingerprints:
    """Equal for jobs that differ only in the order of a set, or in places outside their formula."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str]] = {}  # holding the object keeps its id taken

    def __call__(self, job: Job) -> str:
        own = (
            [job.signs, *(side.row for side in job.sides[job.carried :])]
            if isinstance(job, Chain)
            else []
        )
        places = [(atom.start, atom.end, atom.stem) for row in own for atom in atoms_in(row)]
        return f"{self._text(job)} {places}"

    def _text(self, value: Any) -> str:
        if value is None or isinstance(value, str | int):
            return repr(value)
        if isinstance(value, Fact):
            return _text_of_fact(value)
        if isinstance(value, tuple | list):
            return f"({','.join(map(self._text, value))})"
        if known := self._known.get(id(value)):
            return known[1]
        if isinstance(value, Set):
            return f"{{{','.join(sorted(map(self._text, value)))}}}"
        if isinstance(value, Mapping):  # in order: a later definition may depend on an earlier
            return self._text(list(value.items()))
        if isinstance(value, Tree):
            return value.digest.hex()
        if isinstance(value, Side):
            return ascii(value.text) + value.tree.digest.hex()
        if isinstance(value, Atom):
            return ascii(spell((value,)))
        if not is_dataclass(value):
            return repr(value)
        parts = [getattr(value, f.name) for f in fields(value) if f.name not in _PLACES]
        text = type(value).__name__ + self._text(parts)
        self._known[id(value)] = value, sha256(ascii(text).encode()).hexdigest()
        return self._known[id(value)][1]


@lru_cache(maxsize=4096)
def _text_of_fact(fact: Fact) -> str:
    """They are most of what a context holds, and the same few recur."""
    return Fingerprints()._text(tuple(fact))
