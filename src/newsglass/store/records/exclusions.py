"""The documents that have been marked irrelevant to saved selections."""

from collections.abc import Iterable

from newsglass.store.records.models import Exclusion


def irrelevant_to(selections: Iterable[int]) -> list[int]:
    """The latest mark comes first."""
    marks = Exclusion.objects.filter(selection_id__in=list(selections)).order_by("-id")
    return list(marks.values_list("document_id", flat=True))
