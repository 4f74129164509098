"""Who wrote the selected documents, where, in which language and under which tags?"""

import numpy as np
import polars as pl

from newsglass.errors import InputError
from newsglass.reports.scope import Scope

FACETS = ("source", "author", "tag", "language", "group", "category")


def facet(scope: Scope, name: str) -> pl.DataFrame:
    if name not in FACETS:
        raise InputError(f"There is no facet {name!r}. Choose from {', '.join(FACETS)}.")
    labels = scope.snapshot.labels(name)
    counts = np.bincount(labels.codes[scope.mask[labels.rows]], minlength=len(labels.values))
    table = pl.DataFrame({"value": labels.values, "documents": counts}).filter(pl.col("documents") > 0)
    return table.with_columns(share=pl.col("documents") / scope.count).sort(
        "documents", "value", descending=[True, False]
    )
