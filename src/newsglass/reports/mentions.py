"""Whom does a document mention, and where?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from newsglass.store.directory import current_directory
from newsglass.store.records.segments import is_revised
from newsglass.store.snapshot import Snapshot
from newsglass.text.tokens import spans


@dataclass(frozen=True)
class Mention:
    """`start` and `end` count code points in the document's `part`, which is "title" or "text"."""

    part: str
    start: int
    end: int
    entity: int
    name: str
    type: str


def mentions_in(snapshot: Snapshot, document: dict[str, Any], only: Sequence[int] = ()) -> list[Mention]:
    """In the order of the title and the text. With `only`, those of these entities, even if they are hidden.

    A document that was updated has none until it is analysed again.
    """
    row = int(snapshot.rows_of(np.array([document["id"]]))[0])
    # The positions that were found in an earlier version of the text mean nothing in this one.
    if row < 0 or is_revised(document["id"]):
        return []
    segment, row = snapshot.locate(row)
    if "entities" not in segment.outputs:
        return []
    directory = current_directory(snapshot)
    stored = snapshot.parts.read(segment, "entities", "mentions")[["row", "start", "end", "entity"]]
    low, high = np.searchsorted(stored["row"].to_numpy(), np.array([row, row + 1], np.uint32))
    found = [(start, end, int(directory.entity_of[name])) for _, start, end, name in stored[low:high].iter_rows()]
    found = [mention for mention in found if (mention[2] in only if only else not directory.hidden[mention[2]])]
    runs = snapshot.parts.wording(segment).runs
    title_start, text_start, text_end = runs.offsets[2 * row : 2 * row + 3].tolist()
    tokens = [span for part in ("title", "text") for span in spans(document[part] or "", document["language"])]
    analysed = segment.read("tokens", "forms", ["form"])["form"].gather(runs.ids[title_start:text_end])
    if analysed.to_list() != [span.form for span in tokens]:
        return []
    labels = directory.labels([entity for _, _, entity in found])
    return [
        Mention(
            "title" if start < text_start else "text",
            tokens[start - title_start].start,
            tokens[end - 1 - title_start].end,
            entity,
            *label,
        )
        for (start, end, entity), label in zip(found, labels, strict=True)
    ]
