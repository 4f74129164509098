"""Ontology files."""

import io
from pathlib import Path

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.entries import OFFICE, PDF, ZIP, Entry, named_file
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import UnusableFileError
from newsglass.errors import InputError
from newsglass.ontology.concepts import Ontology, OntologyError
from newsglass.ontology.reading import read_ontology
from newsglass.settings import Settings
from newsglass.text.spelling import without_surrogates

_NOT_TEXT = (ZIP, OFFICE, PDF, b"{\\rtf")


def read_ontology_file(path: Path, settings: Settings, encoding: str | None = None) -> Ontology:
    limit = settings.max_ontology_bytes
    with named_file(path, ReadOptions(encoding=encoding)) as entry:
        try:
            _check(entry, limit)
            return read_ontology(text_file(entry, encoding).open, limit, settings.max_ontology_concepts)
        except OntologyError as error:
            raise UnusableFileError("not an ontology", str(error)) from error


def read_ontology_text(text: str, settings: Settings) -> Ontology:
    text, limits = without_surrogates(text), (settings.max_ontology_bytes, settings.max_ontology_concepts)
    try:
        return read_ontology(lambda: io.StringIO(text.lstrip("\ufeff"), newline=""), *limits)
    except OntologyError as error:
        raise InputError(f"The text {error}") from error


def _check(entry: Entry, limit: int) -> None:
    if entry.head.startswith(_NOT_TEXT):
        raise OntologyError("is an archive or an office file. Unpack it, or save the list as plain text.")
    size = 0 if entry.gzipped else entry.size
    with entry.open() as stream:
        while entry.gzipped and size <= limit and (block := stream.read(1 << 16)):
            size += len(block)
    if size > limit:
        raise OntologyError(f"is larger than {limit:,} bytes, the limit that NEWSGLASS_MAX_ONTOLOGY_BYTES sets.")
