"""Trains finer models on selections, lets new documents join them, and gives their members finer topics."""

from typing import Any

import numpy as np
import polars as pl

from newsglass.errors import InputError
from newsglass.pipeline.passages import read_passages
from newsglass.pipeline.step import Run, SegmentStep
from newsglass.pipeline.steps.training import list_models
from newsglass.pipeline.steps.words import WORDS
from newsglass.pipeline.topics.documents import Documents, by_language, document_ids
from newsglass.store.columns.files import Tables, digest
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import TABLES
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.history import describe
from newsglass.store.records.refinements import Ids, admit, are_members, check_size, refinements_in_use
from newsglass.store.records.topics import is_intact, load_model
from newsglass.store.snapshot import Rows, Snapshot


def refine_topics(run: Run) -> None:
    for refinement in refinements_in_use(run.corpus.id):
        if not is_intact(refinement.model, run.corpus.home.models):
            _replace_lost(run, refinement)
    for refinement in refinements_in_use(run.corpus.id):
        _admit_new(run, refinement)
    asked = run.request.refine
    # A job that is run again after a kill may have got as far as to save its model.
    if asked and not refinements_in_use(run.corpus.id).filter(name=asked["name"]).exists():
        _create(run, asked)


def _create(run: Run, asked: dict[str, Any]) -> None:
    selected, languages = _selected(run, asked["selection"]), by_language(run.draft.segments)
    members = {language: found.where(np.isin(found.ids, selected)) for language, found in languages.items()}
    language, documents = max(members.items(), key=lambda pair: len(pair[1]), default=("", Documents([])))
    check_size(len(documents))
    refinement = models.Refinement(name=asked["name"], selection=asked["selection"], members=b"")
    admit(refinement, documents.ids, _newest(run))
    row = models.TopicModel(language=language, requested_topics=asked["topics"])
    if not _train(run, row, refinement, documents):
        raise InputError("The selected documents have no words to find topics in.")
    if others := len(selected) - len(documents):
        run.notes.append(f"It leaves out {others} selected documents in other languages.")


def _replace_lost(run: Run, refinement: models.Refinement) -> None:
    lost = refinement.model
    documents = by_language(run.draft.segments).get(lost.language)
    members = documents and documents.where(are_members(refinement, documents.ids))
    row = models.TopicModel(language=lost.language, requested_topics=len(lost.topics))
    if not members or not _train(run, row, refinement, members, lost):
        models.TopicModel.objects.filter(id=lost.id).update(in_use=False)
        list_models(run)


def _train(
    run: Run,
    row: models.TopicModel,
    refinement: models.Refinement,
    documents: Documents,
    lost: models.TopicModel | None = None,
) -> bool:
    from newsglass.pipeline.topics.succession import Training

    def attach() -> None:
        row.themes, row.topics = [], [topic | {"parent": None} for topic in row.topics]
        row.save()
        refinement.model = row
        refinement.save(force_insert=True)

    row.corpus_id, row.cause, row.seed, row.documents = run.corpus.id, "finer", 0, len(documents)
    training = Training(run, row, documents, row.requested_topics)
    if lost:
        training.instead_of(lost, attach)
    else:
        training.first(attach)
    if row.pk:
        run.notes.append(str(describe(row)))
        list_models(run)
    return bool(row.pk)


def _admit_new(run: Run, refinement: models.Refinement) -> None:
    """Each document is judged once, so members stay when the ratings or topics that selected them change."""
    if not run.select or (newest := _newest(run)) <= refinement.considered:
        return
    try:
        selected = _selected(run, refinement.selection)
    except InputError as error:
        refinement.problem = f"New documents do not join it, since its filters no longer work: {error}"
    else:
        admit(refinement, selected[selected > refinement.considered], newest)
        refinement.problem = ""
    refinement.save()


def _selected(run: Run, selection: dict[str, Any]) -> Ids:
    assert run.select
    # The selection may be by an older finer model's topics.
    FINER(run)
    snapshot = Snapshot(run.corpus, run.draft)
    return snapshot.ids[run.select(snapshot, selection)]


def _newest(run: Run) -> int:
    return max(int(document_ids(segment).max(initial=0)) for segment in run.draft.segments)


def _members(corpus: Corpus, segment: Segment) -> dict[int, Rows]:
    """The segment's rows in each finer model."""
    found = {}
    for refinement in refinements_in_use(corpus.id).select_related("model").only("members", "model__language"):
        speaks = segment.read("tokens", "languages")["language"].eq_missing(refinement.model.language).to_numpy()
        if len(rows := np.flatnonzero(are_members(refinement, document_ids(segment)) & speaks)):
            found[refinement.pk] = rows
    return found


def compute(corpus: Corpus, segment: Segment) -> Tables:
    schema = TABLES["finer", "weights"]
    tables = [pl.DataFrame(schema=schema)]
    for model, rows in _members(corpus, segment).items():
        from newsglass.analysis.topics.inference import infer

        stored = models.TopicModel.objects.get(id=model)
        weights = infer(load_model(stored, corpus.home.models), read_passages(segment, rows)).tocoo()
        ids = np.array([topic["id"] for topic in stored.topics])
        columns = [rows[weights.row], ids[weights.col], weights.data, np.full(weights.nnz, model)]
        tables.append(pl.DataFrame(columns, schema, orient="col"))
    return {
        "weights": pl.concat(tables).sort("row", "model", "weight", "topic", descending=[False, False, True, False])
    }


def _inputs(corpus: Corpus, segment: Segment) -> list[tuple[int, str]]:
    return [(model, digest(rows.tobytes())) for model, rows in _members(corpus, segment).items()]


FINER = SegmentStep("finer", 1, "Assigning finer topics", compute, (WORDS,), _inputs, in_workers=False)
