"""The sources, and the crawling of those that are followed."""

from datetime import date
from typing import Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Status

from newsglass.pipeline.crawling.control import CrawlStatus
from newsglass.pipeline.following import FollowSummary
from newsglass.reports.sources import SourceReport
from newsglass.store.accounts.roles import Permission
from newsglass.web.api.paging import Page, Paging, paged
from newsglass.web.api.shapes import Body, Id, Row
from newsglass.web.api.tokens import Token, opened

router = Router(auth=Token(Permission.MANAGE_SOURCES))


class NewSources(Body):
    urls: list[str] = Field(min_length=1, max_length=100, description="Sites, feeds or sitemaps.")
    name: str | None = None
    group: list[str] = []
    include: list[str] = Field([], description="Patterns that an article's address must match.")
    exclude: list[str] = []
    since: date | None = Field(None, description="Also fetch the archive, back to this day.")


class Grouping(Body):
    source: str
    groups: list[str]


@router.get("/sources", response=Page[SourceReport])
def list_sources(request: HttpRequest, paging: Query[Paging]) -> Row:
    """The followed addresses with their health, and then the sources that have none."""
    sources = [vars(source) | {"key": source.url or source.name} for source in opened(request).sources()]
    return paged(request, paging, lambda limit, offset: sources[offset : offset + limit], len(sources), "key")


@router.post("/sources", response={201: FollowSummary})
def follow_sources(request: HttpRequest, asked: NewSources) -> Status[FollowSummary]:
    """The server's crawler takes them up. One bad address does not lose the others."""
    # With its scheme an address cannot be taken for a file on the server.
    urls = [url if "://" in url else f"https://{url}" for url in map(str.strip, asked.urls)]
    return Status(201, opened(request).follow(*urls, **asked.model_dump(exclude={"urls"})))


@router.delete("/sources/{int:source_id}", response={204: None})
def unfollow_source(request: HttpRequest, source_id: Id) -> None:
    """Its documents stay."""
    opened(request).unfollow(source_id)


@router.put("/sources/groups", response={204: None})
def group_source(request: HttpRequest, asked: Grouping) -> None:
    """Set all the groups of the source with this name."""
    opened(request).group_source(asked.source, asked.groups)


@router.get("/crawl", response=CrawlStatus)
def crawl_status(request: HttpRequest) -> CrawlStatus:
    return opened(request).crawl_status()


@router.post("/crawl/{action}", response=CrawlStatus)
def control_crawl(request: HttpRequest, action: Literal["start", "pause", "resume", "stop"]) -> CrawlStatus:
    return opened(request).control_crawl(action)
