"""Which documents does an ontology find, how well, and by which concepts?"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.ontology import scoring
from newsglass.ontology.concepts import Ontology
from newsglass.ontology.interest import Interest
from newsglass.store.norms import vector_norms
from newsglass.store.occurrences import occurrences
from newsglass.store.once import once
from newsglass.store.records.ontologies import interest_of, stored_ontology
from newsglass.store.search.query import Phrase
from newsglass.store.snapshot import Mask, Snapshot


class Concepts:
    """The concepts that a selection seeks: those of an ontology, or of some of its branches, that are switched on."""

    def __init__(self, snapshot: Snapshot, ontology: str | Ontology, branches: Sequence[str]) -> None:
        self._snapshot = snapshot
        self.interest = (
            interest_of(stored_ontology(snapshot.corpus.id, ontology))
            if isinstance(ontology, str)
            else Interest(ontology)
        )
        self.tops = [at for name in branches for at in self.interest.meant(name)]
        self.sought = self.interest.is_on & self.interest.branch(self.tops) if branches else self.interest.is_on
        self._occurrences = occurrences(snapshot, self.interest.ontology)

    @property
    def counts(self) -> csr_array:
        """Of all concepts, sought or not."""
        return self._occurrences.counts.exact

    @once
    def mask(self) -> Mask:
        return np.asarray(self.counts @ self.sought.astype(np.float32) > 0)

    def scores(self, cosine: bool = False, among: Mask | None = None) -> NDArray[np.float64]:
        """Every row's score on the sought concepts, or on others."""
        weights = self.interest.weights * (self.sought if among is None else among)
        if cosine:
            return np.asarray(scoring.cosine(self.counts, vector_norms(self._snapshot), weights).sum(axis=1))
        return np.asarray(sum(part @ weights for part in self._occurrences.bm25))

    def in_document(self, document: int) -> list[int]:
        """The sought concepts that it has, those that add most to its score first."""
        rows = self._snapshot.rows_of(np.array([document]))
        found = self.counts[rows].indices
        added = self.interest.weights[found] * sum(part[rows].toarray()[0, found] for part in self._occurrences.bm25)
        return [at for at in found[np.argsort(-added, kind="stable")].tolist() if self.sought[at]]

    def label(self, concept: int, language: str | None = None) -> str:
        """In a document's language, or in the corpus's."""
        return self.interest.ontology.concepts[concept].label(language or next(iter(self._snapshot.languages), None))

    def phrases(self, language: str | None, document: int | None = None) -> list[Phrase]:
        concepts = np.flatnonzero(self.sought).tolist() if document is None else self.in_document(document)
        return self._occurrences.phrases(concepts, language)
