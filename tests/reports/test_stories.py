import io
import json
from collections import defaultdict
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsglass import InputError, NotFoundError
from newsglass.analysis.stories import sweep
from newsglass.analysis.stories.summary import Report, summarise
from tests.corpus import articles
from tests.events import FOOTER, RELEASE, events, notices, report


def by_name(news, field):
    return {document["external_id"]: document[field] for document in news.select().documents()}


def originals(news):
    names = {id_: name for name, id_ in by_name(news, "id").items()}
    return {name: names[first] for name, first in by_name(news, "reprint_of").items() if first}


def assert_one_story_per_event(news):
    stories, named = defaultdict(set), defaultdict(set)
    for name, story in by_name(news, "story").items():
        stories[story].add(name)
        named[name.split("-")[0]].add(name)
    assert sorted(map(sorted, stories.values())) == sorted(map(sorted, named.values()))


def test_each_event_is_a_story_and_a_footer_joins_nothing(eventful):
    assert_one_story_per_event(eventful)


def test_the_earliest_copy_with_a_time_is_the_original(eventful):
    assert originals(eventful) == {"ferry-bare": "ferry-first", "ferry-cut": "ferry-first"}
    copies = eventful.copies(by_name(eventful, "id")["ferry-bare"])
    assert (copies.first_source, [hit.source for hit in copies.hits]) == ("North", ["North", "South", "East"])
    assert eventful.copies(by_name(eventful, "id")["ferry-own"]).count == 0


def test_originals_are_a_share_of_originals(eventful):
    day = eventful.select("Solberg", originals=True).timeline("day").row(-1, named=True)
    assert (day["documents"], day["total"]) == (2, 2)
    assert eventful.select("Solberg").count() == 4


def test_a_story_is_told_by_the_selected_documents_and_credited_as_a_whole(eventful):
    ferry, dam = eventful.select().stories().to_dicts()
    assert (ferry["documents"], ferry["originals"], ferry["sources"], ferry["first_source"]) == (4, 2, 4, "North")
    assert dam == eventful.story(dam["id"])
    assert (dam["first"], dam["last"]) == (date(2024, 4, 5), date(2024, 4, 6))
    assert dam["summary"]
    assert all(any(sentence in row["text"] for row in events()) for sentence in dam["summary"])
    (south,) = eventful.select("Orsk", source="South").stories(least=1).to_dicts()
    assert (south["documents"], south["total"], south["first_source"]) == (1, 3, "North")
    assert south["headline"].startswith("Thousands evacuated")
    spread = eventful.select(story=dam["id"]).spread().select("source", "is_first", "hours_later", "days_later")
    assert spread.rows() == [("North", True, 0, 0), ("South", False, 6, 1), ("East", False, None, 1)]


def test_ids_last_while_documents_arrive_and_through_a_restore(eventful, add, tmp_path):
    before = by_name(eventful, "story")
    add(eventful, [report("ferry-wire", "Wire", "2024-04-07", "Norvik Marine builds electric ferries", RELEASE)])
    eventful.analyze()
    after = by_name(eventful, "story")
    assert after == before | {"ferry-wire": before["ferry-first"]}
    assert originals(eventful) == dict.fromkeys(["ferry-bare", "ferry-cut", "ferry-first"], "ferry-wire")
    eventful.backup(tmp_path / "backup.zip")
    eventful.restore(tmp_path / "backup.zip", replace=True)
    assert by_name(eventful, "story") == after
    assert set(originals(eventful).values()) == {"ferry-wire"}


def test_undated_documents_have_stories_and_two_with_a_footer_stay_apart(workspace, add):
    add(workspace, [row | {"published": None} for row in events() + notices()[:2]] + [{"id": "dots", "text": "…"}])
    workspace.analyze()
    assert_one_story_per_event(workspace)
    assert workspace.select().stories()["first_source"].to_list() == [None, None]
    assert workspace.select().today().day is None


def test_events_of_one_kind_years_apart_are_two_stories_even_with_nothing_between(workspace, add):
    title = "Secretary General Guterres urges {} to stop the fighting"
    text = "The Secretary General of the United Nations condemned {} and called for a ceasefire. {}"
    rows = [
        report(
            "armenia", "North", "2020-07-14", title.format("Armenia"), text.format("border clashes", "Tanks fired.")
        ),
        report("iran", "South", "2024-04-14", title.format("Iran"), text.format("a night attack", "Drones fell.")),
    ]
    add(workspace, [*events(), *rows])
    workspace.analyze()
    assert_one_story_per_event(workspace)


def test_bare_dates_make_nobody_first_and_a_routine_report_is_no_reprint(workspace, add):
    rates = "The central bank set the dollar at {} tenge, the euro at {} tenge and the yuan at {} tenge for tomorrow. "
    rates += "Exchange offices may differ from the official rate, which comes from the morning session."
    rows = [report(f"ferry-{name}", name, "2024-04-08", "Electric ferries ordered", RELEASE) for name in "AB"]
    rows += [report(f"rate-{n}", "A", f"2024-04-0{n}", "Rates", rates.format(440 + n, 480 + n, 60 + n)) for n in (1, 2)]
    add(workspace, rows)
    workspace.analyze()
    assert originals(workspace) == {"ferry-B": "ferry-A"}
    assert workspace.copies(1).first_source is None
    assert workspace.story(1)["first_source"] is None
    assert not workspace.select(story=1).spread()["is_first"].any()


def test_a_story_and_a_flood_of_copies_run_on_across_windows(workspace, add, monkeypatch):
    monkeypatch.setattr(sweep, "_SPAN", 50)
    copies = [report(f"ferry-{n}", f"Site {n}", "2024-04-09", "Electric ferries ordered", RELEASE) for n in range(120)]
    add(workspace, events() + copies)
    workspace.analyze()
    assert_one_story_per_event(workspace)
    assert workspace.select("ferries", originals=True).count() == 2


@given(st.lists(st.tuples(st.integers(0, 300_000), st.integers(1, 70_000)), max_size=3), st.integers(1, 20_000))
def test_each_new_document_is_clustered_once_in_a_bounded_window(runs, per_day):
    is_new = np.zeros(300_000, np.bool_)
    for start, length in runs:
        is_new[start : start + length] = True
    for places in sweep.windows(np.arange(len(is_new)) / per_day, is_new.copy()):
        assert len(places) <= 90_001
        assert is_new[places].any()
        is_new[places] = False
    assert not is_new.any()


def test_a_summary_has_no_footer_and_no_sentence_twice():
    reports = [Report(row["title"], f"{row['text']} {FOOTER}", "en") for row in events()[:3] * 2]
    _, _, summary = summarise(reports)
    assert len(set(summary)) == len(summary) > 1
    assert not any(sentence in FOOTER for sentence in summary)
    assert summarise([Report("", "台風が九州に上陸した。被害が出ている。", "ja")])[1] == "台風が九州に上陸した。"


def test_a_day_has_its_own_top_stories_and_hot_topics(analysed, add):
    surge = [row | {"published": "2024-04-05"} for row in articles(12, start=500, subjects=["floods"])]
    add(analysed, [*surge, {"title": "Fair", "text": "Next century", "published": "2099-01-01"}])
    analysed.analyze()
    found = analysed.select().today("2024-04-05")
    assert (found.previous, found.next, found.documents) == (date(2024, 4, 4), date(2024, 4, 6), 15)
    (hot,) = found.hot_topics.to_dicts()
    assert "flood" in analysed.topic(hot["id"]).words
    assert (hot["usual_share"], len(hot["shares"]), hot["shares"][-1]) == (0.25, 14, hot["share"])
    assert 0 < found.stories["documents"].sum() <= 15
    assert analysed.select().today("2024-04-04").hot_topics.is_empty()
    assert analysed.select().today().day == date(2024, 4, 9)
    assert analysed.select().today("0001-01-01").documents == 0

    busy = [row | {"published": "2024-04-04"} for row in articles(24, "ru", start=500)]
    add(analysed, [*busy, *(row | {"published": "2024-03-20"} for row in articles(12, "ru"))])
    analysed.analyze()
    assert analysed.select().today("2024-04-04").hot_topics.is_empty()


def test_the_export_has_every_story_that_a_document_names(eventful):
    eventful.select().export("stories", file := io.BytesIO())
    rows = [json.loads(line) for line in file.getvalue().splitlines()]
    assert sorted(row["id"] for row in rows) == sorted(set(by_name(eventful, "story").values()))
    assert rows[0]["first"] == "2024-04-08"
    assert eventful.select("nothing").export("stories", io.BytesIO(), "parquet") == 0


def test_bad_requests_are_explained(eventful):
    for story in (999, -1, 10**30):
        with pytest.raises(NotFoundError, match="no story"):
            eventful.story(story)
    with pytest.raises(InputError, match="widest"):
        eventful.select().stories(sort="best")
    assert eventful.select().stories(10**30, 10**30).is_empty()


def test_the_commands(eventful, printed):
    dam = str(json.loads(printed("stories", "Orsk", "--json"))["id"])
    assert "2024-04-06 03:00 UTC  South: 1" in printed("story", dam)
    assert printed("search", "--story", dam, "--count") == "3\n"
    assert printed("search", "ferries", "--originals", "--count") == "2\n"
    assert "4 sources · first in North" in printed("today")
    assert json.loads(printed("today", "2024-04-06", "--json"))["stories"][0]["id"] == int(dam)


def test_a_late_arrival_is_not_compared_with_all_that_has_come_since():
    is_new = np.isin(np.arange(45_000), [100, 44_998, 44_999])
    early, late = sweep.windows(np.arange(len(is_new)) / 100, is_new)
    assert (early[-1], late[0], late[-1]) == (4100, 40_998, 44_999)
