"""How did a numeric field, such as views or comments, change over time?"""

import polars as pl

from newsglass.errors import NotFoundError
from newsglass.reports.scope import Scope
from newsglass.reports.timeline import Periods, counted


def numeric_fields(scope: Scope) -> list[str]:
    """The most widely filled first."""
    counts = scope.snapshot.numbers["name"].value_counts().cast({"name": pl.String})
    return counts.sort("count", "name", descending=[True, False])["name"].to_list()


def field_timeline(scope: Scope, name: str, by: str | None) -> pl.DataFrame:
    values = scope.snapshot.numbers.filter(pl.col("name") == name)
    if values.is_empty():
        raise NotFoundError(f"No document has a number in the field {name!r}.")
    periods = Periods.of(scope, by)
    values = scope.within(values)
    value = pl.col("value")
    figures = (
        values.with_columns(periods.of_row.gather(values["row"]))
        .group_by("period")
        .agg(documents=pl.len(), sum=value.sum(), mean=value.mean(), median=value.median())
    )
    return counted(periods.table.drop("total"), figures, ["period"], "documents")
