"""Which documents have some words close together?"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel

Ids = NDArray[np.uint32]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Which slot is the rarest is judged by so many tokens.
_SAMPLE = 4_000


def moves_of(slots: int, in_order: bool) -> Ints:
    """Rows of a state, a slot, and the state after filling it. Later states come first, so a word fills one slot."""
    if in_order:
        return np.array([(slot, slot, slot + 1) for slot in reversed(range(slots))])
    filled = reversed(range(1 << slots))
    return np.array([(one, slot, one | 1 << slot) for one in filled for slot in range(slots) if not one >> slot & 1])


def phrase_reader(
    tokens: Ids, starts: Ints, ends: Ints, is_word: Mask, forms: Ids, accepted: Mask, moves: Ints, width: int
) -> Callable[[], Mask]:
    """What finds the rows of `starts` and `ends` with a stretch in which `width` words in a row fill every slot.

    `accepted` is by slot and by place in `forms`. A token that is no form raises IndexError.
    """
    # The last entry stands for all ids that are too high.
    anchors, fits = np.zeros((2, len(is_word) + 1), np.bool_)
    places, found = np.empty(len(is_word), np.uint32), np.zeros(len(starts), np.bool_)
    fits[forms], places[forms] = True, np.arange(len(forms))
    sample = tokens[starts[0, 0] :][:_SAMPLE]
    uses = accepted @ np.bincount(places[sample[fits.take(sample, mode="clip")]], minlength=len(forms))
    anchors[forms], anchors[-1] = accepted[uses.argmin()], True

    def read() -> Mask:
        if not _mark(tokens, starts, ends, is_word, anchors, fits, places, accepted, moves, width, found):
            raise IndexError
        return found

    return read


@kernel()
def _mark(
    tokens: Ids,
    starts: Ints,
    ends: Ints,
    is_word: Mask,
    anchors: Mask,
    fits: Mask,
    places: Ids,
    accepted: Mask,
    moves: Ints,
    width: int,
    found: Mask,
) -> bool:
    """Only the surroundings of the `anchors`, which are the rarest slot's forms, are looked at closely."""
    whole, too_high = moves[0, 2], np.uint32(len(is_word))
    # The last place from which each state has been reached.
    begun, place = np.zeros(whole + 1, np.int64), 0
    for row in range(len(starts)):
        for part in range(starts.shape[1]):
            read, end = starts[row, part], ends[row, part]
            place += width
            while not found[row]:
                at, before = read, 0
                while at < end and not anchors[min(tokens[np.uint64(at)], too_high)]:
                    at += 1
                if at == end:
                    break
                while at > read and before < width - 1:
                    at -= 1
                    before += is_word[tokens[at]]
                place += width * (at > read)
                last = place + before + 1
                while at < end and place < last:
                    token = tokens[at]
                    if token >= too_high:
                        return False
                    at += 1
                    place += is_word[token]
                    if fits[token]:
                        last = place + width - 1 if anchors[token] else last
                        begun[0] = place
                        for move in range(len(moves)):
                            if accepted[moves[move, 1], places[token]]:
                                begun[moves[move, 2]] = max(begun[moves[move, 2]], begun[moves[move, 0]])
                        if place - begun[whole] < width:
                            found[row] = True
                            break
                read = at
    return True
