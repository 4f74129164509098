"""Trains a classifier on examples, and stores it with its evaluation."""

import statistics
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import partial

from newsglass.analysis.classifiers.model import Model
from newsglass.analysis.classifiers.training import Budget, train
from newsglass.collect.document import Document
from newsglass.collect.files.labelled import Example
from newsglass.collect.files.results import Rejection
from newsglass.pipeline.classifying.examples import gather
from newsglass.pipeline.classifying.predicting import inputs_of, languages_of, verdicts
from newsglass.pipeline.classifying.request import Training
from newsglass.pipeline.collector import without_collector
from newsglass.pipeline.progress import Progress
from newsglass.store.corpus import Corpus
from newsglass.store.records.classifiers import Card, check_name, save_classifier
from newsglass.text.language import detect_languages

_TIMED = 15


@without_collector()
def train_classifier(
    corpus: Corpus, asked: Training, items: Iterable[Example | Rejection], origin: str, progress: Progress
) -> Card:
    """One of the same name is replaced only once this is trained."""
    settings = corpus.home.settings
    progress("Reading the examples", 0)
    examples = gather(items, settings.max_training_texts)
    progress("Finding lemmas", 0)
    detected = iter(detect_languages([f"{one.title}\n{one.text}" for one in examples.documents if not one.language]))
    languages = [document.language or next(detected) for document in examples.documents]
    embedding_model = settings.embedding_model if "embeddings" in asked.features else None
    inputs = inputs_of(examples.documents, languages, embedding_model, progress)
    progress("Comparing the candidates", 0)
    # Processor time, so that a busy machine trains the same classifier as an idle one.
    budget, report = Budget(asked.seconds, time.thread_time), partial(progress, "Comparing the candidates")
    model, evaluation = train(inputs, examples.labels, examples.truth, asked.features, budget, report)
    details = {
        "origin": origin,
        "features": list(asked.features),
        "embedding_model": embedding_model,
        "languages": [code for code, _ in Counter(filter(None, languages)).most_common()],
        "milliseconds": _milliseconds(model, examples.documents, embedding_model),
        "notes": examples.notes,
        "evaluation": asdict(evaluation),
    }
    return save_classifier(corpus, check_name(asked.name), model, details, asked.threshold)


def _milliseconds(model: Model, documents: Sequence[Document], embedding_model: str | None) -> float:
    times = []
    for document in documents[:: len(documents) // _TIMED + 1]:
        start = time.thread_time()
        verdicts(model, inputs_of([document], languages_of([document]), embedding_model), 0)
        times.append(time.thread_time() - start)
    return round(1000 * statistics.median(times), 1)
