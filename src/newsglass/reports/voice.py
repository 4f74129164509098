"""Share of voice: how is the attention divided among a few saved selections?"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from newsglass.errors import InputError
from newsglass.reports.saved_selections import SavedSelections, saved_scope
from newsglass.reports.scope import Scope
from newsglass.reports.timeline import Periods, with_share
from newsglass.store.records.owning import Asker
from newsglass.store.snapshot import Mask

MOST_COMPARED = 5


def share_of_voice(scope: Scope, selections: Sequence[str | int]) -> pl.DataFrame:
    """A document in two selections counts for both, so the shares add up to one."""
    sources = scope.snapshot.documents["source"]
    rows = [
        (id_, name, np.count_nonzero(mask), sources.filter(mask).drop_nulls().n_unique())
        for id_, name, mask in _compared(scope, selections)
    ]
    table = pl.DataFrame(rows, ["id", "name", "documents", "sources"], orient="row")
    return with_share(table.with_columns(total=pl.sum("documents")))


def voice_timeline(scope: Scope, selections: Sequence[str | int], by: str | None) -> pl.DataFrame:
    periods = Periods(scope, by)
    tables = (
        periods.table.select(
            pl.lit(id_, pl.Int64).alias("id"),
            pl.lit(name).alias("name"),
            "period",
            "until",
            documents=periods.count(mask),
        )
        for id_, name, mask in _compared(scope, selections)
    )
    return with_share(pl.concat(tables).with_columns(total=pl.sum("documents").over("period")))


def _compared(scope: Scope, selections: Sequence[str | int]) -> list[tuple[int, str, Mask]]:
    known = SavedSelections(scope.snapshot.corpus, Asker(scope.expert))
    records = list(dict.fromkeys(map(known.record, selections[: MOST_COMPARED + 1])))
    if len(records) < 2 or len(selections) > MOST_COMPARED:
        raise InputError(f"Compare from 2 to {MOST_COMPARED} different saved selections.")
    names = [record.name for record in records]
    return [
        (
            record.id,
            record.name if names.count(record.name) == 1 else f"{record.name} ({record.owner or 'shared'})",
            scope.mask & saved_scope(scope.snapshot, record, scope.expert).mask,
        )
        for record in records
    ]
