"""How do the selected documents score: as a whole, over time, by outlet, topic, entity and place?"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsglass.analysis.criteria.intervals import Indices, group_means
from newsglass.analysis.criteria.scores import Scores
from newsglass.errors import InputError
from newsglass.reports.criteria.groups import Groups, entity_groups, facet_groups, place_groups, topic_groups
from newsglass.reports.criteria.scoring import scores_of
from newsglass.reports.days import calendar_of
from newsglass.reports.places import cells_of
from newsglass.reports.scope import Scope
from newsglass.reports.timeline import Periods
from newsglass.store.columns.schemas import FACETS
from newsglass.store.records.criteria import Criterion
from newsglass.store.threads import side_by_side

_PERIODS = ("day", "week", "month", "year")
GROUPINGS = (*FACETS, "topic", "theme", "finer", "entity", "place", "about", *_PERIODS)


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
        return self._means(rows, np.zeros(len(rows), np.uint32), 1)

    def timeline(self, by: str | None = None) -> pl.DataFrame:
        """A row for each `period`, which lasts `until` a day."""
        periods = Periods(self._scope, by)
        calendar = calendar_of(self._scope.snapshot)
        rows = np.flatnonzero(self._scope.mask & (calendar.of_row < len(calendar.days)))
        return periods.table.drop("total").hstack(self._means(rows, periods.numbers(rows), len(periods.table)))

    def by(self, what: str, limit: int | None = None, kind: str | None = None) -> pl.DataFrame:
        """Each source, topic or other group, highest score first; or else each period, in order.

        `limit` keeps the groups with the most documents, and `kind` one type of entity or kind of place.
        """
        if what not in GROUPINGS:
            raise InputError(f"Cannot score by {what!r}. Choose from {', '.join(GROUPINGS)}.")
        if what == "entity":
            return self.entities(kind, limit)
        if what in ("place", "about"):
            return self.places(kind, limit, mentioned=what == "place")
        if kind:
            raise InputError("Only entities and places have kinds.")
        if what in _PERIODS:
            return self.timeline(what)
        return self._ranked((facet_groups if what in FACETS else topic_groups)(self._scope, what, _checked(limit)))

    def entities(self, type: str | None = None, limit: int | None = None) -> pl.DataFrame:
        """`id`, `name` and `type` of each entity, scored by the documents that mention it. Highest first."""
        return self._ranked(entity_groups(self._scope, type, _checked(limit)))

    def places(self, kind: str | None = None, limit: int | None = None, *, mentioned: bool = False) -> pl.DataFrame:
        """Each place, scored by the documents about it or anything inside it, or by all that name it. Highest first."""
        return self._ranked(place_groups(self._scope, kind, mentioned, _checked(limit)))

    def place_timeline(
        self, kind: str | None = None, by: str | None = None, limit: int | None = None, *, mentioned: bool = False
    ) -> pl.DataFrame:
        """The same for each `period` in which a place has documents, in the order of time."""
        places, periods = place_groups(self._scope, kind, mentioned, _checked(limit)), Periods(self._scope, by)
        steps = periods.numbers(places.rows)
        cells, groups = cells_of(steps[steps >= 0], places.codes[steps >= 0], len(places.table))
        table: pl.DataFrame = places.table[cells[:, 1]].hstack(periods.table.drop("total")[cells[:, 0]])
        return table.hstack(self._means(places.rows[steps >= 0], groups, len(cells)))

    def source_by_theme(self, sources: int = 15, themes: int = 15) -> pl.DataFrame:
        """A row for each of the largest sources and each of the largest themes."""
        outlets = facet_groups(self._scope, "source", _checked(sources))
        subjects = topic_groups(self._scope, "theme", _checked(themes))
        outlet_of = np.full(self._scope.snapshot.size, -1, np.int32)
        outlet_of[outlets.rows] = outlets.codes
        codes = outlet_of[subjects.rows]
        cells = (codes * len(subjects.table) + subjects.codes)[codes >= 0]
        grid = outlets.table.rename({"value": "source"}).join(subjects.table, how="cross", maintain_order="left_right")
        return grid.hstack(self._means(subjects.rows[codes >= 0], cells, len(grid)))

    def distribution(self) -> pl.DataFrame:
        """The `documents` and their `share` in each step of 0.1, which includes `low`; the last includes `high` too."""
        values, least = self._scores().values[self._scope.mask], self.criterion.least
        edges = np.linspace(least, 1, round(10 * (1 - least)) + 1).round(4) + 0.0
        counts = np.histogram(values[np.isfinite(values)], edges.astype(np.float32))[0]
        shares = counts / max(1, counts.sum())
        return pl.DataFrame({"low": edges[:-1], "high": edges[1:], "documents": counts, "share": shares})

    def _ranked(self, groups: Groups) -> pl.DataFrame:
        table = groups.table.hstack(self._means(groups.rows, groups.codes, len(groups.table)))
        return table.sort("score", descending=True, nulls_last=True, maintain_order=True)

    def _scores(self) -> Scores:
        return scores_of(self._scope, self.criterion)

    def _means(self, rows: Indices, groups: Indices, count: int) -> pl.DataFrame:
        found = group_means(self._scores(), self._scope.snapshot.weights, rows, groups, count, side_by_side)
        low, high = np.clip([found.scores - found.margins, found.scores + found.margins], self.criterion.least, 1)
        figures = {"coverage": found.coverage, "score": found.scores, "low": low, "high": high}
        table = pl.DataFrame({name: values.round(4) + 0.0 for name, values in figures.items()}).fill_nan(None)
        return table.insert_column(0, pl.Series("documents", found.documents))


def _checked(limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise InputError("The limit cannot be negative.")
    return limit
