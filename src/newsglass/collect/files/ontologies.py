"""Ontology files."""

from pathlib import Path

from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.entries import entries_at, unwrapped
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import UnusableFileError
from newsglass.errors import InputError
from newsglass.ontology.concepts import Ontology, OntologyError
from newsglass.ontology.reading import read_ontology
from newsglass.settings import Settings
from newsglass.text.spelling import without_surrogates

_NOT_TEXT = (b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0", b"{\\rtf")


def read_ontology_file(path: Path, settings: Settings, encoding: str | None = None) -> Ontology:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the ontology's file.")
    options, limit = ReadOptions(encoding=encoding), settings.max_ontology_bytes
    too_large = OntologyError(f"is larger than {limit:,} bytes, the limit that NEWSGLASS_MAX_ONTOLOGY_BYTES sets.")
    entry = entries_at(path, options)[0]
    try:
        entry = unwrapped(entry)
        if entry.size > limit:
            raise too_large
        if entry.head.startswith(_NOT_TEXT):
            raise OntologyError("is an archive or an office file. Unpack it, or save the list as plain text.")
        with text_file(entry, options.encoding).open() as stream:
            text = stream.read(limit + 1)
        if len(text) > limit:
            raise too_large
        return read_ontology(text, limit, settings.max_ontology_concepts)
    except (OntologyError, UnusableFileError) as error:
        raise InputError(f"{path.name} {error}") from error
    except (OSError, EOFError) as error:
        raise InputError(f"{path.name} cannot be read: {error}.") from error


def read_ontology_text(text: str, settings: Settings) -> Ontology:
    try:
        return read_ontology(without_surrogates(text), settings.max_ontology_bytes, settings.max_ontology_concepts)
    except OntologyError as error:
        raise InputError(f"The text {error}") from error
