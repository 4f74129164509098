"""Trains a classifier from files, or from the documents of a selection, which the pipeline alone cannot find."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from newsglass.collect.files.labelled import read_examples
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.values import clean
from newsglass.pipeline.classifying.examples import corpus_examples
from newsglass.pipeline.classifying.request import Training
from newsglass.pipeline.classifying.training import train_classifier
from newsglass.pipeline.progress import Progress
from newsglass.reports.stored_selections import selected_rows
from newsglass.store.corpus import Corpus
from newsglass.store.records.classifiers import Card
from newsglass.store.records.reading import document_ids
from newsglass.store.snapshot import current_snapshot


def from_files(
    corpus: Corpus, asked: Training, paths: Sequence[Path], options: ReadOptions, progress: Progress
) -> Card:
    options, done = replace(options, structure="structure" in asked.features), partial(progress, "Reading the examples")
    names = ", ".join(clean(path.resolve().name) for path in paths[:5]) + (", …" if len(paths) > 5 else "")
    origin = f"the column “{asked.label}” of {names}" if asked.label else f"the folders in {names}"
    examples = read_examples(paths, asked.label, asked.separator, options, done)
    return train_classifier(corpus, asked, examples, origin, progress)


def from_corpus(corpus: Corpus, asked: Training, selection: dict[str, Any], progress: Progress) -> Card:
    """With no filter, the documents that await analysis count too."""
    if any(selection["layers"]):
        snapshot = current_snapshot(corpus)
        ids = sorted(snapshot.ids[selected_rows(snapshot, selection)].tolist())
    else:
        ids = document_ids(corpus.id)
    examples = corpus_examples(corpus, ids, asked.label or "", asked.separator)
    return train_classifier(corpus, asked, examples, f"the field “{asked.label}” of {selection['text']}", progress)
