"""Which documents were found?"""

from dataclasses import dataclass
from typing import Any

from newsglass.errors import InputError
from newsglass.reports.documents import listed_documents
from newsglass.reports.ranking import Ranked, first_ranked
from newsglass.reports.scope import Scope
from newsglass.reports.snippets import Fragment, highlight, snippet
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
    # The labels of the ontology's concepts that it has, those that count most first.
    concepts: tuple[str, ...] = ()


def hits(scope: Scope, limit: int, offset: int, sort: str) -> list[Hit]:
    if limit < 0 or offset < 0:
        raise InputError("The limit and the offset cannot be negative.")
    return as_hits(scope.snapshot, first_ranked(scope, sort, offset + limit)[offset:], scope)


def as_hits(snapshot: Snapshot, ranked: Ranked, scope: Scope | None = None) -> list[Hit]:
    """With a scope, what it seeks is marked."""
    scores = dict(ranked)
    batches = listed_documents(snapshot, list(scores))
    return [_hit(found, scores[found["id"]], scope) for batch in batches for found in batch]


def _hit(found: dict[str, Any], score: float | None, scope: Scope | None) -> Hit:
    language, sought = found["language"], scope.concepts if scope else None
    phrases = scope.phrases(language, found["id"]) if scope else []
    return Hit(
        **{key: found[key] for key in ("id", "external_id", "title", "url", "source", "published", "language")},
        story=found["story"],
        reprint_of=found["reprint_of"],
        score=score,
        title_fragments=highlight(found["title"], language, phrases),
        snippet=snippet(found["text"], language, [phrase for phrase in phrases if not phrase.title_only]),
        concepts=tuple(sought.label(at, language) for at in sought.in_document(found["id"])) if sought else (),
    )
