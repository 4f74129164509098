"""From tokens to terms (words and phrases), and from terms to a bag."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.analysis.passages import Passages
from newsglass.analysis.topics.boilerplate import Hashes, without_boilerplate

Terms = NDArray[np.int32]

USABLE = ~pl.col("kind").is_in(["punctuation", "stop", "number"]) & pl.col("term").is_not_null()
_TITLE_WEIGHT = 2


@dataclass(frozen=True, eq=False)
class TermStream:
    """The terms of some documents in order. Term i covers the tokens from `starts[i]` up to `ends[i]`."""

    terms: Terms
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    touching: NDArray[np.bool_]
    """Whether the next term follows in the same passage, directly or after a hyphen."""
    offsets: NDArray[np.int64]
    """Where each title and body starts among the terms."""

    @classmethod
    def read(cls, passages: Passages, words: pl.Series, footers: Hashes, formulas: Hashes) -> Self:
        """The tokens whose term is among `words`, numbered by their place there, without boilerplate."""
        numbered = pl.col("term").replace_strict(words, range(len(words)), default=-1, return_dtype=pl.Int32)
        term_of = passages.lexicon.select(numbered.fill_null(-1)).to_series().to_numpy()
        usable = passages.lexicon.select(USABLE).to_series().to_numpy()[passages.ids]
        usable = without_boilerplate(passages, usable, footers, formulas) & (term_of >= 0)[passages.ids]
        starts = np.flatnonzero(usable).astype(np.int32)
        offsets = np.searchsorted(starts, passages.offsets.astype(np.int32))
        ends = starts + np.int32(1)
        hyphen = (passages.lexicon["form"] == "-").to_numpy()[passages.ids[ends[:-1]]]
        touching = np.append(ends[:-1] + hyphen == starts[1:], False)
        touching[offsets - 1] = False
        return cls(term_of[passages.ids[starts]], starts, ends, touching, offsets)

    def neighbours(self, lefts: NDArray[np.bool_], rights: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The places where one of the terms `lefts` is directly followed by one of `rights`."""
        return np.flatnonzero(self.touching[:-1] & lefts[self.terms[:-1]] & rights[self.terms[1:]])

    def joined(self, phrases: Terms, words: int) -> Self:
        """Replace each pair listed in `phrases` by the phrase's own term, numbered from `words`."""
        if not len(phrases):
            return self
        lefts, rights = (np.bincount(side, minlength=words + len(phrases)) > 0 for side in phrases.T)
        places = self.neighbours(lefts, rights)
        keys = pl.Series(pair_keys(self.terms[places], self.terms[places + 1]))
        ranks = keys.replace_strict(pair_keys(*phrases.T), range(len(phrases)), default=-1).to_numpy()
        places, ranks = places[ranks >= 0], ranks[ranks >= 0]
        overlap, earlier_wins = np.diff(places) == 1, np.diff(ranks) >= 0
        beaten = np.zeros(len(places), np.bool_)
        beaten[1:] = overlap & earlier_wins
        beaten[:-1] |= overlap & ~earlier_wins
        places, ranks = places[~beaten], ranks[~beaten]
        terms, starts = np.delete(self.terms, places + 1), np.delete(self.starts, places + 1)
        terms[places - np.arange(len(places))] = words + ranks
        offsets = self.offsets - np.searchsorted(places + 1, self.offsets)
        return type(self)(terms, starts, np.delete(self.ends, places), np.delete(self.touching, places), offsets)

    def counts(self, terms: int) -> csr_array:
        """Documents by terms: how often each occurs, a title counting for more than a body."""
        weights = np.resize(np.array([_TITLE_WEIGHT, 1], np.float32), len(self.offsets) - 1)
        bounds = self.offsets[::2].astype(np.int32)
        counts = csr_array((weights.repeat(np.diff(self.offsets)), self.terms, bounds), shape=(len(bounds) - 1, terms))
        # Transposing sorts in linear time.
        by_term = counts.tocsc()
        by_term.sum_duplicates()
        return by_term.tocsr()


def pair_keys(left: Terms, right: Terms) -> NDArray[np.int64]:
    return left.astype(np.int64) << 32 | right


def weigh(counts: csr_array, idf: NDArray[np.float32]) -> csr_array:
    """The bag that topics are fitted to: damped counts times IDF, with a column for each term that has an IDF."""
    bag = counts[:, np.flatnonzero(idf)].astype(np.float32, copy=False)
    bag.data = np.log1p(bag.data) * idf[idf > 0][bag.indices]
    return bag
