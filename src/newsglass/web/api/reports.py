"""Saved reports."""

from datetime import date
from typing import Literal

from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Query, Router, Schema, Status

from newsglass.reports.composed.content import Edition
from newsglass.reports.composed.output.files import as_file
from newsglass.store.accounts.roles import Permission
from newsglass.web.api.paging import Page, whole
from newsglass.web.api.reference import FILE
from newsglass.web.api.shapes import Body, Id, Row
from newsglass.web.api.tokens import READ, Token, opened
from newsglass.web.responses import attachment

router = Router(auth=READ)
_COMPOSE = Token(Permission.COMPOSE_REPORTS)


class ListedReport(Schema):
    id: int
    name: str
    owner: str | None
    shared: bool
    days: int


class NewReport(Body):
    name: str
    selection: str | Id | None = Field(None, description="A saved selection. By default, all documents.")
    days: int = Field(7, description="The latest days that it covers, or 0 for all dates.")
    shared: bool = False


class Dates(Schema):
    since: date | None = None
    until: date | None = None


@router.get("/reports", response=Page[ListedReport])
def list_reports(request: HttpRequest) -> Row:
    """Your own and the shared ones. The id 0 is the morning digest."""
    return whole(opened(request).reports.all())


@router.post("/reports", auth=_COMPOSE, response={201: ListedReport})
def create_report(request: HttpRequest, asked: NewReport) -> Status[object]:
    """It has a summary, a timeline, stories, topics and sources."""
    return Status(201, opened(request).reports.create(**asked.model_dump()))


@router.get("/reports/{int:report_id}", response=Edition)
def get_report(request: HttpRequest, report_id: Id, dates: Query[Dates]) -> Edition:
    """Its figures, tables and documents."""
    return opened(request).reports.edition(report_id, dates.since, dates.until)


@router.delete("/reports/{int:report_id}", auth=_COMPOSE, response={204: None})
def remove_report(request: HttpRequest, report_id: Id) -> None:
    opened(request).reports.remove(report_id)


@router.get("/reports/{int:report_id}/{format}", auth=Token(Permission.EXPORT), openapi_extra=FILE)
def report_file(
    request: HttpRequest, report_id: Id, format: Literal["docx", "xlsx", "html", "text"], dates: Query[Dates]
) -> HttpResponseBase:
    edition = get_report(request, report_id, dates)
    content = as_file(edition, format)
    return attachment(edition.file_name(format), lambda file: file.write(content))
