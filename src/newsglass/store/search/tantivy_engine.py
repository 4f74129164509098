"""The embedded search engine."""

import json
import math
import mmap
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product, starmap
from operator import itemgetter
from pathlib import Path
from typing import Any, cast

import numpy as np
import tantivy

from newsglass.store.atomic import atomic_folder
from newsglass.store.columns.files import DamagedError
from newsglass.store.search.engine import (
    BLOCK,
    BLOCKS_PER_REQUEST,
    TEXT_FIELDS,
    Entries,
    Ids,
    Scored,
    Sought,
    TooBroadError,
    ids_from_buckets,
    parts_of,
)
from newsglass.store.search.query import Not, Or, Phrase, Query, all_phrases
from newsglass.store.search.tantivy_queries import SCHEMA, is_exact, matching, matching_in_shares, ranking
from newsglass.store.threads import THREADS, side_by_side

_HEAP_PER_THREAD = 128_000_000
_MAX_THREADS = 8
# Up to this share of the documents, listing the matches is quicker than summing their bits.
_LISTED_SHARE = 0.16
# How many parts of a query are looked at to tell.
_COUNTED_PARTS = 10
_BROAD_PREFIX = 2


class TantivyEngine:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        self._folder = folder
        self._threads = min(threads, _MAX_THREADS)

    def create(self) -> None:
        if not self._folder.exists():
            with atomic_folder(self._folder) as folder:
                tantivy.Index(SCHEMA, str(folder)).config_reader("manual")

    def segments(self) -> dict[str, int]:
        buckets = _buckets(self._open().searcher(), tantivy.Query.all_query(), "segment")
        return {bucket["key"]: bucket["doc_count"] for bucket in buckets}

    def view(self, segments: Mapping[str, int]) -> "TantivyView":
        """Of the last commit, since each one is a whole state."""
        return TantivyView(self._open().searcher(), self._folder)

    def replace(self, stale: Iterable[str], entries: Iterable[Entries]) -> None:
        writer = self._open().writer(_HEAP_PER_THREAD * self._threads, self._threads)
        try:
            # A killed writer leaves files behind whose names the next commit would want.
            writer.garbage_collect_files()
            for segment in stale:
                writer.delete_documents_by_term("segment", segment)
            for batch in entries:
                for id_, *texts in batch.table.select("id", *TEXT_FIELDS).iter_rows():
                    writer.add_document(_document(id_, batch.segment, texts))
            writer.commit()
        finally:
            writer.wait_merging_threads()

    def verify(self) -> None:
        """Raise unless each file matches the checksum in its footer. The Python binding has no call for this."""
        self._open()
        segments = json.loads((self._folder / "meta.json").read_bytes())["segments"]
        for segment in segments:
            name = segment["segment_id"].replace("-", "")
            needed = {self._folder / f"{name}.{kind}" for kind in ("idx", "pos", "term", "store", "fast", "fieldnorm")}
            for file in sorted(needed | set(self._folder.glob(f"{name}.*"))):
                if not _matches_its_checksum(file):
                    raise DamagedError(file)

    def _open(self) -> tantivy.Index:
        try:
            index = tantivy.Index.open(str(self._folder))
            index.config_reader("manual")
        except ValueError as error:
            raise DamagedError(self._folder) from error
        return index


def _matches_its_checksum(path: Path) -> bool:
    """A file ends with a JSON footer, the footer's length in four bytes, and four more that mark the format."""
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            footer = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
            return bool(zlib.crc32(memoryview(content)[:footer]) == json.loads(content[footer:-8])["crc"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _document(id_: int, segment: str, texts: list[str]) -> tantivy.Document:
    document = tantivy.Document()
    document.add_unsigned("id", id_)
    document.add_unsigned("block", id_ // BLOCK)
    document.add_unsigned("bit", 1 << id_ % BLOCK)
    document.add_text("segment", segment)
    for name, text in zip(TEXT_FIELDS, texts, strict=True):
        document.add_text(name, text)
    return document


@contextmanager
def _noticing_limits() -> Iterator[None]:
    """Those on the size of a phrase's regular expressions, and on the number of words that they find."""
    try:
        yield
    except ValueError as error:
        if not any(sign in str(error).lower() for sign in ("max expansions", "regex")):
            raise
        raise TooBroadError from error


class TantivyView:
    most_terms = sys.maxsize

    def __init__(self, searcher: tantivy.Searcher, folder: Path) -> None:
        self._searcher = searcher
        self._folder = folder
        extent = searcher.aggregate(tantivy.Query.all_query(), {"blocks": {"stats": {"field": "block"}}})["blocks"]
        self._blocks = range(int(extent["min"] or 0), int(extent["max"] or 0) + 1, BLOCKS_PER_REQUEST)

    def takes(self, query: Query) -> bool:
        return all(map(is_exact, all_phrases(query)))

    @_noticing_limits()
    def matches(self, query: Query) -> Ids:
        even = self._searcher.num_docs * _LISTED_SHARE
        if self._likely_matches(query) <= even:
            # A list that is somewhat too long still costs less than starting again.
            most = math.ceil(3 * even)
            listed = side_by_side(partial(self._listed, most + 1), matching_in_shares(query, THREADS))
            if all(len(ids) <= most for ids in listed):
                ids = np.sort(np.concatenate(listed), kind="stable")
                return ids[np.diff(ids, prepend=-1) > 0]
        return np.concatenate(side_by_side(partial(self._summed, matching(query)), self._blocks))

    def _listed(self, limit: int, query: tantivy.Query) -> Ids:
        hits = self._searcher.search(query, limit, False, "id", order=tantivy.Order.Asc).hits
        ids = np.fromiter(map(itemgetter(0), hits), np.int64, len(hits))
        if not np.diff(ids).all():
            raise DamagedError(self._folder)
        return ids

    def _summed(self, query: tantivy.Query, start: int) -> Ids:
        if len(self._blocks) > 1:
            last = start + self._blocks.step - 1
            blocks = tantivy.Query.range_query(SCHEMA, "block", tantivy.FieldType.Unsigned, start, last)
            query = query.and_must_match(blocks)
        buckets = _buckets(self._searcher, query, "block", aggs={"bits": {"sum": {"field": "bit"}}})
        ids = ids_from_buckets(buckets)
        # A document that is indexed twice would carry into its neighbour's bit.
        if len(ids) != sum(bucket["doc_count"] for bucket in buckets):
            raise DamagedError(self._folder)
        return ids

    def _likely_matches(self, query: Query) -> float:
        """As if words were independent. Few documents have any one phrase."""
        everything = max(1, self._searcher.num_docs)
        if isinstance(query, Phrase):
            slot, *others = query.slots
            if not others and slot.prefix is not None and len(slot.prefix) <= _BROAD_PREFIX:
                return everything
            field, spelled = ("words", slot.words) if slot.prefix is None else ("terms", slot.terms)
            counted = () if others else product([f"{part}_{field}" for part in parts_of(query)], spelled)
            return min(everything, sum(starmap(self._searcher.doc_freq, counted)))
        if isinstance(query, Not):
            return everything - self._likely_matches(query.part)
        if len(query.parts) > _COUNTED_PARTS:
            return everything
        shares = [self._likely_matches(part) / everything for part in query.parts]
        return everything * (min(1, sum(shares)) if isinstance(query, Or) else math.prod(shares))

    @_noticing_limits()
    def best(self, query: Query, sought: Sequence[Sought], limit: int, among: Ids | None = None) -> Scored:
        matches = matching(query)
        if among is not None:
            matches = matches.and_must_match(tantivy.Query.term_set_query(SCHEMA, "id", np.sort(among).tolist()))
        return self._scored(ranking(sought, matches), limit)

    def leaders(self, sought: Sequence[Sought], limit: int) -> Scored:
        return self._scored(ranking(sought), limit)

    def _scored(self, query: tantivy.Query, limit: int) -> Scored:
        hits = self._searcher.search(query, max(1, limit), count=False).hits
        ids = cast(list[int], self._searcher.fast_field_values("id", [address for _, address in hits]))
        return [(id_, score) for id_, (score, _) in zip(ids, hits, strict=True)]

    def frequencies(self, terms: Sequence[str]) -> list[int]:
        return [max(self._searcher.doc_freq(f"{part}_terms", term) for part in ("title", "text")) for term in terms]


def _buckets(searcher: tantivy.Searcher, query: tantivy.Query, field: str, **inner: Any) -> list[dict[str, Any]]:
    terms = {"field": field, "size": BLOCKS_PER_REQUEST, "segment_size": BLOCKS_PER_REQUEST, "order": {"_key": "asc"}}
    return list(searcher.aggregate(query, {"found": {"terms": terms, **inner}})["found"]["buckets"])
