"""What directives generate: steps and the points of plots. Both are slow beside a cached check."""

from collections.abc import Callable
from typing import TypeVar

from chalkproof import derivation, results
from chalkproof.cache.codec import Decoder, encode
from chalkproof.cache.store import Store

_decode = Decoder(derivation, results)
_T = TypeVar("_T", derivation.Derivation, results.Graph)


def remembered(store: Store | None, request: object, generate: Callable[[], _T]) -> _T:
    """The `repr` of `request` must tell all that the result depends on."""
    if store is None:
        return generate()
    key = repr(["generated", request])
    if (known := store.get(key)) is not None:
        found: _T = _decode(known)
        return found
    store.put(key, encode(found := generate()))
    return found
