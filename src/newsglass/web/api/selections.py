"""Saved selections."""

from django.http import HttpRequest
from ninja import Router, Status

from newsglass.reports.saved_selections import SavedSelection
from newsglass.store.accounts.roles import Permission
from newsglass.web.api.filters import Filters
from newsglass.web.api.paging import Page, whole
from newsglass.web.api.shapes import Body, Id, Row
from newsglass.web.api.tokens import READ, Token, opened

router = Router(auth=Token(Permission.SAVE_SELECTIONS))


class NewSelection(Filters, Body):
    name: str
    shared: bool = False


@router.get("/selections", auth=READ, response=Page[SavedSelection])
def list_selections(request: HttpRequest) -> Row:
    """Your own and the shared ones. The filter `saved` applies one."""
    return whole(opened(request).selections.all())


@router.post("/selections", response={201: SavedSelection})
def save_selection(request: HttpRequest, asked: NewSelection) -> Status[SavedSelection]:
    """Save a query and filters under a name."""
    return Status(201, opened(request).selections.save(asked.name, asked.select(request), asked.shared))


@router.delete("/selections/{int:selection_id}", response={204: None})
def remove_selection(request: HttpRequest, selection_id: Id) -> None:
    opened(request).selections.remove(selection_id)
