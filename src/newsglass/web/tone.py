"""The tone towards an entity, as its page shows it."""

from dataclasses import dataclass, replace

from newsglass.reports.tone import ToneReports
from newsglass.web.page import Page
from newsglass.web.scores import ScoreCharts

_SENTENCES = 3


@dataclass(frozen=True)
class _ToneCharts(ScoreCharts):
    tone: ToneReports

    @property
    def reports(self) -> ToneReports:
        return self.tone

    def _search(self, page: Page, **changes: object) -> str:
        return page.link("search", **changes)


def tone_section(page: Page, entity: int) -> dict[str, object]:
    """The context of parts/tone.html. It is empty if no document in a language with a tone mentions the entity."""
    reports = page.selection.tone_towards(entity)
    overall = reports.overall().row(0, named=True)
    if not overall["documents"]:
        return {}
    charts = _ToneCharts(page, reports.criterion, reports)
    return {
        "tone": overall,
        "tone_timeline": replace(charts.timeline(), title=reports.criterion.name),
        "tone_sources": replace(charts.sources(), name="tone-sources", title="Tone by outlet"),
        "tone_sentences": reports.sentences(_SENTENCES).to_dicts(),
    }
