"""Which documents resemble this one?"""

import numpy as np
import polars as pl

from newsglass.reports.hits import Hit, as_hits
from newsglass.reports.ranking import best_matches, in_order
from newsglass.store.columns.embeddings import cosines, has_embeddings, mean_embedding
from newsglass.store.search.query import Or, Phrase, Slot
from newsglass.store.snapshot import Snapshot

_CANDIDATE_TERMS = 300
_TELLING_TERMS = 20


def similar(snapshot: Snapshot, document: int, limit: int) -> list[Hit]:
    """The closest by their embeddings if there are any, and otherwise the best matches for its most telling words."""
    row = int(snapshot.rows_of(np.array([document]))[0])
    if row < 0 or limit < 1:
        return []
    others = ~snapshot.mask_of(np.array([row]))
    if has_embeddings(snapshot.manifest):
        scores = cosines(snapshot.manifest, others, mean_embedding(snapshot.manifest, ~others))
        closest = pl.DataFrame({"row": np.flatnonzero(others), "score": scores.astype(float).round(4)})
        return as_hits(
            snapshot, in_order(snapshot, closest.filter(pl.col("score") > 0).top_k(limit, by="score"), limit)
        )
    slots = [Slot(frozenset(words), terms=frozenset([term])) for term, words in _telling_terms(snapshot, row)]
    query = Or(tuple(Phrase((slot,)) for slot in slots))
    return as_hits(snapshot, in_order(snapshot, best_matches(snapshot, query, others, limit), limit))


def _telling_terms(snapshot: Snapshot, row: int) -> list[tuple[str, list[str]]]:
    segment, row = snapshot.locate(row)
    tokens = snapshot.parts.wording(segment).of_document(row, "word", "term", "kind")
    content = tokens.filter(~pl.col("kind").is_in(["punctuation", "stop", "number"]))
    terms = content.group_by("term", maintain_order=True).agg(pl.col("word").unique(), pl.len())
    terms = terms.sort("len", descending=True, maintain_order=True).head(_CANDIDATE_TERMS)
    terms = terms.with_columns(
        documents=pl.Series(snapshot.searcher.frequencies(terms["term"].to_list()), dtype=pl.Int64)
    )
    weight = pl.col("len").log1p() * (1 + snapshot.size / pl.col("documents")).log()
    # A word that no other document has cannot find one.
    telling = terms.filter(pl.col("documents") > 1).sort(weight, descending=True, maintain_order=True)
    return list(telling.head(_TELLING_TERMS).select("term", "word").iter_rows())
