"""An alert as it is sent."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from html import escape
from typing import Any
from urllib.parse import urlencode

from newsglass.delivery.message import Message, fitted
from newsglass.reports.alerts.alert import Alert
from newsglass.reports.translating import ready_translated, translated
from newsglass.store.corpus import Corpus
from newsglass.store.presence import web_address


def facts(alert: Alert) -> list[str]:
    """What explains an alert, a line each."""
    moved = dict.fromkeys(series["name"] for series in alert.moved[1:] if series["family"] != "word")
    listed = {
        "Words": ", ".join(alert.words if alert.kind != "silent_source" else ()),
        "Also silent" if alert.kind == "silent_source" else "Also up": "; ".join(moved),
        "First published by": alert.first_source,
    }
    return [translated(alert.summary), *(f"{translated(label)}: {value}" for label, value in listed.items() if value)]


def alert_title(alert: Alert) -> str:
    """Most alerts are named after a document, whose headline stays as it is."""
    return alert.title if any(alert.title == document["title"] for document in alert.top) else translated(alert.title)


def message_of(alert: Alert, corpus: Corpus) -> Message:
    """A webhook's further fields are for programs, and stay in English."""
    link, title = app_link(corpus, f"alerts/{alert.id}"), alert_title(alert)
    footer = translated(f"Raised by the rule “{ready_translated(alert.rule)}”")
    message = listing(title, facts(alert), alert.top, footer, link, corpus)
    data = {"kind": alert.kind, "corpus": corpus.name, "link": link, "alert": asdict(alert)}
    return replace(message, title=f"{translated(alert.kind_name)}: {title}", data=data)


def app_link(corpus: Corpus, path: str) -> str:
    return f"{web_address(corpus.home.path, corpus.home.settings)}/{path}?{urlencode({'corpus': corpus.name})}"


def listing(
    heading: str, lines: list[str], top: Iterable[Mapping[str, Any]], footer: str, link: str, corpus: Corpus
) -> Message:
    """A message about some documents."""
    documents = [
        (
            " — ".join(filter(None, (found["title"], found["source"]))),
            url
            if (url := found["url"] or "").startswith(("http://", "https://"))
            else app_link(corpus, f"documents/{found['id']}"),
        )
        for found in top
    ]
    text = fitted("\n\n".join(["\n".join(lines), *(f"{title}\n{url}" for title, url in documents)]).lstrip("\n"))
    items = "".join(f'<li><a href="{escape(url)}">{escape(title)}</a></li>' for title, url in documents)
    html = (
        f"<h3>{escape(heading)}</h3><p>{'<br>'.join(map(escape, lines))}</p><ul>{items}</ul>"
        f'<p><a href="{escape(link)}">{escape(footer)}</a></p>'
    )
    return Message(heading, f"{text}\n\n{footer}: {link}", html)
