"""In what words are things said? Every match of a query, or every mention of an entity, with the text around it."""

import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from newsglass.errors import InputError
from newsglass.reports.documents import listed_documents
from newsglass.reports.mentions import mentions_in
from newsglass.reports.ranking import first_ranked
from newsglass.reports.scope import Scope
from newsglass.reports.snippets import Range, find_matches
from newsglass.store.search.query import sought_phrases

WIDTH = 60
MAX_WIDTH = 1000
COLUMNS = pl.Schema(
    {"id": pl.Int64()}
    | dict.fromkeys(["published", "source", "title", "language", "left", "match", "right", "part"], pl.String())
    | {"start": pl.Int64(), "end": pl.Int64()}
)

_SPACES = re.compile(r"\s+")
_CUT_WORD_BEFORE, _CUT_WORD_AFTER = re.compile(r"^\S{0,20}\s"), re.compile(r"\s\S{0,20}$")


def has_keyword(scope: Scope) -> bool:
    return bool(scope.filters.entity or scope.concepts or (scope.query and list(sought_phrases(scope.query))))


def concordance(scope: Scope, limit: int | None, offset: int, sort: str, width: int) -> Iterator[list[dict[str, Any]]]:
    """The lines of `limit` documents, in batches."""
    if not has_keyword(scope):
        raise InputError("Give a query with words to look for, or an entity.")
    if not 0 <= width <= MAX_WIDTH:
        raise InputError(f"The width must be from 0 to {MAX_WIDTH} characters.")
    if offset < 0 or (limit or 0) < 0:
        raise InputError("The limit and the offset cannot be negative.")
    ranked = first_ranked(scope, sort, scope.count if limit is None else offset + limit)[offset:]
    batches = listed_documents(scope.snapshot, [id_ for id_, _ in ranked])
    return ([line for document in batch for line in _lines(scope, document, width)] for batch in batches)


def _lines(scope: Scope, document: dict[str, Any], width: int) -> Iterator[dict[str, Any]]:
    facts = {name: document[name] for name in ("id", "published", "source", "title", "language")}
    for part, ranges in _ranges(scope, document).items():
        text = document[part]
        for start, end in ranges:
            left, right = text[max(0, start - width) : start], text[end : end + width]
            pieces = {
                "left": _CUT_WORD_BEFORE.sub("", left) if start > width else left,
                "match": text[start:end],
                "right": _CUT_WORD_AFTER.sub("", right) if end + width < len(text) else right,
            }
            flat = {name: _SPACES.sub(" ", piece) for name, piece in pieces.items()}
            yield facts | flat | {"part": part, "start": start, "end": end}


def _ranges(scope: Scope, document: dict[str, Any]) -> dict[str, list[Range]]:
    if phrases := scope.phrases(document["language"], document["id"]):
        sought = {"title": phrases, "text": [phrase for phrase in phrases if not phrase.title_only]}
        return {part: find_matches(document[part], document["language"], own) for part, own in sought.items()}
    mentions = mentions_in(scope.snapshot, document, scope.chosen_entities)
    return {part: [(m.start, m.end) for m in mentions if m.part == part] for part in ("title", "text")}
