import re

import pytest
from django.http import HttpResponse
from django.urls import URLResolver, path

from newsglass.store.accounts.credentials import issue_link, issue_token
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.users import add_user
from newsglass.web import urls
from newsglass.web.access import PUBLIC, declared
from newsglass.web.api import api

PASSWORD = "marsh lantern 47"
NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}


# Written out from the table of roles, apart from the code. The longest beginning of an address decides.
LEAST_ROLE = {
    "viewer": """/$ /search /concordance /documents /selections /compare /clips /reports /topics /today /stories /map
        /criteria /account /sign-out /corpora /status /places /timeline /facets /fields""",
    "analyst": """/export /entities /ontologies /alerts /channels /reports/section /reports/1. /reports/1/
        /topics/1/rename /map/undo /documents/1/places /criteria/new /criteria/1/settings /criteria/1/words
        /criteria/1/train /criteria/1/invite /criteria/1/sheet POST:/api/criteria$
        /annotate GET:/api/documents$ POST:/api/reports$ DELETE:/api/reports/1$""",
    "developer": """/import /sources /jobs /topics/models$ /topics/models/roll-back /topics/models/schedule
        /topics/models/refine /topics/models/1/ /classifiers /map/load /ontologies/1/crawl
        /ontologies/crawls/1/control /extract /crawl /policy/decide /metrics POST:/api/documents$""",
    "administrator": """/users /policy /delete /criteria/1/delete /criteria/1/dismiss /criteria/1/rat /criteria/1/label
        /criteria/1/correct /criteria/1/finish /jobs/failures DELETE:/api/documents/1$""",
}


def least_role(method, address):
    forms = [f"{address.removeprefix('/api')}$", f"{method}:{address}$"]
    rules = [
        (len(start), role) for role, starts in LEAST_ROLE.items() for start in starts.split() if _any(forms, start)
    ]
    assert rules, f"LEAST_ROLE does not say who may reach {address}"
    return Role(max(rules)[1])


def _any(forms, start):
    return any(form.startswith(start) for form in forms)


def operations():
    """The method, address and declared permission of each route of the API."""
    for address, view in routes():
        if address.startswith("/api/") and address not in ("/api/", "/api/openapi.json", "/api/docs"):
            cells = [cell.cell_contents for cell in view.__closure__ or ()]
            (found,) = [cell for cell in cells if hasattr(cell, "operations")]
            for operation in found.operations:
                (auth,) = operation.auth_callbacks
                yield from ((method, address, auth.permission) for method in operation.methods)


def routes(patterns=urls.urlpatterns, prefix="/"):
    for entry in patterns:
        address = prefix + re.sub("<[^>]+>", "1", str(entry.pattern))
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, address)
        else:
            yield address, entry.callback


PAGES = {address: declared(view) for address, view in routes() if not address.startswith("/api/")}


def test_every_view_and_route_declares_a_permission_and_few_are_public():
    assert [address for address, needed in PAGES.items() if needed is None] == []
    assert [address for _, address, needed in operations() if needed is None] == []
    assert len(set(operations())) == sum(map(len, api.get_openapi_schema(path_prefix="/api/")["paths"].values()))
    public = {address for address, needed in PAGES.items() if needed == PUBLIC}
    assert public == {"/healthz", "/language", "/sign-in", "/sign-in/1", "/welcome/1"}


def test_every_address_turns_away_a_visitor_who_is_signed_out(visit, analysed):
    stranger = visit(analysed, None)
    for address, needed in PAGES.items():
        if needed != PUBLIC:
            assert stranger.get(address).url == stranger.post(address).url == f"/sign-in?next={address}"
            assert stranger.get(address, headers={"HX-Request": "true"}).status_code == 401
    for method, address, _ in [*operations(), ("GET", "/api/openapi.json", None), ("GET", "/api/docs", None)]:
        assert stranger.generic(method, address).status_code == 401, address
    assert stranger.get("/healthz").status_code == 200
    assert "north.example" not in stranger.get("/no-such-page").text


@pytest.mark.parametrize("role", Role)
def test_a_role_reaches_exactly_the_pages_and_routes_of_the_table(visit, workspace, role):
    def is_due(method, address):
        return least_role(method, address).permissions <= role.permissions

    # Without its token a form gets as far as the check of the role, and changes nothing.
    client = visit(workspace, role, enforce_csrf_checks=True)
    for address in [address for address, needed in PAGES.items() if needed != PUBLIC]:
        answers = [client.post(address), client.get(address, headers={"HX-Request": "true"})]
        admitted = {answer.status_code != 403 or "Nothing was changed" in answer.text for answer in answers}
        assert admitted == {is_due("GET", address)}, address
    headers = {"Authorization": f"Bearer {issue_token(client.user, 'script')}"}
    for method, address, _ in dict.fromkeys(operations()):
        status = client.generic(method, address, "{}", "application/json", headers=headers).status_code
        assert (status not in (401, 403), status < 500) == (is_due(method, address), True), (method, address)


def test_a_viewer_cannot_change_or_export_anything(visit, analysed):
    client = visit(analysed, "viewer")
    for address in ("/import", "/jobs/analyse", "/topics/1/rename", "/export/documents.csv", "/reports"):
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
    only_empty_styles = "style-src-attr 'unsafe-hashes' 'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=';"
    assert "unsafe" not in response["Content-Security-Policy"].replace(only_empty_styles, "")
    assert response.cookies["csrftoken"]["secure"]
