"""Text that a source repeats from one document to the next: footers, bylines, calls to subscribe.

A run is either `_RUN` words in a row or a whole shorter sentence. Models store the hashes of runs, so the way that
they are computed is part of the model's format.
"""

import zlib

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages
from newsglass.compiling import kernel

Hashes = NDArray[np.uint64]

_RUN = 7
_SKIP, _BREAK, _NUMBER = 0, 1, 2
_SENTENCE_ENDS = r"[\n.!?|。！？｜【】]"
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FILTER_SHIFT = np.uint64(44)
_DOCUMENTS_PER_SOURCE = 1500
_DOCUMENTS_AT_ONCE = 1000
_LEAST_DOCUMENTS = 4
_FOOTER_SHARE = 0.35
_FORMULA_SHARE = 0.01
_TERMS_OF_ITS_OWN = 10


def learn_boilerplate(passages: Passages, per_source: int = _DOCUMENTS_PER_SOURCE) -> tuple[Hashes, Hashes]:
    """Find the runs in a great part of some source's documents (footers), and those in a small part (formulas)."""
    codes = _codes(passages.lexicon)
    footers, formulas = [np.empty(0, np.uint64)], [np.empty(0, np.uint64)]
    sources = pl.DataFrame({"source": passages.sources}).with_row_index().group_by("source").agg("index")
    for documents in sources.filter(pl.col("index").list.len() >= _LEAST_DOCUMENTS)["index"]:
        sample = documents.gather_every(1 + len(documents) // per_source)
        runs, counts = np.unique(
            np.concatenate([_distinct_runs(passages, codes, i) for i in sample]), return_counts=True
        )
        footers.append(runs[counts >= max(_LEAST_DOCUMENTS, _FOOTER_SHARE * len(sample))])
        formulas.append(runs[counts >= max(_LEAST_DOCUMENTS, _FORMULA_SHARE * len(sample))])
    strong = np.unique(np.concatenate(footers))
    return strong, np.setdiff1d(np.concatenate(formulas), strong)


def without_boilerplate(
    passages: Passages, usable: NDArray[np.bool_], footers: Hashes, formulas: Hashes
) -> NDArray[np.bool_]:
    """Clear the flags of `usable` tokens that are boilerplate.

    A document with hardly anything but formulas is a reprint or a routine report: they are its subject, and it keeps
    them. One with nothing but footers keeps those.
    """
    codes, kept = _codes(passages.lexicon), np.zeros_like(usable)
    tiers = [(runs, _top_bits(runs), least_left) for runs, least_left in ((footers, 0), (formulas, _TERMS_OF_ITS_OWN))]
    tiers = [tier for tier in tiers if len(tier[0])]
    for first in range(0, len(passages.offsets) - 1, 2 * _DOCUMENTS_AT_ONCE):
        offsets = passages.offsets[first : first + 2 * _DOCUMENTS_AT_ONCE + 1]
        tokens, bounds = slice(offsets[0], offsets[-1]), offsets[::2] - offsets[0]
        flags = usable[tokens]
        # The copy is never read-only, which would have the kernel compiled a second time.
        hashes, starts = _runs(codes, passages.ids[tokens].copy(), offsets - offsets[0])
        for runs, table, least_left in tiers:
            repeated = flags & _covered(hashes, starts, runs, table)
            total = _per_document(flags, bounds)
            cleared = total - _per_document(repeated, bounds) > np.minimum(least_left, total / 2)
            flags = flags ^ (repeated & np.repeat(cleared, np.diff(bounds)))
        kept[tokens] = flags
    return kept


def _per_document(flags: NDArray[np.bool_], bounds: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.diff(np.searchsorted(np.flatnonzero(flags), bounds))


def _top_bits(runs: Hashes) -> NDArray[np.bool_]:
    """A table that rules out nearly every other hash without a search."""
    table = np.zeros(1 << (64 - int(_FILTER_SHIFT)), np.bool_)
    table[runs >> _FILTER_SHIFT] = True
    return table


def _covered(hashes: Hashes, starts: NDArray[np.int32], runs: Hashes, table: NDArray[np.bool_]) -> NDArray[np.bool_]:
    ends = np.flatnonzero(table[(hashes >> _FILTER_SHIFT).view(np.int64)])
    ends = ends[runs.take(np.searchsorted(runs, hashes[ends]), mode="clip") == hashes[ends]]
    lengths = ends + 1 - starts[ends]
    covered = np.zeros(len(hashes), np.bool_)
    covered[np.repeat(ends + 1 - lengths.cumsum(), lengths) + np.arange(lengths.sum())] = True
    return covered


def _distinct_runs(passages: Passages, codes: Hashes, document: int) -> Hashes:
    offsets = passages.offsets[2 * document : 2 * document + 3]
    hashes, _ = _runs(codes, passages.ids[offsets[0] : offsets[-1]], offsets - offsets[0])
    hashes.sort()
    return hashes[np.diff(hashes, prepend=np.uint64(0)) > 0]


def _codes(lexicon: pl.DataFrame) -> Hashes:
    """One number per form: case, commas, dates and amounts make no difference to a run."""
    codes = np.fromiter(
        map(zlib.crc32, lexicon["word"].fill_null("").cast(pl.Binary).to_list()), np.uint64, len(lexicon)
    )
    punctuation = (lexicon["kind"] == "punctuation").to_numpy()
    codes[(lexicon["kind"] == "number").to_numpy()] = _NUMBER
    codes[punctuation] = _SKIP
    codes[punctuation & lexicon["form"].str.contains(_SENTENCE_ENDS).to_numpy()] = _BREAK
    return codes


@kernel()
def _runs(codes: Hashes, ids: NDArray[np.uint32], offsets: NDArray[np.int64]) -> tuple[Hashes, NDArray[np.int32]]:
    """For each token, the hash of the run that ends there (or 0) and the position where that run starts."""
    hashes, starts = np.zeros(len(ids), np.uint64), np.zeros(len(ids), np.int32)
    recent = np.zeros(_RUN + 1, np.int32)
    for passage in range(len(offsets) - 1):
        words = in_sentence = 0
        for position in range(offsets[passage], offsets[passage + 1] + 1):
            code = codes[ids[position]] if position < offsets[passage + 1] else np.uint64(_BREAK)
            if code == _BREAK:
                length, in_sentence = (in_sentence if in_sentence < _RUN else 0), 0
            elif code == _SKIP:
                length = 0
            else:
                recent[words % len(recent)] = position
                words, in_sentence = words + 1, in_sentence + 1
                length = _RUN if words >= _RUN else 0
            if length:
                value = np.uint64(0)
                for word in range(words - length, words):
                    value = (value + codes[ids[recent[word % (_RUN + 1)]]]) * _MULTIPLIER
                end = recent[(words - 1) % (_RUN + 1)]
                hashes[end], starts[end] = value, recent[(words - length) % (_RUN + 1)]
    return hashes, starts
