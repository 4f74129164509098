from datetime import timedelta

from django.utils import timezone

from newsglass.reports.alerts.checking import check
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.users import add_user
from tests.quiet_weeks import eruption, usual_day


def test_the_digest_has_the_open_alerts_for_those_who_may_see_them(quiet, arrive):
    def titles(news):
        return {
            block.title: [entry.title for entry in block.entries] for block in news.reports.edition("digest").blocks
        }

    add_user("reader", Role.VIEWER)
    quiet.alerts.rules()
    arrive(usual_day(0) + eruption(0))
    quiet.alerts.check()
    [alert] = quiet.alerts.raised()
    assert titles(quiet)["Open alerts"] == [alert.title]
    assert "Open alerts" not in titles(quiet.as_expert("reader"))
    quiet.alerts.dismiss()
    assert "Open alerts" not in titles(quiet)


def test_the_digest_and_today_say_that_every_source_has_stopped(quiet, visit):
    [alert] = check(quiet._corpus, timezone.now() + timedelta(days=1))
    assert alert.kind == "silent_source"
    assert alert.title in [entry.title for block in quiet.reports.edition("digest").blocks for entry in block.entries]
    assert alert.title in visit(quiet).get("/today").text
