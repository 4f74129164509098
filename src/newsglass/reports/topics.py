"""What are the selected documents about?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from newsglass.reports.scope import Scope
from newsglass.reports.timeline import Periods, with_share

if TYPE_CHECKING:
    from newsglass.analysis.counting.labelling import Labelling

_LABELS = pl.Schema(
    {"id": pl.Int32(), "name": pl.String(), "parent": pl.Int32(), "language": pl.String(), "words": pl.List(pl.String)}
)


def topic_shares(scope: Scope, level: str, model: int | None = None) -> pl.DataFrame:
    """Largest first. A document can be about two or three topics, so the shares add up to a little more than one."""
    wanted = [topic for topic in scope.topics.values() if topic.level == level and model in (None, topic.model)]
    found = [(t.id, t.name, t.parent, t.language, t.words) for t in wanted]
    labels = scope.snapshot.kept(("topic_labels", level), found, lambda: pl.DataFrame(found, _LABELS, orient="row"))
    ids, about = labels["id"].to_numpy(), subjects(scope, with_themes=level == "theme")
    total = np.count_nonzero(scope.snapshot.mask_of(about.members(scope.mask, ids)[0])) if model else scope.count
    counts = about.count(scope.mask)[ids]
    table = labels.hstack([pl.Series("documents", counts), pl.Series("share", counts / int(total or 1))])
    return table[np.lexsort([ids, -counts])]


def topic_timeline(scope: Scope, ids: Sequence[int], by: str | None) -> pl.DataFrame:
    """Each topic's or theme's share of the selected documents of each period."""
    periods, levels = Periods(scope, by), {scope.topic(id_).level for id_ in ids}
    table = periods.table.with_columns(total=periods.count(scope.mask))
    different, places = np.unique(np.array(ids, np.int64), return_inverse=True)
    rows, lines = subjects(scope, with_themes="theme" in levels).members(scope.mask, different)
    # One line of counts for each topic, whose first cell takes the undated documents.
    width = len(table) + 1
    cells = lines * np.int64(width) + (periods.numbers(rows) + 1)
    counts = np.bincount(cells, minlength=len(different) * width).reshape(-1, width)[places, 1:]
    grid = pl.Series("id", ids, pl.Int32).to_frame().join(table, how="cross", maintain_order="left_right")
    return with_share(grid.with_columns(documents=counts.ravel()))


def subjects(scope: Scope, with_themes: bool = False) -> "Labelling":
    """What each document of the corpus is about, by id."""
    from newsglass.analysis.counting.labelling import Labelling

    rows, topics = (scope.snapshot.about[name].to_numpy() for name in ("row", "topic"))
    themes = np.full(max([topics.max(initial=0), *scope.topics]) + 1, -1)
    themes[list(scope.topics)] = [topic.parent or -1 for topic in scope.topics.values()]
    return Labelling(rows, topics, len(themes), themes if with_themes else themes[:0])
