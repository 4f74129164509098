"""Where are the documents set, and where is the subject growing?"""

from typing import Any

import numpy as np
import polars as pl

from newsglass.errors import InputError
from newsglass.places.gazetteer import KINDS
from newsglass.reports.scope import Scope
from newsglass.reports.timeline import Periods, with_share
from newsglass.store.atlas import Atlas, current_atlas
from newsglass.store.snapshot import Rows, Snapshot


def place_shares(scope: Scope, kind: str | None, mentioned: bool) -> pl.DataFrame:
    atlas = current_atlas(scope.snapshot)
    counts = _covered(scope, atlas, kind, mentioned).group_by("place").agg(pl.sum("documents"), total=pl.len())
    found = counts.filter(pl.col("documents") > 0).sort("documents", "place", descending=[True, False])
    return _described(with_share(found.cast({"documents": pl.Int64, "total": pl.Int64})), atlas)


def place_timeline(scope: Scope, kind: str | None, mentioned: bool, by: str | None) -> pl.DataFrame:
    """Only the periods in which a place has documents, or had some in the period before."""
    atlas, periods = current_atlas(scope.snapshot), Periods.of(scope, by)
    pairs = _covered(scope, atlas, kind, mentioned)
    steps = periods.table.select("period", "until").with_row_index("step")
    dated = pairs.with_columns(periods.of_row.gather(pairs["row"]))
    counts = dated.group_by("period", "place").agg(pl.sum("documents"), total=pl.len()).join(steps, on="period")
    before = counts.select("place", step=pl.col("step") + 1, previous="documents")
    both = counts.drop("period", "until").join(before, on=["place", "step"], how="full", coalesce=True)
    both = both.with_columns(pl.col("documents", "total", "previous").fill_null(0).cast(pl.Int64))
    active = both.filter(pl.col("documents") + pl.col("previous") > 0).join(steps, on="step")
    ordered = active.sort("step", "documents", "place", descending=[False, True, False])
    table = with_share(ordered.select("place", "period", "until", "documents", "total")).with_columns(
        previous=ordered.select(pl.when(pl.col("step") > 0).then("previous")).to_series()
    )
    growth = pl.when(pl.col("previous") > 0).then(pl.col("documents") / pl.col("previous") - 1)
    return _described(table.with_columns(growth=growth), atlas)


def places_by_row(snapshot: Snapshot, rows: Rows) -> list[list[dict[str, Any]]]:
    """The main place first, and then the others as the text has them."""
    atlas = current_atlas(snapshot)
    owners = atlas.named["row"].to_numpy()
    starts, ends = (np.searchsorted(owners, rows.astype(owners.dtype), side) for side in ("left", "right"))
    own = atlas.named[np.concatenate([np.arange(0), *map(np.arange, starts, ends)])]
    described = iter(_described(own.select("place", "mentions", "main"), atlas).to_dicts())
    return [sorted((next(described) for _ in range(n)), key=lambda place: not place["main"]) for n in ends - starts]


def of_kind(atlas: Atlas, kind: str | None, mentioned: bool) -> pl.DataFrame:
    """`row` and `place` for each document's main place, or all that it names, and the places around them."""
    if kind is not None and kind not in KINDS:
        raise InputError(f"{kind!r} is not a kind of place. Choose from {', '.join(KINDS)}.")
    pairs = atlas.mentioned if mentioned else atlas.about
    if not kind:
        return pairs
    return pairs.filter(atlas.gazetteer.column("kind")[pairs["place"].to_numpy()] == KINDS.index_of(kind))


def _covered(scope: Scope, atlas: Atlas, kind: str | None, mentioned: bool) -> pl.DataFrame:
    """`row` and `place` for all that the same outlets published; `documents` is 1 where the row is selected."""
    pairs = of_kind(atlas, kind, mentioned)
    pairs = pairs.filter(scope.coverage[pairs["row"].to_numpy()])
    return pairs.with_columns(documents=scope.mask[pairs["row"].to_numpy()])


def _described(table: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    return pl.concat([atlas.gazetteer.describe(table["place"].to_numpy()), table.drop("place")], how="horizontal")
