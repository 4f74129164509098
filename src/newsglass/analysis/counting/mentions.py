"""Which entities does each document mention, and how often do some documents mention each?"""

import numpy as np
from numpy.typing import NDArray

from newsglass.compiling import kernel

Numbers = NDArray[np.uint32]


@kernel()
def link_names(
    names: tuple[Numbers, Numbers, Numbers],
    entity_of: Numbers,
    last_end: Numbers,
    starts: Numbers,
    entities: Numbers,
    mentions: Numbers,
) -> None:
    """Appends a segment's `row`, `entity` and `mentions` from `starts[0]` on, each entity once for each row.

    `last_end` is scratch, kept between segments: the place after each entity's last entry.
    """
    rows, ids, counts = names
    at, end = 0, np.int64(starts[0])
    for row in range(len(starts) - 1):
        while at < len(rows) and rows[at] == row:
            entity = entity_of[ids[at]]
            if last_end[entity] > starts[row]:
                mentions[last_end[entity] - 1] += counts[at]
            else:
                entities[end], mentions[end] = entity, counts[at]
                end += 1
                last_end[entity] = end
            at += 1
        starts[row + 1] = end


@kernel()
def sum_mentions(
    starts: Numbers, entities: Numbers, mentions: Numbers, count: int, rows: NDArray[np.int64]
) -> NDArray[np.int64]:
    """One sum counts an entity's mentions in its lower 32 bits, and its documents above them."""
    sums = np.zeros(count, np.int64)
    for row in rows:
        for at in range(starts[row], starts[row + 1]):
            sums[entities[np.uint64(at)]] += mentions[np.uint64(at)] + (1 << 32)
    return sums


@kernel()
def mark_mentioning(starts: Numbers, entities: Numbers, entity: np.uint32, found: NDArray[np.bool_]) -> None:
    for row in range(len(found)):
        is_met = found[row]
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            is_met |= entities[at] == entity
        found[row] = is_met


@kernel()
def list_mentioning(
    starts: Numbers, entities: Numbers, places: NDArray[np.int32], rows: NDArray[np.int64], found: Numbers
) -> int:
    """Fills `found` with a row and a place for each entity whose place is not -1, and returns their number."""
    count = np.uint64(0)
    for row in rows:
        for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            place = places[entities[at]]
            found[0, count], found[1, count] = row, place
            count += np.uint64(place >= 0)
    return int(np.int64(count))
