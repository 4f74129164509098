"""Copies what reports filter and count by from the records into columns."""

from datetime import UTC, date, datetime

import polars as pl

from newsglass.pipeline.step import SegmentStep
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import TABLES
from newsglass.store.corpus import Corpus
from newsglass.store.records.reading import read_columns

_BARE_DATE = len("2000-01-01")


def compute(corpus: Corpus, segment: Segment) -> Tables:
    stored = read_columns(["id", "source_id", "published", "authors", "tags", "fields"], segment_id=segment.id)
    published = [text or "" for text in stored["published"]]
    times = [datetime.fromisoformat(text).astimezone(UTC) if len(text) > _BARE_DATE else None for text in published]
    days = [date.fromisoformat(text) if len(text) == _BARE_DATE else None for text in published]
    numbers = [
        (row, name, float(value))
        for row, fields in enumerate(stored["fields"])
        for name, value in fields.items()
        if type(value) in (int, float)
    ]
    tables = {
        "documents": pl.DataFrame(
            [stored["id"], stored["source_id"], times, days], TABLES["facts", "documents"], orient="col"
        ),
        "numbers": pl.DataFrame(numbers, TABLES["facts", "numbers"], orient="row"),
    }
    for name in ("authors", "tags"):
        pairs = [(row, value) for row, values in enumerate(stored[name]) for value in dict.fromkeys(values)]
        tables[name] = pl.DataFrame(pairs, TABLES["facts", name], orient="row")
    return tables


FACTS = SegmentStep("facts", 1, "Sorting by date and source", compute)
