"""The entities of a corpus: its names, joined by the linker's links and by users' corrections.

Both are applied here, when reading, so a correction shows everywhere at once and no analysis can undo it.
"""

from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.entities.equivalents import listed
from newsglass.analysis.entities.names import Name
from newsglass.store.records.entities import last_id, read_corrections, read_links, read_names, revision
from newsglass.store.snapshot import Snapshot


class Directory:
    """Arrays are indexed by id. An entity's id is that of the name which all its other names lead to."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.corpus = snapshot.corpus.id
        self.revision = revision(self.corpus)
        self._names, self._counts = snapshot.names, snapshot.name_counts
        links, corrections = read_links(self.corpus), read_corrections(self.corpus)
        parents = np.arange(last_id() + 1, dtype=np.uint32)
        for table in (links, corrections):
            parents[table["id"].to_numpy()] = table["parent"].fill_null(table["id"]).to_numpy()
        # Each round doubles the number of links that have been followed.
        for _ in range(len(parents).bit_length()):
            parents, before = parents[parents], parents
            if np.array_equal(parents, before):
                break
        self.entity_of = parents
        self.hidden = np.zeros(len(parents), np.bool_)
        self.hidden[self._counts.filter("is_vague")["entity"].to_numpy()] = True
        self.hidden[corrections["id"].to_numpy()] = corrections["hidden"].to_numpy()
        self._labels: dict[int, tuple[str, str]] = {}

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """`row`, `entity` and `mentions`: each entity once for each document that mentions it, by row."""
        linked = self._names.with_columns(entity=self.entity_of[self._names["entity"].to_numpy()])
        return linked.group_by("row", "entity", maintain_order=True).agg(pl.sum("mentions"))

    @cached_property
    def documents(self) -> NDArray[np.int64]:
        """How many documents use each name."""
        counts = np.bincount(self._counts["entity"], self._counts["documents"], len(self.entity_of))
        return counts.astype(np.int64)

    def of_type(self, kind: str) -> NDArray[np.bool_]:
        return self._types == kind.encode()

    def labels(self, entities: Sequence[int]) -> list[tuple[str, str]]:
        """The name to show for each entity, and its type."""
        missing = sorted({entity for entity in entities if entity not in self._labels})
        for id_, key, spelling, custom in read_names(("id", "key", "name", "custom_name"), "id", missing):
            name = Name.of(key)
            self._labels[id_] = custom or (found.usual if (found := listed(name)) else spelling), name.type
        return [self._labels[entity] for entity in entities]

    @cached_property
    def _types(self) -> NDArray[np.bytes_]:
        types = np.zeros(len(self.entity_of), "S3")
        ids = {str(kind): part["entity"].to_numpy() for (kind,), part in self._counts.group_by("type")}
        # An entity has the type of its own name, or if that is no longer mentioned, of another of its names.
        for leads_to in (self.entity_of, np.arange(len(types))):
            for kind in sorted(ids):
                types[leads_to[ids[kind]]] = kind
        return types


_directories: WeakKeyDictionary[Snapshot, Directory] = WeakKeyDictionary()


def current_directory(snapshot: Snapshot) -> Directory:
    directory = _directories.get(snapshot)
    if directory is None or directory.revision != revision(directory.corpus):
        directory = _directories[snapshot] = Directory(snapshot)
    return directory
