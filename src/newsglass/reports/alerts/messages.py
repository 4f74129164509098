"""An alert as it is sent."""

from dataclasses import asdict
from html import escape
from urllib.parse import urlencode

from newsglass.delivery.message import Message, fitted
from newsglass.reports.alerts.alert import Alert
from newsglass.store.corpus import Corpus


def facts(alert: Alert) -> list[str]:
    """What explains an alert, a line each."""
    moved = dict.fromkeys(series["name"] for series in alert.moved[1:] if series["family"] != "word")
    listed = {
        "Words": ", ".join(alert.words if alert.kind != "silent_source" else ()),
        "Also silent" if alert.kind == "silent_source" else "Also up": "; ".join(moved),
        "First published by": alert.first_source,
    }
    return [alert.summary, *(f"{label}: {value}" for label, value in listed.items() if value)]


def message_of(alert: Alert, corpus: Corpus) -> Message:
    app, query = corpus.home.settings.public_url.rstrip("/"), urlencode({"corpus": corpus.name})
    link, footer = f"{app}/alerts/{alert.id}?{query}", f"Raised by the rule “{alert.rule}”"
    documents = [
        (
            " — ".join(filter(None, (found["title"], found["source"]))),
            url
            if (url := found["url"] or "").startswith(("http://", "https://"))
            else f"{app}/documents/{found['id']}?{query}",
        )
        for found in alert.top
    ]
    text = fitted("\n\n".join(["\n".join(facts(alert)), *(f"{title}\n{url}" for title, url in documents)]))
    items = "".join(f'<li><a href="{escape(url)}">{escape(title)}</a></li>' for title, url in documents)
    html = (
        f"<h3>{escape(alert.title)}</h3><p>{'<br>'.join(map(escape, facts(alert)))}</p><ul>{items}</ul>"
        f'<p><a href="{escape(link)}">{escape(footer)}</a></p>'
    )
    data = {"kind": alert.kind, "corpus": corpus.name, "link": link, "alert": asdict(alert)}
    return Message(f"{alert.kind_name}: {alert.title}", f"{text}\n\n{footer}: {link}", html, data)
