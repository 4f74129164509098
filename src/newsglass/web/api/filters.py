"""The filters that every report takes."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Field
from pydantic import AfterValidator, BaseModel

from newsglass.reports.filters import read_bound
from newsglass.reports.selection import Selection
from newsglass.store.accounts.roles import GUARDED_FILTERS
from newsglass.web.access import demand
from newsglass.web.api.shapes import Id
from newsglass.web.api.tokens import opened


def _readable(text: str) -> str:
    read_bound(text, "UTC", last=False)
    return text


Bound = Annotated[str, AfterValidator(_readable)]


class Filters(BaseModel):
    """Several values of one filter are alternatives."""

    q: str = Field("", description="A query, as in the search box.")
    saved: str | None = Field(None, description="The name or id of a saved selection to stay within.")
    since: Bound | None = Field(None, description="Such as 2024-03-31, 2024-03 or 2024-03-31T18:00.")
    until: Bound | None = Field(None, description="The last day, month or moment to include.")
    source: list[str] = []
    group: list[str] = []
    language: list[str] = []
    author: list[str] = []
    tag: list[str] = []
    topic: list[Id] = []
    story: list[Id] = []
    category: list[str] = Field([], description="A classifier's label, such as sections:Sport.")
    originals: bool = Field(False, description="Leave reprints out.")
    entity: list[str] = Field([], description="A name in any form, or an id. Needs the role Analyst.")
    place: list[str] = Field([], description="Documents that name this place or one inside it. A name or an id.")
    about: list[str] = Field([], description="The same for the place that a document is mainly about.")
    ontology: str = Field("", description="A stored ontology's name. It selects and ranks. Needs the role Analyst.")
    concept: list[str] = Field([], description="Labels or IRIs of the ontology's branches to keep to.")
    score: list[str] = Field([], description="Conditions such as tone<0, all of which must hold.")

    def select(self, request: HttpRequest) -> Selection:
        for name, needed in GUARDED_FILTERS.items():
            if getattr(self, name):
                demand(request, needed)
        return opened(request).select(self.q, **self.model_dump(include=Filters.model_fields.keys() - {"q"}))
