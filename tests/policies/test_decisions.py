import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

import newsglass
from newsglass.errors import InputError, NewsglassError
from newsglass.store.records.models import LoggedDecision
from tests.corpus import articles, write_jsonl
from tests.site import Reply, listing, page, redirect


def test_groups_get_different_answers_from_one_request(policed, site):
    def action(**who):
        return policed.policy.decide(f"{site.url}/football", **who).action

    assert action(user="ANN") == action(client="10.1.9.9") == action(group="Pupils", user="bob") == "deny"
    assert action(user="bob", client="10.1.9.9") == action(client="10.1.2.3") == action(user="eve") == "allow"
    assert site.paths == ["/football"]
    assert policed.policy.decide(f"{site.url}/banks", user="ann").action == "warn"


def test_a_group_inherits_what_it_does_not_say(policed, site):
    policy = policed.policy

    def actions():
        return [policy.decide(html=site["/space"], group=name).action for name in ("everyone", "pupils", "staff")]

    policy.set_group(classes={"Space": "deny"})
    policy.set_group("staff", other="allow")
    assert actions() == ["deny", "deny", "allow"]
    policy.set_group("pupils", classes={"space": "warn"})
    policy.set_group("staff", other="inherit")
    assert actions() == ["deny", "warn", "deny"]


def test_lists_override_classes_and_nothing_is_fetched(policed, site):
    policy = policed.policy
    policy.add_addresses("deny", site.url)
    policy.add_addresses("allow", f"{site.url}/football", "pupils")
    assert policy.decide(f"{site.url}/football", user="ann").action == "allow"
    assert policy.decide(f"{site.url}/space", user="ann").action == "deny"
    assert policy.decide(f"{site.url}/football", user="ann", method="CONNECT").action == "deny"
    assert site.paths == []


def test_a_redirect_can_only_make_the_answer_stricter(policed, site):
    site.update({"/a": redirect("/space"), "/b": redirect("/football"), "/loop": redirect("/loop")})
    policed.policy.add_addresses("deny", f"{site.url}/space")
    policed.policy.add_addresses("allow", f"{site.url}/football")
    found = [policed.policy.decide(site.url + path, user="ann") for path in ("/a", "/b", "/loop")]
    assert [(one.action, one.basis) for one in found] == [("deny", "list"), ("deny", "class"), ("warn", "unreachable")]


def test_each_case_has_its_default(policed, site):
    site.update({"/odd": page("Zebra", "Quixotic zebras yodel."), "/a.zip": Reply("PK", 200, "application/zip")})

    def answers():
        found = [policed.policy.decide(site.url + path, user="ann") for path in ("/odd", "/gone", "/a.zip")]
        return {one.basis: one.action for one in found}

    assert answers() == {"unknown": "allow", "unreachable": "warn", "files": "allow"}
    policed.policy.set_group(unknown="deny", unreachable="allow", files="warn")
    assert answers() == {"unknown": "deny", "unreachable": "allow", "files": "warn"}


def test_teasers_do_not_decide_a_pages_class(policed, site):
    teasers = {f"/{row['id']}": row["title"] for row in articles(12, subjects=["football"])}
    site.publish(203, "/mixed", after=f"<aside>{listing(teasers)}</aside>")
    assert policed.policy.decide(f"{site.url}/mixed").label == "space"


def test_no_credential_is_sent_or_kept_and_no_form_is_replayed(policed, site):
    site["/"] = site["/football"]
    secret = site.url.replace("//", "//ann:s3cret@") + "/space?id=7&access_token=s3cret&code=s3cret&zipcode=1"
    policed.policy.decide(secret, log=True)
    for method in ("POST", "DELETE", "CONNECT"):
        decision = policed.policy.decide(f"{site.url}/order?n=1", user="ann", method=method)
        assert (decision.action, decision.judged) == ("deny", "site")
    assert site.paths == ["/space?id=7&zipcode=1", "/"]
    assert not any(visit.headers["Authorization"] or visit.headers["Cookie"] for visit in site.visits)
    assert [one.url for one in policed.policy.log()] == [f"{site.url}/space?id=7&zipcode=1"]


def test_the_guard_holds(open_crawling, policed_home, site):
    decision = open_crawling(policed_home, private_networks="").policy.decide(site.url)
    assert (decision.basis, site.paths) == ("unreachable", [])
    assert "NEWSGLASS_PRIVATE_NETWORKS" in decision.reason


def test_a_slow_site_is_given_up_on_and_the_cache_expires(open_crawling, policed_home, site):
    policy = open_crawling(policed_home, policy_fetch_seconds=0.3, policy_cache_seconds=0).policy
    site["/"] = [Reply(seconds=1), Reply("PK", 200, "application/zip")]
    assert [policy.decide(site.url).basis for _ in range(2)] == ["unreachable", "files"]


def test_supplied_html_never_speaks_for_an_address(policed, site):
    url = f"{site.url}/football"
    assert [policed.policy.decide(url, site["/space"]).cached for _ in range(2)] == [False, True]
    assert policed.policy.decide(url).label == "football"


def test_many_askers_share_one_request(policed, site):
    site["/slow"] = Reply(site["/football"], seconds=0.2)
    with ThreadPoolExecutor(8) as pool:
        assert {one.label for one in pool.map(policed.policy.decide, [f"{site.url}/slow"] * 8)} == {"football"}
    assert site.paths == ["/slow"]


def test_the_policy_follows_its_classifier_and_keeps_it(policed, site, tmp_path, monkeypatch):
    monkeypatch.setattr("newsglass.policies.judge._STALE_SECONDS", 0)
    url = f"{site.url}/football"
    assert policed.policy.decide(url, user="ann").action == "deny"
    with pytest.raises(InputError, match="policy"):
        policed.classifiers.remove("subjects")
    rows = [row | {"kinds": f"{row['subject']};news"} for row in articles(80)]
    rows = [row | {"kinds": "space"} if row["subject"] == "space" else row for row in rows]
    card = policed.classifiers.train(
        "subjects", write_jsonl(tmp_path / "rows.jsonl", rows), label="kinds", separator=";", seconds=1
    )
    policed.policy.set_group("staff", classes={"news": "warn", "football": "allow"})
    policed.policy.set_group("pupils", classes={"news": "warn"})
    found = [policed.policy.decide(url, user=user) for user in ("ann", "bob")]
    assert [(one.action, one.label, one.cached) for one in found] == [
        ("deny", "football", False),
        ("warn", "news", True),
    ]
    (policed.home / "models" / card.file).unlink()
    policed.policy.add_addresses("allow", f"{site.url}/space")
    assert policed.policy.decide(f"{site.url}/space").action == "allow"
    with pytest.raises(NewsglassError, match="damaged"):
        policed.policy.decide(url)
    policed.remove()


def test_the_log_is_searched_limited_and_written_on_closing(open_crawling):
    news = open_crawling(policy_log_rows=3)
    news.policy.add_addresses("deny", "games.example")
    for number, host in enumerate(["a", "games", "b", "games"]):
        news.policy.decide(f"{host}.example/{number}", user=f"user{number}\ud800", log=True)
    news.close()
    with newsglass.open(news.home) as again:
        assert [one.url[-1] for one in again.policy.log()] == ["3", "2", "1"]
        assert [one.url[-1] for one in again.policy.log("deny", search="example/1")] == ["1"]
        LoggedDecision.objects.filter(action="deny").update(at=timezone.now() - timedelta(days=31))
        assert len(again.policy.log()) == LoggedDecision.objects.count() == 1


def test_a_refused_edit_changes_nothing(policed):
    policy, before = policed.policy, policed.policy.groups()
    for edit, message in [
        (lambda: policy.set_group("new", "Ann"), "already in the group pupils"),
        (lambda: policy.set_group("new", "10.1.*.*"), "network"),
        (lambda: policy.set_group("new", classes={"futbol": "deny"}), "It has .*football"),
        (lambda: policy.set_group("new", unknown="block"), "not an action"),
        (lambda: policy.set_group(" "), "name"),
        (lambda: policy.add_addresses("deny", "a.example\nnot one"), "Line 2"),
        (lambda: policy.add_addresses("deny", "a.example", "nobody"), "no group"),
        (lambda: policy.remove_group("everyone"), "cannot be removed"),
        (lambda: policy.use("none"), "no classifier"),
        (lambda: policy.decide(), "Give an address"),
    ]:
        with pytest.raises(InputError, match=message):
            edit()
    assert policy.groups() == before


def test_the_commands(policed, site, tmp_path, command, printed):
    def run(*arguments, **options):
        return printed("policy", *arguments, **options)

    shown = command("policy", "group", "pupils", "--member=cy", "--drop=ann", "--deny=space", "--inherit=banks").stdout
    assert shown == "pupils\n  members: 10.1.0.0/16, cy\n  deny: football, space\n"
    assert run("check", f"{site.url}/space", "--user", "cy").startswith("deny\tpupils")
    assert json.loads(run("check", "--html", "-", "--json", input=site["/banks"]))["label"] == "banks"
    (tmp_path / "list.txt").write_text("# Игры\r\nигры.рф\r\nb.example\r\n", encoding="utf-16")
    run("list", "deny", "--file", tmp_path / "list.txt")
    run("list", "warn", "b.example", "c.example")
    run("unlist", "http://www.c.example/")
    assert run("list") == f"warn\tb.example\ndeny\t{'игры.рф'.encode('idna').decode()}\n"
    run("remove", "staff")
    assert [group["name"] for group in json.loads(run("show", "--json"))["groups"]] == ["everyone", "pupils"]
    policed.policy.decide("b.example", user="cy", log=True)
    assert "\tcy\twarn\tpupils\thttps://b.example/" in run("log")
    assert run("log", "--clear") == ""
