"""Every page of the app, in Chromium, over documents whose fields hold markup."""

import re
from urllib.parse import urlencode

from django.utils import timezone

from newsglass.reports.alerts.explaining import match_alert
from newsglass.store.accounts.users import first_administrator
from newsglass.store.records import models
from newsglass.store.snapshot import current_snapshot
from newsglass.web import urls
from tests.corpus import named_articles

# The link is one that Plotly would draw too.
MARKUP = """'"></script></title><img src=x data-planted><a href="/planted">x</a>"""
FOUND = """() => [...document.querySelectorAll('*')].filter(element =>
    element.hasAttribute('data-planted') || [...element.attributes].some(({localName, value}) =>
        ['href', 'src', 'action'].includes(localName) && /^\\s*(javascript:|.planted)/i.test(value))).length"""
SHOWING = "overview search concordance document topic entity story stories today report clips alert label delete source"


def plant(news, add):
    """Returns a value for each parameter of an address."""
    rows = named_articles()
    rows += [row | {"source": "copy", "id": None} for row in rows[:2]]
    for number, row in enumerate(rows):
        url = f"https://example.org/{number}{MARKUP}" if number % 2 else f"javascript:alert({number})//{MARKUP}"
        row |= {"title": MARKUP + row.get("title", ""), "text": f"{row['text']} {MARKUP}", "url": url, MARKUP: MARKUP}
        row |= {"source": f"{MARKUP}{number % 3}", "authors": [MARKUP], "tags": [MARKUP]}
    add(news, rows)
    news.analyze()
    everything, now = news.select(), timezone.now()
    document = next(found for found in everything.documents() if found["places"])
    topic = everything.topics()["id"][0]
    news.rename_topic(topic, MARKUP)
    news.clips.set(document["id"], starred=True, note=MARKUP, picked=True)
    saved, rule = news.selections.save(MARKUP, everything.narrow(author=MARKUP)).id, news.alerts.add_rule(MARKUP).id
    news.selections.mark_irrelevant(saved, document["id"])
    content = match_alert(current_snapshot(news._corpus), [0, 1], MARKUP, 0).content()
    values = {"kind": "match", "day": now, "trace": {}, "last_day": 0, "raised": now}
    return {
        "document_id": document["id"],
        "place_id": document["places"][0]["geonames_id"],
        "topic_id": topic,
        "story_id": everything.stories()["id"][0],
        "entity_id": news.entities.rename("Олег Седов", MARKUP).id,
        "criterion_id": news.criteria.get("tone").id,
        "ontology_id": news.ontologies.write("Towns", "Kazan\nSamara\nplanted").id,
        "selection_id": saved,
        "report_id": news.reports.create(MARKUP, days=0).id,
        "rule_id": rule,
        "alert_id": models.Alert.objects.create(rule_id=rule, content=content, **values).id,
        "purpose": "validation",
        "key": news.uploads.add("news.csv", [f"title,text,source\n{MARKUP},{MARKUP * 9},{MARKUP}\n".encode()]),
    }


# Pages of these show no field of a stored document, or are files. A new parameter has to be put here or in `plant`.
UNPLANTED = {"what", "file_format", "model_id", "job_id", "schedule_id", "crawl_id", "classifier_id", "secret"}


def test_markup_in_a_document_is_text_on_every_page(open_app, visit, analysed, add):
    news = analysed.switch("planted").as_expert(first_administrator().username)
    known, tab, showing = plant(news, add), open_app(news), set()
    # The browser would log an error for each address that is no page, so this client looks first.
    client = visit(news, None)
    client.force_login(first_administrator())
    for entry in [entry for entry in urls.urlpatterns if getattr(entry, "name", None)]:
        if UNPLANTED & set(entry.pattern.converters):
            continue
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda part: str(known[part[1]]), str(entry.pattern))
        query = {"q": "planted", "name": f"{MARKUP}0"} if entry.name != "entities" else {}
        answer = client.head(address := f"{path}?{urlencode(query)}")
        assert answer.status_code < 500, path
        if answer.status_code != 200 or "text/html" not in answer["Content-Type"]:
            continue
        tab.goto(address)
        tab.wait_for_function("() => [...document.querySelectorAll('.plot')].every(plot => plot.childElementCount)")
        assert tab.evaluate(FOUND) == 0, path
        if "<img src=x" in tab.locator("main").text_content():
            showing.add(entry.name)
    assert set(SHOWING.split()) - showing == set()
