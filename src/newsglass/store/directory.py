"""The entities of a corpus: its names, joined by the linker's links and by users' corrections.

Both are applied here, when reading, so a correction shows everywhere at once and no analysis can undo it.
"""

import operator
from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.entities.equivalents import listed
from newsglass.analysis.entities.names import Name
from newsglass.analysis.entities.typed import TYPES
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.superseded import SupersededError
from newsglass.store.once import Kept, once
from newsglass.store.records.entities import last_id, read_corrections, read_links, read_names, revision
from newsglass.store.snapshot import Mask, Rows, Snapshot
from newsglass.store.threads import THREADS, side_by_side

Numbers = NDArray[np.uint32]

# From 1. Of two types, the later one wins.
_CODES = {kind: code for code, kind in enumerate(sorted(TYPES), start=1)}
_MOST_LABELS = 200_000
_KEPT_MASKS = 11
_ROWS_PER_THREAD = 50_000


class Mentions(NamedTuple):
    """Row i has the entries from `starts[i]` to `starts[i + 1]`: each of its entities once, with its mentions."""

    starts: Numbers
    entities: Numbers
    counts: Numbers


class _Used(NamedTuple):
    """The names of one segment."""

    ids: Numbers
    documents: Numbers
    types: NDArray[np.uint8]
    vague: Numbers
    last: int


class Tally(NamedTuple):
    """How many of some documents mention each entity, and how often."""

    sums: NDArray[np.int64]

    def documents(self, ids: Rows) -> NDArray[np.int64]:
        return self.sums[ids] >> 32

    def mentions(self, ids: Rows) -> NDArray[np.int64]:
        return self.sums[ids] & 2**32 - 1

    def leading(self, wanted: Mask, limit: int | None) -> Rows:
        """The wanted entities that are mentioned at all, most documents first."""
        least = 1 if limit is None else int(self.sums.max()) >> 32
        # Most entities are in one or two documents, and need not be looked at.
        while True:
            least = max(1, least // 16)
            ids = np.flatnonzero((self.sums >= least << 32) & wanted)
            if least == 1 or len(ids) >= (limit or 0):
                break
        documents = self.documents(ids)
        if limit and limit < len(ids):
            ids = ids[documents >= np.partition(documents, -limit)[-limit]]
        return ids[np.argsort(-self.documents(ids), kind="stable")[:limit]]


class Directory:
    """Arrays are indexed by id. An entity's id is that of the name which all its other names lead to."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.corpus = snapshot.corpus.id
        self._parts, self._segments, self._size = snapshot.parts, snapshot.manifest.segments, snapshot.size
        self._used = self._parts.each("used names", self._used_in)
        links, corrections = read_links(self.corpus), read_corrections(self.corpus)
        # A deletion may have taken the last records since this state was published.
        parents = np.arange(max([last_id(), *(used.last for used in self._used)]) + 1, dtype=np.uint32)
        for table in (links, corrections):
            parents[table["id"].to_numpy()] = table["parent"].fill_null(table["id"]).to_numpy()
        # Each round doubles the number of links that have been followed.
        for _ in range(len(parents).bit_length()):
            parents, before = parents[parents], parents
            if np.array_equal(parents, before):
                break
        self.entity_of = parents
        self.hidden = np.zeros(len(parents), np.bool_)
        for used in self._used:
            self.hidden[used.vague] = True
        self.hidden[corrections["id"].to_numpy()] = corrections["hidden"].to_numpy()
        self._labels: dict[int, tuple[str, str]] = {}
        self._kept = Kept()

    @once
    def mentions(self) -> Mentions:
        from newsglass.analysis.counting.mentions import link_names

        tables = [self._parts.read(segment, "entities", "documents") for segment in self._segments]
        first = self._parts.starts
        entities, counts = np.empty((2, sum(map(len, tables))), np.uint32)
        starts, scratch = np.zeros(self._size + 1, np.uint32), np.zeros(len(self.entity_of), np.uint32)
        for at, table in enumerate(tables):
            if len(table):
                rows, names, times = (table[column].to_numpy() for column in ("row", "entity", "mentions"))
                own = starts[first[at] : first[at + 1] + 1]
                link_names((rows, names, times), self.entity_of, scratch, own, entities, counts)
            else:
                starts[first[at] : first[at + 1] + 1] = starts[first[at]]
        return Mentions(starts, entities[: starts[-1]], counts[: starts[-1]])

    def members(self, mask: Mask, entities: Rows) -> tuple[Numbers, Numbers]:
        """A row of the mask and a position in `entities`, for each of them that the row mentions."""
        from newsglass.analysis.counting.mentions import list_mentioning

        starts, mentioned, _ = self.mentions
        places = np.full(len(self.entity_of), -1, np.int32)
        places[entities] = np.arange(len(entities))

        def listed(rows: Rows) -> Numbers:
            # Memory that is never written costs nothing.
            found = np.empty((2, len(mentioned) + 1), np.uint32)
            return found[:, : list_mentioning(starts, mentioned, places, rows, found)]

        rows, positions = np.concatenate(side_by_side(listed, _shares(mask)), axis=1)
        return rows, positions

    def mentioning(self, entities: Sequence[int]) -> Mask:
        """The rows that mention any of them. An entity's page asks several times, as do other users' pages."""
        wanted = set(entities)
        return self._kept(("mentioning", sum(wanted) % _KEPT_MASKS), wanted, partial(self._find_mentioning, wanted))

    def naming(self, table: str, mask: Mask, is_wanted: Mask) -> list[tuple[Segment, int, Numbers]]:
        """Each segment, its first row, and the places in one of its tables at which the mask has a wanted name."""
        from newsglass.analysis.counting.labelling import entries_with

        def starts(segment: Segment) -> Numbers:
            owners = self._parts.read(segment, "entities", table)["row"].to_numpy()
            return np.searchsorted(owners, np.arange(segment.size + 1, dtype=np.uint32)).astype(np.uint32)

        found = []
        for segment, start in zip(self._segments, self._parts.starts.tolist(), strict=False):
            if "entities" in segment.outputs and len(rows := np.flatnonzero(mask[start : start + segment.size])):
                names = self._parts.read(segment, "entities", table)["entity"].to_numpy()
                bounds = self._parts.one(segment, ("starts", table), partial(starts, segment))
                found.append((segment, start, entries_with(bounds, rows, names, is_wanted)))
        return found

    def tally(self, mask: Mask) -> Tally:
        if np.count_nonzero(mask) <= len(mask) // 2:
            return Tally(self._sums(mask))
        return Tally(self._whole - self._sums(~mask))

    @once
    def documents(self) -> NDArray[np.int64]:
        """How many documents use each name."""
        counts = np.zeros(len(self.entity_of), np.int64)
        for used in self._used:
            np.add.at(counts, used.ids, used.documents.astype(np.int64))
        return counts

    def of_type(self, kind: str) -> Mask:
        found: Mask = self._types == _CODES[kind]
        return found

    def labels(self, entities: Sequence[int]) -> list[tuple[str, str]]:
        """The name to show for each entity, and its type."""
        # An export asks for every entity. Another thread may still be reading the full one.
        known = self._labels = self._labels if len(self._labels) < _MOST_LABELS else {}
        missing = sorted({entity for entity in entities if entity not in known})
        for id_, key, spelling, custom in read_names(("id", "key", "name", "custom_name"), "id", missing):
            name = Name.of(key)
            known[id_] = custom or (found.usual if (found := listed(name)) else spelling), name.type
        # A deletion has taken some since this state was published.
        if not all(entity in known for entity in missing):
            raise SupersededError
        return [known[entity] for entity in entities]

    @once
    def _whole(self) -> NDArray[np.int64]:
        return self._sums(np.ones(self._size, np.bool_))

    def _find_mentioning(self, entities: set[int]) -> Mask:
        from newsglass.analysis.counting.mentions import mark_mentioning

        found = np.zeros(self._size, np.bool_)
        for entity in entities:
            mark_mentioning(self.mentions.starts, self.mentions.entities, np.uint32(entity), found)
        return found

    def _sums(self, mask: Mask) -> NDArray[np.int64]:
        from newsglass.analysis.counting.mentions import sum_mentions

        work = partial(sum_mentions, *self.mentions, len(self.entity_of))
        sums: NDArray[np.int64] = reduce(operator.iadd, side_by_side(work, _shares(mask)))
        return sums

    @once
    def _types(self) -> NDArray[np.uint8]:
        """An entity has the type of its own name, or if that is no longer mentioned, of another of its names."""
        own, of_others = np.zeros((2, len(self.entity_of)), np.uint8)
        for used in self._used:
            own[used.ids] = used.types
        np.maximum.at(of_others, self.entity_of, own)
        return np.where(own > 0, own, of_others)

    def _used_in(self, segment: Segment) -> _Used:
        table = self._parts.read(segment, "entities", "counts")
        ids, documents, is_vague = (table[name].to_numpy() for name in ("entity", "documents", "is_vague"))
        types = table["type"].cast(pl.Enum(list(_CODES))).to_physical().cast(pl.UInt8).to_numpy() + np.uint8(1)
        return _Used(ids, documents, types, ids[is_vague], int(ids.max(initial=0)))


def _shares(mask: Mask) -> list[Rows]:
    rows = np.flatnonzero(mask)
    return np.array_split(rows, min(THREADS, 1 + len(rows) // _ROWS_PER_THREAD))


def current_directory(snapshot: Snapshot) -> Directory:
    return snapshot.kept("directory", revision(snapshot.corpus.id), lambda: Directory(snapshot))
