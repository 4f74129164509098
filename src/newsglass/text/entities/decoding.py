"""From the scores of labels to the best spans."""

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel
from newsglass.text.entities.dense import Matrix

# Label 0 is outside any name, and 1 + 4 * kind + place is inside one. The kinds are the three types and then all
# other names, which are learned so that a film or a product is not taken for one of the three.
KINDS = 4
FIRST, INNER, LAST, ONLY = range(4)
LABELS = 1 + 4 * KINDS


@kernel()
def best_spans(scores: Matrix) -> NDArray[np.int64]:
    """Rows of start, end and kind: the disjoint spans whose labels have the highest sum, by Viterbi's search."""
    count = len(scores)
    # The start and kind of the span that ends at each token on the best way there; the kind is -1 for none.
    starts, kinds = np.empty(count, np.int64), np.full(count, -1, np.int64)
    # Totals are relative to the best way with no span open, so earlier texts leave no trace even in the rounding.
    open_totals, open_starts = np.full(KINDS, -np.inf), np.zeros(KINDS, np.int64)
    for at in range(count):
        best = float(scores[at, 0])
        for kind in range(KINDS):
            base = 1 + 4 * kind
            if scores[at, base + ONLY] > best:
                best, starts[at], kinds[at] = scores[at, base + ONLY], at, kind
            if open_totals[kind] + scores[at, base + LAST] > best:
                best, starts[at], kinds[at] = open_totals[kind] + scores[at, base + LAST], open_starts[kind], kind
            open_totals[kind] += scores[at, base + INNER]
            if scores[at, base + FIRST] > open_totals[kind]:
                open_totals[kind], open_starts[kind] = scores[at, base + FIRST], at
        for kind in range(KINDS):
            open_totals[kind] -= best
    spans, first, end = np.empty((count, 3), np.int64), count, count
    while end:
        if kinds[end - 1] < 0:
            end -= 1
        else:
            first -= 1
            spans[first, 0], spans[first, 1], spans[first, 2] = starts[end - 1], end, kinds[end - 1]
            end = starts[end - 1]
    return spans[first:]
