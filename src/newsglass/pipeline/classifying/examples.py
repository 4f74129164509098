"""Gathers the examples that a classifier is trained on, and says what was left out."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsglass.collect.document import Document
from newsglass.collect.files.labelled import Example, labels_of
from newsglass.collect.files.results import Rejection
from newsglass.errors import InputError
from newsglass.store.corpus import Corpus
from newsglass.store.records.reading import read_documents
from newsglass.text.spelling import fold

MAX_CLASSES = 300
_LEAST_PER_CLASS = 2
# With fewer texts than this share under several labels, those are taken for slips.
_REPEATED_ON_PURPOSE = 0.05


@dataclass(frozen=True, eq=False)
class Examples:
    documents: list[Document]
    labels: list[str]
    truth: NDArray[np.bool_]
    notes: list[str]


def corpus_examples(corpus: Corpus, ids: Sequence[int], field: str, separator: str | None) -> Iterator[Example]:
    """In a random order, up to one more than are used, so that a large corpus is not read to its end."""
    wanted, fields = corpus.home.settings.max_training_texts + 1, set[str]()
    for batch in read_documents(corpus.id, random.Random(0).sample(ids, len(ids))):
        for row in batch:
            document = Document(**{name: row[name] for name in row.keys() - {"id", "published"}})
            fields.update(document.fields)
            example = Example(document, labels_of(document, field, separator))
            yield example
            if not (wanted := wanted - bool(example.labels)):
                return
    if wanted > corpus.home.settings.max_training_texts:
        choices = ", ".join([*sorted(fields)[:40], "source", "tags", "authors"])
        raise InputError(f"None of the {len(ids):,} documents has a value in “{field}”. Choose from {choices}.")


def gather(items: Iterable[Example | Rejection], limit: int) -> Examples:
    kept, notes = _sample(items, limit)
    spellings = _spellings(kept)
    # A text that was both trained on and held out would flatter the evaluation.
    copies = defaultdict(list)
    for example in kept:
        labels = [spellings[label] for label in example.labels]
        copies[example.document.title, example.document.text].append((example.document, labels))
    rows = [(same[0][0], Counter(label for _, labels in same for label in labels)) for same in copies.values()]
    if len(rows) < len(kept):
        notes.append(f"Repeated texts count once: {len(kept) - len(rows):,} left out.")
    is_listed = any(len(example.labels) > 1 for example in kept)
    if not is_listed and sum(len(labels) > 1 for _, labels in rows) < _REPEATED_ON_PURPOSE * len(rows):
        rows = [(document, Counter(dict(labels.most_common(1)))) for document, labels in rows]
    sizes = Counter(label for _, labels in rows for label in labels)
    classes = sorted(label for label, size in sizes.items() if size >= _LEAST_PER_CLASS)
    if rare := sorted(sizes.keys() - set(classes)):
        named = ", ".join(label[:40] for label in rare[:5]) + (", …" if len(rare) > 5 else "")
        notes.append(f"Classes with only one example are left out: {len(rare):,} ({named}).")
    if len(classes) < 2:
        need = f"Training needs two classes with {_LEAST_PER_CLASS} or more examples each, and found {len(classes)}."
        raise InputError("\n".join([need, *notes]))
    if len(classes) > MAX_CLASSES:
        raise InputError(f"A classifier has at most {MAX_CLASSES} classes, and these labels make {len(classes):,}.")
    truth = np.array([[label in labels for label in classes] for _, labels in rows])
    used = truth.any(axis=1)
    return Examples([rows[at][0] for at in np.flatnonzero(used)], classes, truth[used], notes)


def _spellings(examples: list[Example]) -> dict[str, str]:
    """The commonest way in which each label is written."""
    usual: dict[str, str] = {}
    written = Counter(label for example in examples for label in example.labels)
    return {label: usual.setdefault(fold(label).rstrip(".") or label, label) for label, _ in written.most_common()}


def _sample(items: Iterable[Example | Rejection], limit: int) -> tuple[list[Example], list[str]]:
    kept: list[Example] = []
    chance, first = random.Random(0), None
    labelled = unlabelled = rejected = 0
    for item in items:
        if isinstance(item, Rejection):
            rejected, first = rejected + 1, first or item
        elif not item.labels:
            unlabelled += 1
        elif (labelled := labelled + 1) <= limit:
            kept.append(item)
        elif (place := chance.randrange(labelled)) < limit:
            kept[place] = item
    notes = [f"Texts without a label are left out: {unlabelled:,}."] if unlabelled else []
    if first:
        cause = first.detail if first.whole_file else f"{first.place}: {first.detail}"
        notes.append(f"Rows or files that could not be read: {rejected:,}. The first: {cause}")
    if labelled > limit:
        notes.append(f"A random {limit:,} of the examples are used. NEWSGLASS_MAX_TRAINING_TEXTS sets the limit.")
    return kept, notes
