"""What each kind of background job does."""

from collections.abc import Callable
from functools import partial
from typing import Any

from newsglass.jobs.analysing import analyze
from newsglass.jobs.deleting import delete
from newsglass.jobs.queue import DELETION, RETENTION, Jobs
from newsglass.jobs.tracking import perform
from newsglass.pipeline.classifying.request import Training
from newsglass.pipeline.gazetteers import load_places, unload_places
from newsglass.pipeline.importing import import_files, read_options
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.pipeline.request import Request
from newsglass.store.corpus import Corpus
from newsglass.store.home import Home
from newsglass.store.records.models import Job
from newsglass.store.uploads import Uploads


def do_job(home: Home, job: int) -> None:
    row = Job.objects.get(id=job)
    perform(home, row, work_of(Corpus(home, row.corpus), row.kind, row.request), unwatched)


def work_of(corpus: Corpus, kind: str, request: Any) -> Callable[[Progress], object]:
    return partial(_WORK[kind], corpus, request)


def _import(corpus: Corpus, request: Any, progress: Progress) -> object:
    uploads = Uploads(corpus.home)
    options = read_options(corpus.home.settings, **request["options"])
    summary = import_files(corpus, [uploads.path(request["upload"])], options, progress)
    Jobs(corpus).submit_analysis()
    uploads.remove(request["upload"])
    return summary


def _analyze(corpus: Corpus, request: Any, progress: Progress) -> object:
    return analyze(corpus, Request(**request), progress)


def _places(corpus: Corpus, request: Any, progress: Progress) -> object:
    if "unload" in request:
        unload_places(corpus, request["unload"], progress)
        return f"Unloaded {request['unload']}"
    uploads = Uploads(corpus.home)
    summary = load_places(corpus, uploads.path(request["upload"]), None, progress)
    uploads.remove(request["upload"])
    return summary


def _classifier(corpus: Corpus, request: Any, progress: Progress) -> object:
    from newsglass.jobs.classifying import from_corpus, from_files

    asked, uploads = Training(**request["training"]), Uploads(corpus.home)
    if "upload" in request:
        card = from_files(
            corpus, asked, [uploads.path(request["upload"])], read_options(corpus.home.settings), progress
        )
        uploads.remove(request["upload"])
    else:
        card = from_corpus(corpus, asked, request["selection"], progress)
    if card.applied:
        Jobs(corpus).submit_analysis()
    return card


def _report(corpus: Corpus, request: Any, progress: Progress) -> object:
    from newsglass.jobs.reporting import prepare_costly, send_scheduled

    return send_scheduled(corpus, request) if request else prepare_costly(corpus, progress)


_WORK: dict[str, Callable[[Corpus, Any, Progress], object]] = {
    "import": _import,
    "analyze": _analyze,
    "retraining": _analyze,
    "topics": _analyze,
    "places": _places,
    DELETION: delete,
    RETENTION: delete,
    "classifier": _classifier,
    "report": _report,
}
