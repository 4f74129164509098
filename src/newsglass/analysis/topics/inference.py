"""Documents' weights under a trained model."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from newsglass.analysis.passages import Passages
from newsglass.analysis.topics.artm import place
from newsglass.analysis.topics.kernels import Matrix
from newsglass.analysis.topics.model import TopicModel
from newsglass.analysis.topics.terms import TermStream, weigh

# Scores need a document's minor topics too: without them, all whose main topics are rated alike would tie.
_MOST_TOPICS = 16
_LEAST_WEIGHT = 0.01
_DOCUMENTS_AT_ONCE = 20_000


def infer(model: TopicModel, passages: Passages) -> csr_array:
    """Documents by topics: the strongest few weights, which sum to 1. Only a document without words has none."""
    stream = TermStream.read(passages, pl.Series(model.words, dtype=pl.String), model.footers, model.formulas)
    # The second time lengthens the phrases that the first has made.
    stream = stream.joined(model.phrases, len(model.words)).joined(model.phrases, len(model.words))
    counts = stream.counts(len(model.idf))
    phi = model.phi[np.flatnonzero(model.idf)].toarray()
    words = np.flatnonzero((passages.lexicon["kind"] != "punctuation").to_numpy()[passages.ids])
    has_words = np.diff(np.searchsorted(words, passages.offsets[::2])) > 0
    parts = [csr_array((0, len(model.topics)), dtype=np.float32)]
    for first in range(0, len(passages), _DOCUMENTS_AT_ONCE):
        rows = slice(first, first + _DOCUMENTS_AT_ONCE)
        theta = place(weigh(counts[rows], model.idf), phi)
        unplaced = np.flatnonzero(has_words[rows] & ~theta.any(axis=1))
        theta[unplaced] = _guess(model, counts[unplaced + first])
        parts.append(strongest(theta))
    return vstack(parts, format="csr")


def _guess(model: TopicModel, counts: csr_array) -> Matrix:
    """Weights for documents with no modelled term: where their other words lean or, failing that, the corpus does."""
    known = np.flatnonzero(model.leanings >= 0)
    leanings = csr_array((np.ones(len(known), np.float32), (known, model.leanings[known])), shape=model.phi.shape)
    votes: Matrix = (counts @ leanings).toarray()
    votes[~votes.any(axis=1)] = model.shares
    return votes


def strongest(theta: Matrix, most: int = _MOST_TOPICS, least: float = _LEAST_WEIGHT) -> csr_array:
    """Keep each row's few strongest weights, and scale them to sum to 1."""
    floors = np.clip(theta.max(axis=1), 1e-20, least * theta.sum(axis=1) + 1e-20)
    rows, topics = np.nonzero(theta >= floors[:, None])
    order = np.lexsort((-theta[rows, topics], rows))
    kept = np.sort(order[np.arange(len(rows)) - np.searchsorted(rows, rows) < most])
    rows, topics = rows[kept], topics[kept]
    weights = theta[rows, topics] / np.bincount(rows, theta[rows, topics])[rows]
    return csr_array((weights.astype(np.float32), (rows.astype(np.int32), topics.astype(np.int32))), shape=theta.shape)
