"""The commands that list, change and remove things. After each `→` is a pattern for all that the command prints."""

import re
import shlex
from datetime import UTC, datetime

import pytest

from tests import terminal
from tests.corpus import write_jsonl

COURSES = {
    "accounts": r"""
        corpora list → main\t19
        users add ann --role analyst → .*/welcome/\S+
        users role ann developer → .*
        users reset ann → .*/welcome/\S+
        users token ann → ng_\S+
        users list → ann\tdeveloper\tinvited\tapi
        users revoke ann → .*
        users deactivate ann → .*
        users list → ann\tdeveloper\tdeactivated
        users activate ann → .*
        users list → ann\tdeveloper\tinvited
    """,
    "criteria": r"""
        users add ann → .*
        criteria add mood → Created mood
        criteria grant mood ann → .*
        criteria panel mood → ann: rating\n.*
        criteria dismiss mood ann --yes → .*
        criteria panel mood → No alpha yet
        criteria remove mood --yes → Removed mood
        criteria list → tone: [^\n]*
    """,
    "selections and clips": r"""
        selections save Sedov Седов → .*Documents now: 12\.
        selections irrelevant Sedov 2 → 2
        search --saved Sedov --count → 11
        selections irrelevant Sedov 2 --undo →
        selections list → 1\tSedov\tshared\tquery: Седов
        selections remove Sedov → Removed.*
        selections list →
        clips set 2 3 --star --pick → .*
        clips set 3 --no-star --no-pick → .*
        clips list → 2\tstarred, picked
        clips clear-picks → Picks cleared: 1\.
        clips list → 2\tstarred
        entities hide "Mary Stone" → .*hidden.*
        entities unhide "Mary Stone" → .*
        entities list Stone → .*Mary Stone
    """,
    "reports and channels": r"""
        channels add Desk HOOK → Saved.*
        channels list → 1\tDesk\twebhook\t0 waiting, 0 given up
        reports kinds → .*\nscores .*
        reports create Week → .*
        reports copy Week Month → “Month”.*
        reports change Month --rename Year --days 365 → “Year” covers the latest 365 days.*
        reports move Year 1 2 → .* 1 timeline.* 2 summary.*
        reports drop Year 1 → .*
        reports show Year → [^\n]*\n 1 summary\n 2 stories.*
        reports prepare Year → “Year” is ready.*
        reports schedule Year --to Desk --attach xlsx → .*Sent: .*08:00.*
        reports schedule Year --off → [^:]*
        reports remove Year → Removed.*
        reports list → 0\tMorning digest\tshared\n1\tWeek\tshared
        channels remove Desk → Removed.*
        channels list →
    """,
    "alerts": r"""
        selections save Fraud fraud → .*
        alerts add Watch --saved Fraud --kind match → Added.*
        alerts change Watch --pause → .*
        alerts rules → .*Watch\tmatch in Fraud\tpaused
        alerts change Watch --resume → .*
        alerts check → .*
        import today.jsonl → .*1 added.*
        analyze → .*
        alerts check → .*Auditors.*
        alerts list → .*Auditors.*
        alerts dismiss 1 → .*
        alerts list →
        alerts remove Watch → Removed.*
        alerts rules → 1\tAll news[^\n]*
    """,
    "ontologies and focused crawls": r"""
        ontology add crime.txt --name law → law: 2 concepts
        ontology accept law lies --concept fraud --synonyms → .*lies
        ontology withdraw law lies → 1 withdrawn
        ontology list → law: 2 concepts
        focus start law SITE --detach --minutes 1 --depth 2 --patience 1 --threshold 0.2 → Crawl 1 for law: running.*
        focus pause 1 → .*: paused.*
        focus resume 1 --detach → .*: running.*
        focus stop 1 → .*
        focus list → Crawl 1 for law: ended.*It was stopped\.
        focus remove 1 → .*
        focus list →
        ontology remove law → law removed
    """,
    "policies": r"""
        policy group pupils --member 10.1.0.0/16 --other warn --files deny → .*
        policy list deny SITE --group pupils → .*
        policy show → .*pupils.*other warn, files deny.*listed addresses: 1
        policy check SITE --client 10.1.2.3 --method POST → deny\tpupils.*
        policy unlist --all --group pupils → Took 1 off.*
        policy remove pupils → Removed.*
        policy show → No classifier\.\neveryone\n[^\n]*
    """,
    "places and deletion": r"""
        places load villages.csv → 1 loaded, 0 rejected
        places unload villages.csv → .*
        places loaded →
        delete retention 36500 --yes → .*
        delete expired → .*\b0 documents.*
        delete forget-addresses → .*fetched again\.
    """,
}


@pytest.fixture
def news(open_crawling, toned_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEWSGLASS_HOME", str(tmp_path / "home"))
    return open_crawling(toned_home)


@pytest.mark.parametrize("course", COURSES)
def test_commands_print_what_they_have_done(course, news, tmp_path, site, hook):
    (tmp_path / "crime.txt").write_text("crime\n  fraud\n")
    (tmp_path / "villages.csv").write_text("name,lat,lon\nEastwick,51.2,51.4\n")
    today = {"title": "Auditors find fraud", "text": "The fraud was found.", "published": datetime.now(UTC).isoformat()}
    write_jsonl(tmp_path / "today.jsonl", [today])
    for step in COURSES[course].strip().splitlines():
        line, _, expected = step.replace("SITE", site.url).replace("HOOK", hook.address).partition("→")
        printed, _ = terminal.run(shlex.split(line))
        assert re.fullmatch(expected.strip(), printed.strip(), re.DOTALL), f"{line}\n{printed}"


def test_a_cancelled_job_is_not_done(news):
    job = news.jobs.submit_analysis()
    assert terminal.run(["jobs", "cancel", str(job)])[0] == f"Job {job} is cancelled.\n"
    assert news.jobs.get(job).state == "cancelled"
