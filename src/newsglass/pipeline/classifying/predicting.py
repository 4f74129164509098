"""Verdicts on texts, pages and files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from newsglass.analysis.classifiers.features import Inputs
from newsglass.analysis.classifiers.lemmas import read_lemmas
from newsglass.analysis.classifiers.model import Model
from newsglass.collect.document import Document
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection
from newsglass.collect.languages import named_language
from newsglass.errors import InputError
from newsglass.pipeline.embedding import embed
from newsglass.pipeline.progress import Progress, unwatched
from newsglass.store.corpus import Corpus
from newsglass.store.records.classifiers import Card, load_model
from newsglass.text.language import detect_each

if TYPE_CHECKING:
    from newsglass.pages.page import ParsedPage

_BATCH = 2_000


@dataclass(frozen=True, slots=True)
class Verdict:
    """`label` is always the best class. `labels` are those to act on, best first: none if the class is `unknown`."""

    label: str
    confidence: float
    unknown: bool
    labels: tuple[str, ...]
    probabilities: Mapping[str, float]


class Classifier:
    """A classifier in memory, as it was when it was loaded. It needs no database, and threads may share it."""

    def __init__(self, corpus: Corpus, card: Card) -> None:
        self.card = card
        self.model = load_model(corpus, card)
        self._max_page_bytes = corpus.home.settings.max_page_bytes

    def __repr__(self) -> str:
        return f"<Classifier {self.card.name!r} of {len(self.model.labels)} classes>"

    def classify(self, text: str, title: str = "", language: str | None = None) -> Verdict:
        return self.classify_documents([Document(title, text, language=named_language(language))])[0]

    def classify_page(self, html: str | bytes, url: str | None = None, content_type: str | None = None) -> Verdict:
        """By the page's title and content blocks alone."""
        from newsglass.pages.decoding import decode_page
        from newsglass.pages.page import ParsedPage

        if len(html) > self._max_page_bytes:
            limit = f"{self._max_page_bytes:,} bytes. NEWSGLASS_MAX_PAGE_BYTES sets the limit"
            raise InputError(f"The page is larger than {limit}.")
        source = html if isinstance(html, str) else decode_page(html, content_type, url)
        return self.classify_parsed(ParsedPage(source, url))

    def classify_parsed(self, page: "ParsedPage") -> Verdict:
        structure = page.structure if self.model.features.structure else {}
        return self.classify_documents([Document(page.title, page.text, structure=structure)])[0]

    def classify_documents(self, documents: Sequence[Document]) -> list[Verdict]:
        """No verdict depends on the other documents."""
        if not documents:
            return []
        inputs = inputs_of(documents, languages_of(documents), self.card.embedding_model)
        return verdicts(self.model, inputs, self.card.threshold)

    def classify_files(self, paths: Sequence[Path], options: ReadOptions) -> Iterator[dict[str, Any]]:
        """A row for each document, in order. One that cannot be read keeps its place, with an `error`."""
        from newsglass.collect.files.reader import read_items

        waiting: list[tuple[str, Document | Rejection]] = []
        is_usable = False
        for section, item in read_items(paths, replace(options, structure=bool(self.model.features.structure))):
            waiting.append((section.name, item))
            is_usable |= isinstance(item, Document)
            if is_usable and len(waiting) >= _BATCH:
                yield from self._rows(waiting)
                waiting = []
        if not is_usable:
            causes = [f"{item.place}: {item.detail}" for _, item in waiting[:3] if isinstance(item, Rejection)]
            raise InputError("\n".join(["Found no documents to classify.", *causes]))
        yield from self._rows(waiting)

    def _rows(self, items: list[tuple[str, Document | Rejection]]) -> Iterator[dict[str, Any]]:
        documents = [item if isinstance(item, Document) else Document() for _, item in items]
        for (file, item), document, verdict in zip(items, documents, self.classify_documents(documents), strict=True):
            row = {name: getattr(verdict, name) for name in Verdict.__slots__}
            row |= {"path": file, "external_id": document.external_id, "title": document.title}
            if isinstance(item, Rejection):
                row["error"] = item.detail if item.whole_file else f"{item.place}: {item.detail}"
            yield row


def languages_of(documents: Sequence[Document]) -> list[str | None]:
    detected = iter(detect_each([f"{one.title}\n{one.text}" for one in documents if not one.language]))
    return [document.language or next(detected) for document in documents]


def inputs_of(
    documents: Sequence[Document],
    languages: Sequence[str | None],
    embedding_model: str | None,
    progress: Progress = unwatched,
) -> Inputs:
    titles, texts = [document.title for document in documents], [document.text for document in documents]
    embeddings = embed(embedding_model, titles, texts, progress) if embedding_model else None
    return Inputs(read_lemmas(titles, texts, languages), [document.structure for document in documents], embeddings)


def verdicts(model: Model, inputs: Inputs, threshold: float) -> list[Verdict]:
    chances, given = model.decide(inputs, threshold)
    found = []
    for row, own in zip(chances.astype(float).round(4).tolist(), given.tolist(), strict=True):
        order = np.argsort(np.negative(row), kind="stable").tolist()
        labels = tuple(model.labels[at] for at in order if own[at])
        ranked = {model.labels[at]: row[at] for at in order}
        found.append(
            Verdict(labels[0] if labels else model.labels[order[0]], row[order[0]], not labels, labels, ranked)
        )
    return found
