"""Which of two models predicts unseen documents better?

Each model reads the first half of a document and predicts the words of the second. Words are counted one by one and
mixed with their plain frequencies, so models with different vocabularies, phrases and numbers of topics compare fairly.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.passages import Passages
from newsglass.analysis.topics.inference import infer
from newsglass.analysis.topics.matching import over_words
from newsglass.analysis.topics.model import TopicModel
from newsglass.analysis.topics.terms import USABLE, TermStream

# One-sided, at 95%.
_QUANTILE = 1.645
# Two trainings on much the same documents differ by this much.
_NEGLIGIBLE = 0.005


@dataclass(frozen=True)
class Fit:
    documents: int
    change: float
    """How much more likely the new model finds a word than the old one does: 0.02 is 2%."""
    worse: bool
    """The change is a fall that the choice of documents does not explain."""


def compare_fit(old: TopicModel, new: TopicModel, passages: Passages) -> Fit:
    words = passages.lexicon.filter(USABLE)["term"].unique().sort()
    boilerplate = np.union1d(old.footers, new.footers), np.union1d(old.formulas, new.formulas)
    read, unread = _halves(passages)
    asked = TermStream.read(unread, words, *boilerplate).counts(len(words))
    if not asked.nnz:
        return Fit(len(passages), 0, False)
    columns = {word: column for column, word in enumerate(dict.fromkeys((*words, *old.words, *new.words)))}
    gains = _likelihoods(new, read, asked, columns) - _likelihoods(old, read, asked, columns)
    margin = _QUANTILE * gains.std() * np.sqrt(len(gains))
    change = float(np.expm1(gains.sum() / asked.nnz))
    return Fit(len(passages), change, bool(change < -_NEGLIGIBLE and gains.sum() + margin < 0))


def _halves(passages: Passages) -> tuple[Passages, Passages]:
    offsets = passages.offsets
    middles = (offsets[:-1:2] + offsets[2::2] + 1) // 2
    first = np.arange(offsets[0], offsets[-1]) < middles.repeat(np.diff(offsets[::2]))

    def part(chosen: NDArray[np.bool_]) -> Passages:
        bounds = np.searchsorted(np.flatnonzero(chosen), offsets - offsets[0])
        return Passages(passages.lexicon, passages.ids[offsets[0] : offsets[-1]][chosen], bounds, passages.sources)

    return part(first), part(~first)


def _likelihoods(model: TopicModel, read: Passages, asked: csr_array, columns: dict[str, int]) -> NDArray[np.float64]:
    """Each document's log-likelihood of the distinct words that it is asked for."""
    topics = over_words(model, columns)
    phi = topics[:, : asked.shape[1]].toarray() / topics.sum(axis=1)[:, None]
    plain = np.bincount(asked.indices, minlength=asked.shape[1]) / asked.nnz
    by_document = zip(infer(model, read).toarray(), np.split(asked.indices, asked.indptr[1:-1]), strict=True)
    return np.array([np.log(theta @ phi[:, words] + plain[words]).sum() for theta, words in by_document])
