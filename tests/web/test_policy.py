from django.core.files.uploadedfile import SimpleUploadedFile

from newsglass.store.accounts.credentials import issue_token


def test_an_administrator_edits_tries_and_reads_the_log(visit, policed, site):
    client = visit(policed)
    address = client.post("/policy", {"new": "<guests>"}).url
    rules = {"members": "cy\r\n10.2.0.0/16", "class:space": "deny", "class:banks": "inherit", "unknown": "warn"}
    client.post(address, rules)
    client.post(address, {"addresses": "a.example\r\nb.example", "action": "deny"})
    client.post(address, {"unlist": "a.example"})
    group = policed.policy.group("<guests>")
    assert (group.members, group.classes) == (["cy", "10.2.0.0/16"], {"space": "deny"})
    assert (group.defaults, policed.policy.addresses(group.name)) == ({"unknown": "warn"}, {"b.example": "deny"})
    refused = client.post(address, rules | {"members": "dee\nann"})
    assert (refused.status_code, "already in the group pupils" in refused.text, "dee" in refused.text) == (
        400,
        True,
        True,
    )
    for form in ({"address": f"{site.url}/space"}, {"file": SimpleUploadedFile("a.html", site["/space"].encode())}):
        tried = client.post("/policy/try", form).text
        assert (tried.count(">Deny<"), tried.count(">Allow<")) == (1, 3)
    assert "not a web address" in client.post("/policy/try", {"address": "http://["}).text
    policed.policy.decide("b.example", user="cy", log=True)
    shown = client.get("/policy/log?action=deny").text
    assert "b.example is on the deny list of &lt;guests&gt;" in shown
    assert "b.example" not in client.get("/policy/log?action=allow").text
    client.post("/policy/log")
    client.post(address, {"remove": 1})
    client.post("/policy", {"classifier": ""})
    assert (policed.policy.log(), len(policed.policy.groups()), policed.policy.classifier) == ([], 3, None)


def test_the_api_decides_on_an_address_or_on_html(visit, policed, site):
    def script(role):
        return visit(policed, None, headers={"Authorization": f"Bearer {issue_token(visit(policed, role).user, 'a')}"})

    analyst, developer, administrator = map(script, ("analyst", "developer", "administrator"))

    def decide(client=developer, **question):
        return client.post("/api/policy/decide", question, content_type="application/json")

    assert decide(url=f"{site.url}/football", user="ann").json()["action"] == "deny"
    long_page = site["/banks"] + " " * 3_000_000
    assert decide(html=long_page, group="pupils", log=False).json()["action"] == "warn"
    assert [decide().status_code, decide(html="", group="x").status_code] == [400, 404]
    assert [decide(analyst, html="").status_code, developer.get("/api/policy/log").status_code] == [403, 403]
    assert [one["label"] for one in administrator.get("/api/policy/log").json()["items"]] == ["football"]
    assert administrator.get("/api/policy").json()["groups"][1]["classes"]["football"] == "deny"
