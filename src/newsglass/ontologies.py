"""The ontologies of one corpus: adding them, adjusting them and taking them out."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from newsglass.collect.files.ontologies import read_ontology_file, read_ontology_text
from newsglass.errors import InputError, NotFoundError
from newsglass.ontology.concepts import Ontology
from newsglass.ontology.interest import Interest
from newsglass.ontology.rdf import as_skos
from newsglass.reports.filters import several
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.ontologies import (
    adjusting,
    interest_of,
    store_ontology,
    stored_ontologies,
    stored_ontology,
)

MAX_WEIGHT = 100
_MAX_TERM = 200


@dataclass(frozen=True)
class StoredOntology:
    id: int
    name: str
    concepts: int
    # The terms that were added to it.
    added: tuple[str, ...]


class Ontologies:
    """An ontology is given by its name or id, and a concept by its label, a synonym or its IRI."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def all(self) -> list[StoredOntology]:
        return [_described(row) for row in stored_ontologies(self._corpus.id)]

    def get(self, name: str | int) -> StoredOntology:
        return _described(stored_ontology(self._corpus.id, name))

    def read(self, name: str | int) -> Interest:
        """Its concepts, with their weights and whether they are on."""
        return interest_of(stored_ontology(self._corpus.id, name))

    def add(
        self, file: str | os.PathLike[str], name: str | None = None, replace: bool = False, encoding: str | None = None
    ) -> StoredOntology:
        """From OWL, SKOS or an indented list. Replacing one keeps its weights, switches and added terms."""
        path = Path(file).expanduser()
        ontology = read_ontology_file(path, self._corpus.home.settings, encoding)
        return self._store(name or Path(path.name.removesuffix(".gz")).stem, ontology, replace)

    def write(self, name: str, text: str, replace: bool = False) -> StoredOntology:
        """The same from the text itself."""
        return self._store(name, read_ontology_text(text, self._corpus.home.settings), replace)

    def remove(self, name: str | int) -> None:
        """Its focused crawls go with it, and their documents stay. One that a saved selection uses is kept."""
        row = stored_ontology(self._corpus.id, name)
        saved = models.SavedSelection.objects.filter(corpus_id=self._corpus.id).values_list("definition", flat=True)
        used = (layer.get("ontology", "") for definition in saved for layer in definition["layers"])
        if row.name.casefold() in (" ".join(other.split()).casefold() for other in used):
            raise InputError(f"A saved selection uses “{row.name}”. Remove that first.")
        row.delete()

    def skos(self, name: str | int) -> bytes:
        """Turtle, with the added terms."""
        return as_skos(self.read(name).ontology)

    def weigh(self, name: str | int, concept: str, weight: float | None) -> None:
        """None brings back the weight that the concept's place in the tree gives it."""
        if weight is not None and not 0 <= weight <= MAX_WEIGHT:
            raise InputError(f"A weight is a number from 0 to {MAX_WEIGHT}.")
        with adjusting(self._corpus.id, name) as row:
            iri = _one(interest_of(row), concept)
            others = {other: value for other, value in row.weights.items() if other != iri}
            row.weights = others if weight is None else others | {iri: float(weight)}

    def switch(self, name: str | int, concept: str, on: bool) -> None:
        """A concept and all that is below it alone."""
        with adjusting(self._corpus.id, name) as row:
            iri = _one(interest_of(row), concept)
            row.switched_off = [other for other in row.switched_off if other != iri] + [iri] * (not on)

    def accept(
        self, name: str | int, terms: str | Iterable[str], concept: str | None = None, synonyms: bool = False
    ) -> None:
        """Add terms as concepts under one, or as its synonyms. With no concept they go under the only root, if any."""
        wanted = several(terms, lambda term: " ".join(str(term).split()))
        if not wanted or not all(any(map(str.isalnum, term)) and len(term) <= _MAX_TERM for term in wanted):
            raise InputError(f"Give one or more terms, each with a letter and at most {_MAX_TERM} characters.")
        with adjusting(self._corpus.id, name) as row:
            interest = interest_of(row)
            roots = [one.iri for one in interest.ontology.concepts if not one.parents]
            iri = _one(interest, concept) if concept else roots[0] if len(roots) == 1 else ""
            if synonyms and not iri:
                raise InputError("Name the concept that these are synonyms of.")
            known = {term.casefold() for one in interest.ontology.concepts for term in one.terms()}
            new = {term.casefold(): term for term in wanted if term.casefold() not in known}
            row.additions = [*row.additions, *([term, iri, synonyms] for term in new.values())]

    def withdraw(self, name: str | int, terms: str | Iterable[str]) -> None:
        """Take out terms that were added."""
        with adjusting(self._corpus.id, name) as row:
            for term in several(terms, str):
                kept = [addition for addition in row.additions if addition[0].casefold() != term.casefold()]
                if kept == row.additions:
                    raise NotFoundError(f"“{term}” is not among the terms that were added.")
                row.additions = kept

    def _store(self, name: str, ontology: Ontology, replace: bool) -> StoredOntology:
        # One whose weights cannot be worked out is refused now, not at every search.
        Interest(ontology).weights  # noqa: B018
        return _described(store_ontology(self._corpus.create(), name, ontology, replace))


def _one(interest: Interest, concept: str) -> str:
    first, *others = (interest.ontology.concepts[at].iri for at in interest.meant(concept))
    if others:
        raise InputError(f"Several concepts are called “{concept}”. Give an IRI: {', '.join([first, *others][:5])}.")
    return first


def _described(row: models.Ontology) -> StoredOntology:
    narrower = sum(not is_synonym for _, _, is_synonym in row.additions)
    return StoredOntology(row.id, row.name, row.size + narrower, tuple(term for term, _, _ in row.additions))
