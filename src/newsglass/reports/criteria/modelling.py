"""Fits a criterion's linear model to the corpus, and lets it amend the plain scores."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from newsglass.analysis.criteria import learning
from newsglass.analysis.criteria.learning import Examples, Model
from newsglass.analysis.criteria.panel import Consensus, Table
from newsglass.analysis.criteria.scores import Scores, blend, inherit, present
from newsglass.analysis.passages import Passages
from newsglass.errors import InputError
from newsglass.reports.criteria.texts import passages_at, read_all
from newsglass.store.records.criteria import Criterion
from newsglass.store.records.labels import LEAST_FOR_MODEL, TRAINING, fixed_scores, mean_labels
from newsglass.store.snapshot import Snapshot

_LEAST_PER_LANGUAGE = 5
_UNLABELLED = 3000


def fit(snapshot: Snapshot, criterion: Criterion, signals: Mapping[str, Scores], rated: Consensus) -> Model:
    labels = by_row(snapshot, fixed_scores(criterion.id))
    judges = np.isfinite(by_row(snapshot, mean_labels(criterion.id, TRAINING)))
    language = snapshot.documents["language"]
    counts = language.filter(judges).drop_nulls().value_counts().filter(pl.col("count") >= _LEAST_PER_LANGUAGE)
    languages = sorted(counts["language"])
    readable = language.is_in(languages).fill_null(False).to_numpy()
    if (count := np.count_nonzero(judges & readable)) < LEAST_FOR_MODEL:
        raise InputError(f"Testing a model takes {LEAST_FOR_MODEL} documents labelled for training. There are {count}.")
    plain = blend(list(signals.values())).values
    unlabelled = np.random.default_rng(0).permutation(np.flatnonzero(readable & np.isfinite(plain)))[:_UNLABELLED]
    rows = np.union1d(unlabelled, np.flatnonzero(readable & np.isfinite(labels)))
    columns = {name: signal.values[rows].astype(np.float64) for name, signal in signals.items()}
    passages = passages_at(snapshot, rows)
    subjects = snapshot.weights[rows].toarray().argmax(axis=1) if snapshot.topic_ids else np.zeros_like(rows)
    scores, least = plain[rows].astype(np.float64), criterion.least
    examples = Examples(passages, scores, columns, labels[rows], judges[rows], least, columns["topics"], subjects)
    ratings = [pair for pair in zip(snapshot.topic_ids, rated.means.tolist(), strict=True) if np.isfinite(pair[1])]
    model = learning.learn(examples, languages, ratings)
    return model if model.helps else replace(model, terms={})


def amended(
    snapshot: Snapshot, criterion: Criterion, stored: Mapping[str, Any], signals: Mapping[str, Scores], rated: Consensus
) -> Scores:
    model = Model.read(stored)

    def read(passages: Passages, _: str) -> learning.Table:
        return learning.read_words(model, passages)

    words = read_all(snapshot, ("model", criterion.id), stored, read, (2,), model.languages)
    plain = blend(list(signals.values()))
    # The words echo the ratings as they were, so whatever has changed since is added to the echo.
    then = dict(model.ratings)
    changes = np.nan_to_num(rated.means - [then.get(topic, np.nan) for topic in snapshot.topic_ids])
    if changes.any():
        moved = replace(rated, means=np.where(np.isnan(rated.means), np.nan, changes))
        changed = inherit(snapshot.weights, moved, snapshot.finer_columns)
        words[:, 0] += np.nan_to_num(changed.values) / np.maximum(present(signals.values()), 1)
    columns = {name: signal.values for name, signal in signals.items()}
    values = learning.predict(model, words, plain.values, columns, criterion.least)
    read_out = np.isfinite(values)
    coverage = np.where(read_out, np.float32(1), plain.coverage)
    return Scores(np.where(read_out, values.round(4), plain.values), coverage, plain.reliances)


def by_row(snapshot: Snapshot, values: Mapping[int, float]) -> Table:
    rows = snapshot.rows_of(np.fromiter(values, np.int64))
    column = np.full(snapshot.size, np.nan)
    column[rows[rows >= 0]] = np.fromiter(values.values(), np.float64)[rows >= 0]
    return column
