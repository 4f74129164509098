"""Where a snapshot's documents are, with users' corrections applied, so that a correction shows at once."""

from functools import cached_property

import numpy as np
import polars as pl

from newsglass.places.gazetteer import NOWHERE, Gazetteer, Rows
from newsglass.places.subject import with_main
from newsglass.store.gazetteers import Gazetteers
from newsglass.store.records.places import Correction, read_corrections
from newsglass.store.snapshot import Mask, Snapshot


class Atlas:
    """Places are rows of `gazetteer`."""

    def __init__(self, snapshot: Snapshot, gazetteer: Gazetteer, corrections: tuple[Correction, ...]) -> None:
        self.gazetteer = gazetteer
        self._snapshot = snapshot
        self._corrections = pl.DataFrame(corrections, dict.fromkeys(Correction._fields, pl.Int64), orient="row")

    @cached_property
    def named(self) -> pl.DataFrame:
        """`row`, `place`, `mentions`, `salience` and `main`, by row."""
        stored = self._snapshot.places
        is_touched = pl.col("place").is_in(self._corrections["wrong"].implode()).any().over("row")
        if not len(self._corrections):
            return self._by_gazetteer(stored)
        corrected = self._by_gazetteer(self._corrected(stored.filter(is_touched, pl.col("mentions") > 0)))
        summed = corrected.group_by("row", "place", maintain_order=True).agg(pl.sum("mentions", "salience"))
        tables = self._by_gazetteer(stored.filter(~is_touched)), with_main(summed, self.gazetteer)
        return pl.concat(tables).sort("row", maintain_order=True)

    @cached_property
    def about(self) -> pl.DataFrame:
        """`row` and `place` for each document's main place and every place around that."""
        return self.with_surroundings(self.named.filter("main"))

    @cached_property
    def mentioned(self) -> pl.DataFrame:
        """The same for all the places that a document names."""
        return self.with_surroundings(self.named).unique()

    def documents_in(self, places: list[int], mentioned: bool) -> Mask:
        """The rows that name one of these places or one inside it; or else, whose main place that is."""
        pairs = self.mentioned if mentioned else self.about
        return self._snapshot.mask_of(pairs.filter(pl.col("place").is_in(places))["row"].to_numpy())

    def mentions_of(self, places: Rows) -> Rows:
        """In how many documents each place itself is named."""
        counts = dict(self.named.filter(pl.col("place").is_in(places))["place"].value_counts().iter_rows())
        return np.array([counts.get(place, 0) for place in places.tolist()])

    def with_surroundings(self, table: pl.DataFrame) -> pl.DataFrame:
        lines = self.gazetteer.lineage(table["place"].to_numpy())
        owners, steps = np.nonzero(lines != NOWHERE)
        return pl.DataFrame({"row": table["row"].gather(owners), "place": lines[owners, steps]})

    def _by_gazetteer(self, table: pl.DataFrame) -> pl.DataFrame:
        """The places of a table that has been unloaded are left out until the next analysis."""
        ids = table["place"].unique()
        rows = table["place"].replace_strict(ids, self.gazetteer.rows_of(ids.to_numpy())).cast(pl.Int32)
        return table.with_columns(place=rows).filter(pl.col("place") != NOWHERE)

    def _corrected(self, table: pl.DataFrame) -> pl.DataFrame:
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
