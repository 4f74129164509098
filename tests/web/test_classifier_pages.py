from django.core.files.uploadedfile import SimpleUploadedFile

from newsglass.jobs.work import do_job
from newsglass.store.accounts.credentials import issue_token
from tests.corpus import articles, page_of, write_jsonl


def work(news):
    """Do the newest job, as the server would."""
    job = news.jobs.recent(1)[0].id
    do_job(news._home, job)
    return news.jobs.recent(1)[0]


def test_a_classifier_is_trained_from_an_upload_applied_and_deleted(client, analysed, tmp_path):
    rows = [row | {"subject": f"<i>{row['subject']}"} for row in articles(40, start=500)]
    file = SimpleUploadedFile("rows.jsonl", write_jsonl(tmp_path / "rows.jsonl", rows).read_bytes())
    form = {"name": "Kinds", "label": "subject", "seconds": "0"}
    assert "Waiting to start" in client.post("/classifiers/train", form | {"file": file}, follow=True).text
    assert "4 classes from 40 examples" in work(analysed).summary
    assert "Tick Replace" in client.post("/classifiers/train", form).text
    address = f"/classifiers/{analysed.classifiers.get('kinds').id}"
    assert "next analysis" in client.post(f"{address}/change", {"threshold": "0.6", "applied": "on"}, follow=True).text
    work(analysed)
    pages = [client.get(page).text for page in (address, "/classifiers", "/search", "/documents/1")]
    assert all("&lt;i&gt;floods" in page and "<i>floods" not in page for page in pages)
    assert "30 documents" in client.get("/search", {"category": "Kinds:<i>space"}).text
    assert client.post(f"{address}/change", {"threshold": "2"}).status_code == 400
    assert "No classifiers yet" in client.post(f"{address}/change", {"remove": ""}, follow=True).text


def test_the_api_trains_on_a_selection_and_classifies_texts_and_pages(client, visit, analysed):
    def post(user, address, body):
        headers = {"Authorization": f"Bearer {issue_token(user, str(len(str(body))))}"}
        return client.post(f"/api/classifiers{address}", body, "application/json", headers=headers)

    viewer, asked = visit(analysed, "viewer").user, {"name": "s", "label": "tags", "until": "2024-03-20", "seconds": 0}
    assert post(viewer, "", asked).status_code == 403
    developer = visit(analysed, "developer").user
    assert post(client.user, "", asked).json() == {"job": work(analysed).id}
    listed = client.get(
        "/api/classifiers", headers={"Authorization": f"Bearer {issue_token(developer, 'list')}"}
    ).json()
    assert [card["evaluation"]["examples"] for card in listed["items"]] == [60]
    bank, space = articles(2, subjects=["banks", "space"])
    assert post(developer, "/s/classify", {"text": bank["text"]}).json()["labels"] == ["banks"]
    assert post(developer, "/s/classify", {"html": page_of(space, [bank])}).json()["labels"] == ["space"]
    assert post(developer, "/s/classify", {}).status_code == 400


def test_the_evaluation_page_tries_a_text_and_passes_axe(open_app, analysed):
    from axe_playwright_python.sync_playwright import Axe

    analysed.classifiers.train("subjects", label="subject", seconds=0)
    tab = open_app(analysed, viewport={"width": 360, "height": 800})
    tab.goto("/classifiers")
    tab.get_by_role("link", name="subjects").click()
    tab.get_by_label("A text, or").fill("The striker scored a penalty goal.")
    tab.get_by_role("button", name="Classify").click()
    assert tab.get_by_role("status").inner_text() == "football"
    assert [violation["id"] for violation in Axe().run(tab).response["violations"]] == []
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
