"""Where are the documents set, and where is the subject growing?"""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.errors import InputError
from newsglass.places.gazetteer import KINDS, Kind
from newsglass.reports.scope import Scope
from newsglass.reports.timeline import Periods, with_share
from newsglass.store.atlas import Atlas, current_atlas
from newsglass.store.snapshot import Rows

if TYPE_CHECKING:
    from newsglass.analysis.counting.labelling import Labelling

# Up to this many cells are counted in an array, which is faster than sorting.
_DENSE_CELLS = 10_000_000


def place_shares(scope: Scope, kind: str | None, mentioned: bool) -> pl.DataFrame:
    atlas = current_atlas(scope.snapshot)
    labelling, places, documents = found_places(scope, atlas, kind, mentioned)
    totals = documents if _is_all(scope) else labelling.count(scope.coverage)[places]
    return _described(with_share(pl.DataFrame({"place": places, "documents": documents, "total": totals})), atlas)


def place_timeline(scope: Scope, kind: str | None, mentioned: bool, by: str | None) -> pl.DataFrame:
    """Only the periods in which a place has documents, or had some in the period before."""
    atlas, periods = current_atlas(scope.snapshot), Periods(scope, by)
    labelling, places, _ = found_places(scope, atlas, kind, mentioned)
    rows, which = labelling.members(scope.coverage, places)
    steps = periods.table.select("period", "until", step=pl.int_range(pl.len(), dtype=pl.Int64))
    cells, codes = cells_of(periods.numbers(rows), which, len(places))
    totals = np.bincount(codes, minlength=len(cells))
    documents = totals if _is_all(scope) else np.bincount(codes[scope.mask.take(rows)], minlength=len(cells))
    counts = pl.DataFrame({"step": cells[:, 0], "place": places[cells[:, 1]], "documents": documents, "total": totals})
    counts = counts.filter(pl.col("step") >= 0)
    before = counts.select("place", step=pl.col("step") + 1, previous="documents")
    both = counts.join(before, on=["place", "step"], how="full", coalesce=True)
    both = both.with_columns(pl.col("documents", "total", "previous").fill_null(0).cast(pl.Int64))
    active = both.filter(pl.col("documents") + pl.col("previous") > 0).join(steps, on="step")
    ordered = active.sort("step", "documents", "place", descending=[False, True, False])
    table = with_share(ordered.select("place", "period", "until", "documents", "total")).with_columns(
        previous=ordered.select(pl.when(pl.col("step") > 0).then("previous")).to_series()
    )
    growth = pl.when(pl.col("previous") > 0).then(pl.col("documents") / pl.col("previous") - 1)
    return _described(table.with_columns(growth=growth), atlas)


def found_places(scope: Scope, atlas: Atlas, kind: str | None, mentioned: bool) -> tuple["Labelling", Rows, Rows]:
    """The documents' places, those of a kind that the selection has, and their documents, most first."""
    if kind is not None and kind not in KINDS:
        raise InputError(f"{kind!r} is not a kind of place. Choose from {', '.join(KINDS)}.")
    labelling = atlas.of_kind(Kind[kind.upper()] if kind else None, mentioned)
    counts = scope.kept(("places", kind, mentioned), atlas, lambda: labelling.count(scope.mask))
    places = np.flatnonzero(counts)
    places = places[np.argsort(-counts[places], kind="stable")]
    return labelling, places, counts[places]


def cells_of(steps: NDArray[np.int32], places: NDArray[np.integer], width: int) -> tuple[Rows, Rows]:
    """The different pairs of a step and a place below `width`, in order, and which of them each given pair is."""
    keys = (steps + 1) * np.int64(width) + places
    if keys.max(initial=0) > _DENSE_CELLS:
        cells, codes = np.unique(keys, return_inverse=True)
    else:
        cells = np.flatnonzero(counts := np.bincount(keys))
        counts[cells] = np.arange(len(cells))
        codes = counts[keys]
    return np.column_stack([cells // max(width, 1) - 1, cells % max(width, 1)]), codes


def _is_all(scope: Scope) -> bool:
    return bool(scope.count == np.count_nonzero(scope.coverage))


def _described(table: pl.DataFrame, atlas: Atlas) -> pl.DataFrame:
    places, which = np.unique(table["place"].to_numpy(), return_inverse=True)
    return atlas.gazetteer.describe(places)[which].hstack(table.drop("place"))
