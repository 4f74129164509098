"""Alerts and their rules."""

from datetime import date
from typing import Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Status

from newsglass.reports.alerts.alert import Alert
from newsglass.reports.alerts.rules import Rule
from newsglass.store.accounts.roles import Permission
from newsglass.web.api.paging import Page, Paging, paged, whole
from newsglass.web.api.shapes import Body, Id, Row
from newsglass.web.api.tokens import Token, opened

router = Router(auth=Token(Permission.ALERTS))


class Watched(Body):
    kinds: list[Literal["new_topic", "burst", "tone", "silent_source", "match"]] = []
    saved: str | Id | None = Field(None, description="A saved selection. By default, all documents.")
    criterion: str | None = None
    sensitivity: Literal["low", "normal", "high"] = "normal"


class Replay(Watched):
    since: date | None = None
    until: date | None = None


class NewRule(Watched):
    name: str
    batch: Literal["hourly", "daily", "weekly"] | None = None
    channels: list[str | Id] = []
    shared: bool = False


@router.get("/alerts", response=Page[Alert])
def list_alerts(request: HttpRequest, paging: Query[Paging], dismissed: bool = False) -> Row:
    """The open alerts, newest first; with `dismissed`, all."""
    alerts = opened(request).alerts
    return paged(
        request,
        paging,
        lambda limit, offset: alerts.raised(dismissed=dismissed, limit=limit, offset=offset),
        alerts.count(dismissed=dismissed),
    )


@router.post("/alerts/{int:alert_id}/dismiss", response={204: None})
def dismiss_alert(request: HttpRequest, alert_id: Id) -> None:
    opened(request).alerts.dismiss(alert_id)


@router.get("/alerts/replay", response=Page[Alert])
def replay_alerts(request: HttpRequest, asked: Query[Replay]) -> Row:
    """What a rule would have raised over the stored history."""
    return whole(opened(request).alerts.replay(**asked.model_dump()))


@router.get("/alerts/rules", response=Page[Rule])
def list_rules(request: HttpRequest) -> Row:
    return whole(opened(request).alerts.rules())


@router.post("/alerts/rules", response={201: Rule})
def add_rule(request: HttpRequest, asked: NewRule) -> Status[Rule]:
    return Status(201, opened(request).alerts.add_rule(**asked.model_dump()))


@router.delete("/alerts/rules/{int:rule_id}", response={204: None})
def remove_rule(request: HttpRequest, rule_id: Id) -> None:
    """Its alerts go with it."""
    opened(request).alerts.remove_rule(rule_id)
