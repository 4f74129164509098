"""Which documents have each of some words, and how often?"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.compiling import kernel


@kernel(boundscheck=True)
def mark_words(
    tokens: NDArray[np.uint32], starts: NDArray[np.int64], word_of: NDArray[np.uint16], bits: NDArray[np.uint8]
) -> None:
    """Sets a document's bit, lowest first, in the row of `bits` that `word_of` gives for each of its tokens."""
    eight = np.zeros(len(bits), np.uint8)
    for row in range(len(starts) - 1):
        for at in range(starts[row], starts[row + 1]):
            eight[word_of[tokens[at]]] |= 1 << (row & 7)
        if row & 7 == 7 or row == len(starts) - 2:
            for word in range(len(bits)):
                bits[word, row >> 3] = eight[word]
                eight[word] = 0


def term_counts(tokens: NDArray[np.uint32], starts: NDArray[np.int64], term_of: NDArray[np.int32]) -> csr_array:
    """Documents by terms, with unsorted columns. A form whose term is -1 is passed over."""
    width = int(term_of.max(initial=-1)) + 1
    bounds, terms = np.zeros(len(starts), np.int32), np.empty(len(tokens) + 1, np.int32)
    counts = np.empty(len(terms), np.float32)
    _count_terms(tokens, starts, term_of, np.zeros(width + 1, np.int32), bounds, terms, counts)
    return csr_array((counts[: bounds[-1]], terms[: bounds[-1]], bounds), (len(starts) - 1, width))


@kernel(boundscheck=True)
def _count_terms(
    tokens: NDArray[np.uint32],
    starts: NDArray[np.int64],
    term_of: NDArray[np.int32],
    uses: NDArray[np.int32],
    bounds: NDArray[np.int32],
    terms: NDArray[np.int32],
    counts: NDArray[np.float32],
) -> None:
    end = 0
    for row in range(len(starts) - 1):
        uses[0] = 1
        for token in tokens[starts[row] : starts[row + 1]]:
            terms[end] = term = term_of[token]
            end += uses[term + 1] == 0
            uses[term + 1] += 1
        for at in range(bounds[row], end):
            counts[at], uses[terms[at] + 1] = uses[terms[at] + 1], 0
        bounds[row + 1] = end
