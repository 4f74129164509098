"""What made one document's score?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from newsglass.analysis.criteria.scores import topic_layers
from newsglass.reports.criteria.scoring import model_in_use, plain, rated_topics, scores_of, signals_of_row
from newsglass.reports.criteria.texts import passages_at
from newsglass.reports.scope import Scope
from newsglass.store.records.criteria import Criterion, read_words
from newsglass.store.records.labels import CORRECTION, fixed_scores, own_labels
from newsglass.store.records.topics import Topic


@dataclass(frozen=True)
class Share:
    topic: Topic
    weight: float
    # The panel's mean, or None for an unrated topic.
    rating: float | None


@dataclass(frozen=True)
class Found:
    """An entry of the word list, as the document spells it."""

    text: str
    weight: float
    negated: bool


@dataclass(frozen=True)
class Explanation:
    criterion: Criterion
    score: float | None
    low: float | None
    high: float | None
    coverage: float
    # What had the last word.
    basis: Literal["expert", "model", "signals", "parts"]
    # The score from each signal, or from each part of a composite.
    signals: dict[str, float | None]
    topics: tuple[Share, ...] = ()
    words: tuple[Found, ...] = ()
    # The reader's own correction.
    correction: float | None = None


def explain(scope: Scope, criterion: Criterion, document: int) -> Explanation | None:
    """None for a document that awaits analysis."""
    row = int(scope.snapshot.rows_of(np.array([document if 0 < document < 2**63 else 0]))[0])
    if row < 0:
        return None
    from newsglass.analysis.criteria.intervals import document_margin

    scores = scores_of(scope, criterion)
    value, margin = scores.values[row], document_margin(scores, scope.snapshot.weights, row) or np.nan
    low, high = np.clip([value - margin, value + margin], criterion.least, 1)
    figures = criterion, plain(value), plain(low), plain(high), round(float(scores.coverage[row]), 4)
    if criterion.parts:
        parts = [scope.criteria[part] for part, _ in criterion.parts]
        return Explanation(*figures, "parts", {part.name: plain(scores_of(scope, part).values[row]) for part in parts})
    model = model_in_use(scope, criterion)
    modelled = model is not None and scope.snapshot.documents["language"][row] in model["languages"]
    return Explanation(
        *figures,
        "expert" if document in fixed_scores(criterion.id) else "model" if modelled else "signals",
        signals_of_row(scope, criterion, row),
        _shares(scope, criterion, row),
        _words(scope, criterion, row),
        own_labels(criterion.id, CORRECTION, scope.expert or "").get(document),
    )


def _shares(scope: Scope, criterion: Criterion, row: int) -> tuple[Share, ...]:
    """Strongest first, each at the weight that it has in the score. A finer topic has none until it is rated."""
    snapshot, rated = scope.snapshot, rated_topics(scope, criterion)
    own, finer = snapshot.weights[[row]], snapshot.finer_columns
    parts = [part[0] for part, _ in topic_layers(own, rated, finer)]
    weights = (own.toarray()[0] * np.where(finer, parts[-1] * np.isfinite(rated.means), parts[0])).round(4)
    return tuple(
        Share(scope.topics[snapshot.topic_ids[column]], round(float(weights[column]), 4), plain(rated.means[column]))
        for column in np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)].tolist()
    )


def _words(scope: Scope, criterion: Criterion, row: int) -> tuple[Found, ...]:
    words, language = read_words(criterion.id), scope.snapshot.documents["language"][row]
    if not words or not language:
        return ()
    from newsglass.analysis.criteria.wordlists import find_entries

    passages = passages_at(scope.snapshot, np.array([row]))
    forms = passages.lexicon["form"].gather(passages.ids).to_list()
    found = find_entries(passages, language, words).sort("start").select("start", "end", "weight", "negated")
    return tuple(Found(" ".join(forms[start:end]), weight, negated) for start, end, weight, negated in found.rows())
