"""Who wrote the selected documents, where, in which language and under which tags?"""

import numpy as np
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
    found = labels.in_order[counts[labels.in_order] > 0]
    found = found[np.argsort(-counts[found], kind="stable")]
    return pl.DataFrame(
        {"value": labels.values[found], "documents": counts[found], "share": counts[found] / max(1, scope.count)}
    )
