"""Turns filters into the one set of rows from which every report is computed."""

import operator
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime
from functools import reduce
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.errors import InputError, NotFoundError
from newsglass.reports.entity_lookup import meant_entities
from newsglass.reports.filters import Filters
from newsglass.reports.place_lookup import meant_place
from newsglass.store.atlas import current_atlas
from newsglass.store.directory import current_directory
from newsglass.store.once import Kept, once
from newsglass.store.records.criteria import Criterion, named, read_criteria
from newsglass.store.records.exclusions import irrelevant_to
from newsglass.store.records.ratings import at_work
from newsglass.store.records.topics import Topic, standing_for
from newsglass.store.search.query import Phrase, sought_phrases
from newsglass.store.snapshot import Mask, Snapshot

if TYPE_CHECKING:
    from newsglass.reports.concepts import Concepts

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Scope:
    def __init__(self, snapshot: Snapshot, filters: Filters, expert: str | None = None) -> None:
        # Who is asking, which decides whose ratings the scores come from.
        self.expert = expert
        self.snapshot = snapshot
        self.filters = filters
        # For results that several reports on this selection share.
        self.kept = Kept()
        # All the filters that the documents pass, from the widest selection's to this one's.
        self.layers = [filters]
        self.query = snapshot.parse(filters.query)
        self.chosen_topics = [leaf for topic in filters.topic for leaf in self.topics_under(topic)]
        self.chosen_entities = [found for entity in filters.entity for found in meant_entities(snapshot, entity)]
        for story in filters.story:
            if not (0 < story < 2**63 and (snapshot.stories["story"] == story).any()):
                raise NotFoundError(f"There is no story {story} in this corpus.")
        self._placed = [self._in_places(name) for name in ("place", "about") if getattr(filters, name)]
        self.concepts = self._sought_concepts()

    @once
    def mask(self) -> Mask:
        """The selected rows."""
        return self.mask_without_concepts & self.concepts.mask if self.concepts else self.mask_without_concepts

    @once
    def mask_without_concepts(self) -> Mask:
        mask = self.mask_without_words
        return self._all([mask, self.snapshot.matches_among(self.query, mask)]) if self.query else mask

    @once
    def mask_without_words(self) -> Mask:
        """Before the query and the concepts."""
        return self._filtered()

    def _filtered(self) -> Mask:
        """Subclasses narrow this. Through `super()`, a `once` would store the wider mask as theirs."""
        return self._all([self._period, self._outlets, *self._placed, *self._subjects()])

    def _subjects(self) -> Iterator[Mask]:
        snapshot, filters = self.snapshot, self.filters
        yield from map(self._labelled, ("author", "tag", "category"))
        if filters.topic:
            about = snapshot.about
            yield snapshot.mask_of(about["row"].filter(about["topic"].is_in(self.chosen_topics)).to_numpy())
        if filters.entity:
            yield current_directory(snapshot).mentioning(self.chosen_entities)
        if filters.story:
            yield snapshot.stories["story"].is_in(filters.story).to_numpy()
        if filters.relevant_to:
            yield ~snapshot.mask_of(snapshot.rows_of(np.array(irrelevant_to(filters.relevant_to), np.int64)))
        for condition in filters.score:
            compare = _COMPARISONS[condition.comparison]
            yield compare(self.scores(condition.criterion), np.float32(np.clip(condition.value, -2, 2)))

    def _all(self, masks: Iterable[Mask]) -> Mask:
        """It may be one of them, and so is not to be changed."""
        narrowing = [mask for mask in masks if mask is not self.snapshot.all_rows]
        return reduce(operator.and_, narrowing) if narrowing else self.snapshot.all_rows

    @once
    def coverage(self) -> Mask:
        """What the selection is a share of: everything that the same outlets published in the same period.

        Outlets that are selected for their own sake are a share of all outlets.
        """
        has_subject = self.query or self.filters.topic or self.filters.author or self.filters.tag or self.filters.entity
        has_subject = has_subject or self.filters.story or self.filters.category
        return (
            self._all([self._period, self._outlets])
            if has_subject or self.concepts or self._placed or self.filters.score
            else self._period
        )

    @once
    def count(self) -> int:
        return int(np.count_nonzero(self.mask))

    @once
    def topics(self) -> dict[int, Topic]:
        """Every theme, topic and finer topic of the corpus."""
        return self.snapshot.topics()

    def topic(self, topic: int) -> Topic:
        if topic not in self.topics:
            heirs = ", ".join(f"{id_} ({self.topics[id_].name})" for id_ in standing_for(topic, self.topics))
            cause = (
                f"Retraining replaced it with {heirs}" if heirs else "It may have gone when the topics were retrained"
            )
            raise NotFoundError(f"There is no topic or theme {topic}. {cause}.")
        return self.topics[topic]

    @property
    def criteria(self) -> dict[int, Criterion]:
        """Read afresh each time, so that a rating shows in a selection that was made before it."""
        return read_criteria(self.snapshot.corpus.id)

    def criterion(self, name: str | int) -> Criterion:
        return named(self.criteria, name)

    def scores(self, name: str) -> NDArray[np.float32]:
        """Every row's score on a criterion, or NaN."""
        from newsglass.reports.criteria.scoring import scores_of

        return scores_of(self, self.criterion(name)).values

    @property
    def at_work(self) -> set[int]:
        """The criteria that the expert has not finished rating."""
        return at_work(self.snapshot.corpus.id, self.expert)

    def topics_under(self, topic: int) -> list[int]:
        """A theme's topics, or the topic itself."""
        return [id_ for id_, found in self.topics.items() if found.parent == topic] or [self.topic(topic).id]

    def phrases(self, language: str | None, document: int | None = None) -> list[Phrase]:
        """What to mark in a text: the query's words and the concepts' labels. Naming the document saves time."""
        queried = list(sought_phrases(self.query)) if self.query else []
        return queried + (self.concepts.phrases(language, document) if self.concepts else [])

    def within(self, table: pl.DataFrame) -> pl.DataFrame:
        """Those rows of a table whose `row` is selected."""
        return table if self.count == self.snapshot.size else table.filter(self.mask[table["row"].to_numpy()])

    @once
    def _period(self) -> Mask:
        """What was published in the chosen days, or was first published in them."""
        ends = [(self.filters.since, operator.ge), (self.filters.until, operator.le)]
        tests = [_dated(bound, compare) for bound, compare in ends if bound]
        if self.filters.originals:
            tests.append(pl.lit(self.snapshot.stories["reprint_of"]).is_null())
        if not tests:
            return self.snapshot.all_rows
        return self.snapshot.documents.select(pl.all_horizontal(tests).fill_null(False)).to_series().to_numpy()

    @once
    def _outlets(self) -> Mask:
        return self._all(map(self._labelled, ("source", "group", "language")))

    def _sought_concepts(self) -> "Concepts | None":
        if not self.filters.ontology:
            if self.filters.concept:
                raise InputError("A concept belongs to an ontology. Name that too.")
            return None
        from newsglass.reports.concepts import Concepts

        return Concepts(self.snapshot, self.filters.ontology, self.filters.concept)

    def _in_places(self, name: str) -> Mask:
        atlas = current_atlas(self.snapshot)
        chosen = [meant_place(atlas, place) for place in getattr(self.filters, name)]
        return atlas.documents_in(chosen, mentioned=name == "place")

    def _labelled(self, facet: str) -> Mask:
        if not (wanted := getattr(self.filters, facet)):
            return self.snapshot.all_rows
        labels = self.snapshot.labels(facet)
        meant = _meant(labels.values, wanted)
        if facet == "category":
            meant |= _meant(labels.values.str.replace("^[^:]*:", ""), wanted)
        mask = labels.labelling.having(meant, self.snapshot.size)
        return reduce(operator.or_, self._plugged(wanted), mask) if facet == "category" else mask

    def _plugged(self, wanted: Iterable[str]) -> Iterator[Mask]:
        """A plug-in's labels are matched exactly, since their case may mean something."""
        for name, _, label in (value.partition(":") for value in wanted):
            if name in self.snapshot.plugin_facets:
                labels = self.snapshot.labels(name)
                yield labels.labelling.having((labels.values == label).to_numpy(), self.snapshot.size)


def _dated(bound: date, compare: Callable[[pl.Expr, date], pl.Expr]) -> pl.Expr:
    if isinstance(bound, datetime):
        return compare(pl.col("time"), bound.astimezone(UTC)).fill_null(compare(pl.col("day"), bound.date()))
    return compare(pl.col("day"), bound)


def _meant(values: pl.Series, wanted: Iterable[str]) -> Mask:
    """Each wanted value as it is written, or failing that in any case."""
    meant = np.zeros(len(values), dtype=np.bool_)
    for value in wanted:
        same = values == value
        meant |= (same if same.any() else values.str.to_lowercase() == value.lower()).to_numpy()
    return meant
