"""Who wrote the selected documents, where, in which language and under which tags?"""

import polars as pl

from newsglass.errors import InputError
from newsglass.reports.scope import Scope
from newsglass.store.columns.schemas import FACETS


def facet(scope: Scope, name: str) -> pl.DataFrame:
    if name not in FACETS and name not in scope.snapshot.plugin_facets:
        raise InputError(
            f"There is no facet {name!r}. Choose from {', '.join([*FACETS, *scope.snapshot.plugin_facets])}."
        )
    labels = scope.snapshot.labels(name)
    counts = labels.count(scope.mask)
    table = pl.DataFrame({"value": labels.values, "documents": counts}).filter(pl.col("documents") > 0)
    return table.with_columns(share=pl.col("documents") / scope.count).sort(
        "documents", "value", descending=[True, False]
    )
