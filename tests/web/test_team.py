import re
from datetime import timedelta

import pytest
from django.utils import timezone

from newsglass.errors import InputError
from newsglass.store.accounts import audit, throttle
from newsglass.store.accounts.credentials import issue_link, issue_token
from newsglass.store.accounts.models import Attempt, AuditEntry
from newsglass.store.accounts.users import find_user
from newsglass.store.records.grants import grant
from newsglass.store.records.models import Job

PASSWORD = "marsh lantern 47"
CHOSEN = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def link_from(admin, **form):
    return re.search(r"/welcome/[\w-]+", admin.post("/users", form).text)[0]


def sign_in(client, password=PASSWORD, name="ana", **options):
    return client.post("/sign-in", {"username": name, "password": password}, **options).status_code


def test_an_invitation_outlasts_a_preview_and_a_weak_password_and_works_once(visit, workspace):
    admin, guest = visit(workspace), visit(workspace, None)
    link = link_from(admin, action="invite", name="ana", role="analyst")
    assert "ana" in visit(workspace, None).get(link).text
    assert "too common" in guest.post(link, dict.fromkeys(CHOSEN, "password")).text
    assert guest.post(link, CHOSEN).url == "/"
    assert "ana · Analyst" in guest.get("/account").text
    assert visit(workspace, None).post(link, CHOSEN).status_code == 403
    assert "already a user" in admin.post("/users", {"action": "invite", "name": "Ana", "role": "viewer"}).text
    assert admin.post("/users", {"action": "invite", "name": "bo", "role": "king"}).status_code == 400


def test_a_reset_voids_the_password_and_the_sessions(visit, workspace):
    admin, ana = visit(workspace), visit(workspace, None)
    ana.post(workspace.users.invite("ana"), CHOSEN)
    link = link_from(admin, action="reset", name="ana")
    assert (ana.get("/account").status_code, sign_in(ana)) == (302, 400)
    ana.post(link, CHOSEN)
    assert sign_in(visit(workspace, None)) == 302


def test_deactivation_ends_every_way_in_and_activation_brings_back_only_the_password(visit, workspace):
    admin, ana, other = visit(workspace), visit(workspace, None), visit(workspace, None)
    ana.post(workspace.users.invite("ana"), CHOSEN)
    link, token = issue_link(find_user("ana")), {"Authorization": f"Bearer {issue_token(find_user('ana'), 'script')}"}
    admin.post("/users", {"action": "deactivate", "name": "ana"})
    assert sign_in(other) == 400
    admin.post("/users", {"action": "activate", "name": "ana"})
    ways = ana.get("/account"), other.get(link), other.get("/api/status", headers=token)
    assert [way.status_code for way in ways] == [302, 403, 401]
    assert sign_in(other) == 302


def test_a_new_role_holds_at_once_and_the_last_administrator_stays(visit, workspace):
    admin, ana = visit(workspace), visit(workspace, "developer", "ana")
    assert ana.get("/jobs").status_code == 200
    admin.post("/users", {"action": "role", "name": "ana", "role": "viewer"})
    assert ana.get("/jobs").status_code == 403
    assert "only administrator" in admin.post("/users", {"name": "administrator", "role": "viewer"}).text
    with pytest.raises(InputError, match="only administrator"):
        workspace.users.deactivate("administrator")


def test_guessing_is_stopped_for_a_while_without_locking_the_user_out_elsewhere(visit, workspace):
    visit(workspace, None).post(workspace.users.invite("ana"), CHOSEN)
    guesser = visit(workspace, None)
    assert [sign_in(guesser, "wrong", name) for name in ("ana", "ANA", " ana", "ａna", "ana", "ana")] == [400] * 5 + [
        429
    ]
    assert sign_in(guesser) == 429
    assert guesser.put("/sign-in").status_code == 405
    Attempt.objects.update(at=timezone.now() - throttle.WINDOW - timedelta(seconds=1))
    assert sign_in(guesser) == 302
    assert [throttle.admit("ana", "192.0.2.1") for _ in range(6)][-2:] == [True, False]
    assert sign_in(visit(workspace, None)) == 302
    assert sum(throttle.admit("ana", f"192.0.2.{n}") for n in range(30)) == 25
    assert sum(throttle.admit(f"user{n}", "198.51.100.1") for n in range(60)) == 50


def test_pages_the_api_and_commands_are_audited_and_reading_is_not(visit, analysed, command):
    admin = visit(analysed)
    token = {"Authorization": f"Bearer {issue_token(admin.user, 'script')}"}
    topic = analysed.select().topics()["id"][0]
    admin.get("/search")
    admin.post(f"/topics/{topic}/rename", {"name": "Floods"})
    visit(analysed, None).post("/api/selections", {"name": "All"}, "application/json", headers=token)
    command("users", "add", "ana", "--role", "analyst")
    command("users", "list")
    command("search", "flood")
    typed, call, page = analysed.users.audit()
    assert (page.who, page.what, page.given) == ("administrator", f"POST /topics/{topic}/rename", {"name": "Floods"})
    assert (call.who, call.via, call.records, call.outcome) == ("administrator", "api", ["savedselection"], "done")
    assert (typed.what, typed.given, typed.outcome) == ("users add", {"name": "ana", "role": "analyst"}, "done")
    assert "Floods" in admin.get("/users/audit?who=administrator").text
    assert "role=analyst" in command("users", "audit").stdout


def test_an_entry_is_there_before_its_action_ends_and_says_if_it_failed(workspace):
    def interrupted():
        with audit.audited(lambda: audit.Action("ana", "command", "anything", "main")):
            workspace.users.invite("bo")
            assert [change.outcome for change in workspace.users.audit()] == [""]
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [change.outcome for change in workspace.users.audit()] == ["failed"]


def test_the_audit_log_holds_no_secret_and_no_rating(visit, analysed, command):
    admin, ana = visit(analysed), visit(analysed, None)
    link, entry = link_from(admin, action="invite", name="ana", role="analyst"), issue_link(admin.user)
    ana.post(link, CHOSEN)
    sign_in(visit(analysed, None), name=PASSWORD)
    visit(analysed, None).get(entry)
    token = re.search(r"ng_[\w-]+", ana.post("/account/tokens", {"name": "script"}).text)[0]
    criterion = analysed.criteria.create("worth")
    grant(criterion.id, "ana")
    ana.post(f"/criteria/{criterion.id}/rate", {"item": analysed.select().topics()["id"][0], "value": "0.75"})
    command("channels", "add", "desk", "tgram://123456789:hushhush/42")
    stored = str(list(AuditEntry.objects.values("who", "what", "given")))
    assert len(analysed.users.audit()) == 7
    secrets = PASSWORD, link[-20:], entry[-20:], token, "0.75", "hushhush"
    assert [secret for secret in secrets if secret in stored] == []


def test_behind_tls_cookies_are_secure_and_djangos_deployment_checks_are_clean(visit, open_crawling, command):
    news = open_crawling(public_url="https://news.example")
    checked = command("check", "--deploy")
    assert (checked.returncode, checked.stdout) == (0, "Django's deployment checks found no issues.\n")
    client, link = visit(news, None), news.users.invite("ana")
    assert client.get("/search").url == "https://news.example/search"
    assert client.get("/healthz").status_code == 200
    response = client.post(link, CHOSEN, secure=True, headers={"Host": "news.example"})
    assert [cookie["secure"] for cookie in response.cookies.values()] == [True, True]
    assert "max-age" in response["Strict-Transport-Security"]


def test_the_deployment_check_says_what_a_plain_server_lacks(workspace, command):
    checked = command("check", "--deploy")
    assert checked.returncode == 1
    assert "public_url" in checked.stdout


def test_the_page_deletes_only_the_number_of_documents_that_it_showed(client, analysed):
    from newsglass.jobs.work import do_job

    count, total = analysed.select("flood").count(), analysed.select().count()
    assert f"Delete {count} documents for good" in client.get("/delete?q=flood").text
    assert client.post("/delete?q=flood", {"count": count - 1}).status_code == 409
    assert client.post("/delete", {"count": total}).status_code == 409
    assert client.post("/delete?q=flood", {"count": count}).status_code == 302
    do_job(analysed._home, analysed.jobs.recent(1)[0].id)
    assert (analysed.select("flood").count(), analysed.select().count()) == (0, total - count)
    assert "older than that already" in client.post("/delete/retention", {"days": 7}).text
    assert analysed.delete.retention is None
    client.post("/delete/retention", {"days": 7, "agreed": 7})
    assert analysed.delete.retention == 7


def test_the_api_deletes_only_the_number_of_documents_that_it_was_told(client, analysed):
    def ask(method, path, **body):
        headers = {"Authorization": f"Bearer {token}"}
        return getattr(client, method)(f"/api/delete/{path}", body, "application/json", headers=headers)

    token, floods, everything = (
        issue_token(client.user, "api"),
        analysed.select("flood").ids(),
        analysed.select().count(),
    )
    assert f"select {everything} documents" in ask("post", "documents", count=len(floods)).json()["detail"]
    queued = ask("post", "documents?q=flood", count=len(floods)).json()
    assert Job.objects.get(id=queued["job"]).request == {"documents": floods}
    source = analysed.select().facet("source").row(0, named=True)
    assert ask("post", "source", name=source["value"]).json()["documents"] == source["documents"]
    assert ask("post", "source", name="Nowhere").status_code == 404
    assert (ask("put", "retention").status_code, ask("put", "retention", days=30).status_code) == (422, 200)
    assert analysed.delete.retention == 30
