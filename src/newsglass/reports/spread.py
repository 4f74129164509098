"""Who published first, and who followed?"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsglass.reports.documents import listed_document
from newsglass.reports.hits import Hit, as_hits
from newsglass.reports.scope import Scope
from newsglass.reports.stories import members
from newsglass.store.precedence import PUBLICATION_ORDER, first_source
from newsglass.store.records.reading import source_names
from newsglass.store.snapshot import Snapshot


@dataclass(frozen=True)
class Copies:
    """The documents with one text, earliest first."""

    count: int
    hits: list[Hit]
    # None where the dates cannot tell.
    first_source: str | None


def spread(scope: Scope) -> pl.DataFrame:
    ordered = members(scope.snapshot, scope.mask).sort(PUBLICATION_ORDER, nulls_last=True)
    ordered = ordered.with_columns(
        hours_later=(pl.col("time") - pl.first("time")).dt.total_seconds() / 3600,
        days_later=(pl.col("day") - pl.first("day")).dt.total_days(),
        is_first=pl.col("source").eq(first_source()).fill_null(False),
    )
    table = (
        ordered.drop_nulls("source")
        .group_by("source", maintain_order=True)
        .agg(
            pl.first("is_first", "day", "time", "hours_later", "days_later"),
            document=pl.first("id"),
            documents=pl.len().cast(pl.Int64),
            reprints=pl.count("reprint_of").cast(pl.Int64),
        )
    )
    names = source_names(scope.snapshot.corpus.id)
    return table.with_columns(pl.col("source").replace_strict(names, default=None, return_dtype=pl.String))


def copies_of(snapshot: Snapshot, document: int, limit: int) -> Copies:
    first = listed_document(snapshot, document)["reprint_of"] or document
    same = (snapshot.ids == first) | snapshot.stories["reprint_of"].eq_missing(first).to_numpy()
    if np.count_nonzero(same) < 2:
        return Copies(0, [], None)
    ordered = members(snapshot, same).sort(PUBLICATION_ORDER, nulls_last=True)
    hits = as_hits(snapshot, [(id_, None) for id_ in ordered["id"].head(max(1, limit))])
    return Copies(len(ordered), hits, hits[0].source if ordered.select(first_source()).item() else None)
