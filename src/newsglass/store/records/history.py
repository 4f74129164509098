"""The history of a corpus's topic models: how each compared with the one before, and which are in use."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, Self

from newsglass.errors import InputError, NotFoundError
from newsglass.store.corpus import Corpus
from newsglass.store.model_files import delete_unused_files
from newsglass.store.records import models
from newsglass.store.records.topics import is_intact, models_in_use

CAUSES = {
    "first": "First training",
    "request": "Retrained on request",
    "schedule": "Retrained on schedule",
    "doubled": "Retrained because the corpus had doubled",
    "topics": "Retrained with another number of topics",
    "seed": "Trained afresh with another seed",
    "lost": "Trained again because its file was lost",
    "finer": "Finer model",
}
# Refused models are counted apart, so that a run of them never pushes out what can be rolled back to.
_KEPT_REFUSED = 3


@dataclass(frozen=True)
class Check:
    """One criterion's accuracy on its validation sample, under the old topics and the new."""

    criterion: str
    measure: str
    documents: int
    before: float
    after: float
    worse: bool

    def __str__(self) -> str:
        change = f"{'fell' if self.worse else 'went'} from {self.before:.3f} to {self.after:.3f}"
        return f"{self.measure} of “{self.criterion}” {change} on {self.documents} validation documents"


@dataclass(frozen=True)
class Comparison:
    # How many topics the old model had.
    topics: int
    # How much likelier the new model finds the words of some documents: 0.02 is 2%.
    fit: float
    documents: int
    # False if too few documents were new, so that both models had seen these.
    held_out: bool
    fit_worse: bool
    # Whoever asks for another number of topics or another seed accepts another fit.
    fit_counts: bool
    checks: tuple[Check, ...]

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        return replace(cls(**stored), checks=tuple(Check(**check) for check in stored["checks"]))

    @property
    def findings(self) -> list[str]:
        return [self._fit, *map(str, self.checks)]

    @property
    def objections(self) -> list[str]:
        fit = [self._fit] if self.fit_worse and self.fit_counts else []
        return fit + [str(check) for check in self.checks if check.worse]

    @property
    def _fit(self) -> str:
        change = f"{'rose' if self.fit >= 0 else 'fell'} by {abs(self.fit):.1%}"
        return f"Fit {change} on {self.documents} {'held-out' if self.held_out else 'training'} documents"


@dataclass(frozen=True)
class Version:
    """One model in the history."""

    id: int
    language: str
    state: Literal["in use", "not in use", "refused"]
    cause: str
    trained: datetime
    documents: int
    topics: int
    # The model that was in use when it was trained, if the history still has that.
    previous: int | None
    # How many of its topics are the "same" as before, "split", "merged" and "new".
    origins: dict[str, int]
    comparison: Comparison | None
    # Those of a finer model: its name, its filters in words, and why new documents no longer join it.
    name: str | None
    selection: str | None
    problem: str | None

    @property
    def reason(self) -> str:
        return CAUSES[self.cause]

    @property
    def changes(self) -> str:
        if not self.comparison:
            return ""
        others = [f"{self.origins[kind]} {kind}" for kind in ("split", "merged", "new") if kind in self.origins]
        return ", ".join([f"{self.origins.get('same', 0)} of {self.comparison.topics} topics kept", *others])

    def __str__(self) -> str:
        size = f"{self.topics} topic{'s' * (self.topics != 1)} from {self.documents} documents"
        if self.name:
            title = f"Finer model {self.id} “{self.name}” ({self.language})"
            facts = [f"{title} is {self.state}: {size}", self.problem]
        elif self.comparison and self.state == "refused":
            facts = [f"Model {self.id} ({self.language}) was refused, as worse than the one in use"]
            facts += [*self.comparison.objections, f"To use it all the same: `newsglass topics use {self.id}`"]
        else:
            facts = [f"Model {self.id} ({self.language}) is {self.state}: {size}", self.changes]
            facts += self.comparison.findings if self.comparison else []
        return " ".join(f"{fact.rstrip('.')}." for fact in facts if fact)


def read_history(corpus: int, finer_in_use: bool = False) -> list[Version]:
    """Newest first."""
    rows = models.TopicModel.objects.filter(corpus_id=corpus).select_related("refinement").defer("refinement__members")
    wanted = rows.filter(in_use=True).exclude(refinement=None) if finer_in_use else rows
    return [describe(row) for row in wanted.order_by("-id")]


def describe(row: models.TopicModel) -> Version:
    finer: models.Refinement | None = getattr(row, "refinement", None)
    return Version(
        id=row.id,
        language=row.language,
        state="in use" if row.in_use else "not in use" if row.was_used else "refused",
        cause=row.cause,
        trained=row.trained,
        documents=row.documents,
        topics=len(row.topics),
        previous=row.previous_id,
        origins=dict(Counter(topic["origin"] for topic in row.topics if "origin" in topic)),
        comparison=Comparison.read(row.comparison) if row.comparison else None,
        name=finer.name if finer else None,
        selection=finer.selection["text"] if finer else None,
        problem=finer.problem or None if finer else None,
    )


def find_model(corpus: int, model: int) -> models.TopicModel:
    if not (row := models.TopicModel.objects.filter(corpus_id=corpus, id=model).first()):
        raise NotFoundError(f"There is no model {model} in this corpus's history.")
    return row


def usable_model(corpus: Corpus, model: int) -> models.TopicModel:
    row = find_model(corpus.id, model)
    if not is_intact(row, corpus.home.models):
        raise InputError(f"The file of model {model} is missing or damaged, so it cannot be used.")
    return row


def before_last_retraining(corpus: int) -> list[int]:
    """The models that the newest retraining in use replaced: one for each language that it changed."""
    replacing = list(models_in_use(corpus).exclude(previous=None).values_list("batch", "previous_id"))
    return [previous for batch, previous in replacing if batch == replacing[-1][0]]


def put_into_use(row: models.TopicModel, replaced: models.TopicModel | None = None) -> None:
    """Call it inside a transaction."""
    if replaced:
        models.TopicModel.objects.filter(id=replaced.id).update(in_use=False)
    row.in_use = row.was_used = True
    row.save(update_fields=["in_use", "was_used"])


def prune_history(corpus: Corpus, still_read: Collection[int]) -> None:
    """Forget the oldest models that are not in use, and delete the files that nothing needs."""
    rows = models.TopicModel.objects.filter(corpus_id=corpus.id)
    needed = {*still_read, *rows.filter(in_use=True).values_list("previous_id", flat=True)}
    seen, surplus = Counter[tuple[str, bool, bool]](), []
    for id_, language, cause, used in (
        rows.filter(in_use=False).order_by("-id").values_list("id", "language", "cause", "was_used")
    ):
        group = language, cause == "finer", used
        seen[group] += 1
        if seen[group] > (corpus.home.settings.kept_models if used else _KEPT_REFUSED) and id_ not in needed:
            surplus.append(id_)
    if surplus:
        rows.filter(id__in=surplus).delete()
    delete_unused_files(corpus.home)
