"""An ontology as its users have adjusted it: weights set by hand, branches switched off, and terms added."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from newsglass.errors import NotFoundError
from newsglass.ontology.concepts import Concept, Label, Ontology, listed_iri
from newsglass.ontology.weights import specificity

Flags = NDArray[np.bool_]
# A term, the IRI of its concept (empty for the top of the tree), and whether it is a synonym or a narrower concept.
Addition = tuple[str, str, bool]

_specificity = lru_cache(16)(specificity)


@dataclass(frozen=True, eq=False)
class Interest:
    """Adjustments go by IRI, so they outlast a new version of the file. Those of a concept that has gone lie idle."""

    ontology: Ontology
    own_weights: Mapping[str, float] = field(default_factory=dict)
    switched_off: frozenset[str] = frozenset()

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        weights = _specificity(self.ontology).copy()
        for iri, weight in self.own_weights.items():
            if iri in self.ontology.positions:
                weights[self.ontology.positions[iri]] = weight
        return weights

    @cached_property
    def is_on(self) -> Flags:
        """A concept below one that is switched off stays on if another of its parents is."""
        ontology = self.ontology
        off = {ontology.positions[iri] for iri in self.switched_off if iri in ontology.positions}
        below = self.branch(off)
        saved = [at for at in np.flatnonzero(below).tolist() if not below[list(ontology.concepts[at].parents)].all()]
        return ~below | self.branch(saved, without=off)

    def branch(self, tops: Iterable[int], without: Iterable[int] = ()) -> Flags:
        """These concepts and all below them."""
        barred = set(without)
        found = set(tops) - barred
        waiting = list(found)
        while waiting:
            fresh = set(self.ontology.children[waiting.pop()]) - found - barred
            found |= fresh
            waiting += fresh
        flags = np.zeros(len(self.ontology.concepts), np.bool_)
        flags[list(found)] = True
        return flags

    def meant(self, name: str) -> list[int]:
        """The concept with this IRI, or those with this label, or else this synonym."""
        if name in self.ontology.positions:
            return [self.ontology.positions[name]]
        wanted = " ".join(name.split()).casefold()
        terms = [[term.casefold() for term in concept.terms()] for concept in self.ontology.concepts]
        found = [at for at, own in enumerate(terms) if own[0] == wanted]
        if found := found or [at for at, own in enumerate(terms) if wanted in own]:
            return found
        raise NotFoundError(f"The ontology has no concept “{name}”.")


def with_additions(ontology: Ontology, additions: Sequence[Addition]) -> Ontology:
    concepts, positions = list(ontology.concepts), dict(ontology.positions)
    for term, iri, is_synonym in additions:
        at = positions.get(iri)
        if is_synonym and at is not None:
            concepts[at] = replace(concepts[at], added=(*concepts[at].added, term))
        elif not is_synonym and positions.setdefault(listed_iri(term), len(concepts)) == len(concepts):
            concepts.append(Concept(listed_iri(term), (Label(term),), () if at is None else (at,)))
    return replace(ontology, concepts=tuple(concepts))
