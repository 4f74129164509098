"""Extraction in the REST API."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from newsglass.store.accounts.roles import Permission
from newsglass.web.api import Token, opened

router = Router(tags=["pages"])


class PageIn(Schema):
    url: str | None = None
    html: str | None = None
    blocks: bool = False
    render: bool = False


@router.post("/extract", auth=Token(Permission.MANAGE_SOURCES))
def extract(request: HttpRequest, page: PageIn, corpus: str | None = None) -> dict[str, Any]:
    """The article in `html`, or else in the page at `url`. With `blocks`, also the verdict on each block."""
    from newsglass.collect.extracting import row_of

    return row_of(opened(request, corpus).parse_page(page.url, page.html, page.render), page.blocks)
