"""A selection within a selection: the documents that also have an author, a tag or a topic."""

from dataclasses import replace
from functools import cached_property

from newsglass.reports.scope import Scope
from newsglass.store.snapshot import Mask


class Narrowed(Scope):
    """Several values of one filter are alternatives, so requiring two topics at once takes two scopes."""

    def __init__(self, wider: Scope, author: str | None, tag: str | None, topic: int | None) -> None:
        filters = replace(
            wider.filters,
            author=wider.filters.author if author is None else (author,),
            tag=wider.filters.tag if tag is None else (tag,),
            topic=wider.filters.topic if topic is None else (topic,),
        )
        super().__init__(wider.snapshot, filters, wider.expert)
        self._within = wider.mask

    @cached_property
    def mask(self) -> Mask:
        return super().mask & self._within
