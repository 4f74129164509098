"""The REST API. A request carries a bearer token and has the rights of the token's owner."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import date
from functools import wraps
from typing import Any, Literal

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Query, Schema
from ninja.errors import AuthenticationError, AuthorizationError
from ninja.security import HttpBearer

from newsglass.errors import NewsglassError
from newsglass.reports.selection import Selection
from newsglass.store.accounts.credentials import token_owner
from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import GUARDED_FILTERS, Permission
from newsglass.web.access import refusal, signed_in
from newsglass.web.page import corpus_names, open_corpus
from newsglass.web.problems import status_of
from newsglass.web.views.topic_models import as_seen
from newsglass.workspace import Workspace


class Token(HttpBearer):
    """Admits the tokens whose owner has a permission. With none given, it admits nobody."""

    def __init__(self, permission: Permission | None = None) -> None:
        super().__init__()
        self.permission = permission

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = token_owner(token)
        if user and (
            reason := refusal(request, user, self.permission) if self.permission else "It is open to no role."
        ):
            raise AuthorizationError(message=reason)
        if user:
            request.user = user
        return user


READ = Token(Permission.READ)
ENTITIES = Token(Permission.ENTITIES)


def _sees_entities(request: HttpRequest) -> bool:
    owner: User = vars(request)["auth"]
    return owner.can(Permission.ENTITIES)


def _for_users(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The schema is also linked from the account page, so a signed-in browser may read it."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: object) -> HttpResponse:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if request.user.is_authenticated or (scheme.lower() == "bearer" and token_owner(token)):
            return view(request, **arguments)
        return _unauthenticated(request, AuthenticationError())

    return guarded


api = NinjaAPI(
    title="Newsglass", version="1", urls_namespace="api", auth=Token(), docs_url=None, docs_decorator=_for_users
)


@api.exception_handler(AuthenticationError)
def _unauthenticated(request: HttpRequest, error: Exception) -> HttpResponse:
    detail = "Send the header Authorization: Bearer TOKEN. Create a token on your account page."
    response = api.create_response(request, {"detail": detail}, status=401)
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(PermissionDenied)
def _forbidden(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=403)


@api.exception_handler(NewsglassError)
def _explained(request: HttpRequest, error: Exception) -> HttpResponse:
    return api.create_response(request, {"detail": str(error)}, status=status_of(error))


def opened(request: HttpRequest, corpus: str | None) -> Workspace:
    """A corpus as the token's owner may see it."""
    return open_corpus(corpus).as_expert(request.user.get_username())


class Filters(Schema):
    """Several values of one filter are alternatives."""

    corpus: str | None = Field(None, description="By default, the corpus that the server was started on.")
    q: str = Field("", description="A query, as in the search box.")
    saved: str | None = Field(None, description="The name or id of a saved selection to stay within.")
    since: date | None = None
    until: date | None = Field(None, description="The last day to include.")
    source: list[str] = []
    group: list[str] = []
    language: list[str] = []
    author: list[str] = []
    tag: list[str] = []
    topic: list[int] = []
    story: list[int] = []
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
            if getattr(self, name) and not signed_in(request).can(needed):
                raise AuthorizationError(message=f"The filter {name} needs the role {needed.least_role.group}.")
        return opened(request, self.corpus).select(
            self.q, **self.model_dump(include=Filters.model_fields.keys() - {"corpus", "q"})
        )


class Search(Filters):
    limit: int = Field(20, ge=0, le=1000)
    offset: int = Field(0, ge=0, le=10**9)
    sort: str = Field(
        "relevance", description="relevance, cosine, newest, oldest, highest:CRITERION or lowest:CRITERION."
    )


class Hit(Schema):
    id: int
    external_id: str | None
    title: str | None
    url: str | None
    source: str | None
    published: str | None
    language: str | None
    story: int | None
    reprint_of: int | None
    score: float | None
    snippet: str
    concepts: list[str]


class Hits(Schema):
    count: int
    hits: list[Hit]


class Topic(Schema):
    id: int
    level: Literal["theme", "topic", "finer"]
    parent: int | None
    name: str
    words: list[str]
    documents: int
    share: float


class EntitySearch(Filters):
    type: Literal["PER", "ORG", "LOC"] | None = None
    name: str = Field("", description="Only entities with this in one of their names.")
    limit: int = Field(100, ge=0, le=10_000)


class ToneSearch(Filters):
    by: str | None = Field(None, description="source, author, tag, language, topic, theme, day, week, month or year.")


class EntityShare(Schema):
    id: int
    name: str
    type: str
    documents: int
    mentions: int
    share: float


class PlaceSearch(Filters):
    kind: Literal["town", "district", "region", "country", "continent", "feature"] | None = None
    mentioned: bool = Field(False, description="Count every place that a document names, not only its main one.")
    limit: int = Field(1000, ge=0, le=100_000)


class PlaceShare(Schema):
    id: int
    name: str
    kind: str
    lat: float
    lon: float
    geonames_id: int | None
    country: str | None
    region: str | None
    documents: int
    total: int
    share: float


@api.get("/corpora", auth=READ, response=list[str])
def corpora(request: HttpRequest) -> list[str]:
    """The names of the corpora."""
    return corpus_names()


@api.get("/status", auth=READ, response=dict[str, int])
def status(request: HttpRequest, corpus: str | None = None) -> dict[str, int]:
    """The numbers of `documents`, of those `pending` analysis, of `sources` and of `topics`."""
    found = open_corpus(corpus).status()
    return {name: getattr(found, name) for name in ("documents", "pending", "sources", "topics")}


@api.get("/search", auth=READ, response=Hits)
def search(request: HttpRequest, asked: Query[Search]) -> dict[str, Any]:
    """How many documents match, and one page of them."""
    selection = asked.select(request)
    hits = selection.hits(limit=asked.limit, offset=asked.offset, sort=asked.sort)
    described = [asdict(hit) | {"snippet": "".join(fragment.text for fragment in hit.snippet)} for hit in hits]
    return {"count": selection.count(), "hits": described}


@api.get("/documents/{int:document_id}", auth=READ, response=dict[str, Any])
def document(request: HttpRequest, document_id: int, corpus: str | None = None) -> dict[str, Any]:
    """One document, with the fields that an export has. `entities` is empty below the role Analyst."""
    found = opened(request, corpus).document(document_id)
    return found if _sees_entities(request) else found | {"entities": []}


@api.get("/topics", auth=READ, response=list[Topic])
def topics(request: HttpRequest, filters: Query[Filters]) -> list[dict[str, Any]]:
    """The themes, topics and finer topics, with their documents among those that match."""
    selection = filters.select(request)
    levels = {"theme": selection.themes(), "topic": selection.topics(), "finer": selection.finer_topics()}
    return [row | {"level": level} for level, table in levels.items() for row in table.to_dicts()]


@api.get("/topics/models", auth=Token(Permission.MODELS), response=list[dict[str, Any]])
def topic_models(request: HttpRequest, corpus: str | None = None) -> list[dict[str, Any]]:
    """The history of topic models, newest first, each with how it compared with the one before."""
    return [asdict(as_seen(request, version)) for version in open_corpus(corpus).models.history()]


@api.get("/places", auth=READ, response=list[PlaceShare])
def places(request: HttpRequest, asked: Query[PlaceSearch]) -> list[dict[str, Any]]:
    """The places that the matching documents are about, each with all that lies inside it, most documents first."""
    return asked.select(request).places(asked.kind, mentioned=asked.mentioned).head(asked.limit).to_dicts()


@api.get("/entities", auth=ENTITIES, response=list[EntityShare])
def entities(request: HttpRequest, asked: Query[EntitySearch]) -> list[dict[str, Any]]:
    """The people, organisations and places in the documents that match, most documents first."""
    return asked.select(request).entities(asked.type, name=asked.name, limit=asked.limit).to_dicts()


@api.get("/entities/{int:entity_id}", auth=ENTITIES, response=dict[str, Any])
def entity(request: HttpRequest, entity_id: int, corpus: str | None = None) -> dict[str, Any]:
    """One entity with its `aliases`. The id of one that was merged gives the entity that it became part of."""
    return asdict(open_corpus(corpus).entities.get(entity_id))


@api.get("/entities/{int:entity_id}/tone", auth=ENTITIES, response=list[dict[str, Any]])
def entity_tone(request: HttpRequest, entity_id: int, asked: Query[ToneSearch]) -> list[dict[str, Any]]:
    """The tone towards it as a `score` with its 95% interval from `low` to `high`, in one row or by group."""
    reports = asked.select(request).tone_towards(entity_id)
    return (reports.by(asked.by) if asked.by else reports.overall()).to_dicts()
