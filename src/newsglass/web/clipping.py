"""What templates need to show the buttons that clip a document."""

from collections.abc import Sequence

from django import template

from newsglass.errors import InputError
from newsglass.reports.clips import Clip
from newsglass.reports.hits import Hit
from newsglass.reports.saved_selections import SavedSelection
from newsglass.web.page import Page

register = template.Library()


@register.filter
def with_clips(hits: Sequence[Hit], page: Page) -> list[tuple[Hit, Clip]]:
    clips = page.workspace.clips.of(hit.id for hit in hits)
    return [(hit, clips[hit.id]) for hit in hits]


@register.filter
def clip_of(document: int, page: Page) -> Clip:
    return page.workspace.clips.of([document])[document]


@register.filter
def selection_to_prune(page: Page) -> SavedSelection | None:
    """The saved selection in use, if the user may change it."""
    try:
        saved = page.workspace.selections.get(page.value("saved")) if page.value("saved") else None
    except InputError:
        return None
    return saved if saved and saved.editable else None


@register.filter
def memberships(document: int, page: Page) -> list[tuple[SavedSelection, bool]]:
    """Whether the document is irrelevant to the selection in use, and the others that it has been left out of."""
    selections, in_use = page.workspace.selections, selection_to_prune(page)
    marked = [(saved, document in selections.irrelevant(saved.id)) for saved in selections.all() if saved.editable]
    return [(saved, is_marked) for saved, is_marked in marked if is_marked or saved == in_use]
