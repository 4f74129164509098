"""What one user has is kept from another, and what a role lacks is kept from it by every way in."""

import pytest
from django.utils import timezone

from newsglass.errors import InputError
from newsglass.jobs.reporting import send_scheduled
from newsglass.reports.alerts.explaining import match_alert
from newsglass.store.accounts.credentials import issue_token, token_owner
from newsglass.store.records import models
from newsglass.store.snapshot import current_snapshot


def with_token(client):
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(client.user, 'own')}"
    return client


def stored():
    kinds = models.Report, models.AlertRule, models.Alert, models.SavedSelection, models.Channel, models.Rating
    return [list(kind.objects.values()) for kind in kinds]


@pytest.mark.parametrize("role", ["analyst", "administrator"])
def test_another_user_neither_reads_nor_changes_a_private_report_alert_token_or_blind_rating(visit, analysed, role):
    ann, bob = with_token(visit(analysed, "analyst", "ann")), with_token(visit(analysed, role, "bob"))
    news, now, topic = analysed.as_expert("ann"), timezone.now(), analysed.select().topics()["id"][0]
    token = issue_token(ann.user, "Hush token")
    saved = news.selections.save("Hush selection", news.select("flood")).id
    report = news.reports.create("Hush report", saved).id
    channel = models.Channel.objects.create(owner=ann.user, name="Hush channel", address="https://example.org/").id
    rule = news.alerts.add_rule("Hush rule", saved=saved).id
    content = match_alert(current_snapshot(analysed._corpus), [0, 1], "Hush alert", 0).content()
    values = {"kind": "match", "day": now, "trace": {}, "last_day": 0, "raised": now}
    alert = models.Alert.objects.create(rule_id=rule, content=content, **values).id
    criterion = news.criteria.create("worth").id
    news.criteria.rate(criterion, {topic: 0.6875})
    news.criteria.invite(criterion, "bob")
    analysed.as_expert("bob").criteria.finish(criterion)
    analysed.alerts.rules()
    before = stored()

    own = [f"/reports/{report}{end}" for end in ("", ".html", "/edit", "/send")]
    own += [f"/api/reports/{report}", f"/api/reports/{report}/html", f"/reports/section?report={report}"]
    own += [f"/alerts/{alert}", f"/alerts/rules/{rule}", f"/search?saved={saved}", f"/api/search?saved={saved}"]
    for address in own:
        assert (ann.get(address).status_code, bob.get(address).status_code) == (200, 404), address
    lists = ["/reports", "/api/reports", "/alerts", "/api/alerts", "/api/alerts/rules", "/selections", "/channels"]
    lists += ["/account", f"/api/criteria/{criterion}/ratings", "/export/ratings.csv", "/export/documents.jsonl"]
    for address in lists:
        texts = [client.get(address).getvalue() for client in (ann, bob)]
        assert [b"Hush" in text or b"0.687" in text for text in texts] == [True, False], address

    forms = {
        f"/reports/{report}/edit": {"remove": 1},
        f"/reports/{report}/send": {"stop": 1},
        "/reports": {"copy": report, "name": "Mine"},
        f"/alerts/rules/{rule}": {"remove": 1},
        "/alerts/dismiss": {"alert": alert},
        f"/api/alerts/{alert}/dismiss": {},
        f"/selections/{saved}": {"name": "Mine", "shared": 1},
        "/channels": {"remove": channel},
        "/account/tokens/revoke": {"name": "Hush token"},
    }
    for address, form in forms.items():
        assert bob.post(address, form).status_code in (400, 404), address
    assert {bob.delete(f"/api/{path}").status_code for path in (f"alerts/rules/{rule}", f"selections/{saved}")} == {404}
    bob.post("/alerts/dismiss", {"all": 1})
    bob.post(f"/criteria/{criterion}/rate", {"undo": 1, "expert": "ann"})
    assert (stored(), token_owner(token)) == (before, ann.user)


def test_rating_is_granted_for_one_criterion_to_any_user_and_taken_back(visit, analysed):
    ann, bob, val = (
        with_token(visit(analysed, r, n)) for r, n in [("analyst", "a"), ("developer", "b"), ("viewer", "v")]
    )
    mine, other = analysed.as_expert("a").criteria.create("worth").id, analysed.criteria.create("mood").id
    topic = analysed.select().topics()["id"][0]

    def rates(client, criterion):
        page = client.post(f"/criteria/{criterion}/rate", {"item": topic, "value": 1})
        call = client.post(f"/api/criteria/{criterion}/ratings", {"values": {topic: 1}}, "application/json")
        offered = f"/criteria/{criterion}/rate" in client.get("/criteria").text
        return {page.status_code == 302, call.status_code == 204, offered}

    assert [rates(client, mine) for client in (ann, bob, val)] == [{True}, {False}, {False}]
    assert bob.post(f"/criteria/{mine}/invite", {"expert": "b"}).status_code == 403
    ann.post(f"/criteria/{mine}/invite", {"expert": "v"})
    assert (rates(val, mine), rates(val, other)) == ({True}, {False})
    assert val.get(f"/criteria/{mine}/label/validation").status_code == 200
    assert val.post(f"/criteria/{mine}/invite", {"expert": "b"}).status_code == 403
    val.post(f"/criteria/{mine}/finish")
    ann.post(f"/criteria/{mine}/invite", {"revoke": "v"})
    assert rates(val, mine) == {False}
    assert [rating.expert for rating in analysed.criteria.ratings(mine)] == ["v"]


def test_a_viewer_gets_no_entities_ontologies_or_exports_by_any_way_even_once_they_are_cached(visit, named):
    ann, val = with_token(visit(named, "analyst", "ann")), with_token(visit(named, "viewer"))
    news = named.as_expert("ann")
    news.ontologies.write("Towns", "Kazan\nSamara")
    by_name = news.selections.save("Name", news.select(entity="Олег Седов"), shared=True).id
    by_concept = news.selections.save("Concept", news.select(ontology="Towns"), shared=True).id
    report = news.reports.create("All", days=0, shared=True, empty=True).id
    news.reports.add(report, "entities", type="PER")
    news.reports.add(report, "concepts", ontology="Towns")
    news.reports.add(report, "summary", filters=news.select(ontology="Towns"))
    news.reports.prepare(report)
    refused = {"entity=Олег Седов": 403, "ontology=Towns": 403, f"saved={by_name}": 404, f"saved={by_concept}": 404}
    for address in ("/search", "/stories", "/api/search", "/api/topics"):
        for query, status in refused.items():
            assert [client.get(f"{address}?{query}").status_code for client in (ann, val)] == [200, status], query
    assert [client.get("/search?download=volume").status_code for client in (ann, val)] == [200, 403]
    assert val.post("/api/selections", {"name": "x", "ontology": "Towns"}, "application/json").status_code == 403
    for address in (f"/reports/{report}", f"/api/reports/{report}"):
        assert [client.get(address).text.count("not open to your role") for client in (ann, val)] == [0, 3]


def test_scheduled_reports_and_alert_rules_stop_when_their_owner_loses_the_role(visit, analysed):
    ann, news = visit(analysed, "analyst", "ann"), analysed.as_expert("ann")
    channel = models.Channel.objects.create(owner=ann.user, name="Hook", kind="webhook", address="https://example.org/")
    report, rule = news.reports.create("Daily").id, news.alerts.add_rule("Mine").id
    news.reports.schedule(report, [channel.id], "daily", "08:00", [])
    models.Report.objects.update(last_sent=None)
    analysed.users.set_role("ann", "viewer")
    with pytest.raises(InputError, match="needs the role Analyst"):
        send_scheduled(analysed._corpus, {"report": report})
    analysed.alerts.check()
    assert (models.Delivery.objects.count(), models.AlertRule.objects.get(id=rule).checked) == (0, None)


def test_a_developer_cannot_delete_through_jobs_or_schedules(visit, workspace):
    workspace._corpus.create()
    workspace.delete.retain(7)
    workspace.delete.documents([1], later=True)
    job, (schedule,) = workspace.jobs.recent(1)[0].id, workspace.schedules.all()
    client = with_token(visit(workspace, "developer"))
    addresses = [f"{api}/jobs/{job}/{action}" for api in ("", "/api") for action in ("cancel", "retry")]
    for address in [*addresses, f"/jobs/schedules/{schedule.id}"]:
        assert client.post(address, {"action": "run"}).status_code == 403, address
    assert visit(workspace).post(f"/jobs/{job}/cancel").status_code == 302
