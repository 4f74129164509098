"""Reads the documents' embeddings, a segment at a time, since together they may not fit in memory."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.embeddings.vectors import Floats, unit
from newsglass.store.columns.manifest import Manifest


def has_embeddings(manifest: Manifest) -> bool:
    """All segments of a manifest have them, or none."""
    return any("embeddings" in s.outputs and len(s.read("embeddings", "keys")) for s in manifest.segments[:1])


def read_embeddings(manifest: Manifest, mask: NDArray[np.bool_]) -> Iterator[Floats]:
    """Those of the selected rows, in their order."""
    start = 0
    for segment in manifest.segments:
        if (own := mask[start : start + segment.size]).any():
            yield unit(segment.read("embeddings", "vectors")["vector"].to_numpy()[own])
        start += segment.size


def mean_embedding(manifest: Manifest, mask: NDArray[np.bool_]) -> Floats:
    total: Floats = np.sum([part.sum(axis=0, keepdims=True) for part in read_embeddings(manifest, mask)], axis=0)
    return np.asarray(unit(total)[0])


def cosines(manifest: Manifest, mask: NDArray[np.bool_], vector: Floats) -> Floats:
    return np.concatenate([np.zeros(0, np.float32), *(part @ vector for part in read_embeddings(manifest, mask))])
