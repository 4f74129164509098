"""Reads a response in a worker, and judges the page and each of its links."""

from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape
from urllib.parse import unquote

from newsglass.collect.web.exchange import Response
from newsglass.collect.web.feeds import Feed
from newsglass.collect.web.links import Links, Setting
from newsglass.collect.web.reading import Page, Reading, read_response
from newsglass.collect.web.rules import is_attachment, is_worth_a_request
from newsglass.collect.web.sitemaps import Sitemap
from newsglass.collect.web.urls import path_of
from newsglass.ontology.relevance import Judge
from newsglass.settings import Settings
from newsglass.store.columns.schemas import UNDETERMINED
from newsglass.store.records.leads import Lead
from newsglass.store.records.ontologies import interest_of, stored_ontology
from newsglass.text.language import detect_each

# What a link's promise owes to its own text and address, to the text around it, and to the page that it is on.
_ANCHOR, _AROUND, _PAGE = 0.4, 0.15, 0.45
# A page that disappoints still passes on this much of its own promise, and a menu this much of the page's.
_INHERITED = 0.4
_IN_MENU = 0.3
_MAX_LEADS = 200
_MAX_JUDGED = 5_000
_MAX_CHARS = 200_000

# A corpus, its ontology, and a token that is new for each run, which so takes up the adjustments made before it.
Brief = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Judged:
    page: Page
    relevance: float
    concepts: tuple[str, ...]
    leads: tuple[Lead, ...]
    # The addresses of those leads whose own words have a concept.
    telling: frozenset[str]


@lru_cache(2)
def judge_of(brief: Brief) -> Judge:
    return Judge(interest_of(stored_ontology(*brief[:2])))


def warm_up(settings: Settings, brief: Brief) -> None:
    """Read a page of the ontology's own labels, which loads the models while the first real page is on its way."""
    labels = escape(", ".join(concept.label() for concept in judge_of(brief).ontology.concepts[:50]))
    body = f"<html><meta charset=utf-8><h1>{labels[:60]}</h1><p>{labels}</p><a href=/next>{labels[:60]}</a>".encode()
    read_and_judge(Response("http://page.invalid/1", 200, body=body), settings, brief, 0)


def read_and_judge(response: Response, settings: Settings, brief: Brief, promise: float) -> Reading | Judged:
    reading = read_response(response, settings, with_settings=True)
    if isinstance(reading, Feed | Sitemap):
        listed = {item.url: Setting(item.text[:400], in_menu=False) for item in reading.items}
        reading = Page(Links(tuple(item for item in reading.items if item.has_page), settings=listed))
    if not isinstance(reading, Page):
        return reading
    links, document = reading.links, reading.document
    items = [item for item in links.items if is_attachment(item.url) or is_worth_a_request(item.url)][:_MAX_JUDGED]
    settings_ = [links.settings.get(item.url, Setting("", in_menu=False)) for item in items]
    # A listing is as relevant as its headlines.
    headlines = "\n".join(item.title for item, setting in zip(items, settings_, strict=True) if not setting.in_menu)
    title, text = (document.title, document.text[:_MAX_CHARS]) if document else ("", headlines)
    language = (document and document.language) or detect_each([f"{title}\n{text}"])[0] or UNDETERMINED
    anchors = [f"{item.title}\n{unquote(path_of(item.url))}" for item in items]
    verdict = judge_of(brief).judge(title, text, [*anchors, *(setting.around for setting in settings_)], language)
    # A passing mention says little of a page's links, so the middle of the scale is stretched.
    source = max(verdict.relevance**2 / (verdict.relevance**2 + (1 - verdict.relevance) ** 2), _INHERITED * promise)
    own, around = verdict.snippets[: len(items)], verdict.snippets[len(items) :]
    leads = [
        Lead(item.url, item.title, float(_ANCHOR * a + _AROUND * b + _PAGE * source * (_IN_MENU if s.in_menu else 1)))
        for item, s, a, b in zip(items, settings_, own, around, strict=True)
    ]
    best = sorted(leads, key=lambda lead: -lead.promise)[:_MAX_LEADS]
    telling = frozenset(item.url for item, score in zip(items, own, strict=True) if score >= 0.5)
    return Judged(replace(reading, links=Links()), verdict.relevance, verdict.concepts, tuple(best), telling)
