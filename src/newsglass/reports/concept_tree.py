"""How much is written on each concept of an ontology?"""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, eye_array

from newsglass.errors import InputError
from newsglass.ontology.concepts import Ontology
from newsglass.ontology.interest import Interest
from newsglass.ontology.scoring import frequencies
from newsglass.reports.concepts import Concepts
from newsglass.reports.scope import Scope

_ROWS_AT_ONCE = 100_000


def sought_concepts(scope: Scope) -> Concepts:
    if scope.concepts is None:
        raise InputError("This needs an ontology. Select with one.")
    return scope.concepts


def concept_tree(scope: Scope) -> pl.DataFrame:
    """The concepts of the selected branches. One that has several parents is listed under the first."""
    concepts = sought_concepts(scope)
    interest, ontology = concepts.interest, concepts.interest.ontology
    selected = scope.mask_without_concepts
    counts = concepts.counts[np.flatnonzero(selected & (np.diff(concepts.counts.indptr) > 0))]
    order, depths, parents = _in_order(ontology, concepts.tops)
    labels = [concepts.label(at) for at in order]
    listed = [ontology.concepts[at] for at in order]
    languages = list(scope.snapshot.languages) or ["en"]
    terms = [dict.fromkeys(term for code in languages for term in concept.sought(code)) for concept in listed]
    table = {
        "label": labels,
        "synonyms": pl.Series(
            [[term for term in own if term != label] for own, label in zip(terms, labels, strict=True)],
            dtype=pl.List(pl.String),
        ),
        "depth": depths,
        "weight": interest.weights[order],
        "on": interest.is_on[order],
        "documents": frequencies(counts)[order],
        "branch_documents": _branch_frequencies(counts, ontology, interest.is_on)[order],
        "iri": [concept.iri for concept in listed],
        "parent": pl.Series([None if at < 0 else ontology.concepts[at].iri for at in parents], dtype=pl.String),
    }
    return pl.DataFrame(table).with_columns(share=pl.col("branch_documents") / int(np.count_nonzero(selected) or 1))


def _in_order(ontology: Ontology, tops: list[int]) -> tuple[list[int], list[int], list[int]]:
    """Each concept before its children, with its depth and its parent."""
    # A cycle may have no way in from a root. It weighs less than all that is below it.
    roots = [at for at, concept in enumerate(ontology.concepts) if not concept.parents]
    starts = tops or [*roots, *np.argsort(Interest(ontology).weights, kind="stable").tolist()]
    waiting = [(at, 0, -1) for at in reversed(starts)]
    placed: dict[int, tuple[int, int]] = {}
    while waiting:
        at, depth, parent = waiting.pop()
        if at not in placed:
            placed[at] = depth, parent
            waiting += [(child, depth + 1, at) for child in reversed(ontology.children[at])]
    return list(placed), [depth for depth, _ in placed.values()], [parent for _, parent in placed.values()]


def _branch_frequencies(counts: csr_array, ontology: Ontology, is_on: np.ndarray) -> np.ndarray:
    """The documents with each concept or any below it, of those that are switched on."""
    size = len(ontology.concepts)
    pairs = [(child, parent) for child, concept in enumerate(ontology.concepts) for parent in concept.parents]
    upwards = csr_array((np.ones(len(pairs), np.bool_), np.array(pairs, np.int32).reshape(-1, 2).T), shape=(size, size))
    found = np.flatnonzero(is_on & (frequencies(counts) > 0))
    within = fresh = eye_array(size, dtype=np.bool_, format="csr")[found]
    while fresh.nnz:
        fresh = (fresh @ upwards) > within
        within = within + fresh
    totals = np.zeros(size, np.int64)
    for start in range(0, counts.shape[0], _ROWS_AT_ONCE):
        totals += frequencies(counts[start : start + _ROWS_AT_ONCE][:, found].astype(np.bool_) @ within)
    return np.asarray(totals * is_on)
