"""Who has rated what, and how far do the experts agree?"""

from dataclasses import dataclass

import numpy as np

from newsglass.analysis.criteria.panel import alpha
from newsglass.reports.criteria.ratings import by_topic
from newsglass.reports.scope import Scope
from newsglass.store.records.criteria import Criterion
from newsglass.store.records.ratings import late_experts, read_panel
from newsglass.store.records.topics import Topic

# Two keys apart, as a share of the scale.
_DISPUTED = 0.5


@dataclass(frozen=True)
class Dispute:
    topic: Topic
    # One for each of the agreement's `raters`.
    values: tuple[float | None, ...]


@dataclass(frozen=True)
class Agreement:
    # Whether each member of the panel has finished.
    experts: dict[str, bool]
    # The reader is at work, and sees their own ratings alone.
    blind: bool
    # The reader may see who gave which rating.
    open: bool
    # The experts whose ratings make the reader's scores.
    raters: tuple[str, ...]
    # Those of them who joined after another had finished, and so may have been swayed by the pooled scores.
    late: tuple[str, ...]
    topics: int
    rated: int
    # The topics that several experts rated, and Krippendorff's alpha on them.
    shared: int
    alpha: float | None
    # Widest first.
    disputes: tuple[Dispute, ...]


def agreement(scope: Scope, criterion: Criterion) -> Agreement:
    panel = read_panel(criterion.id, scope.expert)
    raters, ratings = by_topic(scope, panel.pooled)
    confirmed = by_topic(scope, (rating for rating in panel.pooled if not rating.provisional))[1]
    ranges = np.fmax.reduce(ratings, initial=-1) - np.fmin.reduce(ratings, initial=1)
    disputes = [
        Dispute(
            scope.topics[scope.snapshot.topic_ids[column]],
            tuple(None if np.isnan(value) else value for value in ratings[:, column].tolist()),
        )
        for column in np.argsort(-ranges, kind="stable")
        if panel.open and ranges[column] >= _DISPUTED * (1 - criterion.least)
    ]
    return Agreement(
        experts=dict(panel.experts),
        blind=panel.blind,
        open=panel.open,
        raters=tuple(raters),
        late=tuple(sorted(late_experts(criterion.id) & {*raters})),
        topics=ratings.shape[1],
        rated=int(np.isfinite(ratings).any(axis=0).sum()),
        shared=int((np.isfinite(confirmed).sum(axis=0) > 1).sum()),
        alpha=alpha(confirmed),
        disputes=tuple(disputes),
    )
