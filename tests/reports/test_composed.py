import io
import json
import re
import shutil
import subprocess
import zipfile
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import docx
import pytest
from python_calamine import CalamineWorkbook

from newsglass.errors import InputError
from newsglass.jobs.runner import _schedule_preparing
from newsglass.jobs.schedules import queue_due
from newsglass.jobs.work import do_job
from newsglass.reports.composed import prepared
from newsglass.reports.composed.output.files import as_file
from newsglass.reports.composed.period import Period
from newsglass.reports.composed.turns import Sending
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.users import add_user
from newsglass.store.records import models
from tests.events import report

AWKWARD = "=1+1 <b>Паводок</b> & 洪水\x0b"


def blocks(news, name, **period):
    return {block.title: block for block in news.reports.edition(name, **period).blocks}


def run_queued(news):
    for job in models.Job.objects.filter(state="queued"):
        do_job(news._home, job.id)
    return news.jobs.recent(1)[0].summary


def test_share_of_voice_divides_the_compared_documents(eventful):
    for name in ("Orsk", "ferry", "dam"):
        eventful.selections.save(name, eventful.select(name))
    assert eventful.select().compare("Orsk", "ferry", "dam")["share"].to_list() == pytest.approx([0.3, 0.4, 0.3])
    assert eventful.select(source="West").compare("Orsk", "ferry")["documents"].to_list() == [0, 1]
    days = eventful.select(since="2024-04-06", until="2024-04-08").compare_timeline("Orsk", "ferry", by="day")
    assert days["share"].to_list() == [1, None, 0, 0, None, 1]
    for names in (["Orsk", "orsk"], ["Orsk", "ferry"] * 3):
        with pytest.raises(InputError, match="2 to 5"):
            eventful.select().compare(*names)


def test_a_report_counts_its_period_and_compares_it_with_the_one_before(eventful):
    eventful.selections.save("Orsk", eventful.select("Orsk"))
    eventful.reports.create("Dam", "Orsk", days=1)
    found = blocks(eventful, "dam", until="2024-04-06")
    first = found["Key figures"].figures[0]
    assert (first.value, first.detail) == (2, "+100% from 1")
    assert [row[0] for row in found["Sources"].table.rows] == ["East", "South"]
    eventful.selections.remove("Orsk")
    assert all("deleted" in block.notice and block.is_empty for block in eventful.reports.edition("Dam").blocks)


def test_a_day_without_documents_is_a_gap_in_a_documents_chart(eventful):
    for name in ("Orsk", "ferry"):
        eventful.selections.save(name, eventful.select(name))
    eventful.reports.create("Voice", days=0, empty=True)
    eventful.reports.add("Voice", "voice", selections=["Orsk", "ferry"], by="day")
    edition = eventful.reports.edition("Voice")
    shares = [share for column in (1, 2) for share in edition.blocks[0].table.numbers(column)]
    with zipfile.ZipFile(io.BytesIO(as_file(edition, "docx"))) as file:
        drawn = "".join(re.findall("<c:val>.*?</c:val>", file.read("word/charts/chart1.xml").decode()))
    assert None in shares
    assert [float(value) for value in re.findall("<c:v>(.*?)<", drawn)] == [s for s in shares if s is not None]


def test_a_morning_covers_yesterday_and_today_so_far(eventful):
    snapshot = eventful.select()._scope.snapshot
    period = Period.of(snapshot, 1, datetime(2024, 4, 6, 11, tzinfo=ZoneInfo("UTC")))
    assert (period.since, period.until) == (date(2024, 4, 5), date(2024, 4, 6))
    assert period.before() == (date(2024, 4, 3), period.so_far - timedelta(2))
    later = Period.of(snapshot, 1, datetime(2030, 1, 1, tzinfo=ZoneInfo("UTC")))
    assert later.since == later.until == eventful.select().days()[1]


def test_text_stays_text_and_the_files_open_in_libreoffice(eventful, tmp_path):
    document = eventful.select("prosecutors").hits()[0].id
    eventful.clips.set(document, picked=True, note=AWKWARD)
    eventful.reports.add("digest", "sources", title="<r>'[Источники]:?</r>")
    for name in ("a.docx", "b.xlsx", "c.html"):
        eventful.reports.write("digest", tmp_path / name)
    note = AWKWARD.strip()
    assert note in [paragraph.text for paragraph in docx.Document(tmp_path / "a.docx").paragraphs]
    assert (
        CalamineWorkbook.from_path(tmp_path / "b.xlsx")
        .get_sheet_by_index(1, load_merged_cells=False)
        .to_python()[-1][-2]
        == note
    )
    assert not re.search("<b>(prosecutors|Паводок)|<r>", (tmp_path / "c.html").read_text("utf-8"))
    with pytest.raises(InputError, match="print it"):
        eventful.reports.write("digest", tmp_path / "d.pdf")
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice is not installed")
    import pypdfium2

    profile = f"-env:UserInstallation={(tmp_path / 'office').as_uri()}"
    line = [office, profile, "--headless", "--convert-to", "pdf", "a.docx", "b.xlsx"]
    subprocess.run(line, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    for name in ("a.pdf", "b.pdf"):
        with pypdfium2.PdfDocument(tmp_path / name) as pages:
            text = " ".join(page.get_textpage().get_text_bounded() for page in pages)
        assert all(part in text for part in ("=1+1 <b>Паводок</b>", "Morning digest", "Источники"))


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("pie", {}, "no kind"),
        ("topics", {"limit": 0}, "from 1 to 200"),
        ("topics", {"colour": "red"}, "no option colour"),
        ("sources", {"facet": "x"}, "Choose from source"),
        ("voice", {}, "2 to 5"),
    ],
)
def test_a_section_that_cannot_be_computed_is_refused(eventful, kind, options, message):
    with pytest.raises(InputError, match=message):
        eventful.reports.add("digest", kind, **options)
    assert not models.Report.objects.exists()


def test_a_stored_section_never_outlives_what_it_was_computed_from(analysed, monkeypatch, add):
    analysed.selections.save("All", analysed.select())
    analysed.reports.create("Slow", "All", days=0)
    monkeypatch.setattr(prepared, "COSTLY_SECONDS", 0)
    first = blocks(analysed, "Slow")
    _schedule_preparing(analysed._home)
    assert run_queued(analysed) == "1 report computed ahead"
    _schedule_preparing(analysed._home)
    assert not models.Job.objects.filter(state="queued")
    with monkeypatch.context() as patched:
        patched.setattr("newsglass.reports.selection.Selection.facet", None)
        assert blocks(analysed, "Slow") == first
    analysed.rename_topic(analysed.select().topics()["id"][0], "Renamed")
    assert blocks(analysed, "Slow")["Top topics"].table.rows[0][0] == "Renamed"
    count = first["Key figures"].figures[0].value
    analysed.selections.mark_irrelevant("All", analysed.select().hits()[0].id)
    assert blocks(analysed, "Slow")["Key figures"].figures[0].value == count - 1
    add(analysed, [report(f"new-{n}", "West", "2024-04-09", f"Orsk dries out {n}", "The water left.") for n in (1, 2)])
    analysed.analyze()
    _schedule_preparing(analysed._home)
    assert run_queued(analysed) == "1 report computed ahead"
    assert blocks(analysed, "Slow")["Key figures"].figures[0].value == count + 1


def test_an_expert_at_work_is_not_shown_the_stored_scores_of_others(analysed):
    add_user("ann", Role.ANALYST)
    analysed.criteria.create("care")
    analysed.criteria.rate("care", dict.fromkeys(analysed.select().topics()["id"], 1))
    analysed.reports.create("Scores", days=0, empty=True)
    analysed.reports.add("Scores", "criteria")
    analysed.criteria.invite("care", "ann")
    analysed.reports.prepare("Scores")
    assert blocks(analysed, "Scores")["Scores"].table.rows[0][1] == 1
    assert blocks(analysed.as_expert("ann"), "Scores")["Scores"].is_empty


def test_a_scheduled_digest_arrives_once_and_each_pick_in_one_issue(open_crawling, eventful_home, mailbox, hook):
    news = open_crawling(eventful_home)
    add_user("ann", Role.ANALYST)
    ann = news.as_expert("ann")
    for name, receiver in {"Mail": mailbox, "Hook": hook}.items():
        news.channels.add(name, receiver.address)
    ann.clips.set(news.select("chess").hits()[0].id, picked=True, note="Для директора")
    ann.reports.schedule("digest", ["Mail", "Hook"], "weekday", "7:30", ["docx", "xlsx"])
    assert news.reports.get("digest").sending is None
    for outcome in ("on its way to 2 channels", "already been sent"):
        models.Schedule.objects.update(due=datetime.now(UTC))
        queue_due(news._home)
        assert outcome in run_queued(news)
        assert f"{ann.reports.next_sending('digest'):%H:%M}" == "07:30"
    assert news.channels.send().sent == 2
    [mail], [posted] = mailbox.accepted, hook.accepted
    assert "Для директора" in mail.get_body(["html"]).get_content()
    assert "No document is newer than" in posted["text"]
    word_file, workbook = mail.iter_attachments()
    assert workbook.get_filename().endswith(".xlsx")
    assert docx.Document(io.BytesIO(word_file.get_content())).paragraphs[0].text == "Morning digest"
    assert "Picked documents" not in blocks(ann, "digest")
    ann.reports.remove("digest")
    assert not models.Schedule.objects.exists()


def test_turns_keep_their_time_of_day_across_summer_time():
    friday = datetime(2024, 3, 29, 9, tzinfo=ZoneInfo("Europe/Berlin"))
    turns = {
        every: Sending.read(every, "8:00", []).next_turn(friday) for every in ("daily", "weekday", "friday", "month")
    }
    assert [turn.isoformat()[5:] for turn in turns.values()] == [
        "03-30T08:00:00+01:00",
        "04-01T08:00:00+02:00",
        "04-05T08:00:00+02:00",
        "04-01T08:00:00+02:00",
    ]


def test_the_commands_compose_clip_and_write(eventful, tmp_path, printed, command):
    def run(line):
        return printed(*line.split())

    for line in ("selections save Orsk Orsk", "selections save Ferry ferry", "reports create Week --empty --days 0"):
        run(line)
    run("reports add Week voice selections=Orsk selections=Ferry")
    run("reports add Week documents limit=1 --query dam --source North --title North")
    run("reports add Week starred")
    assert " 1 documents sort=relevance limit=1" in run("reports move Week 2 1")
    document = eventful.select("prosecutors").hits()[0].id
    run(f"clips set {document} --star --note Check")
    assert json.loads(run("clips list starred --json"))["note"] == "Check"
    assert "prosecutors" in run(f"selections irrelevant Orsk {document}")
    assert run("selections compare Orsk Ferry").splitlines() == ["33.3%\t2\tOrsk", "66.7%\t4\tFerry"]
    text = run("report week")
    assert all(part in text for part in ("• Dam bursts in Orsk", "Orsk: 33.3%", "Note: Check"))
    assert "Top stories" in run("report digest")
    assert "nothing" in command("report", "nothing", "-o", tmp_path / "x.docx").stderr
    assert not list(tmp_path.glob("x.docx*"))
