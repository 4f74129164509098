"""Runs a plug-in on each document, and keeps the fields that it gives."""

import math
import re
from collections.abc import Iterator, Mapping
from functools import partial
from numbers import Real
from typing import Any

import polars as pl

from newsglass.errors import NewsglassError
from newsglass.pipeline.step import MOST_SET_ASIDE, Run, SegmentStep, described
from newsglass.pipeline.steps.tokens import TOKENS
from newsglass.plugins import Document, Fields
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import FACETS, PLUGIN, TABLES
from newsglass.store.corpus import Corpus
from newsglass.store.records.aside import record_lacking
from newsglass.store.records.reading import read_columns

_STORED = ("title", "text", "source", "url", "published", "authors", "tags", "fields")
_NAME = re.compile(r"[^\W\d_]\w{0,63}")
_LONGEST_LABEL = 200


def fields_step(name: str, fields: Fields, origin: object) -> SegmentStep:
    inputs = partial(_constant, (origin, fields.languages))
    work = partial(compute, name, fields)
    return SegmentStep(PLUGIN + name, fields.version, f"Running the plug-in {name}", work, (TOKENS,), inputs)


def compute(plugin: str, fields: Fields, corpus: Corpus, segment: Segment) -> Tables:
    stored = read_columns(["id", *_STORED], segment_id=segment.id)
    languages = segment.read("tokens", "languages")["language"].to_list()
    rows = [row for row, language in enumerate(languages) if not fields.languages or language in fields.languages]
    values, errors = [], []
    for row in rows:
        document = Document(
            **{name: stored[name][row] for name in _STORED}, language=languages[row], corpus=corpus.name
        )
        try:
            values += [(row, *value) for value in _values(fields.compute(document))]
        except MemoryError:
            raise
        except Exception as error:
            errors.append((stored["id"][row], described(error)))
            if len(errors) > max(MOST_SET_ASIDE, len(rows) // 2):
                advice = "Mend it, uninstall it, or name it in disabled_plugins."
                raise NewsglassError(
                    f"The plug-in {plugin} fails on most documents, with {described(error)}. {advice}"
                ) from error
    tables: dict[str, list[Any]] = {"values": values, "errors": errors}
    return {name: pl.DataFrame(found, TABLES[PLUGIN, name], orient="row") for name, found in tables.items()}


def note_lacking(run: Run) -> None:
    """Brings the list of documents that a plug-in failed on in line with the outputs."""
    errors = {
        (document, step.removeprefix(PLUGIN)): error
        for segment in run.draft.segments
        for step in segment.outputs
        if step.startswith(PLUGIN)
        for document, error in segment.read(step, "errors").iter_rows()
    }
    record_lacking(run.corpus.id, errors)


def _values(given: object) -> Iterator[tuple[str, str | None, float | None, bool]]:
    if not isinstance(given, Mapping):
        raise TypeError(f"The step gave {type(given).__name__}, not a dict of fields")
    for name, value in given.items():
        if not (isinstance(name, str) and _NAME.fullmatch(name)) or name in FACETS:
            raise ValueError(f"A field's name is a word of up to 64 characters other than {FACETS}, not {name!r}")
        if isinstance(value, bool):
            yield name, "yes" if value else "no", None, False
        elif isinstance(value, Real):
            if math.isfinite(value):
                yield name, None, float(value), False
        elif isinstance(value, list | tuple):
            yield from ((name, label, None, True) for label in dict.fromkeys(_label(name, v) for v in value) if label)
        elif value is not None and (label := _label(name, value)):
            yield name, label, None, False


def _label(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"The field {name} takes a number, a text or a list of texts, not {type(value).__name__}")
    label = " ".join(value.split())
    if len(label) > _LONGEST_LABEL or not label.isprintable():
        raise ValueError(f"A value of the field {name} has at most {_LONGEST_LABEL} characters, all printable")
    return label


def _constant(value: object, corpus: Corpus, segment: Segment) -> object:
    return value
