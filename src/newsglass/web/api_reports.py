"""The REST API's reports, share of voice and clips."""

from datetime import date
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from ninja import Query, Router, Schema

from newsglass.reports.clips import Clip
from newsglass.reports.composed.content import Edition
from newsglass.reports.composed.output.files import as_file
from newsglass.store.accounts.roles import Permission
from newsglass.web.api import READ, Filters, Token, opened
from newsglass.web.responses import attachment

router = Router()
_CLIP = Token(Permission.CLIP)


class Listed(Schema):
    id: int
    name: str
    owner: str | None
    shared: bool
    days: int


class Dates(Schema):
    corpus: str | None = None
    since: date | None = None
    until: date | None = None


class Comparison(Filters):
    compare: list[str]
    by: str | None = None


class Clipping(Schema):
    starred: bool | None = None
    note: str | None = None
    picked: bool | None = None


@router.get("/reports", auth=READ, response=list[Listed])
def reports(request: HttpRequest, corpus: str | None = None) -> object:
    """The token owner's reports and the shared ones. The id 0 is the morning digest."""
    return opened(request, corpus).reports.all()


@router.get("/reports/{int:report_id}", auth=READ, response=Edition)
def report(request: HttpRequest, report_id: int, asked: Query[Dates]) -> Edition:
    """A report's figures, tables and documents."""
    return opened(request, asked.corpus).reports.edition(report_id, asked.since, asked.until)


@router.get("/reports/{int:report_id}/{slug:file_format}", auth=Token(Permission.EXPORT))
def report_file(request: HttpRequest, report_id: int, file_format: str, asked: Query[Dates]) -> HttpResponseBase:
    """A report as docx, xlsx, html or text."""
    edition = report(request, report_id, asked)
    content = as_file(edition, file_format)
    return attachment(edition.file_name(file_format), lambda file: file.write(content))


@router.get("/compare", auth=READ, response=list[dict[str, Any]])
def compare(request: HttpRequest, asked: Query[Comparison]) -> list[dict[str, Any]]:
    """Share of voice among two to five saved selections, in all or `by` day, week, month or year."""
    within = asked.select(request)
    return (
        within.compare_timeline(*asked.compare, by=asked.by) if asked.by else within.compare(*asked.compare)
    ).to_dicts()


@router.get("/clips", auth=_CLIP, response=list[Clip])
def clips(request: HttpRequest, kind: str = "all", corpus: str | None = None) -> list[Clip]:
    return opened(request, corpus).clips.all(kind)


@router.put("/clips/{int:document_id}", auth=_CLIP, response=Clip)
def clip(request: HttpRequest, document_id: int, asked: Clipping, corpus: str | None = None) -> Clip:
    """What is not given stays as it is."""
    return opened(request, corpus).clips.set(document_id, **asked.model_dump())
