"""The REST API's saved selections."""

from django.http import HttpRequest
from ninja import Router

from newsglass.reports.saved_selections import SavedSelection
from newsglass.store.accounts.roles import Permission
from newsglass.web.api import READ, Filters, Token, opened

router = Router()
_SAVE = Token(Permission.SAVE_SELECTIONS)


class NewSelection(Filters):
    name: str
    shared: bool = False


@router.get("", auth=READ, response=list[SavedSelection])
def selections(request: HttpRequest, corpus: str | None = None) -> list[SavedSelection]:
    """The token owner's saved selections, and the shared ones. The filter `saved` applies one."""
    return opened(request, corpus).selections.all()


@router.post("", auth=_SAVE, response=SavedSelection)
def save_selection(request: HttpRequest, asked: NewSelection) -> SavedSelection:
    """Save a query and filters under a name."""
    return opened(request, asked.corpus).selections.save(asked.name, asked.select(request), asked.shared)


@router.delete("/{int:selection_id}", auth=_SAVE, response={204: None})
def remove_selection(request: HttpRequest, selection_id: int, corpus: str | None = None) -> None:
    opened(request, corpus).selections.remove(selection_id)
