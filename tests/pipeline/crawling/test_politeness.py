import threading
from itertools import pairwise

import pytest
from django.db import connection

from newsglass.pipeline.crawling import pacing
from newsglass.store.records.links import host_id
from tests.site import Reply, redirect, rss


def follow(news, site, *items):
    site["/feed"] = rss(*items)
    news.follow(f"{site.url}/feed")


def gaps(site):
    return [later.started - earlier.ended for earlier, later in pairwise(site.visits)]


def test_a_disallowed_path_is_not_requested_even_through_a_redirect(crawling, site):
    site["/robots.txt"], site["/rules"] = redirect("/rules"), "User-agent: *\nDisallow: /private"
    site["/out"] = redirect("/private/b")
    follow(crawling, site, site.publish(0), site.publish(1, "/private/a"), {"link": "/out"})
    summary = crawling.crawl()
    assert summary.outcomes == {"polled": 1, "added": 1, "disallowed": 2}
    assert str(summary) == "1 added, 1 check for news, 2 disallowed by robots.txt"
    assert not [path for path in site.paths if "private" in path]


def test_a_failing_robots_file_defers_the_host(crawling, site):
    site["/robots.txt"] = [Reply(status=503), Reply(status=403)]
    follow(crawling, site, site.publish(0))
    assert (crawling.crawl().added, site.paths) == (0, ["/robots.txt"])
    assert crawling.sources()[0].health == "failing"
    assert "robots.txt" in crawling.sources()[0].last_error
    assert (crawling.crawl().added, crawling.sources()[0].health) == (1, "healthy")


def test_two_crawlers_share_the_work_and_keep_to_one_request_at_a_time_and_the_delay(crawling, site):
    site["/robots.txt"] = "User-agent: *\nCrawl-delay: 0.05"
    follow(crawling, site, *(site.publish(n) for n in range(8)))

    def crawl():
        crawling.crawl()
        connection.close()

    other = threading.Thread(target=crawl)
    other.start()
    crawling.crawl()
    other.join()
    assert crawling.status().documents == sum("news" in path for path in site.paths) == 8
    assert min(gaps(site)) >= 0.05


def test_a_failing_page_is_tried_again_and_a_slow_one_holds_up_nothing(open_crawling, site):
    news = open_crawling(fetch_seconds=1.5)
    items = [site.publish(n, f"/{n}") for n in range(4)]
    site["/0"] = [Reply(status=429, headers={"Retry-After": "1"}), site["/0"]]
    site["/1"], site["/2"] = Reply(status=500), [Reply(seconds=3), site["/2"]]
    follow(news, site, *items)
    assert news.crawl().outcomes == {"polled": 1, "added": 2, "failed": 2}
    assert gaps(site)[site.paths.index("/0")] >= 1
    assert (site.paths.count("/1"), news.crawl().added) == (3, 1)


def test_a_long_retry_after_holds_for_the_next_crawl_too(crawling, site):
    site["/a"] = Reply(status=503, headers={"Retry-After": "3600"})
    follow(crawling, site, {"link": "/a"})
    assert crawling.crawl().waiting == 1
    crawling.crawl()
    assert site.paths == ["/robots.txt", "/feed", "/a"]


def test_redirects_end_at_the_limit(crawling, site):
    site.update({f"/{n}": redirect(f"/{n + 1}") for n in range(20)})
    follow(crawling, site, {"link": "/0"})
    assert "NEWSGLASS_MAX_REDIRECTS" in str(crawling.crawl().problems)
    assert site.paths[2:] == [f"/{n}" for n in range(6)]


def test_a_redirect_does_not_lead_past_the_guard(open_crawling, site, serve_site):
    news, hidden = open_crawling(private_networks="127.0.0.1/32"), serve_site("127.0.0.2")
    site["/out"] = redirect(hidden.publish(0)["link"])
    follow(news, site, {"link": "/out"}, hidden.publish(1))
    assert news.crawl().outcomes["refused"] == 2
    assert "NEWSGLASS_PRIVATE_NETWORKS" in news.sources()[0].last_error
    assert hidden.visits == []


def test_credentials_go_to_their_own_host_alone_and_are_never_shown(crawling, site, serve_site):
    other = serve_site("127.0.0.2")
    site["/feed"] = rss(site.publish(0), other.publish(1), {"link": "/gone"})
    crawling.follow(site.url.replace("//", "//desk:s3cret@") + "/feed")
    shown = [crawling.crawl(), crawling.sources(), list(crawling.select().documents())]
    assert site.visits[1].headers["Authorization"] == "Basic ZGVzazpzM2NyZXQ="
    assert [visit.headers["Authorization"] for visit in other.visits] == [None, None]
    assert "s3cret" not in repr(shown)


def test_another_spelling_of_an_address_does_not_take_its_password_to_http(crawling, site):
    secure = site.url.replace("http:", "https:")
    crawling.follow(secure.replace("//", "//desk:s3cret@") + "/feed")
    assert crawling.follow(f"{site.url}/feed").known == 1
    assert crawling.sources()[0].url == f"{secure}/feed"


def test_a_feed_whose_items_all_change_at_every_poll_has_only_new_headlines_fetched_again(crawling, site):
    items = [{"title": f"Story {n}", "link": f"/{n}"} for n in range(10)]
    for minutes in (1, 2):
        site.visits.clear()
        items[0]["title"] += "!"
        follow(crawling, site, *(item | {"description": f"{minutes} minutes ago"} for item in items))
        crawling.crawl()
    assert site.paths == ["/robots.txt", "/feed", "/0"]


def test_a_host_is_the_same_with_www(crawling):
    assert host_id("https://www.a.example/") == host_id("http://a.example/x") != host_id("https://b.a.example/")


@pytest.mark.parametrize(("publishes_every", "least", "most"), [(30, 60, 60), (1200, 100, 900), (10**6, 1800, 1800)])
def test_polling_settles_near_the_pace_of_a_source(publishes_every, least, most):
    now, interval = 0, 60
    for _ in range(100):
        news = (now + interval) // publishes_every > now // publishes_every
        now, interval = now + interval, pacing.next_interval("feed", interval, news, 60)
    assert least <= interval <= most
