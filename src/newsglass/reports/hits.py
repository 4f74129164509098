"""Which documents were found?"""

from collections.abc import Sequence
from dataclasses import dataclass

from newsglass.errors import InputError
from newsglass.reports.documents import analysed_documents
from newsglass.reports.ranking import Ranked, first_ranked
from newsglass.reports.scope import Scope
from newsglass.reports.snippets import Fragment, highlight, snippet
from newsglass.store.search.query import Phrase, sought_phrases
from newsglass.store.snapshot import Snapshot


@dataclass(frozen=True)
class Hit:
    id: int
    external_id: str | None
    title: str
    url: str | None
    source: str | None
    # ISO 8601: a time with the publisher's offset, or a bare date.
    published: str | None
    language: str | None
    story: int | None
    reprint_of: int | None
    score: float | None
    title_fragments: tuple[Fragment, ...]
    snippet: tuple[Fragment, ...]


def hits(scope: Scope, limit: int, offset: int, sort: str) -> list[Hit]:
    if limit < 0 or offset < 0:
        raise InputError("The limit and the offset cannot be negative.")
    phrases = list(sought_phrases(scope.query)) if scope.query else []
    return as_hits(scope.snapshot, first_ranked(scope, sort, offset + limit)[offset:], phrases)


def as_hits(snapshot: Snapshot, ranked: Ranked, phrases: Sequence[Phrase] = ()) -> list[Hit]:
    scores = dict(ranked)
    in_text = [phrase for phrase in phrases if not phrase.title_only]
    return [
        Hit(
            **{key: found[key] for key in ("id", "external_id", "title", "url", "source", "published", "language")},
            story=found["story"],
            reprint_of=found["reprint_of"],
            score=scores[found["id"]],
            title_fragments=highlight(found["title"], found["language"], phrases),
            snippet=snippet(found["text"], found["language"], in_text),
        )
        for batch in analysed_documents(snapshot, list(scores), with_entities=False)
        for found in batch
    ]
