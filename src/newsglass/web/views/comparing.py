"""Share of voice among saved selections."""

from django.http import HttpRequest, HttpResponseBase

from newsglass.reports.timeline import period_unit
from newsglass.reports.voice import MOST_COMPARED
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.charts import Chart, Point
from newsglass.web.formatting import counted, percent, span
from newsglass.web.page import Page, open_page
from newsglass.web.responses import charted
from newsglass.web.timelines import Timelines


@needs(Permission.READ)
def compare(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    chosen = page.values("compare")
    context: dict[str, object] = {
        "selections": [(saved, str(saved.id) in chosen) for saved in page.workspace.selections.all()],
        "kept": [(name, value) for name, values in page.filters.items() for value in values],
        "most": MOST_COMPARED,
    }
    if 2 <= len(chosen) <= MOST_COMPARED:
        context |= {"totals": _totals(page, chosen), "course": _course(page, chosen)}
    return charted(request, "reports/compare.html", context)


def _totals(page: Page, chosen: list[str]) -> Chart:
    table = page.selection.compare(*chosen)
    points = [
        Point(
            row["name"],
            row["share"],
            page.link("search", saved=row["id"]),
            (row["name"], f"{counted(row['documents'])} from {counted(row['sources'], 'source')}"),
            f"{percent(row['share'] or 0)} · {row['documents']:,}",
        )
        for row in table.to_dicts()
    ]
    caption = "A document in two selections counts for both"
    return Chart("voice-totals", "bars", "In all", caption, [("Share of voice", points)], table, shares=True)


def _course(page: Page, chosen: list[str]) -> Chart:
    timelines = Timelines(page)
    measure, measures = page.measure("voice")
    by, steps = page.choose("by", timelines.steps(), "voice")
    table, shares = page.selection.compare_timeline(*chosen, by=by or timelines.period_of_lines()), measure == "share"
    series = []
    for (name,), own in table.group_by("name", maintain_order=True):
        points = [
            Point(
                row["period"].isoformat(),
                row["share" if shares else "documents"],
                page.link("search", saved=row["id"], **page.period(row["period"], row["until"])),
                (span(row["period"], row["until"]), name, f"{counted(row['documents'])}, {percent(row['share'] or 0)}"),
            )
            for row in timelines.drawn(own)
        ]
        series.append((name, points))
    caption = f"{'Share of the compared documents' if shares else 'Documents'} per {period_unit(table)}"
    return Chart("voice", "lines", "Over time", caption, series, table, shares, [measures, steps])
