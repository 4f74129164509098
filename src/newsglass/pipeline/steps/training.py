"""Trains a topic model for each language that needs one."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages
from newsglass.pipeline.passages import read_passages, rows_by_language
from newsglass.pipeline.step import Run
from newsglass.store.columns.files import digest
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.records import models
from newsglass.store.records.topics import current_models, is_intact, save_model

if TYPE_CHECKING:
    from newsglass.analysis.topics.model import TopicModel

VERSION = 1
# A larger corpus is trained on an even sample, which bounds the memory; all its documents still get topics.
MAX_DOCUMENTS = 150_000
MAX_TOKENS = 40_000_000
# A number of topics chosen for the main language would shred a language that has only a few documents.
DOCUMENTS_PER_MINOR_TOPIC = 10
# A language with less than this is more likely a misread headline than a subject of its own.
MIN_MINOR_TOKENS = 60

Members = list[tuple[Segment, NDArray[np.int64]]]


def train_topics(run: Run) -> None:
    corpus = run.corpus.id
    current = current_models(corpus)
    requested, seed = _choices(run, max(current.values(), key=lambda model: model.id, default=None))
    for rank, (language, members) in enumerate(_members_by_language(run)):
        tokens = [(segment.id, segment.outputs["words"]) for segment, _ in members]
        wanted = models.TopicModel(corpus_id=corpus, language=language, requested_topics=requested, seed=seed)
        wanted.documents, wanted.inputs = _count(members), digest(VERSION, tokens)
        if rank and language not in current and _count_tokens(members) < MIN_MINOR_TOKENS:
            continue
        if _is_due(run, current.get(language), wanted):
            topics = requested if rank == 0 or not requested else min(requested, _minor_share(wanted.documents))
            _train(run, wanted, members, topics, current.get(language))
    run.draft = replace(run.draft, models=tuple(model.id for model in current_models(corpus).values()))


def _choices(run: Run, newest: models.TopicModel | None) -> tuple[int | None, int]:
    last_topics, last_seed = (newest.requested_topics, newest.seed) if newest else (None, 0)
    topics = None if run.request.topics == "auto" else run.request.topics or last_topics
    return topics, last_seed if run.request.seed is None else run.request.seed


def _is_due(run: Run, current: models.TopicModel | None, wanted: models.TopicModel) -> bool:
    if current is None or (current.requested_topics, current.seed) != (wanted.requested_topics, wanted.seed):
        return True
    asked = run.request.retrain and wanted.inputs != current.inputs
    return asked or wanted.documents >= 2 * current.documents or not is_intact(current, run.corpus.home.models)


def _minor_share(documents: int) -> int:
    return max(1, documents // DOCUMENTS_PER_MINOR_TOPIC)


def _members_by_language(run: Run) -> list[tuple[str, Members]]:
    """Largest language first."""
    found: dict[str, Members] = defaultdict(list)
    for segment in run.draft.segments:
        for language, rows in rows_by_language(segment).items():
            found[language].append((segment, rows))
    return sorted(found.items(), key=lambda pair: (-_count(pair[1]), pair[0]))


def _count(members: Members) -> int:
    return sum(len(rows) for _, rows in members)


def _count_tokens(members: Members) -> int:
    return sum(int(TokenRuns.read(segment).lengths[rows].sum()) for segment, rows in members)


def _train(
    run: Run, row: models.TopicModel, members: Members, topics: int | None, previous: models.TopicModel | None
) -> None:
    # Numba takes longer to import than an analysis with nothing to do takes to run.
    from newsglass.analysis.topics.training import default_topic_count, train

    def report(done: float) -> None:
        run.progress(f"Finding topics ({row.language})", done)

    report(0)
    model = train(_sample(members), topics or default_topic_count(row.documents), row.seed, report)
    if model is None:
        return
    folder = run.corpus.home.models
    topic_ids, theme_ids = _lasting_ids(previous, model, folder) if previous else ({}, {})
    save_model(row, model, folder, topic_ids, theme_ids)


def _lasting_ids(previous: models.TopicModel, model: "TopicModel", folder: Path) -> list[dict[int, int]]:
    """By position, the ids of the new topics, and of the new themes, that the previous model had too."""
    from newsglass.analysis.topics.matching import match, match_words
    from newsglass.analysis.topics.model import Label, TopicModel

    stored = previous.topics, previous.themes
    if is_intact(previous, folder):
        found = match(TopicModel.load(folder / previous.file), model)
        pairs = [found.topics, found.themes]
    else:
        labels = ([Label(one["name"], one["words"], one["weights"]) for one in level] for level in stored)
        pairs = list(map(match_words, labels, (model.topics, model.themes)))
    return [{new: level[old]["id"] for new, old in same.items()} for level, same in zip(stored, pairs, strict=True)]


def _sample(members: Members) -> list[Passages]:
    documents = _count(members)
    size = max(1, min(documents, MAX_DOCUMENTS, documents * MAX_TOKENS // max(1, _count_tokens(members))))
    # At random rather than every n-th, which would fall into step with files that alternate between outlets.
    chosen = np.random.default_rng(0).permutation(documents) < size
    per_segment = np.split(chosen, np.cumsum([len(rows) for _, rows in members])[:-1])
    return [read_passages(s, rows[keep]) for (s, rows), keep in zip(members, per_segment, strict=True) if keep.any()]
