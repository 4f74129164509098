"""The access policy in the REST API."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from newsglass.policies.decision import Decision
from newsglass.store.accounts.roles import Permission
from newsglass.web.api import Token, opened

router = Router(tags=["policy"])
_MANAGE = Token(Permission.MANAGE_POLICY)


class Question(Schema):
    url: str | None = None
    html: str | None = Field(None, description="With it nothing is fetched, and `url` is only looked up in the lists.")
    group: str | None = Field(None, description="By default the group of `user`, or else of `client`.")
    user: str | None = None
    client: str | None = Field(None, description="An IP address.")
    method: str = Field("GET", pattern="^[A-Za-z-]{1,32}$")
    log: bool = True


class LogFilters(Schema):
    action: str | None = None
    group: str | None = None
    search: str | None = Field(None, description="A user, a client, a class, or a part of an address.")
    limit: int = Field(100, ge=1, le=10_000)


@router.post("/decide", auth=Token(Permission.ASK_POLICY), response=Decision)
def decide(request: HttpRequest, question: Question, corpus: str | None = None) -> Decision:
    """Whether a page is allowed, warned about or denied, and why."""
    return opened(request, corpus).policy.decide(**question.model_dump())


@router.get("", auth=_MANAGE)
def policy(request: HttpRequest, corpus: str | None = None) -> dict[str, Any]:
    """The classifier, its classes, and each group's own rules."""
    found = opened(request, corpus).policy
    return {"classifier": found.classifier, "classes": found.classes(), "groups": list(map(vars, found.groups()))}


@router.get("/log", auth=_MANAGE, response=list[Decision])
def decision_log(request: HttpRequest, filters: Query[LogFilters], corpus: str | None = None) -> list[Decision]:
    """The latest decisions, newest first."""
    return opened(request, corpus).policy.log(**filters.model_dump())
