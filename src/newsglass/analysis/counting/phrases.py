"""Which documents have some words close together?"""

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel

# The kinds of token. Each from FITTING on is a form that fits some slot of the phrase, and other words are 0.
PUNCTUATION, FITTING = 1, 2


def moves_of(slots: int, in_order: bool) -> NDArray[np.int64]:
    """Rows of a state, a slot, and the state after filling it. Later states come first, so a word fills one slot."""
    if in_order:
        return np.array([(slot, slot, slot + 1) for slot in reversed(range(slots))])
    filled = reversed(range(1 << slots))
    return np.array([(one, slot, one | 1 << slot) for one in filled for slot in range(slots) if not one >> slot & 1])


@kernel(boundscheck=True)
def mark_phrase(
    tokens: NDArray[np.uint32],
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    kind_of: NDArray[np.uint32],
    accepted: NDArray[np.bool_],
    moves: NDArray[np.int64],
    width: int,
    found: NDArray[np.bool_],
) -> None:
    """Marks the stretches of tokens in which `width` words in a row fill every slot. `accepted` is by slot and kind."""
    whole = moves[0, 2]
    # The last place from which each state has been reached.
    begun, place = np.zeros(whole + 1, np.int64), 0
    for stretch in range(len(starts)):
        place += width
        for token in tokens[starts[stretch] : ends[stretch]]:
            kind = kind_of[token]
            place += kind != PUNCTUATION
            if kind >= FITTING:
                begun[0] = place
                for move in range(len(moves)):
                    if accepted[moves[move, 1], kind - FITTING]:
                        begun[moves[move, 2]] = max(begun[moves[move, 2]], begun[moves[move, 0]])
                if place - begun[whole] < width:
                    found[stretch] = True
                    break
