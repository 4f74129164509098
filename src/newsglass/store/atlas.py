"""Where a snapshot's documents are, with users' corrections applied, so that a correction shows at once."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from newsglass.places.gazetteer import NOWHERE, Gazetteer, Rows
from newsglass.places.subject import with_main
from newsglass.store.columns.manifest import Segment
from newsglass.store.gazetteers import Gazetteers
from newsglass.store.once import Kept, once
from newsglass.store.records.places import Correction, read_corrections
from newsglass.store.snapshot import Mask, Snapshot

if TYPE_CHECKING:
    from newsglass.analysis.counting.labelling import Labelling


class Atlas:
    """Places are rows of `gazetteer`."""

    def __init__(self, snapshot: Snapshot, gazetteer: Gazetteer, corrections: tuple[Correction, ...]) -> None:
        self.gazetteer = gazetteer
        self._snapshot, self._kept = snapshot, Kept()
        self._corrections = pl.DataFrame(corrections, dict.fromkeys(Correction._fields, pl.Int64), orient="row")

    def corrected(self, stored: pl.DataFrame) -> pl.DataFrame:
        """`row`, `place`, `mentions`, `salience` and `main`, by row, from what is stored on some documents."""
        wrong = stored["row"].filter(stored["place"].is_in(self._corrections["wrong"].implode()))
        if wrong.is_empty():
            return self._by_gazetteer(stored)
        is_touched = pl.col("row").is_in(wrong.implode())
        corrected = self._by_gazetteer(self._replaced(stored.filter(is_touched, pl.col("mentions") > 0)))
        summed = corrected.group_by("row", "place", maintain_order=True).agg(pl.sum("mentions", "salience"))
        return self._by_gazetteer(stored.filter(~is_touched)).merge_sorted(with_main(summed, self.gazetteer), "row")

    @once
    def about(self) -> "Labelling":
        """Each document's main place, and every place around that."""
        return self.labelling(self._joined([main for main, _ in self._named]))

    @once
    def mentioned(self) -> "Labelling":
        """The same for all the places that a document names."""
        return self.labelling(self._joined([named for _, named in self._named]))

    def of_kind(self, kind: int | None, mentioned: bool) -> "Labelling":
        """Either of those; or only its places of one kind, which are counted far faster."""
        whole = self.mentioned if mentioned else self.about

        def flattened() -> "Labelling":
            places = np.flatnonzero(self.gazetteer.column("kind") == kind).astype(np.uint32)
            rows, which = whole.members(np.ones(self._snapshot.size, np.bool_), places)
            return replace(whole, rows=rows.copy(), labels=places.take(which), parents=whole.parents[:0])

        return whole if kind is None else self._kept((kind, mentioned), None, flattened)

    def documents_in(self, places: list[int], mentioned: bool) -> Mask:
        """The rows that name one of these places or one inside it; or else, whose main place that is."""
        labelling = self.of_kind(None, mentioned)
        is_inside = np.zeros(labelling.size + 1, np.bool_)
        is_inside[places] = True
        named = np.flatnonzero(self._mentions)
        is_inside[named] = is_inside[self.gazetteer.lineage(named)].any(axis=1)
        return labelling.having(is_inside, self._snapshot.size)

    def mentions_of(self, places: Rows) -> Rows:
        """In how many documents each place itself is named."""
        return self._mentions[places]

    def labelling(self, named: pl.DataFrame) -> "Labelling":
        """The places of a corrected table, and all that are around them."""
        from newsglass.analysis.counting.labelling import Labelling

        parents = self.gazetteer.column("parent")
        return Labelling(named["row"].to_numpy(), named["place"].to_numpy(), len(parents), parents)

    @once
    def _named(self) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
        """`row` and `place` in each segment: of the main places, and of all."""
        parts = self._snapshot.parts
        rows = self._snapshot.rows_of(self._corrections["document"].fill_null(0).to_numpy())
        is_wide = self._corrections["document"].is_null().to_numpy()

        def named(segment: Segment, start: int) -> tuple[pl.DataFrame, pl.DataFrame]:
            stored = parts.read(segment, "places", "documents")
            table = self.corrected(stored.with_columns(stored["row"] + start))
            pairs = pl.DataFrame([table["row"] - start, table["place"]])
            return pairs.filter(table["main"]), pairs

        def kept(segment: Segment, start: int) -> tuple[pl.DataFrame, pl.DataFrame]:
            """A correction of one document leaves the other segments as they were."""
            own = self._corrections.filter(is_wide | ((rows >= start) & (rows < start + segment.size)))
            return parts.one(segment, "named places", partial(named, segment, start), (self.gazetteer, own.rows()))

        return list(map(kept, parts.segments, parts.starts.tolist()))

    @once
    def _mentions(self) -> Rows:
        return np.bincount(self.mentioned.labels, minlength=len(self.gazetteer.places))

    def _joined(self, tables: list[pl.DataFrame]) -> pl.DataFrame:
        return self._snapshot.parts.joined(tables, pl.DataFrame(schema={"row": pl.UInt32, "place": pl.Int32}))

    def _by_gazetteer(self, table: pl.DataFrame) -> pl.DataFrame:
        """The places of a table that has been unloaded are left out until the next analysis."""
        rows = self.gazetteer.rows_of(table["place"].to_numpy()).astype(np.int32)
        return table.with_columns(place=rows).filter(rows != NOWHERE)

    def _replaced(self, table: pl.DataFrame) -> pl.DataFrame:
        """From the widest scope to the narrowest, each correcting what the one before it shows."""
        documents = self._snapshot.documents.select("source", document="id")[table["row"]]
        table = pl.concat([table, documents], how="horizontal")
        has = {scope: pl.col(scope).is_not_null() for scope in ("source", "document")}
        for scope in ([], ["source"], ["document"]):
            rules = self._corrections.filter(is_set == (name in scope) for name, is_set in has.items())
            rules = rules.select(*scope, pl.col("right").fill_null(NOWHERE), place="wrong")
            joined = table.join(rules, on=[*scope, "place"], how="left", maintain_order="left")
            table = joined.with_columns(place=pl.coalesce("right", "place")).drop("right")
        return table


def current_atlas(snapshot: Snapshot) -> Atlas:
    corpus = snapshot.corpus
    version = Gazetteers(corpus.home.path).open(), read_corrections(corpus.id)
    return snapshot.kept("atlas", version, lambda: Atlas(snapshot, *version))
