"""Ratings laid out by the topics of the models in use."""

from collections.abc import Iterable

from newsglass.analysis.criteria.panel import Table
from newsglass.reports.scope import Scope
from newsglass.store.records.ratings import Rating, tabulate


def by_topic(scope: Scope, ratings: Iterable[Rating]) -> tuple[list[str], Table]:
    """The experts, and their values by the columns of the topic weights. A theme's rating is its topics' default."""
    return tabulate(ratings, [(topic, scope.topics[topic].parent) for topic in scope.snapshot.topic_ids])
