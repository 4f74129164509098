"""In what order do the selected documents come?"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.errors import InputError
from newsglass.reports.scope import Scope
from newsglass.store.search.query import Query, sought_phrases, widened
from newsglass.store.snapshot import Mask, Rows, Snapshot

SORTS = ("relevance", "newest", "oldest", "topic", "cosine")
_ENDS = {"highest": 1, "lowest": -1}
# Up to this many documents are named to the engine; a larger selection is soon met among its best matches.
_NAMED_TO_ENGINE = 20_000
# Naming is slow too, so more than this many are first looked for among the `_FIRST_DEPTH` best.
_NAMED_AT_ONCE = 3_000
_FIRST_DEPTH = 10_000
# So many take hardly longer than a page, and leave room for an engine that misjudges a block near the last of them.
_LEAST_DEPTH = 500

Ranked = list[tuple[int, float | None]]


def first_ranked(scope: Scope, sort: str, count: int) -> Ranked:
    """The id and score of the first documents. Equal scores come newest first."""
    end, _, criterion = sort.partition(":")
    if end in _ENDS and criterion:
        return _by_score(scope, criterion, _ENDS[end], count)
    if sort not in SORTS:
        raise InputError(f"Cannot sort by {sort!r}. Choose from {', '.join(SORTS)}, highest:NAME or lowest:NAME.")
    if sort == "cosine" and not scope.concepts:
        raise InputError("Sorting by cosine needs an ontology.")
    if not min(count, scope.count):
        return []
    if sort in ("relevance", "cosine") and scope.concepts:
        rows = np.flatnonzero(scope.mask)
        scored = pl.DataFrame({"row": rows, "score": scope.concepts.scores(cosine=sort == "cosine")[rows]})
    elif sort == "relevance" and scope.query and any(sought_phrases(scope.query)):
        scored = best_matches(scope.snapshot, scope.query, scope.mask, count)
    elif sort in ("relevance", "topic") and scope.chosen_topics:
        rows, is_chosen = np.flatnonzero(scope.mask), np.isin(scope.snapshot.topic_ids, scope.chosen_topics)
        scored = pl.DataFrame({"row": rows, "score": scope.snapshot.weights[rows] @ is_chosen.astype(np.float32)})
    else:
        scored = pl.DataFrame({"row": np.flatnonzero(scope.mask)}).with_columns(score=pl.lit(None, pl.Float32))
    return in_order(scope.snapshot, scored, count, oldest_first=sort == "oldest")


def _by_score(scope: Scope, criterion: str, sign: int, count: int) -> Ranked:
    """Documents without a score come last at either end."""
    rows = np.flatnonzero(scope.mask)
    scored = pl.DataFrame({"row": rows, "score": sign * scope.scores(criterion)[rows]}, nan_to_null=True)
    ranked = in_order(scope.snapshot, scored, count)
    return [(id_, None if score is None else round(sign * score, 4) + 0.0) for id_, score in ranked]


def best_matches(snapshot: Snapshot, query: Query, mask: Mask, count: int) -> pl.DataFrame:
    """`row` and `score` of at least the best `count` matches within the mask, and of all that tie with the last.

    A document in the mask that has some of the query's words is taken for a match.
    """
    size, wider, searcher = int(np.count_nonzero(mask)), widened(query), snapshot.searcher
    # Finding a phrase again would take longer than passing over the documents that only have its words.
    limit = page = 2 * min(count, size) + 10
    among = None
    if wider != query or size < snapshot.size - 1:
        candidates = snapshot.size if wider != query else np.count_nonzero(snapshot.matches(query))
        if size < min(candidates, _NAMED_AT_ONCE):
            among = snapshot.ids[mask]
        else:
            limit = max(limit, min(2 * limit * int(candidates) // size, _FIRST_DEPTH))
    if by_words := among is None:
        limit = max(limit, _LEAST_DEPTH)
    while True:
        found = searcher.leaders(wider, limit) if by_words else searcher.best(wider, limit, among)
        ids, scores = np.array(found, np.float64).reshape(-1, 2).T
        rows, scores = snapshot.rows_of(ids.astype(np.int64)), _rounded(scores)
        is_kept = (rows >= 0) & mask[rows]
        kept, is_all = pl.DataFrame({"row": rows[is_kept], "score": scores[is_kept]}), len(rows) < limit
        if (is_all and not by_words) or (len(kept) >= count and (is_all or kept["score"][count - 1] > scores[-1])):
            return kept
        if is_all or scores[-1] == 0:
            # All the rest match by an exclusion alone, and there may be a million of them.
            rest = mask & snapshot.matches_among(query, mask) & ~snapshot.mask_of(rows)
            return pl.concat([kept, pl.DataFrame({"row": np.flatnonzero(rest)}).with_columns(score=0.0)])
        if among is None and size <= _NAMED_TO_ENGINE:
            limit, among = page, snapshot.ids[mask]
        else:
            limit *= 8
        by_words = False


def _rounded(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """To five digits. An engine sums in varying order, so equal documents may differ in the seventh."""
    scale = 10 ** (4 - np.floor(np.log10(np.maximum(scores, 1e-12))))
    return np.asarray(np.round(scores * scale) / scale)


def in_order(snapshot: Snapshot, scored: pl.DataFrame, count: int, oldest_first: bool = False) -> Ranked:
    scored = scored[_contenders(snapshot, scored, count, oldest_first)]
    table = snapshot.documents.select("id", "day", "time")[scored["row"]].with_columns(scored["score"])
    # Unknown comes last in either direction, so a bare date is never called the first of its day.
    descending = [True, *[not oldest_first] * 3]
    ordered = table.lazy().sort("score", "day", "time", "id", descending=descending, nulls_last=True)
    return list(ordered.head(min(count, len(table))).select("id", "score").collect().iter_rows())


def _contenders(snapshot: Snapshot, scored: pl.DataFrame, count: int, oldest_first: bool) -> Rows:
    """The places of the few that can be among the first by their score and their day, so that only they are sorted."""
    if not 0 < count < len(scored):
        return np.arange(len(scored) if count else 0)
    days = snapshot.documents["day"].to_physical()
    recency = snapshot.kept(("recency", oldest_first), None, lambda: _lowest_if_null(-days if oldest_first else days))
    rows, ahead, tied = scored["row"].to_numpy(), np.arange(0), None
    if scored["score"].null_count() < len(scored):
        scores = _lowest_if_null(scored["score"])
        last = np.partition(scores, -count)[-count]
        ahead, tied = np.flatnonzero(scores > last), np.flatnonzero(scores == last)
    keys, wanted = recency[rows if tied is None else rows[tied]], count - len(ahead)
    recent = np.flatnonzero(keys >= np.partition(keys, -wanted)[-wanted])
    return np.concatenate([ahead, recent if tied is None else tied[recent]])


def _lowest_if_null(values: pl.Series) -> NDArray[np.number]:
    return (
        values.fill_nan(None).fill_null(-np.inf) if values.dtype.is_float() else values.fill_null(-(2**31))
    ).to_numpy()
