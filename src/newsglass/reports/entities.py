"""Whom and what do the selected documents mention?"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.entities.typed import TYPES
from newsglass.errors import InputError
from newsglass.reports.entity_lookup import entities_containing
from newsglass.reports.scope import Scope
from newsglass.store.directory import Directory, current_directory

_LABELS = pl.Schema({"name": pl.String(), "type": pl.String()})


def entity_shares(scope: Scope, kind: str | None, name: str, hidden: bool, limit: int | None) -> pl.DataFrame:
    """Most documents first."""
    check_type(kind)
    if limit is not None and limit < 0:
        raise InputError("The limit cannot be negative.")
    directory = current_directory(scope.snapshot)
    tally = scope.kept("entities", directory, lambda: directory.tally(scope.mask))
    wanted = directory.hidden == hidden
    if kind:
        wanted &= directory.of_type(kind)
    if name.strip():
        is_found = np.zeros_like(wanted)
        is_found[entities_containing(scope.snapshot, name)] = True
        wanted &= is_found
    ids = tally.leading(wanted, limit)
    table = described_entities(directory, ids).with_columns(
        documents=tally.documents(ids), mentions=tally.mentions(ids)
    )
    return table.with_columns(share=pl.col("documents") / max(1, scope.count))


def check_type(kind: str | None) -> None:
    if kind is not None and kind not in TYPES:
        raise InputError(f"There is no type of entity {kind!r}. Choose from {', '.join(TYPES)}.")


def described_entities(directory: Directory, ids: NDArray[np.int64]) -> pl.DataFrame:
    """`id`, `name` and `type`."""
    return pl.DataFrame(directory.labels(ids.tolist()), _LABELS, orient="row").insert_column(0, pl.Series("id", ids))
