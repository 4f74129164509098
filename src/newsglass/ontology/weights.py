"""How specific each concept is."""

from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from newsglass.errors import InputError
from newsglass.ontology.concepts import Ontology

# Ancestors are listed one by one only where lines of descent join, and this bounds that work.
MAX_ANCESTORS = 1_000


def specificity(ontology: Ontology) -> NDArray[np.float64]:
    """(1 + ancestors) / (1 + ancestors + descendants), each counted once however many paths lead to it.

    The other members of a cycle are both a concept's ancestors and its descendants.
    """
    cycle, parents = _without_cycles(ontology)
    members = np.bincount(cycle).tolist()
    downwards = list(TopologicalSorter(dict(enumerate(parents))).static_order())
    above, below = [0] * len(parents), [0] * len(parents)
    # The descendants that reach a concept through single parents alone, and so are counted nowhere else on the way.
    carried = [0] * len(parents)
    for node in reversed(downwards):
        if len(parents[node]) == 1:
            carried[parents[node][0]] += carried[node] + members[node]
    for node in downwards:
        if len(parents[node]) == 1:
            above[node] = above[parents[node][0]] + members[parents[node][0]]
            continue
        for ancestor in _ancestors(node, parents):
            above[node] += members[ancestor]
            below[ancestor] += carried[node] + members[node]
    upwards = np.add(above, members)
    return np.asarray(upwards / (upwards + np.add(below, carried) + members - 1))[cycle]


def _without_cycles(ontology: Ontology) -> tuple[NDArray[np.intp], list[list[int]]]:
    """The node of each concept, which a cycle's members share, and each node's parents."""
    size = len(ontology.concepts)
    pairs = [(child, parent) for child, concept in enumerate(ontology.concepts) for parent in concept.parents]
    edges = np.array(pairs, np.int32).reshape(-1, 2)
    graph = coo_array((np.ones(len(edges)), edges.T), shape=(size, size))
    count, cycle = connected_components(graph, connection="strong")
    parents: list[list[int]] = [[] for _ in range(count)]
    for child, parent in np.unique(cycle[edges], axis=0).tolist():
        if child != parent:
            parents[child].append(parent)
    return cycle, parents


def _ancestors(node: int, parents: list[list[int]]) -> set[int]:
    found: set[int] = set()
    level = set(parents[node])
    while level:
        found |= level
        if len(found) > MAX_ANCESTORS:
            raise InputError(f"A concept with several parents has more than {MAX_ANCESTORS:,} ancestors, the limit.")
        level = {parent for child in level for parent in parents[child]} - found
    return found
