"""Stars, notes and picks for the digest."""

from django.http import HttpRequest
from ninja import Router

from newsglass.reports.clips import Clip
from newsglass.store.accounts.roles import Permission
from newsglass.web.api.paging import Page, whole
from newsglass.web.api.shapes import Body, Id, Row
from newsglass.web.api.tokens import Token, opened

router = Router(auth=Token(Permission.CLIP))


class Clipping(Body):
    starred: bool | None = None
    note: str | None = None
    picked: bool | None = None


@router.get("/clips", response=Page[Clip])
def list_clips(request: HttpRequest, kind: str = "all") -> Row:
    return whole(opened(request).clips.all(kind))


@router.put("/clips/{int:document_id}", response=Clip)
def set_clip(request: HttpRequest, document_id: Id, asked: Clipping) -> Clip:
    """What is not given stays as it is."""
    return opened(request).clips.set(document_id, **asked.model_dump())
