import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from newsglass.store.records.models import Job

TABLE = "headline;note;date\nПаром снова ходит;Лёд на реке сошёл раньше обычного;03/04/2024\n"


@pytest.fixture
def developer(visit, workspace):
    return visit(workspace, "developer")


def upload(client, content, name="news.csv"):
    return client.post("/import", {"file": SimpleUploadedFile(name, content)}).url


def test_the_preview_adds_nothing_and_starts_from_automatic_choices(developer, workspace):
    text = developer.get(upload(developer, TABLE.replace("03/04", "23/04").encode("cp1251"))).text
    assert "Паром снова ходит" in text
    assert "23 Apr 2024" in text
    assert " selected" not in text
    assert workspace.jobs.recent() == []


def test_an_ambiguous_date_is_settled_with_a_menu(developer, workspace):
    preview = upload(developer, TABLE.encode())
    assert "Order in dates”" in developer.post(preview, {"confirm": "", "into": "main"}).text
    assert workspace.jobs.recent() == []
    assert "4 Mar 2024" in developer.post(preview, {"order": "month"}).text


def test_confirming_queues_the_choices_for_the_named_corpus(developer):
    choices = {"order": "day", "column-title": "=note", "column-text": "=", "outlet": "Ferry News", "into": "rivers"}
    response = developer.post(upload(developer, TABLE.encode()), choices | {"confirm": ""}, follow=True)
    job = Job.objects.get(corpus="rivers")
    options = {"columns": {"title": "note", "text": ""}, "encoding": None, "day_first": True, "source": "Ferry News"}
    assert job.request["options"] == options
    assert "Queued" in response.text
    assert "Cancelled" in developer.post(f"/jobs/{job.id}/cancel?corpus=rivers", follow=True).text


def test_the_sample_is_not_offered_as_the_place_for_own_files(visit, workspace):
    client = visit(workspace.switch("demo"))
    assert re.search(r'name="into" value="(\w*)"', client.get(upload(client, TABLE.encode())).text)[1] == "main"


@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 20])
def test_an_unusable_file_is_explained(developer, content):
    assert 'role="alert"' in developer.get(upload(developer, content, "photo.bin")).text


def test_rejected_rows_are_listed_with_their_reason(developer, workspace, add):
    add(workspace, [{"title": "Kept", "text": "A text."}, {"title": "", "text": "", "views": 1}])
    assert workspace.jobs.recent()[0].summary.splitlines()[1] in developer.get("/jobs").text


def test_retraining_is_queued_and_a_bad_number_is_not(developer):
    assert developer.post("/jobs/analyse", {"topics": "5000", "retrain": ""}).status_code == 400
    developer.post("/jobs/analyse", {"topics": "12", "retrain": ""})
    assert Job.objects.get().request == {"topics": 12, "retrain": True}
