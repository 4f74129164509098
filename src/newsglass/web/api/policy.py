"""The access policy."""

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from newsglass.policies.decision import Decision
from newsglass.store.accounts.roles import Permission
from newsglass.web.api.paging import Page, Paging, paged
from newsglass.web.api.shapes import Body, Reply, Row
from newsglass.web.api.tokens import Token, opened

router = Router(auth=Token(Permission.MANAGE_POLICY))


class Question(Body):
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


class PolicyRules(Reply):
    classifier: str | None
    classes: list[str]
    groups: list[Row]


# A proxy asks for every page that anyone opens, so a rate limit would cut a whole network off.
@router.post("/policy/decide", auth=Token(Permission.ASK_POLICY, large=True, counted=False), response=Decision)
def decide(request: HttpRequest, question: Question) -> Decision:
    """Whether a page is allowed, warned about or denied, and why."""
    return opened(request).policy.decide(**question.model_dump())


@router.get("/policy", response=PolicyRules)
def get_policy(request: HttpRequest) -> Row:
    """The classifier, its classes, and each group's own rules."""
    found = opened(request).policy
    return {"classifier": found.classifier, "classes": found.classes(), "groups": list(map(vars, found.groups()))}


@router.get("/policy/log", response=Page[Decision])
def decision_log(request: HttpRequest, filters: Query[LogFilters], paging: Query[Paging]) -> Row:
    """Newest first."""
    policy, asked = opened(request).policy, filters.model_dump()
    return paged(request, paging, lambda limit, offset: policy.log(**asked, limit=offset + limit)[offset:], key="at")
