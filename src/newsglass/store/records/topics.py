"""Keeps topic models, and the topics and themes that people see and name."""

from __future__ import annotations

import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from django.db.models import QuerySet

from newsglass.errors import InputError
from newsglass.store.home import Home
from newsglass.store.model_files import is_sound, storing
from newsglass.store.records import models

if TYPE_CHECKING:
    from newsglass.analysis.topics.model import Label, TopicModel

MAX_NAME = 200

Level = Literal["theme", "topic", "finer"]


@dataclass(frozen=True)
class Topic:
    id: int
    level: Level
    parent: int | None
    name: str
    words: tuple[str, ...]
    weights: tuple[float, ...]
    language: str
    model: int
    # Since the model before: "same", "split", "merged" or "new". None in a first model, and for a theme.
    origin: str | None = None
    # The ids of the earlier topics that it comes from.
    sources: tuple[int, ...] = ()


def models_in_use(corpus: int) -> QuerySet[models.TopicModel]:
    """Each language's model, and the finer ones."""
    return models.TopicModel.objects.filter(corpus_id=corpus, in_use=True).order_by("id")


def current_model_ids(corpus: int) -> dict[str, int]:
    """The model in use for each language."""
    return dict(models_in_use(corpus).filter(refinement=None).values_list("language", "id"))


def current_models(corpus: int) -> dict[str, models.TopicModel]:
    return {row.language: row for row in models_in_use(corpus).filter(refinement=None)}


def is_intact(row: models.TopicModel, folder: Path) -> bool:
    return is_sound(folder / row.file)


def load_model(row: models.TopicModel, folder: Path) -> TopicModel:
    from newsglass.analysis.topics.model import TopicModel

    return TopicModel.load(folder / row.file)


def identify(
    row: models.TopicModel, model: TopicModel, topic_ids: Mapping[int, int], theme_ids: Mapping[int, int]
) -> None:
    """Fill in the row's topics and themes. They take the ids given for their positions.

    The others have negative ones until `saving`, so that a training which is killed uses up no id.
    """
    unused = count(-1, -1)
    row.topics, row.themes = _identified(model.topics, topic_ids, unused), _identified(model.themes, theme_ids, unused)
    for topic, parent in zip(row.topics, model.parents, strict=True):
        topic["parent"] = row.themes[parent]["id"]


@contextmanager
def saving(row: models.TopicModel, model: TopicModel, home: Home) -> Iterator[None]:
    """Store the file and then the row, in one transaction with whatever is done inside."""
    content = io.BytesIO()
    model.save(content)
    with storing(home, "topics", content.getvalue()) as row.file:
        _number_new_topics(row)
        row.save()
        yield


def _number_new_topics(row: models.TopicModel) -> None:
    labels = row.topics + row.themes
    ids = {one["id"]: models.Topic.objects.create(corpus_id=row.corpus_id).id for one in labels if one["id"] < 0}
    for label in labels:
        label |= {key: ids.get(label[key], label[key]) for key in ("id", "parent")}


def _identified(labels: Sequence[Label], ids: Mapping[int, int], unused: Iterator[int]) -> list[dict[str, Any]]:
    return [
        {
            "id": ids.get(position) or next(unused),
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
    rows = models.TopicModel.objects.filter(id__in=model_ids).order_by("-documents", "language")
    finer = set(rows.exclude(refinement=None).values_list("id", flat=True))
    found = {}
    for row in rows:
        for label in row.themes + row.topics:
            id_, parent, words, weights = label["id"], label["parent"], tuple(label["words"]), tuple(label["weights"])
            level: Level = "finer" if row.id in finer else "theme" if parent is None else "topic"
            descent = label.get("origin"), tuple(label.get("sources", ()))
            name = names.get(id_, label["name"])
            found[id_] = Topic(id_, level, parent, name, words, weights, row.language, row.id, *descent)
    return found


def count_topics(model_ids: Iterable[int]) -> int:
    general = models.TopicModel.objects.filter(id__in=model_ids, refinement=None)
    return sum(map(len, general.values_list("topics", flat=True)))


def tidy_name(name: str) -> str:
    name = " ".join(name.replace("\0", "").encode(errors="replace").decode().split())
    if len(name) > MAX_NAME:
        raise InputError(f"A name can have at most {MAX_NAME} characters.")
    return name


def rename_topic(corpus: int, topic: int, name: str) -> None:
    models.Topic.objects.filter(corpus_id=corpus, id=topic).update(custom_name=tidy_name(name))


def copy_names(namesakes: Mapping[int, int]) -> None:
    """Give each topic that users have not named the name that they gave to another."""
    named = models.Topic.objects.filter(id__in=namesakes.values()).exclude(custom_name="")
    names = dict(named.values_list("id", "custom_name"))
    for topic, namesake in namesakes.items():
        if namesake in names:
            models.Topic.objects.filter(id=topic, custom_name="").update(custom_name=names[namesake])


def name_heirs(old: models.TopicModel, new: models.TopicModel, heir_of: Mapping[int, int | None]) -> None:
    """`heir_of` leads from new topics to old ones, by position. A theme that goes leaves its place to its topics."""
    heirs: dict[int, list[int]] = {label["id"]: [] for label in old.topics + old.themes}
    for topic in old.topics:
        heirs.get(topic["parent"], []).append(topic["id"])
    for heir, position in heir_of.items():
        if position is not None:
            heirs[old.topics[position]["id"]].append(new.topics[heir]["id"])
    for gone in heirs.keys() - {label["id"] for label in new.topics + new.themes}:
        models.Topic.objects.filter(id=gone).update(heirs=heirs[gone])


def standing_for(topic: int, in_use: Collection[int]) -> list[int]:
    """The topic itself if it is in use, or else its heirs through any number of models. There may be none."""
    met, newest = {topic}, {topic}
    while gone := [id_ for id_ in newest if id_ not in in_use and 0 < id_ < 2**63]:
        newest = {
            id_ for ids in models.Topic.objects.filter(id__in=gone).values_list("heirs", flat=True) for id_ in ids
        }
        newest -= met
        met |= newest
    return sorted(id_ for id_ in met if id_ in in_use)
