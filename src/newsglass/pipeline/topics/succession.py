"""Trains a language's next model, and decides whether it takes over from the one in use."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

from newsglass.analysis.topics.heldout import compare_fit
from newsglass.analysis.topics.lineage import Descent, trace
from newsglass.analysis.topics.matching import match, match_words
from newsglass.analysis.topics.model import Label, TopicModel
from newsglass.analysis.topics.training import default_topic_count, train
from newsglass.analysis.topics.warming import Start
from newsglass.pipeline.step import Run
from newsglass.pipeline.topics.documents import Documents
from newsglass.pipeline.topics.inheritance import Succession
from newsglass.pipeline.topics.validating import check_criteria
from newsglass.store.records import models
from newsglass.store.records.history import Comparison, put_into_use
from newsglass.store.records.topics import copy_names, identify, is_intact, load_model, name_heirs, saving

# A tenth of the new documents is kept out of training to test the fit, if that is at least the first of these many.
_LEAST_HELD_OUT, _MOST_HELD_OUT = 10, 1000
# Enough to see where each topic's documents go.
_TRACED = 10_000
# In a corpus too large to train on, the new documents get at least this share of the sample.
_NEW_SHARE = 1 / 3


@dataclass(frozen=True)
class Training:
    """One model to be made. Its methods save `row`, unless the documents hold no usable word."""

    run: Run
    row: models.TopicModel
    documents: Documents
    topics: int | None

    def first(self, also: Callable[[], None] = lambda: None) -> None:
        """`also` is done in the same transaction."""
        if model := self._fit(self.documents):
            identify(self.row, model, {}, {})
            with saving(self.row, model, self.run.corpus.home):
                put_into_use(self.row)
                also()

    def after(self, current: models.TopicModel) -> None:
        """The new model is always kept, and is put into use unless it is worse."""
        documents, row = self.documents, self.row
        is_new = documents.ids > current.newest
        size = min(_MOST_HELD_OUT, int(is_new.sum()) // 10)
        held_out = is_new.copy()
        held_out[is_new] = documents.where(is_new).draw(size if size >= _LEAST_HELD_OUT else 0)
        if not (model := self._fit(documents.where(~held_out), None if row.cause == "seed" else current)):
            return
        self.run.progress(f"Comparing with the topics in use ({row.language})", 0)
        old = load_model(current, self.run.corpus.home.models)
        descents = _trace(old, model, documents.where(~is_new) if not is_new.all() else documents)
        namesakes = _identify(current, row, model, descents, match(old, model).themes)
        succession = Succession(current, row, [descent.sources for descent in descents])
        fit = compare_fit(
            old, model, (documents.where(held_out) if held_out.any() else documents.sample(_MOST_HELD_OUT)).read()
        )
        comparison = Comparison(
            topics=len(old.topics),
            fit=fit.change,
            documents=fit.documents,
            held_out=bool(held_out.any()),
            fit_worse=fit.worse,
            fit_counts=row.cause not in ("topics", "seed"),
            checks=tuple(check_criteria(succession, old, model, documents)),
        )
        row.previous, row.comparison = current, asdict(comparison)
        with saving(row, model, self.run.corpus.home):
            copy_names({row.topics[at]["id"]: id_ for at, id_ in namesakes.items()})
            if not comparison.objections:
                _take_over(current, row, descents)

    def instead_of(self, lost: models.TopicModel, also: Callable[[], None] = lambda: None) -> None:
        """The records still have the lost model's strongest words, by which its topics are recognised."""
        home, start = self.run.corpus.home, lost.previous
        usable = start and lost.cause != "seed" and is_intact(start, home.models)
        if model := self._fit(self.documents, start if usable else None):
            identify(self.row, model, _same_words(lost.topics, model.topics), _same_words(lost.themes, model.themes))
            self.row.previous = start
            with saving(self.row, model, home):
                _take_over(lost, self.row, [])
                also()

    def _fit(self, documents: Documents, earlier: models.TopicModel | None = None) -> TopicModel | None:
        def report(done: float) -> None:
            self.run.progress(f"Finding {'finer ' * (self.row.cause == 'finer')}topics ({self.row.language})", done)

        report(0)
        topics, room = self.topics or default_topic_count(self.row.documents), documents.capacity
        if not earlier:
            return train(documents.sample(room).batches(), topics, self.row.seed, report)
        is_new = documents.ids > earlier.newest
        new = documents.where(is_new).sample(round(room * max(_NEW_SHARE, is_new.mean())))
        old = documents.where(~is_new).sample(room - len(new))
        start = Start(load_model(earlier, self.run.corpus.home.models), len(old))
        return train(old.batches() + new.batches(), topics, self.row.seed, report, start)


def switch(run: Run, current: models.TopicModel, wanted: models.TopicModel, documents: Documents | None) -> None:
    """Put a model from the history into use. Its topics that lack a rating inherit one."""
    folder, descents = run.corpus.home.models, []
    if documents and is_intact(current, folder):
        known = documents.where(documents.ids <= min(current.newest, wanted.newest))
        descents = _trace(load_model(current, folder), load_model(wanted, folder), known or documents)
    with transaction.atomic():
        _take_over(current, wanted, descents)


def _take_over(old: models.TopicModel, new: models.TopicModel, descents: list[Descent]) -> None:
    Succession(old, new, [descent.sources for descent in descents]).hand_down()
    name_heirs(old, new, {at: descent.heir_of for at, descent in enumerate(descents)})
    put_into_use(new, old)


def _trace(old: TopicModel, new: TopicModel, known: Documents) -> list[Descent]:
    return trace(old, new, known.sample(_TRACED).read())


def _identify(
    old: models.TopicModel, row: models.TopicModel, model: TopicModel, descents: list[Descent], themes: dict[int, int]
) -> dict[int, int]:
    """Give the row its topics and their origins. Returns, by position, the old topic whose name fits a changed one."""
    ids = [topic["id"] for topic in old.topics]
    namesakes = {at: ids[descent.namesake] for at, descent in enumerate(descents) if descent.namesake is not None}
    same = {at: id_ for at, id_ in namesakes.items() if descents[at].kind == "same"}
    identify(row, model, same, {at: old.themes[theme]["id"] for at, theme in themes.items()})
    for topic, descent in zip(row.topics, descents, strict=True):
        topic |= {"origin": descent.kind, "sources": [ids[source] for source in descent.sources]}
    return {at: id_ for at, id_ in namesakes.items() if at not in same}


def _same_words(stored: list[dict[str, Any]], labels: tuple[Label, ...]) -> dict[int, int]:
    known = [Label(one["name"], one["words"], one["weights"]) for one in stored]
    return {new: stored[old]["id"] for new, old in match_words(known, labels).items()} if known else {}
