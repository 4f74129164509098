"""How do the selected documents score: as a whole, over time, by outlet and by topic?"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsglass.analysis.criteria.intervals import Indices, group_means
from newsglass.analysis.criteria.scores import Scores
from newsglass.errors import InputError
from newsglass.reports.criteria.scoring import scores_of
from newsglass.reports.facets import FACETS
from newsglass.reports.scope import Scope
from newsglass.reports.timeline import Periods
from newsglass.store.records.criteria import Criterion
from newsglass.store.snapshot import Labels

GROUPINGS = (*FACETS, "topic", "theme")
_PERIODS = ("day", "week", "month", "year")
# Each group takes a number per topic for its interval, so the largest groups are scored and the long tail is not.
MOST_GROUPS = 5000


@dataclass(frozen=True)
class ScoreReports:
    """One criterion's scores in a selection. Each row of a table is a group of documents.

    It has the number of `documents` that have a score, the mean `coverage` of all, and the mean `score` with its 95%
    interval from `low` to `high`.
    """

    _scope: Scope
    criterion: Criterion

    def overall(self) -> pl.DataFrame:
        rows = np.flatnonzero(self._scope.mask)
        return self._means(rows, np.zeros_like(rows), 1)

    def timeline(self, by: str | None = None) -> pl.DataFrame:
        """A row for each `period`, which lasts `until` a day."""
        periods = Periods.of(self._scope, by)
        rows = np.flatnonzero(self._scope.mask & periods.of_row.is_not_null().to_numpy())
        starts = periods.table["period"].to_physical().to_numpy()
        groups = np.searchsorted(starts, periods.of_row.to_physical().fill_null(0).to_numpy()[rows])
        return periods.table.drop("total").hstack(self._means(rows, groups, len(starts)))

    def by(self, what: str, limit: int = MOST_GROUPS) -> pl.DataFrame:
        """The sources, topics or other groups with the most documents, highest score first; or else periods."""
        if what in _PERIODS:
            return self.timeline(what)
        members = _largest(self._scope, what, min(limit, MOST_GROUPS))
        table = _named(self._scope, what, members.values)
        table = table.hstack(self._means(members.rows, members.codes, len(table)))
        return table.sort("score", descending=True, nulls_last=True, maintain_order=True)

    def source_by_theme(self, sources: int = 15, themes: int = 15) -> pl.DataFrame:
        """A row for each of the largest sources and each of the largest themes."""
        scope = self._scope
        outlets, subjects = _largest(scope, "source", min(sources, 100)), _largest(scope, "theme", min(themes, 50))
        outlet_of = np.full(scope.snapshot.size, -1, np.int32)
        outlet_of[outlets.rows] = outlets.codes
        codes = outlet_of[subjects.rows]
        cells = (codes * len(subjects.values) + subjects.codes)[codes >= 0]
        names = _named(scope, "theme", subjects.values)
        grid = outlets.values.to_frame("source").join(names, how="cross", maintain_order="left_right")
        return grid.hstack(self._means(subjects.rows[codes >= 0], cells, len(grid)))

    def distribution(self) -> pl.DataFrame:
        """The `documents` and their `share` in each step of 0.1, which includes `low`; the last includes `high` too."""
        values, least = self._scores().values[self._scope.mask], self.criterion.least
        edges = np.linspace(least, 1, round(10 * (1 - least)) + 1).round(4) + 0.0
        counts = np.histogram(values[np.isfinite(values)], edges.astype(np.float32))[0]
        shares = counts / max(1, counts.sum())
        return pl.DataFrame({"low": edges[:-1], "high": edges[1:], "documents": counts, "share": shares})

    def _scores(self) -> Scores:
        return scores_of(self._scope, self.criterion)

    def _means(self, rows: Indices, groups: Indices, count: int) -> pl.DataFrame:
        found = group_means(self._scores(), self._scope.snapshot.weights, rows, groups, count)
        low, high = np.clip([found.scores - found.margins, found.scores + found.margins], self.criterion.least, 1)
        figures = {"coverage": found.coverage, "score": found.scores, "low": low, "high": high}
        table = pl.DataFrame({name: values.round(4) + 0.0 for name, values in figures.items()}).fill_nan(None)
        return table.insert_column(0, pl.Series("documents", found.documents))


def _largest(scope: Scope, by: str, limit: int) -> Labels:
    if by not in GROUPINGS:
        raise InputError(f"Cannot score by {by!r}. Choose from {', '.join(GROUPINGS + _PERIODS)}.")
    if limit < 0:
        raise InputError("The limit cannot be negative.")
    snapshot = scope.snapshot
    labels = snapshot.labels(by) if by in FACETS else snapshot.kept(by, None, lambda: _about(scope, by))
    selected = scope.mask[labels.rows]
    counts = np.bincount(labels.codes[selected], minlength=len(labels.values))
    order = np.argsort(-counts, kind="stable")[: min(limit, np.count_nonzero(counts))]
    ranks = np.full(len(counts), limit, np.uint32)
    ranks[order] = np.arange(len(order))
    codes = ranks[labels.codes]
    selected &= codes < limit
    return Labels(labels.rows[selected], codes[selected], labels.values.gather(order))


def _about(scope: Scope, level: str) -> Labels:
    ids = [topic.id for topic in scope.topics.values() if topic.level == level]
    codes = {leaf: code for code, topic in enumerate(ids) for leaf in scope.topics_under(topic)}
    code = pl.col("topic").replace_strict(codes, default=None, return_dtype=pl.UInt32)
    pairs = scope.snapshot.about.select("row", code).unique(maintain_order=True)
    return Labels(pairs["row"].to_numpy(), pairs["topic"].to_numpy(), pl.Series(ids, dtype=pl.Int32))


def _named(scope: Scope, by: str, values: pl.Series) -> pl.DataFrame:
    if by in FACETS:
        return values.to_frame("value")
    names = [scope.topics[topic].name for topic in values]
    return pl.DataFrame({"id": values, "name": pl.Series(names, dtype=pl.String)})
