"""Which words and phrases a corpus is modelled with."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.passages import Passages
from newsglass.analysis.topics.boilerplate import Hashes
from newsglass.analysis.topics.terms import USABLE, Terms, TermStream, pair_keys

_MOST_WORDS = 150_000
_MOST_MODELLED = 30_000
_MOST_PHRASES = 10_000
_PHRASE_NPMI = 0.55
_COMMON_SHARE = 0.3
# Verbs say more about an outlet's style than about its subjects, above all in headlines.
_VERB_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: pl.Series
    phrases: Terms
    verbs: NDArray[np.bool_]
    """Which of the words, and then of the phrases, are verbs."""
    stream: TermStream
    """The training documents in these terms."""


def learn_vocabulary(passages: Passages, footers: Hashes, formulas: Hashes) -> Vocabulary:
    # In parts, because counting makes a copy twice the size.
    uses = sum(np.bincount(part, minlength=len(passages.lexicon)) for part in np.array_split(passages.ids, 8))
    forms = passages.lexicon.with_columns(uses=uses).filter(USABLE).sort("uses", descending=True, maintain_order=True)
    words = forms.group_by("term").agg(pl.col("uses").sum(), pl.col("kind").first())
    words = words.sort("uses", "term", descending=[True, False]).head(_MOST_WORDS)
    stream = TermStream.read(passages, words["term"], footers, formulas)
    kinds = words["kind"]
    lefts, rights = (kinds != "verb").to_numpy(), ~kinds.is_in(["verb", "adjective"]).to_numpy()
    pairs = _collocations(stream, lefts, rights)
    stream = stream.joined(pairs, len(words))
    # A name before a phrase mostly ends another one, as in "president of France | Emmanuel Macron".
    lefts, rights = (
        np.append(side, np.ones(len(pairs), np.bool_)) for side in (lefts & (kinds != "name").to_numpy(), rights)
    )
    longer = _collocations(stream, lefts, rights)
    phrases = np.vstack([pairs, longer[longer.max(axis=1) >= len(words)]])
    verbs = np.pad((kinds == "verb").to_numpy(), (0, len(phrases)))
    return Vocabulary(words["term"], phrases, verbs, stream.joined(phrases, len(words)))


def _collocations(stream: TermStream, lefts: NDArray[np.bool_], rights: NDArray[np.bool_]) -> Terms:
    """Pairs of terms that stand together far more often than chance has it, the most tightly bound first."""
    least = 2 * _least_documents(len(stream.offsets) // 2)
    uses = np.bincount(stream.terms, minlength=len(lefts))
    places = stream.neighbours(lefts & (uses >= least), rights & (uses >= least))
    keys, together = np.unique(pair_keys(stream.terms[places], stream.terms[places + 1]), return_counts=True)
    left, right = np.divmod(keys, 1 << 32)
    total = len(stream.terms)
    npmi = np.log(together * total / (uses[left] * uses[right])) / np.log(total / together)
    chosen = np.flatnonzero((together >= least) & (npmi >= _PHRASE_NPMI) & (left != right))
    chosen = chosen[np.argsort(-npmi[chosen], kind="stable")[:_MOST_PHRASES]]
    return np.column_stack([left[chosen], right[chosen]]).astype(np.int32)


def _least_documents(documents: int) -> int:
    return int(np.clip(np.sqrt(documents) / 20, 2, 15))


def choose_idf(counts: csr_array, verbs: NDArray[np.bool_]) -> NDArray[np.float32]:
    """Each term's IDF, or 0 if it is too rare or too common to tell topics apart."""
    documents = counts.shape[0]
    frequency = np.bincount(counts.indices, minlength=counts.shape[1])
    # In a small corpus one subject may well fill half of the documents, and most words occur once.
    least = _least_documents(documents) if documents > 50 else 1
    modelled = (frequency >= least) & (frequency <= max(_COMMON_SHARE * documents, 50))
    if np.count_nonzero(counts @ modelled) < 0.8 * np.count_nonzero(np.diff(counts.indptr)):
        modelled = frequency > 0
    modelled[np.argsort(-frequency * modelled, kind="stable")[_MOST_MODELLED:]] = False
    weights = inverse_frequency(frequency, documents) * np.where(verbs, _VERB_WEIGHT, 1)
    return np.where(modelled, weights, 0).astype(np.float32)


def inverse_frequency(frequency: NDArray[np.int64], documents: int) -> NDArray[np.float32]:
    """A damped IDF: at full strength, names outweigh the everyday words that say what kind of news a document is."""
    damped: NDArray[np.float32] = (np.log((documents + 1) / np.maximum(frequency, 1)) ** 0.4).astype(np.float32)
    return damped
