"""Ratings laid out by the topics of the models in use."""

from collections.abc import Iterable, Sequence

import numpy as np

from newsglass.analysis.criteria.panel import Consensus, Table, consensus
from newsglass.reports.scope import Scope
from newsglass.store.records.ratings import Rating, tabulate


def by_topic(scope: Scope, ratings: Iterable[Rating]) -> tuple[list[str], Table]:
    """The experts, and their values by the columns of the topic weights. A theme's rating is its topics' default."""
    return tabulate(ratings, [(topic, scope.topics[topic].parent) for topic in scope.snapshot.topic_ids])


def pooled(scope: Scope, ratings: Sequence[Rating]) -> Consensus:
    experts, table = by_topic(scope, ratings)
    own = {(rating.expert, rating.topic) for rating in ratings if rating.value is not None}
    topics = [scope.topics[topic] for topic in scope.snapshot.topic_ids]
    origins = [[t.id if (expert, t.id) in own else t.parent or t.id for t in topics] for expert in experts]
    return consensus(table, np.array(origins, np.int64))
