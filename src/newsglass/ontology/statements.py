"""From RDF statements, in whatever syntax they came, to concepts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from newsglass.ontology.concepts import Concept, Label, Ontology, check_count

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_LANGUAGES = (RDF, RDFS, OWL, SKOS, _XL, "http://www.w3.org/2001/XMLSchema#")
BLANK = "_:"

# A subject, a predicate, and an IRI, a blank node or a text.
Statement = tuple[str, str, str | Label]

_NAMING = (
    *(SKOS + "prefLabel", _XL + "prefLabel", RDFS + "label", SKOS + "altLabel", _XL + "altLabel"),
    *("http://www.geneontology.org/formats/oboInOwl#hasExactSynonym", SKOS + "hiddenLabel", _XL + "hiddenLabel"),
)
_UPWARDS = (RDFS + "subClassOf", SKOS + "broader", SKOS + "broaderTransitive")
_DOWNWARDS = (SKOS + "narrower", SKOS + "narrowerTransitive")
_PLACING = {*_UPWARDS, *_DOWNWARDS}
_SAME = (OWL + "equivalentClass", OWL + "sameAs", SKOS + "exactMatch")
_KINDS = (OWL + "Class", RDFS + "Class", SKOS + "Concept")
_INDIVIDUAL = OWL + "NamedIndividual"
_READ = {
    *(*_NAMING, *_UPWARDS, *_DOWNWARDS, *_SAME, SKOS + "broadMatch", SKOS + "narrowMatch", _XL + "literalForm"),
    *(RDF + "type", RDF + "first", RDF + "rest", OWL + "intersectionOf", OWL + "unionOf", SKOS + "topConceptOf"),
}


class _Graph:
    def __init__(self, statements: Iterable[Statement], max_concepts: int) -> None:
        self._objects: dict[str, dict[str, list[str | Label]]] = defaultdict(lambda: defaultdict(list))
        # Ordered sets, so that concepts keep the file's order.
        self.declared: dict[str, None] = {}
        # Counted as they come, so that a file far past the limit is not read to its end.
        named: set[str] = set()
        for subject, predicate, value in statements:
            if predicate in _READ:
                self._objects[predicate][subject].append(value)
                is_declaration = predicate == SKOS + "topConceptOf" or (predicate == RDF + "type" and value in _KINDS)
                if is_declaration and _is_named(subject):
                    self.declared[subject] = None
                    named.add(subject)
                elif predicate in _PLACING and isinstance(value, str) and BLANK not in (subject[:2], value[:2]):
                    named.update(filter(_is_named, (subject, value)))
                elif predicate == RDF + "type" and (value in named or value == _INDIVIDUAL) and _is_named(subject):
                    named.add(subject)
                check_count(len(named), max_concepts)

    def links(self, *predicates: str) -> Iterator[tuple[str, str]]:
        for predicate in predicates:
            for subject in self._objects[predicate]:
                yield from ((subject, node) for node in self.nodes(subject, predicate))

    def nodes(self, subject: str, predicate: str) -> list[str]:
        return [value for value in self._objects[predicate].get(subject, ()) if isinstance(value, str)]

    def labels(self, subject: str, predicate: str) -> Iterator[Label]:
        for value in self._objects[predicate].get(subject, ()):
            forms = self._objects[_XL + "literalForm"].get(value, []) if isinstance(value, str) else [value]
            for form in forms:
                if isinstance(form, Label) and (text := " ".join(form.text.split())):
                    yield Label(text, form.language.partition("-")[0].lower())

    def operands(self, expression: str, operator: str) -> Iterator[str]:
        """The named classes in an intersection or a union, through any nested ones of the same kind."""
        waiting, seen = self.nodes(expression, operator), set()
        while waiting:
            if (cell := waiting.pop()) not in seen:
                seen.add(cell)
                waiting += self.nodes(cell, RDF + "rest")
                for member in self.nodes(cell, RDF + "first"):
                    if member.startswith(BLANK):
                        waiting += self.nodes(member, operator)
                    else:
                        yield member


def from_statements(statements: Iterable[Statement], max_concepts: int) -> Ontology:
    graph = _Graph(statements, max_concepts)
    edges = [pair for pair in _subclasses(graph) if not any(node.startswith(BLANK) for node in pair)]
    classes = graph.declared | dict.fromkeys(node for pair in edges for node in pair if _is_named(node))
    # A class that is also an instance is described, not placed, by its type.
    typed = [(one, kind) for one, kind in graph.links(RDF + "type") if _is_named(one) and one not in classes]
    others = {one for one, kind in typed if kind.startswith(_LANGUAGES) and kind.endswith(("Property", "Ontology"))}
    typed = [pair for pair in typed if pair[0] not in others]
    known = classes | dict.fromkeys(one for one, kind in typed if kind in classes or kind == _INDIVIDUAL)
    check_count(len(known), max_concepts)

    # Mappings mostly lead to other vocabularies, and count only where both ends are here.
    edges += [*typed, *graph.links(SKOS + "broadMatch"), *(pair[::-1] for pair in graph.links(SKOS + "narrowMatch"))]
    groups = _equivalents(known, graph.links(*_SAME))
    position = {iri: at for at, group in enumerate(groups) for iri in group}
    parents: list[dict[int, None]] = [{} for _ in groups]
    for child, parent in edges:
        if child in known and parent in known and position[child] != position[parent]:
            parents[position[child]][position[parent]] = None
    return Ontology(
        tuple(Concept(group[0], _labels(graph, group), tuple(up)) for group, up in zip(groups, parents, strict=True))
    )


def _is_named(node: str) -> bool:
    return not node.startswith((BLANK, *_LANGUAGES))


def _subclasses(graph: _Graph) -> Iterator[tuple[str, str]]:
    """(child, parent), with what a definition such as "a pizza that has cheese" states outright."""
    yield from graph.links(*_UPWARDS)
    yield from ((child, parent) for parent, child in graph.links(*_DOWNWARDS))
    # The first version of OWL attached a definition to the class itself.
    definitions = [*graph.links(OWL + "equivalentClass"), *((named, named) for named in graph.declared)]
    for named, expression in [*graph.links(RDFS + "subClassOf"), *definitions]:
        yield from ((named, parent) for parent in graph.operands(expression, OWL + "intersectionOf"))
    for named, expression in definitions:
        yield from ((child, named) for child in graph.operands(expression, OWL + "unionOf"))


def _equivalents(known: dict[str, None], pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    same = defaultdict(list)
    for one, other in pairs:
        if one in known and other in known:
            same[one].append(other)
            same[other].append(one)
    groups, placed = [], set()
    for first in known:
        if first not in placed:
            placed.add(first)
            groups.append(group := [first])
            for member in group:
                group.extend(fresh := [iri for iri in dict.fromkeys(same.get(member, ())) if iri not in placed])
                placed.update(fresh)
    return groups


def _labels(graph: _Graph, group: list[str]) -> tuple[Label, ...]:
    labels: list[Label] = []
    for iri in group:
        own = [label for predicate in _NAMING for label in graph.labels(iri, predicate)]
        is_labelled = any(next(graph.labels(iri, predicate), None) for predicate in _NAMING[:3])
        labels += own if is_labelled else [Label(Concept(iri, ()).terms()[0]), *own]
    return tuple(dict.fromkeys(labels))
