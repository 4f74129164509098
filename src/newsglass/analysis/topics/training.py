"""From documents to a topic model."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.passages import Passages, join
from newsglass.analysis.topics.artm import fit
from newsglass.analysis.topics.boilerplate import learn_boilerplate
from newsglass.analysis.topics.inference import strongest
from newsglass.analysis.topics.kernels import Matrix
from newsglass.analysis.topics.kmeans import membership
from newsglass.analysis.topics.labels import label
from newsglass.analysis.topics.model import TopicModel
from newsglass.analysis.topics.spelling import spell
from newsglass.analysis.topics.terms import weigh
from newsglass.analysis.topics.themes import group, keep_groups
from newsglass.analysis.topics.vocabulary import choose_idf, learn_vocabulary
from newsglass.analysis.topics.warming import Start, carry_over, warm_start
from newsglass.errors import InputError


def default_topic_count(documents: int) -> int:
    """About 3 topics for ten documents, 20 for a thousand and 100 for fifty thousand; never more than 200."""
    return min(200, max(1, round(1.2 * documents**0.41)))


def train(
    batches: Sequence[Passages],
    topics: int,
    seed: int,
    progress: Callable[[float], None] | None = None,
    start: Start | None = None,
) -> TopicModel | None:
    """Fit `topics` topics, or as many as the documents can bear. Returns None if they hold no usable word.

    The result depends on the documents, their order and the seed, and not on how they are cut into batches.
    `progress` is told the share of the work that is done. With a `start`, its topics are carried on.
    """
    if topics < 1 or seed < 0:
        raise InputError("The number of topics must be at least 1, and the seed at least 0.")
    if not any(len(batch.ids) for batch in batches):
        return None
    report = progress or (lambda _: None)
    passages = join(batches)
    footers, formulas = learn_boilerplate(passages)
    vocabulary = learn_vocabulary(passages, footers, formulas)
    if not len(vocabulary.stream.terms):
        return None
    counts = vocabulary.stream.counts(len(vocabulary.words) + len(vocabulary.phrases))
    idf = choose_idf(counts, vocabulary.verbs)
    modelled = np.flatnonzero(idf)
    report(0.3)
    bag, warm, parents = weigh(counts, idf), None, None
    if start:
        carried = carry_over(start.model, vocabulary, modelled)
        warm = warm_start(bag, carried, start.known, topics, seed)
    phi, theta = fit(bag, topics, seed, lambda done: report(0.3 + 0.55 * done), warm)
    del bag
    weights = strongest(theta, most=8, least=0.05)
    shares = weights.sum(axis=0) / weights.sum()
    if start and warm is not None:
        parents = keep_groups(phi, carried, start.model.parents)
    parents = group(phi, weights) if parents is None else parents
    topic_labels, theme_labels = label(
        phi, parents, shares, lambda rows: spell(passages, vocabulary.stream, modelled[rows])
    )
    model = TopicModel(
        topics=topic_labels,
        themes=theme_labels,
        parents=tuple(parents.tolist()),
        words=tuple(vocabulary.words.to_list()),
        phrases=vocabulary.phrases,
        idf=idf,
        phi=membership(modelled, len(idf)) @ csr_array(phi),
        leanings=_leanings(counts, idf, weights),
        shares=shares,
        footers=footers,
        formulas=formulas,
    )
    report(1.0)
    return model


def _leanings(counts: csr_array, idf: Matrix, weights: csr_array) -> NDArray[np.int32]:
    others = np.flatnonzero(idf == 0)
    votes = (counts[:, others].T @ weights).tocoo()
    order = np.lexsort((-votes.data, votes.row))
    terms, best = np.unique(votes.row[order], return_index=True)
    leanings = np.full(len(idf), -1, np.int32)
    leanings[others[terms]] = votes.col[order[best]]
    return leanings
