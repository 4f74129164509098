"""The words with which documents begin."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.alerts.window import Ints
from newsglass.compiling import kernel

Numbers = NDArray[np.int32]

_HEADLINE_TOKENS = 25
_OPENING_TOKENS = 50


@dataclass(frozen=True, eq=False)
class Openings:
    """Some documents' first `tokens`, end to end. Each is a place in `forms`, which `uses` counts."""

    tokens: Numbers
    lengths: Ints
    headline_lengths: Ints
    forms: Numbers
    uses: Numbers


def openings(ids: NDArray[np.uint32], offsets: Ints, rows: Ints, form_count: int) -> Openings:
    """`offsets` has the start of each title and of each text in turn."""
    starts, bodies, ends = (offsets[2 * rows + part] for part in range(3))
    lengths = np.minimum(ends, bodies + _OPENING_TOKENS) - starts
    headlines = np.where(bodies > starts, bodies - starts, np.minimum(lengths, _HEADLINE_TOKENS))
    tokens, (places, forms, uses) = np.empty(lengths.sum(), np.int32), np.zeros((3, form_count), np.int32)
    count = _cut(ids, starts, lengths, tokens, places, forms, uses)
    return Openings(tokens, lengths, headlines, forms[:count], uses[:count])


def term_matrix(terms: Numbers, starts: Ints, lengths: Ints, width: int) -> csr_array:
    """A row for each stretch of `terms`, in which -1 is none. Its columns are not sorted."""
    bounds, columns = np.zeros(len(starts) + 1, np.int32), np.empty(lengths.sum() + 1, np.int32)
    _distinct(terms, starts, lengths, np.full(width + 1, -1, np.int32), bounds, columns)
    return csr_array((np.ones(bounds[-1], np.int8), columns[: bounds[-1]], bounds), (len(starts), width))


@kernel(boundscheck=True)
def _cut(
    ids: NDArray[np.uint32],
    starts: Ints,
    lengths: Ints,
    tokens: Numbers,
    places: Numbers,
    forms: Numbers,
    uses: Numbers,
) -> int:
    """`places` count from 1. Returns the number of different forms."""
    end, count = 0, 0
    for row in range(len(starts)):
        for at in range(starts[row], starts[row] + lengths[row]):
            form = ids[at]
            if not places[form]:
                forms[count] = form
                count += 1
                places[form] = count
            tokens[end] = places[form] - 1
            uses[tokens[end]] += 1
            end += 1
    return count


@kernel()
def _distinct(
    terms: Numbers, starts: Ints, lengths: Ints, last_row: Numbers, bounds: Numbers, columns: Numbers
) -> None:
    end = 0
    for row in range(len(starts)):
        last_row[0] = row
        for at in range(starts[row], starts[row] + lengths[row]):
            columns[end] = term = terms[at]
            end += last_row[term + 1] != row
            last_row[term + 1] = row
        bounds[row + 1] = end
