"""How articles are found."""

import io
import time

import docx
import pytest

from tests.site import Reply, listing, page, rss, sitemap

FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/all.rss">'


def crawled(news, *addresses, **options):
    """The paths of the documents after a crawl, in the order of their arrival."""
    if addresses:
        news.follow(*addresses, **options)
    news.crawl()
    return ["/" + document["url"].split("/", 3)[3] for document in news.select().documents()]


def test_a_site_is_read_through_its_feed_its_sitemaps_and_its_front_page(crawling, site):
    items = [site.publish(n) for n in range(5)]
    site["/"] = listing({item["link"]: item["title"] for item in items[::2]}, FEED_LINK)
    site["/all.rss"] = rss(*items[:2])
    site["/robots.txt"] = f"Sitemap: {site.url}/index.xml"
    site["/index.xml"] = sitemap({"/a.xml.gz": "2024-03-01", "/index.xml": ""}, index=True)
    site["/a.xml.gz"] = sitemap({item["link"]: "2024-03-01" for item in items[1:4]}, zipped=True)
    assert sorted(crawled(crawling, site.url)) == [f"/news/1000{n}" for n in range(5)]
    assert len(site.paths) == len(set(site.paths))
    (source,) = crawling.sources()
    assert (source.health, source.kind, source.feeds, source.sitemaps, source.documents) == ("healthy", "site", 1, 2, 5)


def test_a_second_crawl_asks_conditionally_and_fetches_only_what_is_new(crawling, site):
    items = [site.publish(0)]
    site["/"], site["/feed"] = listing({"/x": "", "/y": ""}), rss(*items)
    crawled(crawling, site.url)
    site.visits.clear()
    site["/feed"] = rss(site.publish(1), *items)
    assert crawled(crawling) == ["/news/10000", "/news/10001"]
    assert {v.path: v.status for v in site.visits} == {"/robots.txt": 404, "/": 304, "/feed": 200, "/news/10001": 200}


def test_without_feeds_sections_are_explored_and_then_watched(crawling, site, serve_site):
    elsewhere = serve_site("127.0.0.2")
    teasers = [{(item := site.publish(n))["link"]: item["title"]} for n in range(8)]
    site["/"] = listing(
        teasers[0] | teasers[1], after=f'<a href="/world">World</a><a href="{elsewhere.url}/a-b-c-d">Ad</a>'
    )
    site["/world"] = listing(teasers[2] | teasers[3], after='<a href="/world?page=2">More</a>')
    site["/world?page=2"] = listing(teasers[4] | teasers[5])
    assert sorted(crawled(crawling, site.url)) == [f"/news/1000{n}" for n in range(6)]
    site["/world"] = listing(teasers[6] | teasers[2])
    assert crawled(crawling)[6:] == ["/news/10006"]
    assert elsewhere.visits == []


def test_a_site_whose_feed_is_broken_is_explored(crawling, site):
    site["/"] = listing({"/world": "World"}, FEED_LINK)
    site["/world"] = listing({site.publish(n)["link"]: f"Story {n}" for n in range(2)})
    assert len(crawled(crawling, site.url)) == 2


def test_a_section_in_a_sitemap_gives_its_links_and_no_document(crawling, site):
    site["/map.xml"] = sitemap({"/world": ""})
    site["/world"] = listing({site.publish(n)["link"]: f"Story {n}" for n in range(2)})
    assert sorted(crawled(crawling, f"{site.url}/map.xml")) == ["/news/10000", "/news/10001"]


def test_a_sitemap_that_dates_everything_now_is_not_all_news(open_crawling, site):
    site["/"] = listing({})
    site["/sitemap.xml"] = sitemap({site.publish(n)["link"]: time.strftime("%Y-%m-%dT%H:%M") for n in range(100)})
    assert len(crawled(open_crawling(max_archive_pages=2), site.url)) == 2


def test_an_endless_calendar_ends_at_the_depth_limit(open_crawling, site):
    site["/"] = listing({"/day?n=1": "Next", "/loop/": "Loop"})
    site.update({f"/day?n={n}": listing({f"/day?n={n + 1}": "Next", "/": "Home"}) for n in range(50)})
    site.update({"/loop" * n + "/": listing({"loop/": "Deeper", "/": "Home"}) for n in range(1, 50)})
    assert crawled(open_crawling(max_link_depth=4), site.url) == []
    assert (sum("day" in path for path in site.paths), sum("loop" in path for path in site.paths)) == (4, 2)


def test_a_backfill_goes_newest_first_back_to_its_date_and_can_be_deepened(crawling, site):
    days = {site.publish(n)["link"]: f"2024-03-0{n + 1}" for n in range(6)}
    site["/robots.txt"], site["/"] = "Sitemap: /index.xml", listing({})
    site["/index.xml"] = sitemap({"/0.xml": "2024-03-05", "/1.xml": "2024-03-06", "/old.xml": "2020-01-01"}, index=True)
    site.update({f"/{n}.xml": sitemap(dict(list(days.items())[n::2])) for n in range(2)})
    assert crawled(crawling, site.url, since="2024-03-03") == [f"/news/1000{n}" for n in (5, 4, 3, 2)]
    assert crawled(crawling, site.url, since="2024-03-02")[4:] == ["/news/10001"]
    assert "/old.xml" not in site.paths
    assert crawling.document(1)["fields"]["date_from"] == "sitemap"


@pytest.mark.parametrize("dated", [True, False])
def test_without_a_date_the_archive_is_bounded_and_news_still_arrives(open_crawling, site, dated):
    news = open_crawling(max_archive_pages=2)
    days = {site.publish(n)["link"]: f"2024-03-0{9 - n}" * dated for n in range(5)}
    site["/"], site["/sitemap.xml"] = listing({}), sitemap(days)
    assert crawled(news, site.url) == ["/news/10000", "/news/10001"]
    site["/sitemap.xml"] = sitemap(days | {site.publish(9)["link"]: time.strftime("%Y-%m-%d") * dated})
    assert crawled(news)[2:] == ["/news/10009"]


def test_sitemaps_are_followed_three_levels_deep(crawling, site):
    site.update({f"/{n}.xml": sitemap({f"/{n + 1}.xml": ""}, index=True) for n in range(1, 6)})
    crawled(crawling, f"{site.url}/1.xml")
    assert site.paths == ["/robots.txt", "/1.xml", "/2.xml", "/3.xml"]


def test_patterns_choose_articles_and_spare_the_requests(crawling, site):
    site["/feed"] = rss(*(site.publish(n, p) for n, p in enumerate(["/news/a", "/news/video/b", "/sport/c"])))
    assert crawled(crawling, f"{site.url}/feed", include="/news/", exclude="/video/") == ["/news/a"]
    assert site.paths == ["/robots.txt", "/feed", "/news/a"]


def test_files_that_an_article_links_to_become_documents(crawling, site):
    word, file = docx.Document(), io.BytesIO()
    word.add_paragraph("The report on the dam.")
    word.save(file)
    site["/r.docx"] = Reply(file.getvalue(), content_type="application/octet-stream")
    site["/r.pdf"] = Reply(
        """%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
        3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 99]/Contents 4 0 R>>endobj
        4 0 obj<</Length 48>>stream
        BT /F1 9 Tf 9 9 Td (The dam held.) Tj ET\nendstream endobj trailer<</Root 1 0 R>>"""
    )
    links = '<a href="/r.docx">Word</a> <a href="/r.pdf">PDF</a><footer><a href="/rates.pdf">Rates</a></footer>'
    site["/feed"] = rss(site.publish(0, after=links))
    assert sorted(crawled(crawling, f"{site.url}/feed")) == ["/news/10000", "/r.docx", "/r.pdf"]
    assert {"The report on the dam.", "The dam held."} < {d["text"] for d in crawling.select().documents()}
    assert "/rates.pdf" not in site.paths


def test_a_preview_shows_the_first_articles_and_stores_nothing(crawling, site):
    items = [site.publish(n) for n in range(2)]
    site["/"], site["/all.rss"] = page("Home", "", FEED_LINK), rss(*items)
    found = crawling.preview_source(site.url)
    assert [article.title for article in found.articles] == [item["title"] for item in items]
    assert (found.feeds, crawling.corpora()) == ((f"{site.url}/all.rss",), [])


def test_a_usual_place_that_was_failing_is_tried_again(crawling, site):
    site["/"], site["/feed"] = listing({}), [Reply(status=503), rss(site.publish(0))]
    assert (crawled(crawling, site.url), crawled(crawling)) == ([], ["/news/10000"])


def test_a_sitemap_may_be_served_from_another_host_than_its_pages(crawling, site, serve_site):
    site["/map.xml"] = sitemap({serve_site("127.0.0.2").publish(0)["link"]: ""})
    assert crawled(crawling, f"{site.url}/map.xml") == ["/news/10000"]


def test_two_sections_of_a_site_each_get_their_own_from_its_sitemap(crawling, site):
    site["/sitemap.xml"] = sitemap({site.publish(n, p)["link"]: "" for n, p in enumerate(["/a/1", "/b/1", "/c/1"])})
    for section in ("/a/", "/b/"):
        site[section] = listing({})
        crawling.follow(site.url + section, include=section)
    assert sorted(crawled(crawling)) == ["/a/1", "/b/1"]


def test_a_source_is_as_fresh_as_the_newest_article_that_it_has_published(crawling, site):
    site["/feed"] = rss()
    crawled(crawling, f"{site.url}/feed")
    assert crawling.sources()[0].health == "new"
    dated = '<meta property="article:published_time" content="2024-03-0{}T10:00:00+00:00">'
    items = [site.publish(n, head=dated.format(day)) for n, day in enumerate([2, 3, 1])]
    site["/feed"] = rss(*items)
    crawled(crawling)
    (source,) = crawling.sources()
    assert (source.health, source.last_article.day, source.last_title) == ("quiet", 3, items[1]["title"])
