"""The length of each document's TF-IDF vector over all its words."""

from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.ontology import scoring
from newsglass.store.columns.wording import Wording
from newsglass.store.snapshot import Snapshot
from newsglass.store.threads import side_by_side


def vector_norms(snapshot: Snapshot) -> NDArray[np.float32]:
    """Every word is read twice, so the first call on a state is slow."""
    return snapshot.kept("norms", None, partial(_norms, snapshot)) if snapshot.size else np.zeros(0, np.float32)


def _norms(snapshot: Snapshot) -> NDArray[np.float32]:
    def frequencies(wording: Wording) -> pl.DataFrame:
        terms, bag = _bag(wording)
        return pl.DataFrame({"term": terms, "documents": scoring.frequencies(bag).astype(np.uint32)})

    def lengths(at: int) -> NDArray[np.float32]:
        _, bag = _bag(wordings[at])
        squares = scoring.tf_idf(bag, rarities[at])
        squares.data **= 2
        return np.asarray(np.sqrt(squares @ np.ones(bag.shape[1], np.float32)), np.float32)

    wordings = list(map(snapshot.parts.wording, snapshot.manifest.segments))
    counted = side_by_side(frequencies, wordings)
    documents = pl.concat(counted).select(pl.sum("documents").over("term")).to_series().to_numpy()
    rarity = scoring.cosine_rarity(documents, snapshot.size).astype(np.float32)
    rarities = np.split(rarity, np.cumsum([len(table) for table in counted]))
    return np.concatenate(side_by_side(lengths, range(len(wordings))))


def _bag(wording: Wording) -> tuple[NDArray[np.uint64], csr_array]:
    """A hash of each term, and the documents by terms."""
    from newsglass.analysis.counting.words import term_counts

    forms = wording.forms("term", "kind")
    is_used = (~forms["kind"].is_in(["stop", "punctuation"]) & forms["term"].is_not_null()).to_numpy()
    term_of = np.full(len(forms), -1, np.int32)
    terms, term_of[is_used] = np.unique(forms["term"].hash().to_numpy()[is_used], return_inverse=True)
    with wording.following_ids():
        return terms, term_counts(wording.runs.ids, wording.runs.offsets[::2].copy(), term_of)
