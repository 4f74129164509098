"""The alerts that are open."""

from datetime import date

from newsglass.reports.alerts.desk import Alerts
from newsglass.reports.composed.content import Block, Entry
from newsglass.reports.composed.kinds import MOST_ROWS, Subject, address, section
from newsglass.reports.composed.tables import LIMIT
from newsglass.reports.wording import moment, web_address
from newsglass.store.accounts.roles import Permission
from newsglass.store.records.owning import Asker


@section("alerts", "Open alerts", LIMIT, needs=Permission.ALERTS, stored=False, optional=True)
def alerts(subject: Subject, limit: int) -> Block:
    """The reader's, of the period's last week at most. With a saved selection, only those of rules on it."""
    days = subject.snapshot.documents["day"]
    last = subject.period.until or days.filter(subject.scope.coverage).max()
    if not isinstance(last, date):
        return Block("Open alerts")
    saved = {id_ for layer in subject.layers for id_ in layer.relevant_to}
    entries = []
    for alert in Alerts(subject.snapshot.corpus, Asker(subject.reader)).open_on(last, MOST_ROWS):
        if alert.at >= (subject.period.since or date.min) and (not saved or alert.saved in saved):
            facts = [alert.kind_name, moment(alert.at), alert.first_source and f"first in {alert.first_source}"]
            link, url = address(subject.snapshot, f"/alerts/{alert.id}"), alert.top[0]["url"] if alert.top else ""
            is_headline = any(alert.title == document["title"] for document in alert.top)
            byline, worded = " · ".join(filter(None, facts)), ("text",) if is_headline else ("title", "text")
            entries.append(Entry(alert.title, byline, alert.summary, link, web_address(url), worded=worded))
    return Block("Open alerts", entries=tuple(entries[:limit]))
