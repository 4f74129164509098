import re

import pytest
from django.http import HttpResponse
from django.urls import URLResolver, path

from newsglass.store.accounts.credentials import issue_link
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.users import add_user
from newsglass.web import urls
from newsglass.web.access import PUBLIC, declared
from newsglass.web.api import api

PASSWORD = "marsh lantern 47"
NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def routes(patterns=urls.urlpatterns, prefix="/"):
    for entry in patterns:
        address = prefix + re.sub("<[^>]+>", "1", str(entry.pattern))
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, address)
        else:
            yield address, entry.callback


PAGES = {address: declared(view) for address, view in routes() if not address.startswith("/api/")}


def test_every_view_declares_a_permission_and_few_are_public():
    assert None not in PAGES.values()
    assert {address for address, needed in PAGES.items() if needed == PUBLIC} == {
        "/healthz",
        "/language",
        "/sign-in",
        "/sign-in/1",
        "/welcome/1",
    }
    for _, router in api._routers:
        for view in router.path_operations.values():
            assert all(auth.permission for operation in view.operations for auth in operation.auth_callbacks)


def test_every_address_turns_away_a_visitor_who_is_signed_out(visit, analysed):
    stranger = visit(analysed, None)
    for address, _ in routes():
        if address.startswith("/api/"):
            answers = {stranger.generic(method, address).status_code for method in ("GET", "POST", "PUT", "DELETE")}
            assert answers - {405} == {404 if address == "/api/" else 401}, address
        elif PAGES[address] != PUBLIC:
            assert stranger.get(address).url == stranger.post(address).url == f"/sign-in?next={address}"
    assert stranger.get("/healthz").status_code == 200
    assert "north.example" not in stranger.get("/no-such-page").text


@pytest.mark.parametrize("role", Role)
def test_a_role_reaches_exactly_the_views_that_it_is_permitted(visit, analysed, role):
    client = visit(analysed, role)
    for address, needed in PAGES.items():
        if needed != PUBLIC:
            assert (client.get(address).status_code != 403) == (needed in role.permissions), address


def test_a_viewer_cannot_change_or_export_anything(visit, analysed):
    client = visit(analysed, "viewer")
    for address in ("/import", "/jobs/analyse", "/topics/1/rename", "/export/documents.csv"):
        assert client.post(address).status_code == 403
    assert "/export/" not in client.get("/search").text


def test_a_view_that_declares_nothing_is_refused_even_to_an_administrator(client, monkeypatch):
    from django.urls import get_resolver

    added = [*urls.urlpatterns, path("forgotten", lambda request: HttpResponse())]
    monkeypatch.setattr(get_resolver(), "url_patterns", added)
    assert client.get("/forgotten").status_code == 403


def test_a_link_signs_in_once(visit, analysed):
    first, second = visit(analysed, None), visit(analysed, None)
    link = issue_link(add_user("reader", Role.VIEWER))
    assert "Set a password" in first.get(link, follow=True).text
    assert second.get(link).status_code == 403
    assert second.get("/").status_code == 302


def test_a_password_signs_in_and_only_a_link_replaces_it_unseen(visit, analysed):
    client, later = visit(analysed, "viewer"), visit(analysed, None)
    assert "too short" in client.post("/account/password", {"new_password1": "a", "new_password2": "a"}).text
    assert client.post("/account/password", NEW_PASSWORD).status_code == 302
    assert "do not match" in later.post("/sign-in", {"username": "viewer", "password": "wrong"}).text
    assert later.post("/sign-in", {"username": "viewer", "password": PASSWORD, "next": "/topics"}).url == "/topics"
    assert later.post("/account/password", NEW_PASSWORD).status_code == 400
    later.get(issue_link(client.user))
    assert later.post("/account/password", NEW_PASSWORD).status_code == 302
    assert client.get("/").status_code == 302


def test_signing_out_ends_the_session(client):
    client.post("/sign-out")
    assert client.get("/").status_code == 302
    assert client.get("/jobs", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_a_form_without_its_token_changes_nothing(visit, analysed):
    before = analysed.jobs.recent()
    assert visit(analysed, enforce_csrf_checks=True).post("/jobs/analyse").status_code == 403
    assert analysed.jobs.recent() == before


def test_an_unknown_host_name_is_told_the_setting(client):
    response = client.get("/", headers={"Host": "news.example"})
    assert response.status_code == 400
    assert "allowed_hosts" in response.text


def test_pages_allow_no_inline_script_and_cookies_follow_https(client):
    response = client.get("/", secure=True)
    assert "script-src 'self';" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response.cookies["csrftoken"]["secure"]
