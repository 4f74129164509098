"""Topics as they could have been known on a past day. The model in use has seen what came after it."""

import numpy as np
import polars as pl

from newsglass.pipeline.topics.documents import Documents, by_language
from newsglass.reports.alerts.period import Family, Period
from newsglass.store.snapshot import ABOUT, Mask, Snapshot

_LEAST_DOCUMENTS = 30
_MOST_DOCUMENTS = 10_000


class PastTopics:
    """A model for each language, trained on the latest documents that were published before `day`."""

    def __init__(self, snapshot: Snapshot, day: int) -> None:
        from newsglass.analysis.topics.training import default_topic_count, train

        self.day = day
        self._snapshot, self._languages = snapshot, by_language(snapshot.manifest.segments)
        documents = snapshot.documents.with_row_index("row")
        earlier = documents.filter(pl.col("day").to_physical() < day).sort("day", "time", "id", nulls_last=True)
        self._models = {}
        for language in self._languages:
            rows = earlier.filter(language=language)["row"].tail(_MOST_DOCUMENTS).to_numpy()
            if len(rows) >= _LEAST_DOCUMENTS:
                batches = self._chosen(language, snapshot.mask_of(rows)).batches()
                if model := train(batches, default_topic_count(len(rows)), 0):
                    self._models[language] = model

    def of(self, period: Period) -> Family:
        from newsglass.analysis.topics.inference import infer

        names: list[str] = []
        rows, topics = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for language, model in self._models.items():
            if documents := self._chosen(language, self._snapshot.mask_of(period.rows)):
                weights = infer(model, documents.read()).tocoo()
                about = weights.data >= np.minimum(weights.max(axis=1).toarray()[weights.row], ABOUT)
                rows.append(self._snapshot.rows_of(documents.ids)[weights.row[about]])
                topics.append(weights.col[about] + len(names))
                names += [topic.name for topic in model.topics]
        marks = period.marks(np.concatenate(rows), np.concatenate(topics), len(names))
        return Family("topic", marks, lambda at: (None, names[at]))

    def _chosen(self, language: str, mask: Mask) -> Documents:
        documents = self._languages[language]
        return documents.where(mask[self._snapshot.rows_of(documents.ids)])
