"""Searches some segments of an index on OpenSearch or Elasticsearch."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

import numpy as np

from newsglass.errors import NewsglassError, UnavailableError
from newsglass.store.once import once
from newsglass.store.search.engine import BLOCK, BLOCKS_PER_REQUEST, Ids, Scored, Sought, ids_from_buckets
from newsglass.store.search.opensearch_queries import MOST_CLAUSES, Json, fits, matching, one_of, scoring
from newsglass.store.search.opensearch_server import RefusedError, Server
from newsglass.store.search.query import Query

Value = TypeVar("Value")
# Where a view's documents are once they have left their index: the alias, and their segments there.
Successor = Callable[[], tuple[str, Mapping[str, int]]]

MISSING = "index_not_found_exception"
# The most hits that one answer can have.
WINDOW = 10_000


def lacking(server: Server) -> UnavailableError:
    return UnavailableError(
        f"The index on the search server at {server.address} is missing or lacks documents. "
        "Run `newsglass analyze` or `newsglass rebuild` to make it again; no document is lost."
    )


class _Place(NamedTuple):
    name: str
    segments: Mapping[str, int]

    def query(self, *filters: Json, scores: Sequence[Json] = (), needed: int = 0) -> Json:
        """`needed` is how many of the scores a document must have."""
        within = [one_of("segment", sorted(self.segments)), *filters]
        return {"bool": {"filter": within, "should": scores, "minimum_should_match": needed}}


class OpenSearchView:
    most_terms = MOST_CLAUSES

    def __init__(self, server: Server, index: str, segments: Mapping[str, int], successor: Successor | None) -> None:
        self._server, self._place, self._successor = server, _Place(index, segments), successor

    def takes(self, query: Query) -> bool:
        return fits(query)

    def matches(self, query: Query) -> Ids:
        translated = matching(query)
        return np.concatenate([self._matches(translated, blocks) for blocks in self._id_ranges])

    def best(self, query: Query, sought: Sequence[Sought], limit: int, among: Ids | None = None) -> Scored:
        filters = [matching(query), *([] if among is None else [one_of("id", np.sort(among).tolist())])]
        return self._scored(filters, [scoring(one) for one in sought], limit, 0)

    def leaders(self, sought: Sequence[Sought], limit: int) -> Scored:
        return self._scored([], [scoring(one) for one in sought], limit, 1) if sought else []

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        found, step = list[int](), MOST_CLAUSES // 2
        for start in range(0, len(terms), step):
            pairs = [(part, term) for term in terms[start : start + step] for part in ("title", "text")]
            counted = {"filters": {"filters": [{"term": {f"{part}_terms": term}} for part, term in pairs]}}
            counts = [bucket["doc_count"] for bucket in self._aggregate(counted)[0]["buckets"]]
            found += map(max, counts[::2], counts[1::2])
        return found

    @once
    def _id_ranges(self) -> list[Json]:
        """Each has few enough blocks for one aggregation."""
        extent, step = self._aggregate({"stats": {"field": "block"}})[0], BLOCKS_PER_REQUEST * BLOCK
        starts = range(int(extent["min"] or 0) * BLOCK, int(extent["max"] or 0) * BLOCK + 1, step)
        return [{"range": {"id": {"gte": at, "lt": at + step}}} for at in starts] if starts[1:] else [{"match_all": {}}]

    def _matches(self, *filters: Json) -> Ids:
        terms = {"field": "block", "size": BLOCKS_PER_REQUEST, "shard_size": BLOCKS_PER_REQUEST}
        terms |= {"collect_mode": "depth_first"}
        found, total = self._aggregate({"terms": terms, "aggs": {"bits": {"sum": {"field": "bit"}}}}, *filters)
        ids = ids_from_buckets(found["buckets"])
        # A document that is indexed twice would carry into its neighbour's bit.
        if len(ids) != total:
            raise NewsglassError(
                f"The search server at {self._server.address} counts {total:,} matches and names {len(ids):,}. "
                "Run `newsglass rebuild` to make the index again; no document is lost."
            )
        return ids

    def _aggregate(self, aggregation: Json, *filters: Json) -> tuple[Json, int]:
        """With the number of matches."""
        body = {"size": 0, "track_total_hits": True, "aggs": {"found": aggregation}}
        answer = self._checked(lambda place: self._server.search(place.name, body | {"query": place.query(*filters)}))
        return answer["aggregations"]["found"], answer["hits"]["total"]["value"]

    def _scored(self, filters: Sequence[Json], scores: Sequence[Json], limit: int, needed: int) -> Scored:
        hits = self._checked(
            lambda place: self._hits(place.name, place.query(*filters, scores=scores, needed=needed), max(1, limit))
        )
        return [(hit["fields"]["id"][0], hit["_score"]) for hit in hits]

    def _hits(self, index: str, query: Json, limit: int) -> list[Json]:
        body = {"query": query, "size": min(limit, WINDOW), "stored_fields": "_none_", "docvalue_fields": ["id"]}
        # Scores then come from the frequencies in all shards.
        options = {"search_type": "dfs_query_then_fetch"}
        if limit <= WINDOW:
            return list(self._server.search(index, body | {"track_total_hits": False}, **options)["hits"]["hits"])
        # A scroll, because the two servers' points in time differ, and scores change with each refresh.
        answer = self._server.search(index, body, scroll="1m", **options)
        hits: list[Json] = answer["hits"]["hits"]
        try:
            while answer["hits"]["hits"] and len(hits) < limit:
                answer = self._server.read("/_search/scroll", {"scroll": "1m", "scroll_id": answer["_scroll_id"]})
                hits += answer["hits"]["hits"]
        finally:
            with suppress(NewsglassError):
                self._server.read("/_search/scroll", {"scroll_id": answer["_scroll_id"]}, method="DELETE")
        return hits[:limit]

    def _checked(self, ask: Callable[[_Place], Value]) -> Value:
        """An answer holds if all of the view's documents are there before and after: they leave, and are sent anew."""
        place = self._place
        if (answer := self._if_whole(place, ask)) is None and self._successor:
            self._place = place = _Place(*self._successor())
            answer = self._if_whole(place, ask)
        if answer is None:
            raise lacking(self._server)
        return answer

    def _if_whole(self, place: _Place, ask: Callable[[_Place], Value]) -> Value | None:
        try:
            answer = ask(place) if self._is_whole(place) else None
            return answer if answer is not None and self._is_whole(place) else None
        except RefusedError as error:
            if error.kind == MISSING:
                return None
            raise

    def _is_whole(self, place: _Place) -> bool:
        counted = self._server.search(place.name, {"size": 0, "track_total_hits": True, "query": place.query()})
        return bool(counted["hits"]["total"]["value"] == sum(place.segments.values()))
