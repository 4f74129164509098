import gzip
import json

import pytest

from newsglass.collect.web.exchange import Response
from newsglass.collect.web.reading import read_response
from newsglass.collect.web.robots import Robots, robots_text
from newsglass.settings import Settings
from tests.corpus import articles
from tests.site import listing, page, rss, sitemap

URL = "https://news.example/here/now"
STORY = articles(1)[0]["text"]
RUSSIAN = "Вчера вечером река вышла из берегов и затопила несколько улиц. Жителей вывезли на лодках в соседнее село."
JAPANESE = "昨夜、川の水があふれて町の通りが水につかりました。住民はボートで隣の村へ避難しています。けが人はいません。"


def read(body, content_type="", **settings):
    body = body.encode() if isinstance(body, str) else body
    return read_response(Response(URL, 200, body, content_type), Settings(**settings))


@pytest.mark.parametrize("start", ['\n<?xml version="1.0" encoding="utf-8"?>', '<?xml version="1.0"?>', ""])
def test_a_broken_feed_gives_all_its_items_with_the_intended_text(start):
    titles = [
        "AT&T & Co",
        "a&nbsp;b &laquo;c&raquo;",
        "bell\x07 &#8;rung",
        "Река <![CDATA[& море]]>",
        "1 &lt; 2",
        "Сбой?",
    ]
    items = "".join(f"<item><title>{t}</title><link>/a?n={n}&copy=1</link></item>" for n, t in enumerate(titles))
    body = f"{start}<rss><channel>{items}</channel></rss>".encode()
    feed = read(body.replace("й?".encode(), "й".encode() + b"\xff"), "text/html")
    assert [i.title for i in feed.items] == ["AT&T & Co", "a b «c»", "bell rung", "Река & море", "1 < 2", "Сбой\ufffd"]
    assert feed.items[1].url == "https://news.example/a?n=1&copy=1"


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2016/6/29 15:07:41", "2016-06-29T15:07:41+00:00"),
        ("Wed, 29 Jun 2016 15:07:41 MEST", "2016-06-29T15:07:41+02:00"),
        ("2016-06", None),
    ],
)
def test_a_feeds_dates_are_read_and_never_completed(written, meant):
    assert read(rss({"link": "/a", "pubDate": written}).body).items[0].published == meant


def test_atom_and_json_feeds_give_the_same_item():
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Dam</title><link href="/a"/><id>1</id>
        <published>2024-03-01T10:00:00+05:00</published><author><name>Desk</name></author><category term="water"/>
        <content type="html">&lt;p&gt;One.&lt;/p&gt;&lt;p&gt;Two.&lt;/p&gt;</content></entry></feed>"""
    entry = {"id": 1, "url": "/a", "title": "Dam", "content_html": "<p>One.</p><p>Two.</p>", "tags": ["water"]}
    entry |= {"date_published": "2024-03-01T10:00:00+05:00", "authors": [{"name": "Desk"}]}
    (item,) = read(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [entry, 7]})).items
    assert read(atom).items == (item,)
    assert (item.text, item.authors, item.tags) == ("One.\nTwo.", ("Desk",), ("water",))


def test_an_entity_is_neither_expanded_nor_fetched(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    feed = read(f"{doctype}<rss><channel><item><title>a &e;</title><link>/a</link></item></channel></rss>")
    assert feed.items[0].title.startswith("a &e")


@pytest.mark.parametrize("zipped", [False, True])
def test_a_sitemap_gives_each_address_once_whatever_its_faults(zipped):
    found = read(sitemap({"/a": "2024-03-01", "/b?x=1&y=2": "yesterday", URL: "", "/a/": ""}, zipped=zipped).body)
    assert [(item.url[20:], item.modified) for item in found.items] == [("/a", "2024-03-01"), ("/b?x=1&y=2", None)]


def test_sitemaps_stop_at_their_limits():
    assert read("\n".join(f"https://news.example/{n}" for n in range(4)), max_sitemap_urls=3).cut
    assert "NEWSGLASS_MAX_SITEMAP_BYTES" in read(gzip.compress(bytes(10**6)), max_sitemap_bytes=1000).problem


@pytest.mark.parametrize(
    ("encoding", "named", "text"),
    [
        *((encoding, named, RUSSIAN) for encoding in ("windows-1251", "koi8-r", "cp866") for named in (encoding, "")),
        ("mac_cyrillic", "x-mac-cyrillic", RUSSIAN),
        ("shift_jis", "shift_jis", JAPANESE),
        ("shift_jis", "", JAPANESE),
    ],
)
def test_a_legacy_encoding_gives_the_right_text(encoding, named, text):
    html = page(text[:11], text, head=f'<meta charset="{named}">' if named else "")
    assert text in read(html.encode(encoding), "text/html").document.text


def test_a_section_gives_links_and_a_short_story_beside_teasers_gives_a_document():
    teasers = {f"/story/{n}": f"Headline of the story number {n}" for n in range(12)}
    section = read(listing(teasers))
    assert (section.document, len(section.links.items)) == (None, 12)
    assert STORY in read(page("Dam", STORY, after=listing(teasers).partition("</h1>")[2])).document.text


def test_a_short_story_keeps_its_lead_and_each_paragraph_once_and_drops_the_cookie_notice():
    lead, first, second = "The dam held through the night, officials said.", *STORY.split(". ", 1)
    notice = f'<div id="cookie-notice"><p>{"We and our partners use cookies to measure visits. " * 20}</p></div>'
    html = page("Dam", f"{first}\n{second}", after=notice).replace("</h1>", f'</h1><p class="teaser">{lead}</p>')
    text = read(html).document.text
    assert [text.count(part) for part in (lead, first, second, "cookies")] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    ("canonical", "meant"),
    [("/story", "https://news.example/story"), ("/", URL), ("/here/", URL), ("https://other.example/story", URL)],
)
def test_a_canonical_address_is_believed_only_within_reason(canonical, meant):
    assert read(page("Dam", STORY, f'<link rel="canonical" href="{canonical}">')).document.url == meant


@pytest.mark.parametrize("body", [b"", b"\x00\x01", b"%PDF-1.4 cut", b"PK\x03\x04", b"\x1f\x8bxx", b"{", b"[1]"])
def test_what_cannot_be_read_says_so(body):
    assert read(body).problem


def test_robots_rules_go_by_the_longest_match_for_our_own_group():
    text = (
        "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: newsglass\nDisallow: /a\nAllow: /a/open\nDisallow: /*.pdf$\n"
    )
    robots = Robots(robots_text(Response(URL, 200, f"{text}Disallow: /".encode()), len(text) + 13))
    paths = ("/", "/a/b", "/a/open/b", "/x.pdf", "/x.pdf?p")
    assert [robots.allows(f"https://news.example{path}") for path in paths] == [True, False, True, False, True]


@pytest.mark.parametrize(("agent", "is_ours"), [("news", False), ("Newsglass-Bot", False), ("NEWSGLASS/0.1", True)])
def test_a_robots_group_is_ours_only_by_our_whole_name(agent, is_ours):
    robots = Robots(f"User-agent: {agent}\nAllow: /\n\nUser-agent: *\nDisallow: /\nCrawl-delay: 99999999")
    assert (robots.allows("https://a.example/x"), robots.delay) == (is_ours, 0 if is_ours else 86_400)
