"""Reading files and folders into batches of documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from newsglass.collect.document import Document
from newsglass.collect.files.entries import entries_at
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import DAMAGE, Batch, ColumnMapping, Preview, Rejection, UnusableFileError, refusal
from newsglass.collect.files.sections import Opener, Section, divided
from newsglass.collect.files.survey import size_of
from newsglass.collect.files.values import clean

__all__ = ["Batch", "ColumnMapping", "Preview", "Rejection", "preview", "read_items", "read_paths"]

BATCH_ITEMS = 2_000
BATCH_CHARS = 8_000_000
_PREVIEW_DOCUMENTS = 5


def read_paths(paths: Sequence[Path], options: ReadOptions) -> Iterator[Batch]:
    """Read files and folders. A missing path raises at once; every other problem becomes a rejection."""
    sections = _sections(paths, Opener(options))
    return (batch for section in sections for batch in _batches(section, BATCH_ITEMS))


def read_items(
    paths: Sequence[Path], options: ReadOptions, done: Callable[[float], None] | None = None
) -> Iterator[tuple[Section, Document | Rejection]]:
    """The same one by one, in their order, for a reader who has no use for dates and so is not asked about them."""
    for section in _sections(paths, Opener(replace(options, day_first=True))):
        for batch in _batches(section, 1):
            yield section, (batch.documents or batch.rejections)[0]
            if done:
                done(batch.done)


def preview(path: Path, options: ReadOptions) -> Preview:
    """What importing `path` would give, judging by its beginning."""
    shown: Section | None = None
    documents: list[Document] = []
    problem = None
    for section in _sections([path], Opener(options, whole=False)):
        if section.mapping and not shown:
            shown = section
        for batch in _batches(section, _PREVIEW_DOCUMENTS):
            documents += batch.documents
            problem = problem or next((rejection.detail for rejection in batch.rejections), None)
            if len(documents) >= _PREVIEW_DOCUMENTS:
                break
        if shown or len(documents) >= _PREVIEW_DOCUMENTS:
            break
    if shown and shown.problem:
        problem = shown.problem.detail
    elif documents:
        problem = None
    columns, mapping = (shown.columns, shown.mapping) if shown else ((), None)
    return Preview(columns, mapping, documents[:_PREVIEW_DOCUMENTS], problem)


def _sections(paths: Sequence[Path], opener: Opener) -> Iterator[Section]:
    listed = [entries_at(path, opener.options) for path in paths]

    def opened() -> Iterator[Section]:
        sizes = [[entry.size for entry in entries] for entries in listed]
        for path, entries, own, span in zip(paths, listed, sizes, divided((0, 1), list(map(sum, sizes))), strict=True):
            if not entries:
                name = clean(str(path))
                yield Section(name, span, problem=refusal(name, UnusableFileError("empty folder", "holds no files.")))
            # Entries are let go one by one, because each remembers its first bytes.
            entries.reverse()
            for part in divided(span, own):
                yield from opener.sections(entries.pop(), part)

    return opened()


def _batches(section: Section, limit: int) -> Iterator[Batch]:
    start, end = section.span
    mapping = None if section.problem else section.mapping
    items: list[Document | Rejection] = [section.problem] if section.problem else []
    chars, any_document = 0, False
    try:
        for item, fraction in section.items:
            if len(items) >= limit or chars >= BATCH_CHARS:
                yield _batch(section.name, mapping, items, start + (end - start) * min(fraction, 1))
                mapping, items, chars = None, [], 0
            items.append(item)
            if isinstance(item, Document):
                any_document = True
                chars += len(item.title) + len(item.text) + size_of(item.fields.values())
    except DAMAGE as error:
        items.append(replace(refusal(section.name, error), whole_file=not any_document))
    if not items:
        items.append(refusal(section.name, UnusableFileError("no articles", "holds no articles.")))
    yield _batch(section.name, mapping, items, end)


def _batch(name: str, mapping: ColumnMapping | None, items: list[Document | Rejection], done: float) -> Batch:
    documents = [item for item in items if isinstance(item, Document)]
    rejections = [item for item in items if isinstance(item, Rejection)]
    return Batch(name, mapping, documents, rejections, sum(item.published is None for item in documents), float(done))
