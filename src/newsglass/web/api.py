"""The REST API. A request carries a bearer token and has the rights of the token's owner."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import date
from functools import wraps
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Query, Schema
from ninja.errors import AuthenticationError, AuthorizationError
from ninja.security import HttpBearer

from newsglass.errors import NewsglassError
from newsglass.reports.selection import Selection
from newsglass.store.accounts.credentials import token_owner
from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import Permission
from newsglass.web.page import corpus_names, open_corpus
from newsglass.web.problems import status_of
from newsglass.workspace import Workspace


class Token(HttpBearer):
    """Admits the tokens whose owner has a permission. With none given, it admits nobody."""

    def __init__(self, permission: Permission | None = None) -> None:
        super().__init__()
        self.permission = permission

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = token_owner(token)
        if user and not (self.permission and user.can(self.permission)):
            raise AuthorizationError(message="The role of this token's owner does not permit this.")
        if user:
            request.user = user
        return user


READ = Token(Permission.READ)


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
    since: date | None = None
    until: date | None = Field(None, description="The last day to include.")
    source: list[str] = []
    language: list[str] = []
    author: list[str] = []
    tag: list[str] = []
    topic: list[int] = []
    score: list[str] = Field([], description="Conditions such as tone<0, all of which must hold.")

    def select(self, request: HttpRequest) -> Selection:
        return opened(request, self.corpus).select(
            self.q, **self.model_dump(include=Filters.model_fields.keys() - {"corpus", "q"})
        )


class Search(Filters):
    limit: int = Field(20, ge=0, le=1000)
    offset: int = Field(0, ge=0, le=10**9)
    sort: str = Field("relevance", description="relevance, newest, oldest, highest:CRITERION or lowest:CRITERION.")


class Hit(Schema):
    id: int
    external_id: str | None
    title: str | None
    url: str | None
    source: str | None
    published: str | None
    language: str | None
    score: float | None
    snippet: str


class Hits(Schema):
    count: int
    hits: list[Hit]


class Topic(Schema):
    id: int
    level: Literal["theme", "topic"]
    parent: int | None
    name: str
    words: list[str]
    documents: int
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
    """One document, with the fields that an export has."""
    return opened(request, corpus).document(document_id)


@api.get("/topics", auth=READ, response=list[Topic])
def topics(request: HttpRequest, filters: Query[Filters]) -> list[dict[str, Any]]:
    """The themes and topics, with their documents among those that match."""
    selection = filters.select(request)
    levels = {"theme": selection.themes(), "topic": selection.topics()}
    return [row | {"level": level} for level, table in levels.items() for row in table.to_dicts()]
