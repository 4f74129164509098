"""Stories, documents and clips."""

from collections.abc import Sequence

import numpy as np

from newsglass.reports.clips import Clip
from newsglass.reports.composed.content import Block, Column, Entry
from newsglass.reports.composed.kinds import MOST_ROWS, Choices, Option, Subject, address, section
from newsglass.reports.composed.tables import DOCUMENTS, LIMIT, Row, table_of
from newsglass.reports.hits import Hit, as_hits
from newsglass.reports.scope import Scope
from newsglass.reports.wording import counted, moment, span, web_address
from newsglass.store.records.reading import read_columns

_STORY_SORTS = {"widest": "Most sources", "largest": "Most documents", "newest": "Newest"}
_SUMMARY_SENTENCES = 2


@section("stories", "Top stories", Option("sort", "Order", choices=_STORY_SORTS), LIMIT)
def stories(subject: Subject, sort: str, limit: int) -> Block:
    found = subject.selection.stories(limit, sort=sort, least=1).to_dicts()
    columns = read_columns(["id", "source", "url"], id__in=[story["document"] for story in found])
    headed = {document: (source, url) for document, source, url in zip(*columns.values(), strict=True)}
    entries = []
    for story in found:
        source, url = headed[story["document"]]
        link, text = address(subject.snapshot, f"/stories/{story['id']}"), story["summary"][:_SUMMARY_SENTENCES]
        title, language = story["headline"] or "Untitled", story["language"] or ""
        entries.append(Entry(title, _story_byline(story, source), " ".join(text), link, web_address(url), language))
    return Block("Top stories", entries=tuple(entries))


def _story_byline(story: Row, source: str | None) -> str:
    """`source` is the headline's. A story may have more documents than the report's period and selection hold."""
    facts = [
        source,
        (f"{story['documents']:,} of " if story["documents"] < story["total"] else "") + counted(story["total"]),
        story["sources"] > 1 and counted(story["sources"], "source"),
        story["first"] and span(story["first"], story["last"]),
        story["first_source"] not in (None, source) and f"first in {story['first_source']}",
    ]
    return " · ".join(str(fact) for fact in facts if fact)


def _sorts(scope: Scope) -> Choices:
    ends = {
        f"{end}:{c.name}": f"{end.capitalize()} {c.name}"
        for c in scope.criteria.values()
        for end in ("highest", "lowest")
    }
    return {"relevance": "Best match", "newest": "Newest", "oldest": "Oldest", **ends}


@section("documents", "Documents", Option("sort", "Order", choices=_sorts), LIMIT)
def documents(subject: Subject, sort: str, limit: int) -> Block:
    hits = subject.selection.hits(limit, sort=sort)
    caption = f"{len(hits)} of {subject.scope.count:,}, {_sorts(subject.scope)[sort].lower()} first" if hits else ""
    return Block("Documents", caption, entries=tuple(_entry(subject, hit) for hit in hits))


@section("spread", "Who was first", LIMIT)
def spread(subject: Subject, limit: int) -> Block:
    columns = {
        "source": Column("Source"),
        "day": Column("First on", "date"),
        "hours_later": Column("Hours later", "number"),
    }
    columns |= DOCUMENTS | {"reprints": Column("Reprints", "count")}
    frame = subject.selection.spread().head(limit)
    table = table_of(frame, columns, lambda row: address(subject.snapshot, f"/documents/{row['document']}"))
    return Block("Who was first", "Sources in the order of their first document", table=table)


@section("context", "Keyword in context", LIMIT)
def context(subject: Subject, limit: int) -> Block:
    columns = {"left": Column("Before"), "match": Column("Match"), "right": Column("After"), "source": Column("Source")}
    frame = subject.selection.concordance(limit).unique("id", keep="first", maintain_order=True)
    table = table_of(frame, columns, lambda row: address(subject.snapshot, f"/documents/{row['id']}"))
    return Block("Keyword in context", "The first match in each of the newest documents", table=table)


@section("picks", "Documents picked for the digest", stored=False, optional=True)
def picks(subject: Subject) -> Block:
    """Whatever their dates and the report's selection, in the order of picking."""
    picked = sorted((clip for clip in subject.clips() if clip.picked), key=lambda clip: str(clip.picked))
    return _clipped(subject, "Picked documents", picked)


@section("starred", "Starred documents", stored=False, optional=True)
def starred(subject: Subject) -> Block:
    clips = [clip for clip in subject.clips() if clip.starred]
    rows = subject.snapshot.rows_of(np.array([clip.document for clip in clips], np.int64))
    within = [clip for clip, row in zip(clips, rows, strict=True) if row >= 0 and subject.scope.mask[row]]
    return _clipped(subject, "Starred documents", within)


def _clipped(subject: Subject, title: str, clips: Sequence[Clip]) -> Block:
    notes = {clip.document: clip.note for clip in clips[:MOST_ROWS]}
    hits = as_hits(subject.snapshot, [(document, None) for document in notes])
    caption = f"{MOST_ROWS} of {len(clips):,}" if len(clips) > MOST_ROWS else ""
    return Block(title, caption, entries=tuple(_entry(subject, hit, notes[hit.id]) for hit in hits))


def _entry(subject: Subject, hit: Hit, note: str = "") -> Entry:
    byline = " · ".join(filter(None, [hit.source, moment(hit.published), "reprint" if hit.reprint_of else ""]))
    text, link = "".join(part.text for part in hit.snippet), address(subject.snapshot, f"/documents/{hit.id}")
    return Entry(hit.title or "Untitled", byline, text, link, web_address(hit.url), hit.language or "", note)
