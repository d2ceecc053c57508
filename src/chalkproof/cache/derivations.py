"""Generated steps, which take longer to find than a handout takes to print."""

from collections.abc import Callable

from chalkproof import derivation
from chalkproof.cache.chains import Fingerprints
from chalkproof.cache.codec import Decoder, encode
from chalkproof.cache.store import Store
from chalkproof.derivation import Derivation
from chalkproof.meaning.scope import Scope

_decode = Decoder(derivation)


def remembered(
    store: Store | None, scope: Scope, request: tuple[str, ...], derive: Callable[[], Derivation]
) -> Derivation:
    """`request` is all that the result depends on, beside the scope. Its lines are still judged."""
    if store is None:
        return derive()
    key = repr(["derivation", Fingerprints()(scope), request])
    if (known := store.get(key)) is not None:
        found: Derivation = _decode(known)
        return found
    store.put(key, encode(found := derive()))
    return found
