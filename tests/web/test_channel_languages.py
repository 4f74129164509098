import pytest
from django.utils.translation import override

from newsglass.errors import InputError
from newsglass.jobs.reporting import send_scheduled
from newsglass.jobs.tracking import fail
from newsglass.store.records import models
from tests.corpus import articles
from tests.quiet_weeks import TODAY


def titles():
    found = list(models.Delivery.objects.order_by("channel").values_list("title", "text"))
    models.Delivery.objects.all().delete()
    return found


def test_each_channel_gets_alerts_reports_and_failures_in_its_own_language(analysed, visit, add):
    client = visit(analysed)
    for name, language in {"English": "en", "Russian": "ru"}.items():
        form = {"name": name, "address": "https://hook.example/", "shared": "on"}
        client.post("/channels", form, headers={"Accept-Language": language})
    both = [channel.id for channel in analysed.channels.all()]
    assert [channel.language for channel in analysed.channels.all()] == ["en", "ru"]

    saved = analysed.selections.save("Floods", analysed.select("flood"))
    analysed.alerts.add_rule("Floods", kinds=["match"], saved=saved.id, channels=both)
    add(analysed, [articles(1)[0] | {"id": "new", "title": "Open", "text": "A flood.", "published": f"{TODAY}"}])
    analysed.analyze()
    analysed.alerts.check()
    english, russian = titles()
    assert (english[0], russian[0]) == ("Match: Open", "Совпадение: Open")
    assert "1 новый документ" in russian[1]
    assert "Сработало правило «Floods»" in russian[1]

    report = analysed.reports.create("Week", days=0).id
    analysed.reports.schedule(report, both, formats=[])
    send_scheduled(analysed._corpus, {"report": report})
    assert [title for title, _ in titles()] == ["Week: All dates", "Week: Все даты"]

    with override("ru"):
        (alert,) = (block.entries[0] for block in analysed.reports.edition("digest").blocks if "оповещ" in block.title)
    assert (alert.title, alert.text[:16]) == ("Open", "1 новый документ")

    analysed.failures.send_to(both)
    fail(analysed._home, job := analysed.jobs.submit_analysis(), "The job was cancelled.")
    english, russian = titles()
    assert english[0] == f"Job {job} (analyze) failed in main"
    assert russian[0].startswith(f"Сбой задачи {job}")
    assert "cancelled" not in russian[1]

    client.post("/channels", {"change": both[1], "address": "", "language": "en"})
    assert set(models.Channel.objects.values_list("address", "language")) == {("https://hook.example/", "en")}
    with pytest.raises(InputError, match="one of en, ru"):
        analysed.channels.set_language("English", "xx")
