"""Pausing, stopping, killing and scheduling."""

import multiprocessing
import random
import subprocess
import sys
import threading
import time

import psutil

import newsglass
from tests.site import listing, rss, sitemap


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def crawl_in(home):
    newsglass.open(home).crawl()


def test_a_crawl_killed_at_ten_random_moments_ends_with_every_article_once(crawling, serve_site):
    sites, expected, rng = [serve_site(f"127.0.0.{n}") for n in (1, 2)], [], random.Random(1)
    for site in sites:
        items = [site.publish(n) for n in range(45)]
        expected += [item["link"] for item in items]
        site["/robots.txt"] = "User-agent: *\nDisallow: /private\nSitemap: /map.xml"
        site["/"], site["/feed"] = (
            listing({"/private/a": "", "/private/b-c-d-e": ""}),
            rss(*items[:30], {"link": "/private/c"}),
        )
        site["/map.xml"] = sitemap({item["link"]: "" for item in items[20:]})
        crawling.follow(site.url)
    # Where it can, each crawler is forked from a process that has paid for the imports.
    processes = multiprocessing.get_context(multiprocessing.get_all_start_methods()[-1])
    processes.set_forkserver_preload([__name__, "tests.pipeline.crawling.warming"])
    for kill in range(10):
        crawler = processes.Process(target=crawl_in, args=[crawling.home])
        moment = sum(len(site.visits) for site in sites) + rng.randint(2, 8) + kill
        crawler.start()
        while sum(len(site.visits) for site in sites) < moment and crawler.is_alive():
            time.sleep(0.001)
        time.sleep(rng.random() / 100)
        crawler.kill()
        crawler.join()
        assert crawler.exitcode != 1
    assert crawling.status().documents < len(expected)
    crawling.crawl()
    assert sorted(document["url"] for document in crawling.select().documents()) == sorted(expected)
    assert not [path for site in sites for path in site.paths if "private" in path]
    assert crawling.check() == []


def test_a_crawl_waits_while_paused_and_ends_when_stopped(open_crawling, site):
    news = open_crawling(crawl_delay=0.05)
    site["/feed"] = rss(*(site.publish(n) for n in range(30)))
    news.follow(f"{site.url}/feed")
    stages = []
    crawl = threading.Thread(target=news.crawl, args=[lambda stage, done: stages.append(stage)])
    crawl.start()
    wait_for(lambda: site.visits)
    assert news.control_crawl("pause").actions == ("resume", "stop")
    wait_for(lambda: stages.count("Paused") > 1)
    seen = len(site.visits)
    assert news.crawl().state == "paused"
    time.sleep(0.2)
    assert len(site.visits) == seen
    news.control_crawl("resume")
    wait_for(lambda: len(site.visits) > seen)
    assert news.control_crawl("stop").actions == ("start",)
    crawl.join()
    assert news.status().documents < 30
    news.crawl()
    assert (news.status().documents, news.crawl_status().state) == (30, "on")


def test_a_source_can_be_removed_during_its_crawl(crawling, site):
    site["/feed"] = rss(*(site.publish(n) for n in range(30)))
    crawling.follow(f"{site.url}/feed")
    site.on_visit = lambda: len(site.visits) == 10 and crawling.unfollow("127.0.0.1")
    crawling.crawl()
    assert (len(site.visits), crawling.crawl_status().waiting, crawling.check()) == (10, 0, [])


def test_a_corpus_can_be_removed_during_its_crawl(crawling, site):
    site["/feed"] = rss(*(site.publish(n) for n in range(30)))
    crawling.follow(f"{site.url}/feed")
    site.on_visit = lambda: len(site.visits) == 5 and crawling.remove()
    crawling.crawl()
    assert (len(site.visits), crawling.corpora()) == (5, [])


def test_a_page_is_read_again_when_its_worker_dies(open_crawling, site):
    news, before = open_crawling(workers=2), set(psutil.Process().children())
    site["/feed"] = rss(site.publish(0), site.publish(1))
    news.follow(f"{site.url}/feed")

    def kill_the_workers():
        for child in set(psutil.Process().children()) - before if len(site.visits) == 4 else ():
            if "popen_loky" in " ".join(child.cmdline()):
                child.kill()

    site.on_visit = kill_the_workers
    assert news.crawl().added == 2
    assert len(site.visits) > 4


def test_run_gives_a_new_article_topics_while_a_backfill_goes_on(open_crawling, analysed_home, site):
    news = open_crawling(analysed_home, poll_seconds=1, crawl_delay=0.3)
    site["/"], site["/feed"] = listing({}), rss(site.publish(200))
    site["/sitemap.xml"] = sitemap({site.publish(n)["link"]: "2024-03-01" for n in range(300, 1300)})
    line = [sys.executable, "-m", "newsglass", "--home", news.home, "run", site.url, "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            wait_for(lambda: "/news/10300" in site.paths)
            site["/feed"] = rss(site.publish(7777))
            wait_for(lambda: news.select("7777").count())
        finally:
            server.terminate()
        assert "Traceback" not in server.communicate(timeout=60)[1]
    assert next(news.select("7777").documents())["topics"]
    assert news.crawl_status().waiting > 100
