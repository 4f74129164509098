"""An analysis that can apply a user's filters, which the pipeline alone cannot."""

from newsglass.pipeline import analysis
from newsglass.pipeline.progress import Progress
from newsglass.pipeline.request import Request
from newsglass.reports.stored_selections import selected_rows
from newsglass.store.corpus import Corpus


def analyze(corpus: Corpus, request: Request, progress: Progress) -> analysis.AnalysisSummary:
    return analysis.analyze(corpus, request, progress, selected_rows)
