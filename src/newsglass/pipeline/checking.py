"""Compares the stores with each other."""

from collections.abc import Iterator

import polars as pl

from newsglass.errors import NewsglassError
from newsglass.pipeline.analysis import exclusively
from newsglass.pipeline.progress import Progress
from newsglass.store import database
from newsglass.store.columns.files import DamagedError, verify_tables
from newsglass.store.columns.manifest import Manifest, read_manifest
from newsglass.store.columns.parts import Parts
from newsglass.store.corpus import Corpus, list_corpora
from newsglass.store.gazetteers import Gazetteers
from newsglass.store.home import Home
from newsglass.store.model_files import is_sound
from newsglass.store.records import models
from newsglass.store.records.classifiers import damage, read_cards
from newsglass.store.records.topics import is_intact, models_in_use
from newsglass.store.search.indexes import open_engine, open_searcher
from newsglass.store.search.query import EVERYTHING

_REBUILD = "Run `newsglass rebuild`."


def find_problems(home: Home, progress: Progress) -> list[str]:
    """Documents that await analysis are no problem, and neither is what a stopped analysis left half done."""
    progress("Checking the records", 0)
    problems = [f"The records are damaged: {fault}. Restore a backup." for fault in database.faults()]
    problems += Gazetteers(home.path).problems()
    for corpus in [] if problems else list_corpora(home):
        progress(f"Checking {corpus.name}", 0)
        with exclusively(corpus, progress):
            problems += [f"Corpus {corpus.name}: {problem}" for problem in _corpus_problems(corpus)]
    return problems


def _corpus_problems(corpus: Corpus) -> Iterator[str]:
    for model in models_in_use(corpus.id):
        if not is_intact(model, corpus.home.models):
            yield f"the model {model.file} is missing or damaged. Restore a backup, or `analyze` will retrain it."
    yield from (damage(card) for card in read_cards(corpus) if not is_sound(corpus.home.models / card.file))
    try:
        manifest = read_manifest(corpus.folder)
        for folder in sorted(manifest.paths() - {manifest.folder / str(manifest.index)}):
            verify_tables(folder)
        yield from _disagreements(corpus, manifest)
    except NewsglassError as error:
        yield str(error)


def _disagreements(corpus: Corpus, manifest: Manifest) -> Iterator[str]:
    if manifest.index is None:
        if models.TopicModel.objects.filter(corpus_id=corpus.id).exists() and not corpus.folder.exists():
            raise DamagedError(corpus.folder)
        # A first analysis that was stopped has published nothing either, but then none has ever finished.
        done = models.Job.objects.filter(corpus=corpus.name, kind="analyze", state=models.Job.State.DONE)
        segments = models.Segment.objects.filter(corpus_id=corpus.id, deletion=None)
        if done.filter(documents__gt=0).exists() and segments.exists():
            raise DamagedError(corpus.folder / "manifest.json")
        return
    stored = set(models.Document.objects.filter(corpus_id=corpus.id).values_list("id", flat=True))
    published = set(pl.concat([s.read("facts", "documents", ["id"]) for s in manifest.segments])["id"])
    open_engine(corpus.home, manifest).verify()
    indexed = set(open_searcher(corpus.home, manifest, Parts(manifest)).matches(EVERYTHING).tolist())
    if len(published) != manifest.documents:
        yield f"the columns hold {len(published)} documents, not {manifest.documents}. {_REBUILD}"
    if unknown := (published | indexed) - stored:
        yield f"{len(unknown)} documents in the index or the columns are not in the records. {_REBUILD}"
    if unindexed := published - indexed:
        yield f"{len(unindexed)} analysed documents are not in the search index. {_REBUILD}"
