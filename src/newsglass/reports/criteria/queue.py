"""What should an expert rate next, and how far have they come?"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsglass.analysis.criteria.panel import consensus
from newsglass.analysis.criteria.scores import inherit
from newsglass.reports.criteria.ratings import by_topic
from newsglass.reports.hits import Hit, as_hits
from newsglass.reports.scope import Scope
from newsglass.store.records.criteria import Criterion
from newsglass.store.records.ratings import Rating, read_panel
from newsglass.store.records.topics import Topic

_STRONGEST = 7
_RANDOM = 4


@dataclass(frozen=True)
class Queue:
    # The expert's own ratings and skips, by topic or theme, in the order given.
    given: dict[int, Rating]
    # What is neither rated nor skipped; first whatever makes up most of the documents that have no score.
    # A provisional rating waits too, to be confirmed or changed.
    topics: tuple[int, ...]
    themes: tuple[int, ...]
    finer: tuple[int, ...]
    provisional: int
    # The topics that have a rating, if only their theme's, and all topics.
    rated: int
    total: int
    # The share of the corpus to which this expert's ratings give a score.
    covered: float
    names: dict[int, str]


@dataclass(frozen=True)
class Sample:
    """What an expert is shown of a topic or theme."""

    topic: Topic
    share: float
    strongest: list[Hit]
    random: list[Hit]


def queue(scope: Scope, criterion: Criterion, expert: str) -> Queue:
    own = [rating for rating in read_panel(criterion.id, expert).own if rating.topic in scope.topics]
    weights, ids = scope.snapshot.weights, scope.snapshot.topic_ids
    values = consensus(by_topic(scope, own)[1])
    rated = np.isfinite(values.means)
    scored = np.isfinite(inherit(weights, values, scope.snapshot.finer_columns).values)
    # Once nearly every document has a score, the larger topic still goes first.
    needs = dict(zip(ids, (weights.T @ np.where(scored, np.float32(1e-3), np.float32(1))).tolist(), strict=True))
    for topic in ids:
        if theme := scope.topics[topic].parent:
            needs[theme] = needs.get(theme, 0) + needs[topic]
    given = {rating.topic: rating for rating in own}
    provisional = {rating.topic for rating in own if rating.provisional}
    by_theme = set(np.array(ids)[rated].tolist()) - provisional
    waiting = sorted(
        needs.keys() - (given.keys() - provisional), key=lambda topic: (topic in by_theme, -needs[topic], topic)
    )
    topics, themes, finer = (
        tuple(t for t in waiting if scope.topics[t].level == level) for level in ("topic", "theme", "finer")
    )
    names = {topic.id: topic.name for topic in scope.topics.values()}
    covered = float(scored.sum() / max(1, len(scored)))
    return Queue(given, topics, themes, finer, len(provisional), int(rated.sum()), len(ids), covered, names)


def sample(scope: Scope, topic: int) -> Sample:
    """The same for every expert, so that they judge the same thing."""
    snapshot = scope.snapshot
    about = snapshot.about.filter(pl.col("topic").is_in(scope.topics_under(topic)))
    # A theme shows its topics in turn.
    turn = pl.col("weight").rank("ordinal", descending=True).over("topic")
    best = about.with_columns(turn=turn).filter(pl.col("turn") <= 4 * _STRONGEST).sort("turn", "topic")
    rows = about["row"].unique().sort()
    strongest = _distinct(scope, best["row"].head(4 * _STRONGEST), _STRONGEST, [])
    random = _distinct(scope, rows.sample(min(len(rows), 4 * _RANDOM), shuffle=True, seed=topic), _RANDOM, strongest)
    return Sample(scope.topic(topic), len(rows) / max(1, snapshot.size), strongest, random)


def _distinct(scope: Scope, rows: pl.Series, count: int, shown: list[Hit]) -> list[Hit]:
    """Reprints of one headline would crowd out the rest."""
    hits = as_hits(scope.snapshot, [(id_, None) for id_ in scope.snapshot.ids[rows.to_numpy()].tolist()])
    seen = {hit.title or hit.snippet for hit in shown}
    return list({key: hit for hit in hits if (key := hit.title or hit.snippet) not in seen}.values())[:count]
