"""Keeps the experts' ratings of topics, and decides who may see which.

Ratings are read only through `read_panel`, so no page, export or score can show more than this allows:

- An expert who has not finished sees their own ratings alone, and nobody else sees those.
- Everyone else gets scores pooled from the experts who have finished.
- Who gave which rating is for those who have finished, and for whoever opens the home folder under no name.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction

from newsglass.errors import InputError, NotFoundError
from newsglass.store.records import models
from newsglass.store.records.criteria import Criterion, one_line, revise

if TYPE_CHECKING:
    from newsglass.analysis.criteria.panel import Table

_LONGEST_NAME = 150


@dataclass(frozen=True)
class Rating:
    expert: str
    topic: int
    # None for a topic that the expert skipped.
    value: float | None
    provisional: bool = False


@dataclass(frozen=True)
class Panel:
    """A criterion's panel as one reader may know it."""

    reader: str | None
    # Whether each expert has finished.
    experts: Mapping[str, bool]
    # What the reader's scores are computed from.
    pooled: tuple[Rating, ...]

    @property
    def blind(self) -> bool:
        return self.reader in self.experts and not self.open

    @property
    def open(self) -> bool:
        return self.reader is None or self.experts.get(self.reader, False)

    @property
    def own(self) -> tuple[Rating, ...]:
        return tuple(rating for rating in self.pooled if rating.expert == self.reader)

    @property
    def shown(self) -> tuple[Rating, ...]:
        """The ratings that the reader may see one by one."""
        return self.pooled if self.open else self.own


def read_panel(criterion: int, reader: str | None) -> Panel:
    experts = dict(models.Expert.objects.filter(criterion_id=criterion).order_by("id").values_list("name", "finished"))
    blind = reader is not None and experts.get(reader) is False
    rows = models.Rating.objects.filter(expert__criterion_id=criterion)
    rows = rows.filter(expert__name=reader) if blind else rows.filter(expert__finished=True)
    newest: dict[tuple[str, int], Rating] = {}
    for row in rows.order_by("-id").values_list("expert__name", "topic_id", "value", "provisional"):
        newest.setdefault(row[:2], Rating(*row))
    return Panel(reader, experts, tuple(reversed(newest.values())))


def tabulate(ratings: Iterable[Rating], topics: Sequence[tuple[int, int | None]]) -> tuple[list[str], "Table"]:
    """The experts, and their values for some topics, each given with its theme, whose rating is its default."""
    import numpy as np

    values = {(rating.expert, rating.topic): rating.value for rating in ratings if rating.value is not None}
    experts = list(dict.fromkeys(expert for expert, _ in values))
    table = [
        [values.get((expert, topic), values.get((expert, theme or topic), np.nan)) for topic, theme in topics]
        for expert in experts
    ]
    return experts, np.array(table, np.float64).reshape(len(experts), len(topics))


def at_work(corpus: int, reader: str | None) -> set[int]:
    """The criteria on which the reader sees their own ratings alone."""
    rows = models.Expert.objects.filter(criterion__corpus_id=corpus, name=reader or "", finished=False)
    return set(rows.values_list("criterion_id", flat=True))


def late_experts(criterion: int) -> set[str]:
    """Those who could see the scores from others' ratings before they joined."""
    return set(models.Expert.objects.filter(criterion_id=criterion, late=True).values_list("name", flat=True))


@transaction.atomic
def add_ratings(criterion: Criterion, ratings: Iterable[Rating], finished: bool = False) -> None:
    """Their experts join the panel. A rating that is there already is not stored again."""
    given = list(ratings)
    criterion.check(*(rating.value for rating in given))
    names = dict.fromkeys(rating.expert for rating in given)
    experts = {name: join(criterion, name, finished, outside=finished) for name in names}
    known = {rating for name in names for rating in read_panel(criterion.id, name).own}
    models.Rating.objects.bulk_create(
        models.Rating(expert_id=experts[r.expert], topic_id=r.topic, value=r.value, provisional=r.provisional)
        for r in given
        if r not in known
    )


@transaction.atomic
def undo_rating(criterion: Criterion, expert: str) -> int | None:
    """Take back the expert's last rating or skip. Returns its topic."""
    own = models.Rating.objects.filter(expert__criterion_id=criterion.id, expert__name=expert, provisional=False)
    if not (last := own.order_by("id").last()):
        return None
    last.delete()
    revise(criterion.id)
    return last.topic_id


@transaction.atomic
def join(criterion: Criterion, expert: str, finished: bool = False, outside: bool = False) -> int:
    """Put an expert on the panel. Having finished is final: what was seen cannot be unseen.

    An expert from `outside` has rated on a sheet, where there are no scores to see.
    """
    criterion.check()
    published = models.Rating.objects.filter(expert__criterion_id=criterion.id, expert__finished=True)
    row, _ = models.Expert.objects.get_or_create(
        criterion_id=criterion.id, name=expert_name(expert), defaults={"late": not outside and published.exists()}
    )
    if finished:
        models.Expert.objects.filter(id=row.id).update(finished=True)
    revise(criterion.id)
    return row.id


@transaction.atomic
def dismiss(criterion: Criterion, expert: str) -> None:
    """Take an expert off the panel, and delete their ratings and labels."""
    ratings, _ = models.Expert.objects.filter(criterion_id=criterion.id, name=expert_name(expert)).delete()
    labels, _ = models.Label.objects.filter(criterion_id=criterion.id, expert=expert_name(expert)).delete()
    grants, _ = models.Grant.objects.filter(criterion_id=criterion.id, user__username=expert_name(expert)).delete()
    if not (ratings or labels or grants):
        raise NotFoundError(f"“{criterion.name}” has no expert named “{expert_name(expert)}”.")
    # The model has learnt from their labels.
    revise(criterion.id, **({"model": None} if labels else {}))


def expert_name(name: str) -> str:
    if not 0 < len(one_line(name)) <= _LONGEST_NAME:
        raise InputError(f"An expert's name has 1 to {_LONGEST_NAME} characters.")
    return one_line(name)
