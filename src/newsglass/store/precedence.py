"""Who published first."""

import polars as pl

# Sorted with nulls last: a date with no time comes after every time of its day, and an undated document after all.
PUBLICATION_ORDER = ("day", "time", "id")


def credited(documents: pl.DataFrame) -> pl.Series:
    """For each document, the id of the earliest among its `copies`, or null if that is the document itself."""
    shared = documents.filter(pl.col("id") != pl.col("copies"))["copies"]
    members = documents.with_row_index("row").filter(pl.col("copies").is_in(shared.implode()))
    members = members.sort(PUBLICATION_ORDER, nulls_last=True).with_columns(first=pl.first("id").over("copies"))
    reprints = members.filter(pl.col("id") != pl.col("first")).sort("row")
    nothing = pl.repeat(None, len(documents), dtype=pl.Int64, eager=True)
    return nothing.scatter(reprints["row"], reprints["first"])


def first_source() -> pl.Expr:
    """Of some documents in the order of publication, the `source` that was first, or null where the dates cannot tell.

    They cannot when the first day has only bare dates, or the first moment is shared, and the sources differ.
    """
    together = (pl.col("day") == pl.first("day")).fill_null(False) & pl.col("time").eq_missing(pl.first("time"))
    return pl.when(pl.col("source").filter(together).n_unique() == 1).then(pl.first("source"))
