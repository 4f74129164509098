"""The REST API's alerts and rules."""

from datetime import date
from typing import Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema

from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.rules import Rule
from newsglass.store.accounts.roles import Permission
from newsglass.web.api import Token, opened

router = Router(auth=Token(Permission.ALERTS))


class Listing(Schema):
    corpus: str | None = None
    dismissed: bool = Field(False, description="Also those that were dismissed.")
    limit: int = Field(50, ge=0, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


class Watched(Schema):
    corpus: str | None = None
    kinds: list[Literal["new_topic", "burst", "tone", "silent_source", "match"]] = []
    saved: str | int | None = Field(None, description="A saved selection. By default, all documents.")
    criterion: str | None = None
    sensitivity: Literal["low", "normal", "high"] = "normal"


class Replay(Watched):
    since: date | None = None
    until: date | None = None


class NewRule(Watched):
    name: str
    batch: Literal["hourly", "daily", "weekly"] | None = None
    channels: list[str | int] = []
    shared: bool = False


@router.get("", response=list[Alert])
def alerts(request: HttpRequest, asked: Query[Listing]) -> list[Alert]:
    """The open alerts, newest first."""
    return opened(request, asked.corpus).alerts.raised(**asked.model_dump(exclude={"corpus"}))


@router.post("/{int:alert_id}/dismiss", response={204: None})
def dismiss_alert(request: HttpRequest, alert_id: int, corpus: str | None = None) -> None:
    opened(request, corpus).alerts.dismiss(alert_id)


@router.get("/replay", response=list[Alert])
def replay(request: HttpRequest, asked: Query[Replay]) -> list[Alert]:
    """What a rule would have raised over the stored history."""
    return opened(request, asked.corpus).alerts.replay(**asked.model_dump(exclude={"corpus"}))


@router.get("/rules", response=list[Rule])
def rules(request: HttpRequest, corpus: str | None = None) -> list[Rule]:
    return opened(request, corpus).alerts.rules()


@router.post("/rules", response=Rule)
def add_rule(request: HttpRequest, asked: NewRule) -> Rule:
    return opened(request, asked.corpus).alerts.add_rule(**asked.model_dump(exclude={"corpus"}))


@router.delete("/rules/{int:rule_id}", response={204: None})
def remove_rule(request: HttpRequest, rule_id: int, corpus: str | None = None) -> None:
    opened(request, corpus).alerts.remove_rule(rule_id)
