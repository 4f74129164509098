"""Hands stored tokens to the analyses."""

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns


def rows_by_language(segment: Segment) -> dict[str, NDArray[np.int64]]:
    languages = segment.read("tokens", "languages").with_row_index("row").drop_nulls()
    groups = languages.sort("language", "row").group_by("language", maintain_order=True)
    return {str(language): group["row"].to_numpy().astype(np.int64) for (language,), group in groups}


def read_passages(segment: Segment, rows: NDArray[np.int64]) -> Passages:
    runs = TokenRuns.read(segment).take(rows)
    used = np.bincount(runs.ids) > 0
    lexicon = segment.read("words", "lexicon")[np.flatnonzero(used)]
    renumbered = (np.cumsum(used) - 1).astype(np.uint32)
    sources = segment.read("facts", "documents")["source"].fill_null(-1).to_numpy()
    return Passages(lexicon, renumbered[runs.ids], runs.offsets, sources[rows])
