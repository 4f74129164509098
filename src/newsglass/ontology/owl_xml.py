"""OWL/XML, turned into the RDF statements that it stands for."""

from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from typing import Any
from urllib.parse import urljoin
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from newsglass.errors import InputError
from newsglass.ontology.concepts import Label, OntologyError
from newsglass.ontology.rdf import BASE
from newsglass.ontology.statements import BLANK, OWL, RDF, RDFS, SKOS, Statement

_XML = "{http://www.w3.org/XML/1998/namespace}"
_OPERATORS = {"ObjectIntersectionOf": OWL + "intersectionOf", "ObjectUnionOf": OWL + "unionOf"}
_EQUIVALENCES = {"EquivalentClasses": OWL + "equivalentClass", "SameIndividual": OWL + "sameAs"}


def read_owl_xml(blocks: Iterable[str]) -> Iterator[Statement]:
    try:
        yield from _statements(_events(blocks))
    except (InputError, UnicodeError):
        raise
    except (ParseError, ValueError) as error:
        raise OntologyError(f"is not valid OWL/XML: {error}.") from error


def _events(blocks: Iterable[str]) -> Iterator[Any]:
    parser: XMLPullParser[Element] = XMLPullParser(("start", "end"))
    for block in blocks:
        parser.feed(block)
        yield from parser.read_events()
    parser.close()
    yield from parser.read_events()


def _statements(events: Iterator[tuple[str, Element]]) -> Iterator[Statement]:
    _, root = next(events)
    reader, depth = _Reader(root.get(_XML + "base") or root.get("ontologyIRI") or BASE), 0
    for event, element in events:
        depth += 1 if event == "start" else -1
        if event == "end" and depth == 0:
            yield from reader.read(element)
            root.clear()


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


class _Reader:
    def __init__(self, base: str) -> None:
        self._base = base
        self._prefixes = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "skos": SKOS}
        self._blanks = (f"{BLANK}{number}" for number in count())

    def read(self, axiom: Element) -> Iterator[Statement]:
        kind, parts = _tag(axiom), [part for part in axiom if _tag(part) != "Annotation"]
        nodes = [self._node(part) for part in parts]
        if kind == "Prefix":
            self._prefixes[axiom.get("name", "")] = axiom.get("IRI", "")
        elif kind == "Declaration" and parts:
            yield nodes[0], RDF + "type", OWL + _tag(parts[0])
        elif kind == "ClassAssertion" and len(parts) == 2:
            yield nodes[1], RDF + "type", nodes[0]
        elif kind == "SubClassOf" and len(parts) == 2:
            yield nodes[0], RDFS + "subClassOf", nodes[1]
        elif kind in _EQUIVALENCES:
            # Named ones first, since a definition is read from the class to the expression.
            ordered = sorted(nodes, key=lambda node: node.startswith(BLANK))
            yield from ((ordered[0], _EQUIVALENCES[kind], other) for other in ordered[1:])
        elif kind == "ObjectPropertyAssertion" and len(parts) == 3:
            yield nodes[1], nodes[0], nodes[2]
        elif kind == "AnnotationAssertion" and len(parts) == 3:
            text = Label(parts[2].text or "", parts[2].get(_XML + "lang", ""))
            yield nodes[1], nodes[0], text if _tag(parts[2]) == "Literal" else nodes[2]
        for part, node in zip(parts, nodes, strict=True):
            yield from self._spelled_out(part, node)

    def _spelled_out(self, expression: Element, node: str) -> Iterator[Statement]:
        waiting = [(expression, node)]
        while waiting:
            expression, node = waiting.pop()
            if _tag(expression) == "Class":
                yield node, RDF + "type", OWL + "Class"
            elif _tag(expression) in _OPERATORS and len(expression):
                members = [(member, self._node(member)) for member in expression]
                cells = [next(self._blanks) for _ in members]
                yield node, _OPERATORS[_tag(expression)], cells[0]
                yield from ((cell, RDF + "first", member[1]) for cell, member in zip(cells, members, strict=True))
                yield from ((cell, RDF + "rest", following) for cell, following in pairwise(cells))
                waiting += members

    def _node(self, element: Element) -> str:
        text = (element.text or "").strip()
        if short := element.get("abbreviatedIRI") or (text if _tag(element) == "AbbreviatedIRI" else ""):
            prefix, _, name = short.rpartition(":")
            return self._prefixes.get(prefix, prefix + ":") + name
        if iri := element.get("IRI") or (text if _tag(element) == "IRI" else ""):
            return self._base.partition("#")[0] + iri if iri.startswith("#") else urljoin(self._base, iri)
        return next(self._blanks)
