"""How did a numeric field, such as views or comments, change over time?"""

import polars as pl

from newsglass.errors import NotFoundError
from newsglass.reports.scope import Scope
from newsglass.reports.timeline import Periods


def numeric_fields(scope: Scope) -> list[str]:
    """The most widely filled first."""
    counts = scope.snapshot.numbers["name"].value_counts().cast({"name": pl.String})
    return counts.sort("count", "name", descending=[True, False])["name"].to_list()


def field_timeline(scope: Scope, name: str, by: str | None) -> pl.DataFrame:
    values = scope.snapshot.numbers.filter(pl.col("name") == name)
    if values.is_empty():
        raise NotFoundError(f"No document has a number in the field {name!r}.")
    periods, values, value = Periods(scope, by), scope.within(values), pl.col("value")
    figures = (
        values.with_columns(step=periods.numbers(values["row"].to_numpy()))
        .group_by("step")
        .agg(documents=pl.len(), sum=value.sum(), mean=value.mean(), median=value.median())
    )
    steps = periods.table.select("period", "until", step=pl.int_range(pl.len(), dtype=pl.Int32))
    table = steps.join(figures, on="step", how="left", maintain_order="left").drop("step")
    return table.with_columns(pl.col("documents").fill_null(0).cast(pl.Int64))
