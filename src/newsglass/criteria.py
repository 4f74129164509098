"""The part of the facade that deals with criteria. Get it as `Workspace.criteria`."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from django.db import transaction

from newsglass.errors import NotFoundError
from newsglass.reports.criteria.loading import ANONYMOUS, Loaded, Sheet
from newsglass.reports.scope import Scope
from newsglass.store.records import criteria, ratings
from newsglass.store.records.criteria import TWO_SIDED, Criterion
from newsglass.store.records.ratings import Rating

File = str | os.PathLike[str]
# A criterion's name, or its id.
Name = str | int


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
        return self.get(criteria.create_criterion(self._scope().snapshot.corpus.create(), scale, parts or {}, **texts))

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
        """Put an expert on the panel, who from now until they finish sees nothing of the others' ratings."""
        ratings.join(self.get(name), expert)

    def finish(self, name: Name) -> None:
        """Add this expert's ratings to everybody's scores, and see those of the others."""
        ratings.join(self.get(name), self._expert, finished=True)

    def load_ratings(self, name: Name, file: File, scale: str = TWO_SIDED, encoding: str | None = None) -> Loaded:
        """From the columns topic, value and optionally expert. A new name creates a criterion with `scale`."""
        with transaction.atomic():
            try:
                criterion = self.get(name)
            except NotFoundError:
                if isinstance(name, int):
                    raise
                criterion = self.create(name, scale=scale)
            given, loaded = _sheet(criterion, file, encoding).ratings(self._scope(), criterion.name)
            ratings.add_ratings(criterion, given, finished=True)
        return loaded

    @property
    def _expert(self) -> str:
        return self._scope().expert or ANONYMOUS


def _sheet(criterion: Criterion, file: File, encoding: str | None) -> Sheet:
    criterion.check()
    return Sheet(Path(file).expanduser(), encoding, criterion.least)
