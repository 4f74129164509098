"""One document for each article, and what it holds."""

import shutil
import time
import zlib

import pytest

from newsglass.store.records.models import Body, Document, Original
from tests.corpus import articles
from tests.site import Reply, page, redirect, rss


@pytest.fixture
def feed(site):
    """`feed(news, *items)` crawls a feed of these items and gives the corpus's documents."""

    def crawl(news, *items, home="", **options):
        site["/feed"] = rss(*items, home=home)
        news.follow(f"{site.url}/feed", **options)
        news.crawl()
        return list(news.select().documents())

    return crawl


def test_ten_items_that_share_a_guid_are_ten_articles(crawling, site, feed):
    items = [site.publish(n) | {"guid": "same"} for n in range(10)]
    notes = [{"title": f"Note {n}", "description": "No page.", "guid": "same"} for n in range(3)]
    assert len(feed(crawling, *items, *notes)) == len(feed(crawling, *notes, *items)) == 13


def test_an_article_is_one_document_however_it_is_reached(crawling, site, feed):
    item = site.publish(0, "/story", head='<link rel="canonical" href="/story">')
    site["/short"], site["/amp"] = redirect("/story?utm_source=short"), site["/story"]
    ways = ["/amp", "/story?utm_medium=rss", "/story?unheard_of=1", "/short", "/story#top"]
    assert [d["url"] for d in feed(crawling, *(item | {"link": site.url + way} for way in ways))] == [item["link"]]


def test_articles_that_all_name_one_canonical_address_stay_apart(crawling, site, feed):
    found = feed(crawling, *(site.publish(n, head='<link rel="canonical" href="/view.php">') for n in range(3)))
    assert len({document["url"] for document in found}) == 3


def test_a_changed_article_keeps_its_id_and_is_analysed_again(open_crawling, analysed_home, site, feed, tmp_path):
    news = open_crawling(analysed_home)
    item = site.publish(500, "/story") | {"guid": "g1", "pubDate": "2024-03-01"}
    first = feed(news, item)[-1]
    news.analyze()
    site["/renamed"] = site["/story"].replace(item["title"], "Zeppelin lands")
    assert (
        len(feed(news, item | {"title": "Zeppelin lands", "link": f"{site.url}/renamed", "pubDate": "2024-03-09"}))
        == 121
    )
    assert (news.status().pending, news.check()) == (1, [])
    news.analyze()
    assert [(hit.id, hit.published) for hit in news.select("zeppelin").hits()] == [(first["id"], "2024-03-01")]
    assert (news.status().pending, news.check()) == (0, [])
    news.backup(tmp_path / "backup.zip")
    news.restore(tmp_path / "backup.zip", replace=True)
    assert zlib.decompress(Original.objects.get().html).decode() == site["/renamed"]
    assert (news.crawl().added, news.select("zeppelin").count(), news.check()) == (0, 1, [])


def test_a_new_headline_in_the_feed_has_the_page_fetched_again(crawling, site, feed):
    item = site.publish(0, "/story")
    feed(crawling, item)
    site["/story"] = site["/story"].replace(item["title"], "Corrected")
    assert [(d["id"], d["title"]) for d in feed(crawling, item | {"title": "Corrected"})] == [(1, "Corrected")]


def test_the_feeds_text_stands_in_until_the_page_can_be_read(crawling, site, feed):
    item = site.publish(0, "/story") | {"description": "<p>The gist.</p>", "author": "Desk", "category": "water"}
    whole, site["/story"] = site["/story"], Reply(status=403)
    (kept,) = feed(crawling, item)
    assert (kept["text"], kept["fields"]["text_from"]) == ("The gist.", "feed")
    assert "403" in kept["fields"]["page_problem"]
    site["/story"] = whole
    (read,) = feed(crawling, item | {"description": "More."})
    assert (read["id"], read["fields"]["text_from"], read["authors"], read["tags"]) == (1, "page", ["Desk"], ["water"])
    site["/story"] = Reply(status=404)
    assert feed(crawling, item) == [read]


@pytest.mark.parametrize(
    ("head", "published", "origin"),
    [
        (
            '<meta property="article:published_time" content="2016-06-29T15:07:41+06:00">',
            "2016-06-29T15:07:41+06:00",
            "page",
        ),
        ('<meta name="date" content="2016-06-30">', "2016-06-30T09:00:00+02:00", "feed"),
        ('<meta property="article:published_time" content="2098-01-05">', "2016-06-30T09:00:00+02:00", "feed"),
        ('<script>var cookie = {expires: "2031-01-05"}</script>', "2016-06-30T09:00:00+02:00", "feed"),
    ],
)
def test_the_date_is_the_best_known_and_says_where_it_came_from(crawling, site, feed, head, published, origin):
    (document,) = feed(crawling, site.publish(0, "/2016/06/dam", head=head) | {"pubDate": "30 Jun 2016 09:00 MEST"})
    assert (document["published"], document["fields"]["date_from"]) == (published, origin)


def test_links_through_an_aggregator_are_credited_to_the_publishers(crawling, site, serve_site, feed):
    items = [serve_site(f"127.0.0.{n}").publish(n) for n in (2, 3, 4)]
    site["/out/1"] = redirect(items[0]["link"])
    site["/out/2"] = page("", "", f'<meta http-equiv="refresh" content="0; url={items[1]["link"]}">')
    links = ["/out/1", "/out/2", f"/click?url={items[2]['link']}"]
    shut = {"title": "Shut", "link": "/out/3", "description": "Gist.", 'source url="https://far.example"': "Far"}
    found = feed(crawling, *({"link": link} for link in links), shut, group="Hub")
    assert {d["source"] for d in found} == {"127.0.0.2", "127.0.0.3", "127.0.0.4", "far.example"}
    assert [source.name for source in crawling.sources() if source.groups] == ["127.0.0.1"]


def test_articles_behind_one_sign_in_page_each_keep_their_feeds_text(crawling, site, feed):
    site["/a"] = site["/b"] = redirect("/login")
    found = feed(crawling, *({"link": path, "description": f"About {path}."} for path in ("/a", "/b")))
    assert [document["text"] for document in found] == ["About /a.", "About /b."]


def test_an_undated_article_takes_its_date_from_a_feed_that_lists_it_later(crawling, site, feed):
    item = site.publish(0)
    site["/map.txt"] = item["link"]
    crawling.follow(f"{site.url}/map.txt")
    crawling.crawl()
    assert [(d["id"], d["published"]) for d in feed(crawling, item | {"pubDate": "2024-03-01"})] == [(1, "2024-03-01")]


def test_a_feed_on_another_host_takes_the_name_of_its_outlet(crawling, serve_site, feed):
    feed(crawling, serve_site("127.0.0.2").publish(0), group="North")
    assert [(s.name, s.groups, s.documents) for s in crawling.sources()] == [("127.0.0.2", ("North",), 1)]


def test_an_article_that_a_file_has_brought_is_neither_doubled_nor_overwritten(crawling, site, feed, add):
    item = site.publish(0)
    add(crawling, [articles(1)[0] | {"url": item["link"] + "/", "title": "As imported"}])
    assert [document["title"] for document in feed(crawling, item)] == ["As imported"]


def test_a_paywall_that_comes_down_later_leaves_the_article_whole(crawling, site, feed):
    item = site.publish(0, "/story")
    whole = feed(crawling, item)
    site["/story"] = page(item["title"], "This article is for subscribers. Sign in or subscribe to go on reading it.")
    assert feed(crawling, item | {"description": "Now premium."}) == whole


def test_a_feeds_full_text_is_preferred_to_a_pages_teaser(crawling, site, feed):
    story = articles(1)[0]
    site["/story"] = page(story["title"], story["text"][:120])
    (document,) = feed(crawling, {"title": story["title"], "link": "/story", "description": story["text"] * 2})
    assert document["fields"]["text_from"] == "feed"


def test_articles_behind_one_unrelated_page_each_keep_their_feeds_text(crawling, site, feed):
    site["/a"] = site["/b"] = redirect("/wall")
    site["/wall"] = page("One moment", "We and our partners use cookies to verify that you are a human being. " * 9)
    gist = "Heavy rainfall flooded several northern villages, forcing hundreds to leave."
    found = feed(crawling, *({"title": f"Flood {p}", "link": p, "description": gist} for p in ("/a", "/b")))
    assert [(d["title"], d["text"]) for d in found] == [("Flood /a", gist), ("Flood /b", gist)]


def test_an_address_that_is_reused_for_another_days_article_gives_two(crawling, site, feed):
    for number in (1, 2):
        item = site.publish(number, "/briefing") | {"pubDate": f"2024-03-0{number}"}
        feed(crawling, item)
    site["/briefing"] = site["/briefing"].replace(item["title"], "Corrected")
    found = feed(crawling, item | {"title": "Corrected"})
    assert [(d["published"], d["title"] == "Corrected") for d in found] == [("2024-03-01", False), ("2024-03-02", True)]


def test_extracting_again_mends_a_document_from_its_html_and_keeps_what_the_feed_said(crawling, site, feed):
    found = feed(crawling, *(site.publish(n) | {"pubDate": "2024-03-01", "author": "Desk"} for n in range(2)))
    site.visits.clear()
    Body.objects.filter(document_id=1).update(text="Menu Home Sport")
    Document.objects.filter(id=1).update(fingerprint=bytes(16))
    assert (crawling.reextract(), crawling.reextract()) == (1, 0)
    assert (list(crawling.select().documents()), site.visits) == (found, [])


def test_names_places_and_labels_follow_an_update(open_crawling, named_home, site, feed):
    news = open_crawling(named_home)
    start = "Мост через реку откроют весной, как и было обещано жителям. " * 3
    site["/story"] = page("Мост", f"{start}Губернатор Олег Седов приехал в Казань.")
    story = feed(news, {"link": "/story"})[-1]["id"]
    news.analyze()
    news.criteria.label("tone", {story: 1})
    assert [place["name"] for place in news.document(story)["places"]] == ["Kazan"]
    site["/story"] = page("Мост", f"{start}Он в Самаре.")
    feed(news, {"link": "/story", "title": "Мост"})
    assert news.mentions(story) == []
    news.analyze()
    document = news.document(story)
    assert ([place["name"] for place in document["places"]], document["scores"]) == (["Samara"], {"tone": 1})
    assert [document["text"][found.start : found.end] for found in news.mentions(story)] == ["Самаре"]


def test_a_line_in_every_article_is_learned_as_the_sites_boilerplate(crawling, site, feed):
    appeal = "Our journalism depends on readers like you, who value independent reporting on the life of the city."
    items = [site.publish(number) for number in range(7)]
    site.update({path: html.replace("</article>", f"<p>{appeal}</p></article>") for path, html in site.items()})
    assert sum(appeal in document["text"] for document in feed(crawling, *items)) == 4
    assert [block.content for block in crawling.kept_page(1).blocks if block.text == appeal] == [False]
    assert crawling.reextract() == 4
    assert {d["text"] for d in crawling.select().documents()} == {articles(1, start=n)[0]["text"] for n in range(7)}


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_site_named_in_the_settings_is_rendered_once(open_crawling, site, feed):
    news, text = open_crawling(render_sites=site.url), articles(1)[0]["text"]
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /private\nCrawl-delay: 0.2", content_type="text/plain")
    site["/app"] = page("Built", "", after="".join(f'<script src="/{n}.js"></script>' for n in ("private", "a", "b")))
    site["/a.js"] = Reply(f'document.querySelector("p").innerText = {text!r}', content_type="text/javascript")
    site["/b.js"] = redirect("/private/b.js")
    times = {}
    site.on_visit = lambda: times.setdefault(site.paths[-1], time.monotonic())
    assert [document["text"] for document in feed(news, {"link": "/app"})] == [text]
    assert sorted(path for path in site.paths if path.endswith(".js")) == ["/a.js", "/b.js"]
    assert abs(times["/a.js"] - times["/b.js"]) >= 0.2
    site.visits.clear()
    assert (news.reextract(), site.visits) == (0, [])
