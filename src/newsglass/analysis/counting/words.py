"""Which documents have each of some words?"""

import numpy as np
from numpy.typing import NDArray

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
