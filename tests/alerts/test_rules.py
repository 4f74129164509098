import json
import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from newsglass.errors import InputError
from newsglass.reports.alerts.checking import check
from newsglass.store.accounts.credentials import issue_token
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.users import add_user
from newsglass.store.records import models
from tests.quiet_weeks import BEATS, ERUPTION, TODAY, ago, eruption, reports, usual_day


def told(alerts):
    return [(alert.kind, alert.at) for alert in alerts]


def test_one_event_gives_one_alert_that_explains_itself_and_is_sent_by_the_server(quiet, arrive, mailbox, hook):
    for name, receiver in {"Mail": mailbox, "Hook": hook}.items():
        quiet.channels.add(name, receiver.address)
    quiet.alerts.change_rule("All news", channels=["Mail", "Hook"])
    assert quiet.alerts.check() == []
    arrive(usual_day(0) + eruption(0))
    arrived = threading.Semaphore(0)
    mailbox.on_arrival = hook.on_arrival = lambda message: not arrived.release()
    with quiet.background_jobs():
        assert all(arrived.acquire(timeout=60) for _ in range(2))
    [alert], [mail], [posted] = quiet.alerts.raised(), mailbox.accepted, hook.accepted
    assert (alert.kind, alert.at, alert.first_source) == ("new_topic", TODAY, "South")
    assert {series["name"]: series["documents"] for series in alert.moved}["volcano"] == 12
    assert alert.words[0] == "volcano"
    assert len(alert.moved) > 3
    assert f"{alert.documents} of 48 documents" in posted["text"]
    assert posted["alert"]["top"] == alert.top
    assert mail["Subject"].startswith("New topic: Volcano <i>")
    assert "<i>" not in mail.get_body(["html"]).get_content()
    arrive(eruption(0, minute=30))
    assert quiet.alerts.check() == []


def test_a_replay_knows_only_the_past_and_tells_again_only_of_a_far_larger_day(quiet, arrive, printed):
    arrive(eruption(9, 3) + eruption(8, 3))
    before = quiet.alerts.replay()
    assert told(before) == [("new_topic", ago(9))]
    arrive(eruption(7, 24) + eruption(6, 24) + eruption(5, 10))
    after = quiet.alerts.replay()
    assert [alert.at for alert in after] == [ago(9), ago(7)]
    assert after[0] == before[0]
    assert quiet.alerts.replay(since=ago(6)) == quiet.alerts.check() == []
    assert told(quiet.select().new_topics(ago(9))) == told(before)
    first = json.loads(printed("alerts", "replay", "--json", "--kind", "new_topic").splitlines()[0])
    assert (first["kind"], first["at"], first["words"][0]) == ("new_topic", str(ago(9)), "volcano")


def test_reprints_a_new_source_and_an_outage_raise_only_the_silence(quiet, arrive):
    release = {"title": "Volcano insurance launched", "text": f"{ERUPTION} {BEATS['arts']}", "language": "en"}
    copies = [release | {"source": "North", "published": f"{ago(4)}T10:{at:02}:00+00:00"} for at in range(15)]
    arrive(copies + reports(0, "Geology", ERUPTION, 30, "volcano") + usual_day(0, ["Arena"]))
    assert quiet.alerts.replay() == []
    tomorrow = timezone.now() + timedelta(days=1)
    [alert] = check(quiet._corpus, tomorrow)
    assert (alert.kind, sorted(alert.words)) == ("silent_source", ["North", "South"])
    assert check(quiet._corpus, tomorrow) == []


def test_a_selection_is_watched_for_bursts_and_tone(quiet, arrive):
    quiet.selections.save("Arts", quiet.select(" OR ".join(BEATS["arts"].split())))
    arrive(reports(3, "South", BEATS["arts"], 24, minute=5))
    [burst] = quiet.alerts.replay(saved="Arts")
    assert (burst.kind, burst.at, burst.documents) == ("burst", ago(3), 28)
    assert burst.expected == pytest.approx(4 / 12 * 36, abs=3)
    grim = "killed tragedy victims disaster dead horrific murder attack injured catastrophe"
    arrive(reports(2, "North", grim, 24))
    assert told(quiet.alerts.replay(kinds="tone")) == [("tone", ago(2))]


def test_each_new_match_is_told_once_and_a_batch_waits(quiet, arrive):
    quiet.selections.save("Fire", quiet.select("volcano"))
    arrive(eruption(1, 1))
    quiet.alerts.change_rule("All news", paused=True)
    quiet.alerts.add_rule("Each", saved="Fire", kinds="match")
    quiet.alerts.add_rule("Hourly", saved="Fire", kinds="match", batch="hourly")
    arrive(eruption(0, 1) + eruption(15, 4))
    alerts = quiet.alerts.check()
    assert [(alert.rule, alert.documents) for alert in alerts] == [("Each", 1)] * 2
    updated = models.Document.objects.filter(id=alerts[0].top[0]["id"])
    updated.update(title="Volcano erupts again")
    quiet.rebuild()
    later = check(quiet._corpus, timezone.now() + timedelta(hours=1))
    assert [(alert.rule, alert.title) for alert in later] == [("Hourly", "2 new documents in “Fire”")]
    with pytest.raises(InputError, match="alert rule"):
        quiet.selections.remove("Fire")
    assert quiet.remove() > 0


def test_late_matches_of_a_followed_source_are_told_and_fit_a_chat_but_irrelevant_ones_are_not(quiet, arrive, hook):
    quiet.selections.save("Fire", quiet.select("volcano"))
    quiet.channels.add("Hook", hook.address)
    quiet.alerts.change_rule("All news", paused=True)
    quiet.alerts.add_rule("Hourly", saved="Fire", kinds="match", batch="hourly", channels="Hook")
    north, followed = models.Source.objects.get(name="North"), timezone.now() - timedelta(days=4)
    models.Subscription.objects.create(corpus=north.corpus, source=north, url=hook.address, added=followed.timestamp())
    rows = eruption(3, 22) + eruption(6, 2)
    arrive([row | {"url": f"https://example.org/{at}/{'long-' * 40}"} for at, row in enumerate(rows)])
    assert quiet.alerts.check() == []
    quiet.selections.mark_irrelevant("Fire", models.Match.objects.first().document_id)
    [alert] = check(quiet._corpus, timezone.now() + timedelta(hours=1))
    assert (alert.documents, alert.first_source) == (21, "North")
    message = models.Delivery.objects.get()
    assert len(message.title + message.text) < 4096
    assert f"/alerts/{alert.id}?" in message.text


def test_what_is_private_stays_so_and_stops_with_its_owners_role(quiet, arrive, hook):
    user, ann = add_user("ann", Role.ANALYST), quiet.as_expert("ann")
    ann.selections.save("Fire", quiet.select("volcano"), shared=True)
    ann.channels.add("Hers", hook.address)
    ann.alerts.add_rule("Hers", saved="Fire", kinds="match", shared=True)
    quiet.alerts.add_rule("Ours", saved="Fire", kinds="match")
    quiet.alerts.change_rule("All news", channels="Hers")
    quiet.reports.create("Ours", "Fire")
    ann.selections.change("Fire", shared=False)
    arrive(eruption(0, 1))
    assert {alert.rule for alert in quiet.alerts.check()} == {"Hers"}
    assert not ann.alerts.rule("Hers").shared
    assert "is private" in quiet.alerts.rule("Ours").problem
    assert "Open alerts" in [block.title for block in ann.reports.edition("digest").blocks]
    assert "Open alerts" not in [block.title for block in quiet.reports.edition("digest").blocks]
    assert all(block.notice for block in quiet.reports.edition("Ours").blocks)
    add_user("root", Role.ADMINISTRATOR)
    with pytest.raises(InputError, match="Only its owner"):
        quiet.as_expert("root").reports.add(ann.reports.create("Open", shared=True).id, "starred")
    user.groups.update(name=Role.VIEWER.group)
    arrive(usual_day(0) + eruption(0, minute=9))
    assert [alert.rule for alert in quiet.alerts.check()] == ["All news"]
    assert not models.Delivery.objects.exists()


def test_a_rule_does_not_turn_to_another_criterion_when_its_own_is_deleted(quiet):
    quiet.criteria.create("care", scale="two-sided")
    quiet.alerts.add_rule("Only", kinds="tone", criterion="care")
    quiet.alerts.add_rule("Both", kinds=["burst", "tone"], criterion="care")
    quiet.criteria.delete("care")
    assert quiet.alerts.rule("Only").paused
    assert (quiet.alerts.rule("Both").kinds, quiet.alerts.rule("Both").paused) == (["burst"], False)


def test_a_rule_is_previewed_saved_and_private_and_its_alerts_show_on_today(quiet, arrive, visit):
    ann, bob, viewer = (
        visit(quiet, role, name) for role, name in [("analyst", "ann"), ("analyst", "bob"), ("viewer", "v")]
    )
    arrive(usual_day(0) + eruption(0))
    saved = quiet.as_expert("ann").selections.save("Fire", quiet.select("volcano"))
    form = {"name": "Mine", "saved": saved.id, "kinds": ["burst"], "sensitivity": "normal"}
    assert "1 alert from" in ann.post("/alerts/rules/new", form | {"preview": ""}).text
    assert "is private" in ann.post("/alerts/rules/new", form | {"shared": "on"}).text
    assert bob.post("/alerts/rules/new", form).status_code == 400
    assert ann.post("/alerts/rules/new", form).status_code == 302
    shared, private = quiet.alerts.check()
    assert "are in “Fire”" in ann.get(f"/alerts/{private.id}").text
    assert bob.get(f"/alerts/{private.id}").status_code == bob.get("/alerts/rules/2").status_code == 404
    assert "Mine" not in bob.get("/alerts").text + bob.get("/today").text
    assert "Open alerts" in bob.get("/today").text
    assert "Open alerts" not in viewer.get("/today").text
    assert "Volcano &lt;i&gt;" in viewer.get("/today").text.partition("New topics")[2]
    bob.post("/alerts/dismiss", {"all": ""})
    token = {"Authorization": f"Bearer {issue_token(ann.user, 'api')}"}
    assert [alert["id"] for alert in ann.get("/api/alerts", headers=token).json()["items"]] == [private.id]
    replayed = ann.get("/api/alerts/replay?kinds=new_topic", headers=token).json()["items"]
    assert [alert["title"] for alert in replayed] == [shared.title]
    added = ann.post("/api/alerts/rules", {"name": "All"}, "application/json", headers=token).json()
    assert ann.delete(f"/api/alerts/rules/{added['id']}", headers=token).status_code == 204


def test_empty_and_undated_corpora_raise_nothing(workspace, add):
    assert workspace.alerts.replay() == workspace.alerts.check() == workspace.alerts.rules() == []
    add(
        workspace,
        [{"title": "No date"}, {"title": "Dated", "published": str(TODAY)}, {"title": "!", "published": "1990-01-01"}],
    )
    workspace.analyze()
    assert workspace.alerts.replay() == workspace.alerts.check() == workspace.select().new_topics() == []


def test_an_earlier_article_that_only_shares_a_word_with_the_event_was_not_first(quiet, arrive):
    arrive(usual_day(0) + reports(0, "Arena", BEATS["sport"], 1, "volcano") + eruption(0))
    assert [alert.first_source for alert in quiet.alerts.check()] == ["South"]
