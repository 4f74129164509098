"""The engine's match sets in the shared cache, as one bit for each row of a published state."""

from collections.abc import Callable
from dataclasses import is_dataclass

import numpy as np
from numpy.typing import NDArray

from newsglass.store.cache import shared_cache
from newsglass.store.columns.manifest import Manifest
from newsglass.store.home import Home
from newsglass.store.search.query import Query

_SECONDS = 3_600


def shared_matches(
    home: Home, manifest: Manifest, query: Query, search: Callable[[], NDArray[np.bool_]]
) -> NDArray[np.bool_]:
    cache = shared_cache(home)
    if not cache:
        return search()
    key = cache.key("matches", state_of(manifest), _written(query))
    if (stored := cache.get(key)) is not None:
        return unpacked(stored, manifest.documents)
    mask = search()
    cache.put(key, np.packbits(mask).tobytes(), _SECONDS)
    return mask


def unpacked(bits: bytes, rows: int) -> NDArray[np.bool_]:
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=rows).view(np.bool_)


def state_of(manifest: Manifest) -> object:
    """What tells a published state from every other, on any machine."""
    segments = [(segment.id, segment.token, segment.size, segment.outputs) for segment in manifest.segments]
    return manifest.folder.name, segments, manifest.lexicon, manifest.index, manifest.models


def _written(node: object) -> object:
    """The fields alone would not tell And from Or."""
    if isinstance(node, tuple):
        return [_written(part) for part in node]
    if is_dataclass(node):
        return type(node).__name__, [_written(value) for value in vars(node).values()]
    return node
