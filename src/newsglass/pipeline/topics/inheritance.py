"""Carries the experts' ratings from one model's topics to another's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from newsglass.analysis.criteria.panel import Table
from newsglass.analysis.criteria.scores import LEAST_COVERAGE
from newsglass.store.records import models
from newsglass.store.records.criteria import read_criteria
from newsglass.store.records.ratings import Rating, add_ratings, read_panel, tabulate


@dataclass(frozen=True)
class Succession:
    old: models.TopicModel
    new: models.TopicModel
    # For each new topic, its shares of the old ones. Both are given by position.
    sources: Sequence[Mapping[int, float]]

    def inherited(self, ratings: Sequence[Rating]) -> list[Rating]:
        """The provisional ratings that the new topics need, if their documents are to keep their scores."""
        experts, before = values_of(self.old, ratings)
        present = values_of(self.new, ratings)[1]
        shares = self._shares()
        known = np.isfinite(before) @ shares
        due = np.divide(np.nan_to_num(before) @ shares, known, out=np.zeros_like(known), where=known > 0).round(4)
        ids = [topic["id"] for topic in self.new.topics]
        kept = np.isin(ids, [topic["id"] for topic in self.old.topics])
        # A theme's rating is enough for a topic that is the same and gets the same from it.
        settled = np.isfinite(present) if self.new.was_used else kept & np.isclose(due, present, atol=1e-4)
        own = {(rating.expert, rating.topic) for rating in ratings}
        cells = zip(*np.nonzero((known > LEAST_COVERAGE) & ~settled), strict=True)
        found = (Rating(experts[row], ids[column], float(due[row, column]), True) for row, column in cells)
        return [rating for rating in found if (rating.expert, rating.topic) not in own]

    def hand_down(self) -> None:
        for criterion in read_criteria(self.new.corpus_id).values():
            for expert in read_panel(criterion.id, None).experts:
                own = read_panel(criterion.id, expert).own
                # A model that returns gets only what was decided since it left, so a rollback restores the scores.
                if given := self.inherited([r for r in own if not (self.new.was_used and self._is_passing(r))]):
                    add_ratings(criterion, given)

    def _is_passing(self, rating: Rating) -> bool:
        return rating.provisional and all(topic["id"] != rating.topic for topic in self.new.topics)

    def _shares(self) -> Table:
        """Old topics by new ones."""
        before, after = ([topic["id"] for topic in row.topics] for row in (self.old, self.new))
        shares = np.zeros((len(before), len(after)))
        for column, sources in enumerate(self.sources):
            shares[list(sources), column] = list(sources.values())
        if self.new.was_used:
            shares[np.isin(before, after)] = 0
        for id_ in {*before} & {*after}:
            shares[:, after.index(id_)] = np.equal(before, id_)
        return shares


def values_of(row: models.TopicModel, ratings: Sequence[Rating]) -> tuple[list[str], Table]:
    return tabulate(ratings, [(topic["id"], topic["parent"]) for topic in row.topics])
