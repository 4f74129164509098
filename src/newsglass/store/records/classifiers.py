"""A corpus's classifiers: their records and their files."""

from __future__ import annotations

import io
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from newsglass.analysis.classifiers.evaluation import Evaluation
from newsglass.errors import InputError, NewsglassError, NotFoundError
from newsglass.store.corpus import Corpus
from newsglass.store.model_files import delete_unused_files, is_sound, storing
from newsglass.store.records import models
from newsglass.store.records.owning import free_name

if TYPE_CHECKING:
    from newsglass.analysis.classifiers.model import Model


@dataclass(frozen=True)
class Card:
    """All that is known of a classifier. `file` changes whenever its model does."""

    id: int
    name: str
    file: str
    threshold: float
    applied: bool
    trained: datetime
    # What it was trained on, in words.
    origin: str
    features: list[str]
    embedding_model: str | None
    languages: list[str]
    size: int
    # The median processor time for one text, from its words to the verdict.
    milliseconds: float
    notes: list[str]
    evaluation: Evaluation

    @property
    def labels(self) -> list[str]:
        return [figures.label for figures in self.evaluation.classes]

    def __str__(self) -> str:
        found = self.evaluation
        counts = f"{len(found.classes)} classes from {found.examples:,} examples"
        summary = f"{self.name}: {counts}; {found.measure} {found.score:.3f} on {found.held_out:,} held out"
        return "\n".join([f"{summary} ({found.chosen})", *self.notes])


def read_cards(corpus: Corpus) -> list[Card]:
    return [_card(row) for row in models.Classifier.objects.filter(corpus_id=corpus.id).order_by("name")]


def find_card(corpus: Corpus, wanted: str | int) -> Card:
    if row := _find(corpus, wanted):
        return _card(row)
    others = ", ".join(card.name for card in read_cards(corpus))
    advice = f"It has: {others}." if others else "Train one with `newsglass classify train`."
    raise NotFoundError(f"There is no classifier “{wanted}” in the corpus {corpus.name}. {advice}")


def applied_classifiers(corpus: Corpus) -> list[tuple[str, str, float]]:
    """The name, file and threshold of those that label the corpus. A damaged one does not hold up the analysis."""
    rows = models.Classifier.objects.filter(corpus_id=corpus.id, applied=True).order_by("name")
    return [row for row in rows.values_list("name", "file", "threshold") if is_usable(corpus.home.models / row[1])]


def check_name(name: str) -> str:
    if ":" in name:
        raise InputError("The name of a classifier cannot have a colon, which divides it from a label in filters.")
    return free_name(name, models.Classifier.objects.none(), "classifier")


def check_threshold(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise InputError(f"The threshold is a confidence from 0 to 1, which {threshold} is not.")
    return threshold


def save_classifier(corpus: Corpus, name: str, model: Model, details: dict[str, Any], threshold: float | None) -> Card:
    content = io.BytesIO()
    model.save(content)
    with storing(corpus.home, "classifier", content.getvalue()) as file:
        row = _find(corpus, name) or models.Classifier(corpus_id=corpus.create(), name=name)
        row.file, row.trained, row.details = file, timezone.now(), details | {"size": len(content.getvalue())}
        row.threshold = row.threshold if threshold is None else threshold
        row.save()
    delete_unused_files(corpus.home)
    return _card(row)


def change_classifier(card: Card, **values: object) -> None:
    models.Classifier.objects.filter(id=card.id).update(**values)


def delete_classifier(corpus: Corpus, card: Card) -> None:
    if models.Policy.objects.filter(classifier_id=card.id).exists():
        raise InputError(f"The access policy uses “{card.name}”. Give the policy another classifier, or none, first.")
    models.Classifier.objects.filter(id=card.id).delete()
    delete_unused_files(corpus.home)


def is_usable(file: Path) -> bool:
    return file.exists() and _is_sound(file, file.stat().st_mtime_ns)


def load_model(corpus: Corpus, card: Card) -> Model:
    if not is_usable(file := corpus.home.models / card.file):
        raise NewsglassError(damage(card))
    return _loaded(file)


def damage(card: Card) -> str:
    return f"The file of the classifier “{card.name}” is missing or damaged. Restore a backup, or train it again."


@lru_cache(256)
def _is_sound(file: Path, changed: int) -> bool:
    return is_sound(file)


@lru_cache(8)
def _loaded(file: Path) -> Model:
    from newsglass.analysis.classifiers.model import Model

    with file.open("rb") as content:
        return Model.load(content)


def _find(corpus: Corpus, wanted: str | int) -> models.Classifier | None:
    rows, text = models.Classifier.objects.filter(corpus_id=corpus.id), " ".join(str(wanted).split()).casefold()
    found = [id_ for id_, name in rows.values_list("id", "name") if text in (str(id_), name.casefold())]
    return rows.filter(id__in=found).first()


def _card(row: models.Classifier) -> Card:
    details = row.details | {"evaluation": Evaluation.read(row.details["evaluation"])}
    return Card(row.id, row.name, row.file, row.threshold, row.applied, row.trained, **details)
