"""The sentences of the selected documents."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

import pyarrow as pa

from newsglass.pipeline.children import in_order
from newsglass.pipeline.splitting.job import compressed_by_name
from newsglass.text.sentences.engines import Engine

# For each batch, the ids of its documents and the lines of each.
Split = Iterable[tuple[list[int], list[str]]]

COLUMNS = {"document": pa.int64(), "text": pa.string()}


def split_documents(batches: Iterable[list[dict[str, Any]]], engine: str, workers: int | None) -> Split:
    tasks = (([row["id"] for row in batch], [(_whole(row), row["language"]) for row in batch]) for batch in batches)
    return in_order(Engine(engine).lines, tasks, workers)


def as_rows(split: Split) -> Iterator[list[dict[str, Any]]]:
    for ids, texts in split:
        pairs = zip(ids, texts, strict=True)
        yield [{"document": document, "text": line} for document, lines in pairs for line in lines.splitlines()]


def write_lines(split: Split, name: str, file: IO[bytes]) -> int:
    count = 0
    with compressed_by_name(name, file) as output:
        for _, texts in split:
            lines = "".join(texts)
            count += lines.count("\n")
            output.write(lines.encode())
    return count


def _whole(document: dict[str, Any]) -> str:
    """The title is a sentence too, unless the text repeats it."""
    title, text = document["title"] or "", document["text"] or ""
    return text if text.startswith(title) else f"{title}\n\n{text}"
