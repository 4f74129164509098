import json
import time

import pytest

from newsglass.errors import InputError
from tests.corpus import articles
from tests.site import Reply, listing, page, redirect, rss

SPACE = "space\n  rocket\n  orbit\n  satellite\n  astronaut\n  telescope\n  capsule\n  planet\n  comet"


def story(subject, number, links=None):
    (article,) = articles(1, start=number, subjects=[subject])
    anchors = "".join(f'<li><a href="{href}">{text}</a></li>' for href, text in (links or {}).items())
    return page(f"{article['title']} {number}", article["text"], after=f"<aside><ul>{anchors}</ul></aside>")


@pytest.fixture
def news(crawling):
    crawling.ontologies.write("space", SPACE)
    return crawling


def crawl(news, address, **budget):
    return news.focus.run(news.focus.start("space", address, **budget).id)


def test_the_best_links_go_first_across_sites_and_only_relevant_pages_are_kept(news, site, serve_site):
    other = serve_site("127.0.0.2")
    dull = {f"/dull/{number}": "Read more" for number in range(20)}
    site["/"] = listing(dull | dict.fromkeys(["/secret", "/misleading", f"{other.url}/moved"], "A rocket in orbit"))
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /secret", content_type="text/plain")
    site.update({path: story("banks", number) for number, path in enumerate([*dull, "/misleading"])})
    other["/moved"] = redirect("/news/10001")
    other["/news/10001"] = story("space", 1, {"/news/10002": "Next"})
    other["/news/10002"] = [Reply(status=503), story("space", 2)]
    told = []
    started = news.focus.start("space", site.url)
    done = news.focus.run(started.id, on_top=lambda place, result: told.append(result.url))
    assert (done.state, done.reason, done.waiting) == ("ended", "No links were left.", 0)
    assert done.outcomes == {"listing": 1, "disallowed": 1, "added": 2, "irrelevant": 21, "failed": 1}
    assert "/secret" not in site.paths
    assert site.paths[:3] == ["/robots.txt", "/", "/misleading"]
    results = news.focus.results(done.id)
    assert sorted(told) == sorted(result.url for result in results) == [f"{other.url}/news/1000{n}" for n in (1, 2)]
    assert results[0].relevance >= results[1].relevance >= 0.5
    assert set(results[0].concepts) < set(SPACE.split())
    assert (news.status().documents, news.crawl_status().following) == (2, 0)
    # A second crawl visits the same pages, and finds the same documents.
    again = crawl(news, f"{other.url}/news/10001")
    assert (again.found, again.reason, news.status().documents) == (2, "No links were left.", 2)


@pytest.mark.parametrize(
    ("budget", "found", "reason"),
    [
        ({"patience": 2}, 1, "No links were left."),
        ({"patience": 1}, 0, "No links were left within 1 irrelevant pages in a row."),
        ({"depth": 2}, 0, "No links were left within a depth of 2."),
        ({"pages": 3}, 0, "It used its budget of 3 pages."),
    ],
)
def test_it_passes_through_irrelevant_pages_within_its_limits(news, site, budget, found, reason):
    site.update({f"/{number}": story("banks", number, {f"/{number + 1}": "Next"}) for number in range(3)})
    site["/3"] = story("space", 3)
    done = crawl(news, f"{site.url}/0", **budget)
    assert (done.found, done.reason) == (found, reason)
    assert ("/3" in site.paths) == bool(found)


def test_an_article_that_it_updates_stays_with_its_source(news, site):
    site["/feed"], site["/1"] = rss({"title": "Rocket", "link": f"{site.url}/1"}), story("space", 1)
    news.follow(f"{site.url}/feed", name="Herald")
    news.crawl()
    site["/1"] = story("space", 2)
    assert crawl(news, f"{site.url}/1").outcomes["updated"] == 1
    from newsglass.store.records.models import Document

    assert [document.source.name for document in Document.objects.all()] == ["Herald"]


def test_a_pause_loses_nothing_and_other_crawling_leaves_its_links_alone(news, site):
    site["/feed"] = rss(*({"title": "Rocket", "link": f"{site.url}/{number}"} for number in range(30)))
    site.update({f"/{number}": story("space", number) for number in range(30)})
    site["/other"] = rss()
    started = news.focus.start("space", f"{site.url}/feed", threshold=0.1)
    site.on_visit = lambda: time.sleep(0.02)
    paused = news.focus.run(started.id, on_top=lambda *_: news.focus.control(started.id, "pause"))
    assert paused.state == "paused"
    assert 0 < paused.found < 30 <= paused.found + paused.waiting
    news.follow(f"{site.url}/other")
    assert (news.crawl().added, news.focus.get(started.id).waiting) == (0, paused.waiting)
    news.focus.control(started.id, "resume")
    assert news.focus.run(started.id).found == 30
    assert site.paths.count("/7") == 1
    with pytest.raises(InputError, match="has ended"):
        news.focus.control(started.id, "resume")
    news.ontologies.remove("space")
    assert (news.focus.all(), news.status().documents) == ([], 30)


def test_it_ends_on_time_or_when_stopped(news, site):
    site["/slow"] = Reply(story("space", 1), seconds=1)
    assert "its time" in crawl(news, f"{site.url}/slow", minutes=0.002).reason
    started = news.focus.start("space", f"{site.url}/slow")
    stopped = news.focus.run(started.id, lambda *_: len(site.paths) > 2 and news.focus.control(started.id, "stop"))
    assert (stopped.reason, stopped.found) == ("It was stopped.", 0)


def test_the_guard_applies_and_the_reason_names_it(open_crawling, site):
    news = open_crawling(private_networks="")
    news.ontologies.write("space", SPACE)
    done = crawl(news, site.url)
    assert done.reason.startswith("No start address could be read.")
    assert "NEWSGLASS_PRIVATE_NETWORKS" in done.reason
    assert site.visits == []


def test_new_top_results_go_to_the_channels_once(news, site):
    site["/feed"] = rss(*({"title": "Rocket", "link": f"{site.url}/{number}"} for number in range(12)))
    site.update({f"/{number}": story("space", number) for number in range(12)})
    news.channels.add("Desk", f"{site.url}/hook")
    with pytest.raises(InputError, match="Nobody"):
        news.focus.start("space", site.url, "Nobody")
    done = crawl(news, f"{site.url}/feed", channels="Desk", threshold=0.1)
    news.focus.run(done.id)
    from newsglass.store.records.models import Delivery

    (message,) = Delivery.objects.all()
    best = news.focus.results(done.id, 10)
    assert [found["url"] for found in message.data["top"]] == [result.url for result in best]
    assert best[0].title in message.text
    assert f"/ontologies/crawls/{done.id}?" in message.data["link"]


def test_bad_requests_start_nothing(news, site):
    for address, budget in (([], {}), ("file:///x", {}), (site.url, {"pages": 0}), (site.url, {"threshold": 2})):
        with pytest.raises(InputError):
            news.focus.start("space", address, **budget)
    assert news.focus.all() == []


def test_the_commands_start_pause_and_resume(crawling, site, tmp_path, printed):
    def run(*arguments):
        return [json.loads(row) for row in printed("focus", *arguments, "--json").splitlines()]

    site["/1"] = story("space", 1)
    (tmp_path / "space.txt").write_text(SPACE)
    assert run("start", tmp_path / "space.txt", f"{site.url}/1", "--detach")[0]["ontology"] == "space"
    assert run("pause", 1)[0]["state"] == "paused"
    assert [result["url"] for result in run("resume", 1)] == [f"{site.url}/1"]
    assert run("list")[0]["reason"] == "No links were left."
