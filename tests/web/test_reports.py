import io
import json
import re
import zipfile
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest
from python_calamine import CalamineWorkbook

from newsglass.reports.composed.output.files import as_file
from newsglass.store.accounts.credentials import issue_token


def test_clips_are_personal_and_an_irrelevant_document_leaves_its_selection(visit, eventful):
    ann, bob = visit(eventful, "viewer", "ann"), visit(eventful, "analyst", "bob")
    saved = eventful.as_expert("ann").selections.save("Orsk", eventful.select("Orsk"), shared=True)
    document = eventful.select("prosecutors").hits()[0].id
    address = f"/documents/{document}/clip"
    assert ann.post(address, {"picked": 1, "next": "//example.org"}).url.startswith("/documents/")
    ann.post(address, {"note": "<i>Ask the mayor</i>"})
    for page in ("/clips", "/search?q=Orsk", f"/documents/{document}", "/reports/0"):
        assert "&lt;i&gt;Ask the mayor" in ann.get(page).text
        assert "Ask the mayor" not in bob.get(page).text
    assert bob.post(address, {"irrelevant": saved.id}).status_code == 400
    ann.post(address, {"irrelevant": saved.id})
    eventful.rebuild()
    assert "2 documents" in bob.get(f"/search?saved={saved.id}").text
    assert eventful.select(saved="Orsk").narrow(place="Orsk").count() == 2
    assert "Take back in" in ann.get(f"/selections/{saved.id}/irrelevant").text
    ann.post(address, {"relevant": saved.id})
    assert eventful.select(saved="Orsk").count() == 3
    ann.post("/clips")
    assert [(clip.picked, bool(clip.note)) for clip in eventful.as_expert("ann").clips.all()] == [(None, True)]
    assert ann.post(f"/documents/{10**30}/clip", {"starred": 1}).status_code == 404


def test_a_shared_report_shows_a_reader_only_what_they_may_see(visit, eventful):
    ann, bob = visit(eventful, "analyst", "ann"), visit(eventful, "viewer", "bob")
    news = eventful.as_expert("ann")
    news.selections.save("Hidden subject", news.select("chess"))
    made = news.reports.create("Brief", days=0, empty=True)
    news.reports.add("Brief", "entities", title="Solberg and others")
    news.reports.add("Brief", "documents", selection="Hidden subject")
    news.reports.add("Brief", "documents", filters=news.select(entity="Orsk"))
    news.reports.add("Brief", "sources")
    news.reports.prepare("Brief")
    address, secrets = f"/reports/{made.id}", ("Solberg", "Hidden subject", "chess", "Orsk")
    assert all(secret in ann.get(address).text for secret in secrets)
    assert bob.get(address).status_code == 404
    assert "Brief" in ann.get("/reports").text
    assert "Brief" not in bob.get("/reports").text + bob.get("/reports/section").text
    ann.post(f"{address}/edit", {"name": "Brief", "days": 0, "shared": "on"})
    assert "private selections: Hidden subject" in ann.get(f"{address}/edit").text
    token = {"headers": {"Authorization": f"Bearer {issue_token(bob.user, 'api')}"}}
    copy = bob.post("/reports", {"copy": made.id, "name": "Mine"}, follow=True)
    seen = bob.get(address).text + bob.get(f"/api{address}", **token).text + copy.text
    assert seen.count("North") >= 2
    assert [secret for secret in secrets if secret in seen] == []
    assert bob.post(f"{address}/edit", {"remove": ""}).status_code == 403
    assert bob.get(f"{address}.docx").status_code == bob.get(f"/api{address}/docx", **token).status_code == 403
    assert b"".join(ann.get(f"{address}.xlsx").streaming_content).startswith(b"PK")


def test_each_chart_of_a_page_can_be_added_to_a_report(visit, toned):
    client = visit(toned)
    ids = [toned.selections.save(name, toned.select()).id for name in ("One", "Two")]
    entity, criterion = toned.select().entities(limit=1)["id"][0], toned.criteria.get("tone").id
    report = toned.as_expert("administrator").reports.create("Mine", days=0, empty=True)
    pages = ["/", f"/entities/{entity}", f"/criteria/{criterion}", f"/compare?compare={ids[0]}&compare={ids[1]}"]
    pages += ["/map?level=country", "/map?measure=score"]
    links = [unescape(link) for page in pages for link in re.findall('"([^"]+)">Add to a', client.get(page).text)]
    assert len(links) >= 8
    for link in links:
        assert "kind=" in link
        assert client.get(link).status_code == 200
        answer = client.post(link, {"report": report.id} | parse_qs(urlsplit(link).query))
        assert answer.status_code == 302, link
    sections = toned.reports.get("Mine").sections
    assert {"timeline", "tone", "score", "voice", "map"} <= {section["kind"] for section in sections}
    assert any(section["filters"] for section in sections)
    assert client.get(f"/reports/{report.id}").text.count("<h2>") == len(links)


def test_a_user_picks_composes_schedules_and_prints(open_app, analysed, mailbox):
    analysed.channels.add("Desk", mailbox.address)
    tab = open_app(analysed)
    tab.goto("/search")
    title = tab.locator(".hits .title").first.inner_text()
    tab.get_by_label("Pick for the digest").first.click()
    tab.locator("[aria-pressed=true]").wait_for()
    tab.goto("/reports/0/edit")
    tab.get_by_label("Kind of section").select_option("sources")
    tab.get_by_role("button", name="Add a section").click()
    tab.get_by_label("Title").fill("Who writes")
    tab.get_by_role("button", name="Add", exact=True).click()
    tab.get_by_label("Move up: Who writes").click()
    tab.get_by_role("link", name="See the report").click()
    tab.locator(".report").wait_for()
    assert tab.locator(".report h2").all_inner_texts()[-2:] == ["Who writes", "Coverage over time"]
    assert tab.locator(".report h3").first.inner_text() == title
    tab.emulate_media(media="print")
    assert not tab.locator(".side, .filters, .over-report").filter(visible=True).count()
    tab.emulate_media(media="screen")
    tab.get_by_role("link", name="Send").click()
    tab.get_by_label("Desk").check()
    tab.get_by_role("button", name="Schedule").click()
    tab.get_by_text("Every day at 08:00. Next on").wait_for()


def test_every_kind_of_section_is_written_in_every_format(analysed, visit, tmp_path):
    topics = analysed.select().topics()
    word, entity = topics["words"][0][0], analysed.select().entities(limit=1)["id"].to_list()
    analysed.criteria.create("care")
    analysed.criteria.rate("care", dict(zip(topics["id"], [-1, 1, 0.5, 0], strict=False)))
    (tmp_path / "terms.txt").write_text(word)
    analysed.ontologies.add(tmp_path / "terms.txt")
    analysed.selections.save("One", analysed.select(word))
    analysed.selections.save("All", analysed.select())
    analysed.reports.create("Whole", days=0, empty=True)
    given = {
        "text": {"text": "A word <b>first</b>"},
        "voice": {"selections": ["one", "All"]},
        "context": {"selection": "One"},
    }
    kinds = [kind for kind in analysed.reports.kinds() if entity or not kind.name.startswith("tone")]
    for kind in kinds:
        options = {"entity": entity[0]} if kind.name.startswith("tone") else given.get(kind.name, {})
        analysed.reports.add("Whole", kind.name, table=True, **options)
    edition = analysed.reports.edition("Whole")
    charted = [block for block in edition.blocks if block.chart]
    assert len(charted) >= 11
    with zipfile.ZipFile(io.BytesIO(as_file(edition, "docx"))) as word_file:
        parts = [name for name in word_file.namelist() if re.fullmatch(r"word/charts/chart\d+.xml", name)]
        assert len(parts) == len(charted)
        assert all(b"<c:numCache>" in word_file.read(name) for name in parts)
    book = CalamineWorkbook.from_filelike(io.BytesIO(as_file(edition, "xlsx")))
    sheet = book.get_sheet_by_name(
        next(name for name in book.sheet_names if name.endswith(" Top topics")), load_merged_cells=False
    )
    assert [topics["name"][0], pytest.approx(topics["share"][0]), topics["documents"][0]] in sheet.to_python()
    assert not re.search(r'<script|<link|src=|href="/|var\(', as_file(edition, "html").decode())
    assert json.loads(as_file(edition, "json"))["title"] == as_file(edition, "text").decode().split()[0] == "Whole"
    client = visit(analysed)
    for block in charted:
        assert not block.table.links or client.get(block.table.links[0]).status_code == 200, block.title
    for block in analysed.reports.edition("Whole", since="1990", until="1990").blocks:
        assert block.notice or block.text or block.title in ("Key figures", "Words", "Share of voice"), block


def test_an_empty_corpus_and_odd_requests_get_a_page_or_a_message(visit, workspace, add):
    client = visit(workspace)
    pages = ["/reports", "/reports/0", "/reports/0/edit", "/reports/0/send", "/clips", "/compare", "/reports/0.docx"]
    pages += ["/reports/0.xlsx", "/reports/0?until=9999-12-31", "/reports/0?until=0001-01-01", "/reports/0?since=0001"]
    for filled in (False, True):
        if filled:
            add(workspace, [{"title": "No date at all", "text": "Nothing says when this was written."}])
            workspace.analyze()
        assert [page for page in pages if client.get(page).status_code != 200] == []
        for kind in workspace.reports.kinds():
            assert client.post(f"/reports/section?report=0&kind={kind.name}").status_code in (302, 400), kind.name
    assert "No date at all" in client.get("/reports/0").text
    for page in ("/reports/0?since=2024&until=2020", "/reports/0.pdf", "/compare?compare=7&compare=x", "/reports/9"):
        assert client.get(page).status_code in (400, 404), page
