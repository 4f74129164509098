"""Which documents have some words close together?"""

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel, subroutine

Ids = NDArray[np.uint32]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Which slot is the rarest is judged by so many tokens.
_SAMPLE = 10_000


def moves_of(slots: int, in_order: bool) -> Ints:
    """Rows of a state, a slot, and the state after filling it. Later states come first, so a word fills one slot."""
    if in_order:
        return np.array([(slot, slot, slot + 1) for slot in reversed(range(slots))])
    filled = reversed(range(1 << slots))
    return np.array([(one, slot, one | 1 << slot) for one in filled for slot in range(slots) if not one >> slot & 1])


@kernel()
def mark_phrase(
    tokens: Ids,
    offsets: Ints,
    rows: Ints,
    parts: int,
    is_word: Mask,
    forms: Ids,
    accepted: Mask,
    moves: Ints,
    width: int,
    found: Mask,
) -> None:
    """Marks the rows in one of whose first `parts` some `width` words in a row fill every slot.

    `accepted` is by slot and by place in `forms`, which are in order. Only the surroundings of the rarest slot's words
    are looked at closely. A token that is no form raises IndexError.
    """
    fits, anchors = np.zeros(len(is_word), np.bool_), np.zeros(len(is_word), np.bool_)
    for form in forms:
        fits[form] = True
    rarest = _rarest(tokens[offsets[2 * rows[0]] :][:_SAMPLE], fits, forms, accepted)
    for at in range(len(forms)):
        anchors[forms[at]] = accepted[rarest, at]
    whole = moves[0, 2]
    # The last place from which each state has been reached.
    begun, place = np.zeros(whole + 1, np.int64), 0
    for number in range(len(rows) * parts):
        row = number // parts
        run = 2 * rows[row] + number % parts
        read, end = offsets[run], offsets[run + 1]
        place += width
        while not found[row]:
            at, before = _next(tokens, read, end, anchors), 0
            if at == end:
                break
            while at > read and before < width - 1:
                at -= 1
                before += is_word[tokens[at]]
            place += width * (at > read)
            last = place + before + 1
            while at < end and place < last:
                token = _known(tokens[at], fits)
                at += 1
                place += is_word[token]
                if fits[token]:
                    last = place + width - 1 if anchors[token] else last
                    begun[0], form = place, _place(forms, token)
                    for move in range(len(moves)):
                        if accepted[moves[move, 1], form]:
                            begun[moves[move, 2]] = max(begun[moves[move, 2]], begun[moves[move, 0]])
                    if place - begun[whole] < width:
                        found[row] = True
                        break
            read = at


@subroutine
def _rarest(sample: Ids, fits: Mask, forms: Ids, accepted: Mask) -> int:
    uses, rarest = np.zeros(len(accepted), np.int64), 0
    for token in sample:
        if fits[_known(token, fits)]:
            form = _place(forms, token)
            for slot in range(len(uses)):
                uses[slot] += accepted[slot, form]
    for slot in range(len(uses)):
        rarest = slot if uses[slot] < uses[rarest] else rarest
    return rarest


@subroutine
def _next(tokens: Ids, start: int, end: int, wanted: Mask) -> int:
    for at in range(np.uint64(start), np.uint64(end)):
        if wanted[_known(tokens[at], wanted)]:
            return int(np.int64(at))
    return end


@subroutine
def _known(token: int, by_form: Mask) -> int:
    if token >= len(by_form):
        raise IndexError
    return token


@subroutine
def _place(forms: Ids, form: int) -> int:
    low, high = 0, len(forms) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if forms[middle] < form else (low, middle)
    return low
