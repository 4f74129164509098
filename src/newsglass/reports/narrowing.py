"""A selection within a selection: the documents that also have an author, a tag, a topic, an entity or a place."""

from dataclasses import replace
from typing import Any

from newsglass.reports.filters import reader_of
from newsglass.reports.scope import Scope
from newsglass.store.snapshot import Mask


class Narrowed(Scope):
    """Several values of one filter are alternatives, so requiring two topics at once takes two scopes."""

    def __init__(self, wider: Scope, **required: Any) -> None:
        given: dict[str, Any] = {name: (reader_of(name)(v),) for name, v in required.items() if v is not None}
        filters = replace(wider.filters, **given)
        super().__init__(wider.snapshot, filters, wider.expert)
        self.layers = [*wider.layers, filters]
        self._within = wider.mask_without_words

    def _filtered(self) -> Mask:
        return super()._filtered() & self._within
