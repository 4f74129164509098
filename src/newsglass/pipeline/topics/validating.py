"""How would the validated criteria fare under a new model?"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from newsglass.analysis.criteria.comparison import compare_scores
from newsglass.analysis.criteria.panel import consensus
from newsglass.analysis.criteria.scores import Scores, inherit, mix
from newsglass.analysis.topics.inference import infer
from newsglass.analysis.topics.model import TopicModel
from newsglass.pipeline.topics.documents import Documents
from newsglass.pipeline.topics.inheritance import Succession, values_of
from newsglass.store.records.criteria import read_criteria
from newsglass.store.records.history import Check
from newsglass.store.records.labels import VALIDATION, mean_labels
from newsglass.store.records.ratings import read_panel


def check_criteria(succession: Succession, old: TopicModel, new: TopicModel, documents: Documents) -> Iterator[Check]:
    """By the scores that come from the topics, which are all that a model changes."""
    criteria = read_criteria(succession.new.corpus_id)
    labels = {criterion: mean_labels(criterion, VALIDATION) for criterion in criteria}
    labelled = documents.where(np.isin(documents.ids, [id_ for given in labels.values() for id_ in given]))
    if not len(labelled):
        return
    passages = labelled.read()
    weights = infer(old, passages), infer(new, passages)
    for criterion in criteria.values():
        values = np.array([labels[criterion.id].get(id_, np.nan) for id_ in labelled.ids.tolist()])
        known = np.isfinite(values)
        parts, shares = zip(*criterion.parts or [(criterion.id, 1.0)], strict=True)
        by_model = zip(*(_scores(succession, weights, part) for part in parts), strict=True)
        before, after = (mix(scores, shares).values[known].astype(np.float64) for scores in by_model)
        if found := compare_scores(before, after, values[known]):
            accuracy, value, worse = found
            yield Check(criterion.name, accuracy.measure, int(known.sum()), accuracy.value, value, worse)


def _scores(succession: Succession, weights: Sequence[csr_array], criterion: int) -> tuple[Scores, Scores]:
    ratings = read_panel(criterion, None).pooled
    before = values_of(succession.old, ratings)[1]
    after = values_of(succession.new, [*ratings, *succession.inherited(ratings)])[1]
    return inherit(weights[0], consensus(before)), inherit(weights[1], consensus(after))
