import json
from datetime import date

import pytest

from newsglass.errors import InputError, NotFoundError
from tests.site import rss

OPML = """<?xml version="1.0" encoding="windows-1251"?><opml><body><outline text="Север">
    <outline text="The "Daily" <b>& Co" xmlUrl="https://a.example/rss?x=1&y=2"/></outline>
    <outline text="B" htmlUrl="https://www.b.example"/></body></opml>"""


def followed(news):
    return [(source.name, source.url, source.groups) for source in news.sources()]


def test_opml_gives_addresses_and_its_folders_give_groups(workspace, tmp_path):
    (tmp_path / "list.xml").write_text(OPML, encoding="cp1251")
    assert workspace.follow(tmp_path / "list.xml", group="All").added == 2
    assert followed(workspace) == [
        ("a.example", "https://a.example/rss?x=1&y=2", ("All", "Север")),
        ("b.example", "https://www.b.example/", ("All",)),
    ]
    assert workspace.follow(str(tmp_path / "list.xml")).known == 2


@pytest.mark.parametrize(
    "text",
    [
        "name,url,group,since\nAlpha,a.example,North,2024-03-01\nBad,not an address,,\n",
        "Наши источники\n\nНазвание;Сайт;Страна;since\r\nAlpha;https://a.example;North;01.03.2024\r\nBad;ftp://b;;\r\nAlpha;a.example;;\r\n",
    ],
)
def test_a_table_gives_names_groups_and_dates_and_a_bad_row_loses_only_itself(workspace, tmp_path, text):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8-sig", newline="")
    (rejection,) = workspace.follow(tmp_path / "list.csv").rejected
    assert rejection.startswith("list.csv, row")
    assert followed(workspace) == [("Alpha", "https://a.example/", ("North",))]
    assert workspace.sources()[0].since == date(2024, 3, 1)


@pytest.mark.parametrize(
    "text",
    [
        '[{"url": "a.example"}, {"url": "b.example"}]',
        "a.example\nb.example\n",
        "https://a.example\n\nhttps://b.example",
    ],
)
def test_a_plain_list_needs_no_header(workspace, tmp_path, text):
    (tmp_path / "list.txt").write_text(text)
    assert workspace.follow(tmp_path / "list.txt").added == 2


@pytest.mark.parametrize(("text", "message"), [("a,b\n1,2\n", "lists no addresses"), (OPML[:-20], "incomplete")])
def test_an_unusable_list_adds_nothing(workspace, tmp_path, text, message):
    (tmp_path / "list.txt").write_text(text, encoding="cp1251")
    with pytest.raises(InputError, match=message):
        workspace.follow(tmp_path / "list.txt")
    assert workspace.corpora() == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
def test_a_private_address_is_refused_in_the_name_of_the_setting(workspace, site, host):
    with pytest.raises(InputError, match="NEWSGLASS_PRIVATE_NETWORKS"):
        workspace.follow(site.url.replace("127.0.0.1", host))


def test_groups_filter_at_once_without_an_analysis(analysed):
    for name in ("north.example", "East.Example"):
        analysed.group_source(name, ["Cold", name[0]])
    assert analysed.select(group=["cold", "n"]).count() == 80
    assert analysed.select().facet("group").rows()[0][:2] == ("Cold", 80)
    analysed.group_source("east.example", None)
    assert (analysed.select(group="Cold").count(), analysed.select(group="None").count()) == (40, 0)
    with pytest.raises(NotFoundError):
        analysed.group_source("west.example", "Cold")


def test_the_commands_add_crawl_list_and_remove(crawling, site, printed):
    site["/feed"] = rss(site.publish(0))
    assert printed("sources", "add", f"{site.url}/feed", "--group", "North").startswith("1 added")
    assert json.loads(printed("crawl", "--json"))["added"] == 1
    listed = json.loads(printed("sources", "list", "--json"))
    assert (listed["health"], listed["groups"], listed["documents"]) == ("healthy", ["North"], 1)
    assert printed("sources", "reextract") == "0 changed\n"
    printed("sources", "remove", f"{site.url}/feed")
    assert [(source.health, source.documents) for source in crawling.sources()] == [("not followed", 1)]
    crawling.follow(f"{site.url}/feed")
    assert crawling.crawl().outcomes == {"polled": 1, "unchanged": 1}
