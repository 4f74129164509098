"""Keeps topic models, and the topics and themes that people see and name."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from django.db import transaction

from newsglass.errors import InputError
from newsglass.store.atomic import atomic_file
from newsglass.store.records import models

if TYPE_CHECKING:
    from newsglass.analysis.topics.model import Label, TopicModel

MAX_NAME = 200


@dataclass(frozen=True)
class Topic:
    id: int
    level: Literal["theme", "topic"]
    parent: int | None
    name: str
    words: tuple[str, ...]
    weights: tuple[float, ...]
    language: str


def current_model_ids(corpus: int) -> dict[str, int]:
    """The model in use for each language."""
    return dict(models.TopicModel.objects.filter(corpus_id=corpus).order_by("id").values_list("language", "id"))


def current_models(corpus: int) -> dict[str, models.TopicModel]:
    in_use = models.TopicModel.objects.filter(id__in=current_model_ids(corpus).values())
    return {row.language: row for row in in_use.order_by("id")}


def is_intact(row: models.TopicModel, folder: Path) -> bool:
    file = folder / row.file
    return file.exists() and _file_name(file.read_bytes()) == row.file


def _file_name(content: bytes) -> str:
    return f"topics-{hashlib.sha256(content).hexdigest()[:32]}.npz"


def save_model(
    row: models.TopicModel, model: TopicModel, folder: Path, topic_ids: Mapping[int, int], theme_ids: Mapping[int, int]
) -> None:
    """Put a model into use. Its topics and themes take the ids given for their positions, or else new ones."""
    content = io.BytesIO()
    model.save(content)
    row.file = _file_name(content.getvalue())
    with atomic_file(folder / row.file) as file:
        file.write(content.getvalue())
    with transaction.atomic():
        row.topics = _identified(row.corpus_id, model.topics, topic_ids)
        row.themes = _identified(row.corpus_id, model.themes, theme_ids)
        for topic, parent in zip(row.topics, model.parents, strict=True):
            topic["parent"] = row.themes[parent]["id"]
        row.save()


def _identified(corpus: int, labels: Sequence[Label], ids: Mapping[int, int]) -> list[dict[str, Any]]:
    return [
        {
            "id": ids.get(position) or models.Topic.objects.create(corpus_id=corpus).id,
            "parent": None,
            "name": label.name,
            "words": label.words,
            "weights": label.weights,
        }
        for position, label in enumerate(labels)
    ]


def read_topics(corpus: int, model_ids: Iterable[int]) -> dict[int, Topic]:
    """The themes and topics of some models, under the names that users gave them."""
    named = models.Topic.objects.filter(corpus_id=corpus).exclude(custom_name="")
    names = dict(named.values_list("id", "custom_name"))
    found = {}
    for row in models.TopicModel.objects.filter(id__in=model_ids).order_by("-documents", "language"):
        for label in row.themes + row.topics:
            id_, parent, words, weights = label["id"], label["parent"], tuple(label["words"]), tuple(label["weights"])
            level: Literal["theme", "topic"] = "theme" if parent is None else "topic"
            found[id_] = Topic(id_, level, parent, names.get(id_, label["name"]), words, weights, row.language)
    return found


def count_topics(model_ids: Iterable[int]) -> int:
    return sum(map(len, models.TopicModel.objects.filter(id__in=model_ids).values_list("topics", flat=True)))


def rename_topic(corpus: int, topic: int, name: str) -> None:
    name = " ".join(name.replace("\0", "").split())
    if len(name) > MAX_NAME:
        raise InputError(f"A name can have at most {MAX_NAME} characters.")
    models.Topic.objects.filter(corpus_id=corpus, id=topic).update(custom_name=name)
