"""The part of the facade that deals with topic models. Get it as `Workspace.models`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from newsglass.errors import InputError, NotFoundError
from newsglass.jobs.queue import Jobs
from newsglass.jobs.schedules import Schedule, Schedules
from newsglass.jobs.tracking import run_here
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.request import Request
from newsglass.store.corpus import Corpus
from newsglass.store.records.history import Version, before_last_retraining, find_model, read_history, usable_model
from newsglass.store.records.refinements import check_name, check_size
from newsglass.store.records.topics import Topic, read_topics

if TYPE_CHECKING:
    from newsglass.reports.selection import Selection

_RETRAINING = "retraining"


@dataclass(frozen=True)
class TopicModels:
    """A corpus's topic models: their history, their schedule, and the finer ones.

    What changes the models in use is done in an analysis, and returns the outcome in words.
    """

    corpus: Corpus
    queued: bool = False

    def in_background(self) -> TopicModels:
        """The same, but changes are left to the server as jobs."""
        return replace(self, queued=True)

    def history(self) -> list[Version]:
        """Newest first."""
        return read_history(self.corpus.id)

    def finer(self) -> list[Version]:
        """The finer models in use."""
        return read_history(self.corpus.id, finer_in_use=True)

    def get(self, model: int | str) -> Version:
        """By its id, or a finer one by its name."""
        versions = sorted(self.history(), key=lambda version: version.state != "in use")
        if found := [v for v in versions if str(v.id) == str(model)] or [v for v in versions if v.name == model]:
            return found[0]
        raise NotFoundError(f"There is no model {model} in this corpus's history.")

    def sources(self, topic: Topic) -> list[Topic]:
        """The topics of the model before that this one comes from, while the history has that model."""
        earlier = read_topics(self.corpus.id, [find_model(self.corpus.id, topic.model).previous_id or 0])
        return [earlier[source] for source in topic.sources if source in earlier]

    def can_roll_back(self) -> bool:
        return bool(before_last_retraining(self.corpus.id))

    def roll_back(self, progress: Progress | None = None) -> str:
        """Undo the last retraining, in every language that it changed."""
        if not (earlier := before_last_retraining(self.corpus.id)):
            raise InputError("There is no earlier model to roll back to.")
        return self._run(Request(use=[usable_model(self.corpus, model).id for model in earlier]), progress)

    def use(self, model: int | str, progress: Progress | None = None) -> str:
        """Put any model of the history into use, also one that was refused."""
        version = self.get(model)
        if version.name and version.state != "in use":
            check_name(self.corpus.id, version.name)
        return self._run(Request(use=[usable_model(self.corpus, version.id).id]), progress)

    def refine(
        self, name: str, selection: Selection, topics: int | None = None, progress: Progress | None = None
    ) -> str:
        """Train a finer model on a selection. Later documents that pass the same filters get its topics too."""
        asked = {"name": check_name(self.corpus.id, name), "topics": Request(topics).topics}
        check_size(max(selection.facet("language")["documents"], default=0))
        return self._run(Request(refine=asked | {"selection": selection.definition()}), progress)

    def remove(self, model: int | str, progress: Progress | None = None) -> str:
        """Take a finer model out of use. While the history has it, `use` brings it back with its ratings."""
        if not (version := self.get(model)).name:
            raise InputError("Only a finer model can be removed. Roll back or retrain to replace this one.")
        return self._run(Request(remove=version.id), progress)

    def schedule(self) -> Schedule | None:
        return Schedules(self.corpus).get(_RETRAINING)

    def set_schedule(self, every: str | timedelta | None) -> None:
        """Retrain "daily", "weekly", "monthly" or every "3 days" while the home is served. None or "off" stops it."""
        if every is None or every == "off":
            Schedules(self.corpus).remove(_RETRAINING)
        else:
            Schedules(self.corpus).set(_RETRAINING, every, Request(retrain=True, scheduled=True).stored())

    def _run(self, request: Request, progress: Progress | None) -> str:
        if self.queued:
            return f"Queued as job {Jobs(self.corpus).submit('topics', request.stored())}."
        from newsglass.jobs.analysing import analyze

        return "\n".join(run_here(self.corpus, "topics", partial(analyze, self.corpus, request), progress).notes)
