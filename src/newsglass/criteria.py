"""The part of the facade that deals with criteria. Get it as `Workspace.criteria`."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from newsglass.errors import NotFoundError
from newsglass.reports.criteria.explaining import Explanation, explain
from newsglass.reports.criteria.loading import ANONYMOUS, Loaded, Sheet, check_documents
from newsglass.reports.criteria.panels import Agreement, agreement
from newsglass.reports.criteria.queue import Queue, Sample, queue, sample
from newsglass.reports.criteria.trials import Trial, train, trial
from newsglass.reports.criteria.validating import Draw, Validation, draw, validation
from newsglass.reports.scope import Scope
from newsglass.store.records import criteria, grants, labels, ratings, tone
from newsglass.store.records.criteria import TWO_SIDED, Criterion
from newsglass.store.records.labels import CORRECTION
from newsglass.store.records.ratings import Rating

File = str | os.PathLike[str]
# A criterion's name, or its id.
Name = str | int

_REPLACED = "These ratings replace the ready tone. To average the two: `newsglass criteria ready-tone tone --on`."
_AVERAGED = "These ratings are averaged with the ready tone. `newsglass criteria ready-tone NAME --off` stops that."


class Criteria:
    """A corpus's criteria, as the workspace's expert may see them. What is rated here is rated in that name."""

    def __init__(self, scope: Callable[[], Scope]) -> None:
        self._scope = scope

    def all(self) -> list[Criterion]:
        return list(self._scope().criteria.values())

    def get(self, name: Name) -> Criterion:
        return self._scope().criterion(name)

    def create(
        self,
        name: str,
        instructions: str = "",
        scale: str = TWO_SIDED,
        low: str = "",
        high: str = "",
        parts: Mapping[Name, float] | None = None,
    ) -> Criterion:
        """A "two-sided" scale runs from -1 to 1 and a "one-sided" one from 0; `low` and `high` name its ends.

        With `parts`, which maps other criteria to weights, the criterion is their mix.
        """
        texts = {"name": name, "instructions": instructions, "low": low, "high": high}
        created = criteria.create_criterion(self._scope().snapshot.corpus.create(), scale, parts, **texts)
        grants.grant(created, self._scope().expert)
        return self.get(created)

    def change(self, criterion: Name, parts: Mapping[Name, float] | None = None, **texts: str) -> None:
        """Set any of `name`, `instructions`, `low` and `high`, and a composite's `parts`."""
        found = self.get(criterion)
        criteria.change_criterion(self._scope().snapshot.corpus.id, found.id, parts if found.parts else None, **texts)

    def delete(self, name: Name) -> None:
        """With its ratings, labels and word list."""
        criteria.delete_criterion(self.get(name))

    def rate(self, name: Name, values: Mapping[int, float | None]) -> None:
        """Rate topics or themes, by id. None skips one."""
        scope = self._scope()
        given = [Rating(self._expert, scope.topic(topic).id, value) for topic, value in values.items()]
        ratings.add_ratings(scope.criterion(name), given, finished=scope.expert is None)

    def undo(self, name: Name) -> int | None:
        """Take back the last rating or skip, and return its topic."""
        return ratings.undo_rating(self.get(name), self._expert)

    def invite(self, name: Name, expert: str) -> None:
        """Let a user rate. From now until they finish they see nothing of the others' ratings."""
        ratings.join(self.get(name), expert)
        grants.grant(self.get(name).id, expert)

    def revoke(self, name: Name, user: str) -> None:
        """Take back a user's right to rate. Their ratings stay."""
        grants.revoke(self.get(name).id, user)

    def granted(self, name: Name) -> list[str]:
        """The users who may rate it, besides administrators."""
        return grants.grantees(self.get(name).id)

    def dismiss(self, name: Name, expert: str) -> None:
        """Take an expert off the panel, and delete their ratings and labels."""
        ratings.dismiss(self.get(name), expert)

    def finish(self, name: Name) -> None:
        """Add this expert's ratings to everybody's scores, and see those of the others."""
        ratings.join(self.get(name), self._expert, finished=True)

    def load_ratings(self, name: Name, file: File, scale: str = TWO_SIDED, encoding: str | None = None) -> Loaded:
        """From the columns topic, value and optionally expert. A new name creates a criterion with `scale`.

        The shipped `tone` counts as new until someone has worked on it, and then takes its scores from the sheet alone.
        """
        with transaction.atomic():
            try:
                criterion = self.get(name)
            except NotFoundError:
                if isinstance(name, int):
                    raise
                criterion = self.create(name, scale=scale)
            note = _AVERAGED if criterion.ready_tone else ""
            if tone.give_way(criterion, scale):
                criterion, note = self.get(criterion.id), _REPLACED
            given, loaded = _sheet(criterion, file, encoding).ratings(self._scope(), criterion.name)
            ratings.add_ratings(criterion, given, finished=True)
        return replace(loaded, note=note)

    def load_own_ratings(self, name: Name, file: File) -> Loaded:
        """The same, for an expert who may speak for nobody else and finishes when they choose."""
        criterion = self.get(name)
        given, loaded = _sheet(criterion, file, None).ratings(self._scope(), criterion.name, only=self._expert)
        ratings.add_ratings(criterion, given)
        return loaded

    def ratings(self, name: Name) -> list[Rating]:
        """This expert's own and, once they have finished, those of the others who have."""
        return list(ratings.read_panel(self.get(name).id, self._scope().expert).shown)

    def unfinished(self) -> set[int]:
        """The ids of the criteria on which this expert is at work."""
        return self._scope().at_work

    def queue(self, name: Name) -> Queue:
        """What this expert has rated, and what is best rated next."""
        return queue(self._scope(), self.get(name), self._expert)

    def sample(self, topic: int) -> Sample:
        """A topic or theme with its strongest headlines and a few random ones."""
        return sample(self._scope(), topic)

    def agreement(self, name: Name) -> Agreement:
        """The panel, Krippendorff's `alpha` and the `disputes`."""
        return agreement(self._scope(), self.get(name))

    def words(self, name: Name) -> dict[str, float]:
        return criteria.read_words(self.get(name).id)

    def set_words(self, name: Name, words: Mapping[str, float]) -> None:
        """Replace the word list. An entry is a word, a phrase or a prefix*, with a weight from -1 to 1."""
        criteria.set_words(self.get(name), words)

    def load_words(self, name: Name, file: File, encoding: str | None = None) -> Loaded:
        """From the columns word and optionally weight."""
        words, loaded = _sheet(self.get(name), file, encoding).words()
        self.set_words(name, words)
        return loaded

    def use_ready_tone(self, name: Name, used: bool = True) -> None:
        """Whether the scores draw on the tone that is read from Russian and English documents."""
        tone.use_ready_tone(self.get(name), used)

    def label(self, name: Name, values: Mapping[int, float | None], purpose: str = CORRECTION) -> None:
        """Give documents values, by id: as a "correction", or from a random sample for "training" or "validation"."""
        check_documents(self._scope().snapshot, values)
        labels.add_labels(self.get(name), purpose, self._expert, values)

    def undo_label(self, name: Name, purpose: str) -> None:
        labels.undo_label(self.get(name), purpose, self._expert)

    def load_labels(self, name: Name, file: File, purpose: str = CORRECTION, encoding: str | None = None) -> Loaded:
        """From the columns document or external_id, value and optionally expert."""
        criterion = self.get(name)
        given, loaded = _sheet(criterion, file, encoding).labels(self._scope(), criterion.name, purpose)
        with transaction.atomic():
            for expert, values in given.items():
                labels.add_labels(criterion, purpose, expert, values)
        return loaded

    def draw(self, name: Name, purpose: str) -> Draw:
        """The next random document for this expert to label, for "training" or "validation"."""
        return draw(self._scope(), self.get(name), purpose, self._expert)

    def validation(self, name: Name) -> Validation:
        return validation(self._scope(), self.get(name))

    def train(self, name: Name) -> Trial:
        """Fit the linear model, which is used only if cross-validation shows that it helps."""
        return train(self._scope(), self.get(name))

    def trial(self, name: Name) -> Trial:
        """The labels that a model can learn from, and how the last one fared."""
        return trial(self.get(name))

    def explain(self, name: Name, document: int) -> Explanation | None:
        """One document's score, with its interval and what made it."""
        return explain(self._scope(), self.get(name), document)

    @property
    def _expert(self) -> str:
        return self._scope().expert or ANONYMOUS


def _sheet(criterion: Criterion, file: File, encoding: str | None) -> Sheet:
    return Sheet(Path(file).expanduser(), encoding, criterion.least)
