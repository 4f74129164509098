"""Every page of the URL list, in Chromium, over documents whose fields hold markup."""

import re
import zlib
from html import escape
from itertools import cycle
from pprint import pformat
from urllib.parse import urlencode

from axe_playwright_python.base import AXE_SCRIPT
from django.utils import timezone

from newsglass.jobs.tracking import fail
from newsglass.reports.alerts.explaining import match_alert
from newsglass.store.accounts.users import first_administrator
from newsglass.store.records import models
from newsglass.store.snapshot import current_snapshot
from newsglass.web import urls
from tests.corpus import articles, named_articles

# The link is one that Plotly would draw too.
MARKUP = """'"></script></title><img src=x data-planted><a href="/planted">x</a>"""
FOUND = """() => [...document.querySelectorAll('*')].filter(element =>
    element.hasAttribute('data-planted') || [...element.attributes].some(({localName, value}) =>
        ['href', 'src', 'action'].includes(localName) && /^\\s*(javascript:|.planted)/i.test(value))).length"""
# For each line, treemap or set of bars that has markup in a tooltip: what that tooltip shows, and its links.
TOOLTIPS = """async () => {
    const shown = [];
    for (const plot of document.querySelectorAll('.js-plotly-plot')) {
        for (const [curveNumber, {hovertext, type, y}] of plot.data.entries()) {
            const tips = [hovertext ?? []].flat();
            const pointNumber = tips.findIndex((tip, at) => /img src/.test(tip) && y?.[at] !== null);
            if (pointNumber < 0) continue;
            if (type === 'treemap') {
                const slice = [...plot.querySelectorAll('.slice')].find(at => at.__data__.data.data.i === pointNumber);
                slice.dispatchEvent(new MouseEvent('mouseover'));
            } else Plotly.Fx.hover(plot, [{curveNumber, pointNumber}]);
            await new Promise(drawn => setTimeout(drawn, 100));
            const layer = plot.querySelector('.hoverlayer');
            shown.push([layer.textContent, layer.querySelectorAll('a').length]);
        }
    }
    return shown;
}"""
VIOLATIONS = """async (only) => {
    const {violations} = await axe.run({resultTypes: ['violations'], ...(only && {runOnly: only})});
    return violations.map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 150)}`);
}"""
# Charts take a moment to follow the window.
OVERFLOW = """async () => {
    await Promise.all([...document.querySelectorAll('.js-plotly-plot')].map(plot => Plotly.Plots.resize(plot)));
    const {scrollWidth} = document.documentElement;
    const reaches = element => Math.abs(element.getBoundingClientRect().right - scrollWidth) < 1;
    const widest = [...document.querySelectorAll('body *')].find(reaches);
    return scrollWidth > innerWidth ? [`wider than the screen: ${widest?.outerHTML.slice(0, 150)}`] : [];
}"""
WIDE, NARROW = {"width": 1280, "height": 720}, {"width": 360, "height": 720}
SHOWING = """overview search concordance document blocks topics topic models finer-model entities entity stories story
    today reports report clips compare selections irrelevant alerts alert rule channels criterion rate label ontology
    focus classifier sources source preview jobs job delete delete-source audit account"""
WITH_TOOLTIPS = "overview topics compare"
# They give a file or a part of a page, or lead on to another page.
NO_PAGES = "export download-report outlines rating-sheet words skos link alike"


def plant(news, add):
    """Returns a value for each parameter of an address."""
    rows = named_articles() + articles(40, subjects=["floods", "banks"])
    rows += [row | {"source": "copy", "id": None} for row in rows[:2]]
    for number, row in enumerate(rows):
        url = f"https://example.org/{number}{MARKUP}" if number % 2 else f"javascript:alert({number})//{MARKUP}"
        row |= {"title": MARKUP + row.get("title", ""), "text": f"{row['text']} {MARKUP}", "url": url, MARKUP: MARKUP}
        row |= {
            "source": f"{MARKUP}{number % 3}",
            "authors": [MARKUP],
            "tags": [MARKUP],
            "kind": f"{MARKUP}{number % 2}",
        }
    add(news, rows)
    news.analyze(topics=2)
    news.models.refine(MARKUP, news.select(), 2)
    everything, now = news.select(), timezone.now()
    document = next(found for found in everything.documents() if found["places"])
    for topic in [*everything.finer_topics()["id"], *everything.topics()["id"]]:
        news.rename_topic(topic, f"{MARKUP}{topic}")
    news.clips.set(document["id"], starred=True, note=MARKUP, picked=True)
    saved, rule = news.selections.save(MARKUP, everything.narrow(author=MARKUP)).id, news.alerts.add_rule(MARKUP).id
    news.selections.save("Other", everything)
    news.selections.mark_irrelevant(saved, document["id"])
    news.channels.add(MARKUP, "https://hook.example/")
    content = match_alert(current_snapshot(news._corpus), [0, 1], MARKUP, 0).content()
    values = {"kind": "match", "day": now, "trace": {}, "last_day": 0, "raised": now}
    html = f"<title>{escape(MARKUP)}</title><h1>{escape(MARKUP)}</h1><p>{escape(MARKUP * 9)}</p>{MARKUP}"
    kept = {"url": document["url"], "content_type": "text/html", "html": zlib.compress(html.encode())}
    models.Original.objects.create(document_id=document["id"], **kept)
    ontology = news.ontologies.write("Towns", f"Kazan\nSamara\nplanted\n{MARKUP}").id
    budget = {"max_pages": 1, "max_seconds": 1, "max_depth": 1, "patience": 1, "threshold": 0, "state": "ended"}
    crawl = models.Focus.objects.create(corpus_id=news._corpus.id, ontology_id=ontology, starts=[MARKUP], **budget)
    crawl.find_set.create(document_id=document["id"], relevance=1, concepts=[MARKUP])
    classifier = news.classifiers.train("kinds", label="kind", seconds=0.2).id
    fail(news._home, job := news.jobs.submit_analysis(), MARKUP)
    models.SetAside.objects.create(corpus_id=news._corpus.id, document_id=document["id"], error=MARKUP, left_out=False)
    return {
        "document_id": document["id"],
        "place_id": document["places"][0]["geonames_id"],
        "topic_id": topic,
        "model_id": news.models.finer()[0].id,
        "story_id": everything.stories()["id"][0],
        "entity_id": news.entities.rename("Олег Седов", MARKUP).id,
        "criterion_id": news.criteria.get("tone").id,
        "ontology_id": ontology,
        "crawl_id": crawl.id,
        "classifier_id": classifier,
        "job_id": job,
        "schedule_id": 1,
        "selection_id": saved,
        "report_id": news.reports.create(MARKUP, days=0).id,
        "rule_id": rule,
        "alert_id": models.Alert.objects.create(rule_id=rule, content=content, **values).id,
        "purpose": "validation",
        "key": news.uploads.add("news.csv", [f"title,text,source\n{MARKUP},{MARKUP * 9},{MARKUP}\n".encode()]),
        "secret": news.users.invite("ann").rpartition("/")[2],
    }


def faults(tab):
    """What axe-core finds, and then what goes wrong on a phone."""
    tab.evaluate(AXE_SCRIPT)
    found = tab.evaluate(VIOLATIONS)
    tab.set_viewport_size(NARROW)
    found += tab.evaluate(OVERFLOW) + tab.evaluate(VIOLATIONS, ["scrollable-region-focusable"])
    tab.set_viewport_size(WIDE)
    return found


def test_every_page_keeps_markup_as_text_passes_axe_and_fits_a_phone(open_app, visit, analysed, add):
    news = analysed.switch("planted").as_expert(first_administrator().username)
    # Russian has the longer words.
    known, tab = plant(news, add), open_app(news, locale="ru-RU", viewport=WIDE)
    showing, with_tooltips, faulty, schemes = set(), set(), {}, cycle(["light", "dark"])
    # The browser would log an error for each address that takes only forms, so this client looks first.
    client = visit(news, None)
    client.force_login(first_administrator())
    client.post("/account/tokens", {"name": MARKUP})
    queries = {"entities": {}, "compare": {"compare": [known["selection_id"], "Other"]}}
    for entry in [entry for entry in urls.urlpatterns if getattr(entry, "name", None) not in (None, *NO_PAGES.split())]:
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda part: str(known[part[1]]), str(entry.pattern))
        query = queries.get(entry.name, {"q": "planted", "name": f"{MARKUP}0"})
        answer = client.head(address := f"{path}?{urlencode(query, doseq=True)}", follow=True)
        if answer.status_code == 405:
            continue
        assert answer.status_code == 200, path
        tab.emulate_media(color_scheme=next(schemes))
        tab.goto(address)
        tab.wait_for_function("() => [...document.querySelectorAll('.plot')].every(plot => plot.childElementCount)")
        for text, links in tab.evaluate(TOOLTIPS):
            assert ("<img src=x" in text, links) == (True, 0), path
            with_tooltips.add(entry.name)
        assert tab.evaluate(FOUND) == 0, path
        if "<img src=x" in tab.locator("main").text_content():
            showing.add(entry.name)
        if found := faults(tab):
            faulty[path] = found
    assert not faulty, pformat(faulty)
    assert set(SHOWING.split()) - showing == set()
    assert set(WITH_TOOLTIPS.split()) - with_tooltips == set()
