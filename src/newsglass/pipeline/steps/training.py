"""Trains a topic model for each language that needs one, or takes one from the history."""

import secrets
from dataclasses import replace

from django.db.models import Max

from newsglass.pipeline.step import Run
from newsglass.pipeline.topics.documents import Documents, by_language
from newsglass.store.columns.files import digest
from newsglass.store.records import models
from newsglass.store.records.history import describe, find_model, put_into_use, usable_model
from newsglass.store.records.topics import current_models, is_intact, models_in_use

VERSION = 1
# A number of topics chosen for the main language would shred a language that has only a few documents.
DOCUMENTS_PER_MINOR_TOPIC = 10
# A language with less than this is more likely a misread headline than a subject of its own.
MIN_MINOR_TOKENS = 60


def train_topics(run: Run) -> None:
    languages = by_language(run.draft.segments)
    _change_models(run, languages)
    current, batch = current_models(run.corpus.id), secrets.token_hex(16)
    usual = max(current.values(), key=lambda model: model.documents, default=None)
    for rank, (language, documents) in enumerate(languages.items()):
        if rank and language not in current and documents.tokens < MIN_MINOR_TOKENS:
            continue
        row = models.TopicModel(corpus_id=run.corpus.id, language=language, documents=len(documents), batch=batch)
        row.requested_topics, row.seed = _choices(run, current.get(language, usual))
        row.inputs = digest(VERSION, [(segment.id, segment.outputs["words"]) for segment, _ in documents.members])
        if cause := _cause(run, current.get(language), row):
            row.cause, row.newest = cause, int(documents.ids.max())
            _train(run, row, documents, current.get(language), is_minor=rank > 0)
        elif run.request.retrain:
            run.notes.append(f"Not retrained ({language}): no documents have arrived since the last training.")
    list_models(run)


def list_models(run: Run) -> None:
    run.draft = replace(run.draft, models=tuple(models_in_use(run.corpus.id).values_list("id", flat=True)))


def _change_models(run: Run, languages: dict[str, Documents]) -> None:
    if run.request.remove:
        row = find_model(run.corpus.id, run.request.remove)
        row.in_use = False
        row.save(update_fields=["in_use"])
        run.notes.append(str(describe(row)))
    for row in [usable_model(run.corpus, model) for model in run.request.use or ()]:
        if hasattr(row, "refinement"):
            put_into_use(row)
        elif not row.in_use:
            from newsglass.pipeline.topics.succession import switch

            switch(run, current_models(run.corpus.id)[row.language], row, languages.get(row.language))
        run.notes.append(str(replace(describe(row), comparison=None)))


def _choices(run: Run, last: models.TopicModel | None) -> tuple[int | None, int]:
    last_topics, last_seed = (last.requested_topics, last.seed) if last else (None, 0)
    topics = None if run.request.topics == "auto" else run.request.topics or last_topics
    return topics, last_seed if run.request.seed is None else run.request.seed


def _cause(run: Run, current: models.TopicModel | None, wanted: models.TopicModel) -> str | None:
    """Why the language needs a new model, if it does."""
    if current is None:
        return "first"
    if not is_intact(current, run.corpus.home.models):
        return "lost"
    if current.seed != wanted.seed:
        return "seed"
    if current.requested_topics != wanted.requested_topics:
        return "topics"
    # A model that was refused or rolled back counts too, or it would be trained again and again.
    attempts = models.TopicModel.objects.filter(corpus_id=run.corpus.id, language=current.language, refinement=None)
    if run.request.scheduled:
        return None if attempts.filter(inputs=wanted.inputs).exists() else "schedule"
    if run.request.retrain and wanted.inputs != current.inputs:
        return "request"
    return "doubled" if wanted.documents >= 2 * attempts.aggregate(most=Max("documents"))["most"] else None


def _train(
    run: Run, row: models.TopicModel, documents: Documents, current: models.TopicModel | None, is_minor: bool
) -> None:
    # Its libraries are slow to import, and most analyses train nothing.
    from newsglass.pipeline.topics.succession import Training

    topics = row.requested_topics
    if topics and is_minor:
        topics = min(topics, max(1, row.documents // DOCUMENTS_PER_MINOR_TOPIC))
    training = Training(run, row, documents, topics)
    if current is None:
        training.first()
        return
    (training.instead_of if row.cause == "lost" else training.after)(current)
    if row.pk:
        run.notes.append(str(describe(row)))
