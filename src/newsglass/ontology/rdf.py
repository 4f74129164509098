"""RDF's syntaxes: reading statements from them, and writing SKOS."""

import io
from collections.abc import Iterable, Iterator
from typing import IO, Any, cast
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, parse, serialize

from newsglass.ontology.concepts import Label, Ontology, OntologyError
from newsglass.ontology.statements import BLANK, RDF, SKOS, Statement

# For relative IRIs. The name is reserved, and nothing is fetched from it or from any other.
BASE = "http://ontology.invalid/"


class _Joined(io.RawIOBase):
    """Blocks of text as a file in UTF-8."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks, self._current = filter(None, blocks), io.BytesIO()

    def readinto(self, buffer: Any) -> int:
        if count := self._current.readinto(buffer):
            return count
        self._current = io.BytesIO(next(self._blocks, "").encode())
        return self._current.readinto(buffer)


def read_rdf(blocks: Iterable[str], syntax: RdfFormat) -> Iterator[Statement]:
    content = cast(IO[bytes], _Joined(blocks))
    try:
        for quad in parse(content, syntax, base_iri=BASE, lenient=True):
            subject, value = _node(quad.subject), quad.object
            if isinstance(value, Literal):
                yield subject, quad.predicate.value, Label(value.value, value.language or "")
            else:
                yield subject, quad.predicate.value, _node(value)
    except SyntaxError as error:
        if syntax == RdfFormat.JSON_LD and "remote context" in str(error).lower():
            raise OntologyError(
                'takes its JSON-LD "@context" from another file, and nothing is fetched. '
                "Paste the context into it, or save it as Turtle."
            ) from error
        raise OntologyError(f"is not valid {syntax.name}: {error.msg.rstrip('.')}.") from error


def as_skos(ontology: Ontology) -> bytes:
    """Turtle that reads back as the same concepts."""
    return serialize(_described(ontology), format=RdfFormat.TURTLE, prefixes={"skos": SKOS}) or b""


def _node(term: object) -> str:
    if isinstance(term, NamedNode):
        return term.value
    return BLANK + (term.value if isinstance(term, BlankNode) else "")


def _described(ontology: Ontology) -> Iterator[Triple]:
    nodes = [_valid_node(concept.iri) for concept in ontology.concepts]
    for node, concept in zip(nodes, ontology.concepts, strict=True):
        yield Triple(node, NamedNode(RDF + "type"), NamedNode(SKOS + "Concept"))
        preferred: dict[str, Label] = {}
        for label in (*(concept.labels or [Label(concept.terms()[0])]), *map(Label, concept.added)):
            kind = "prefLabel" if preferred.setdefault(label.language, label) is label else "altLabel"
            yield Triple(node, NamedNode(SKOS + kind), _valid_literal(label))
        yield from (Triple(node, NamedNode(SKOS + "broader"), nodes[parent]) for parent in concept.parents)


def _valid_node(iri: str) -> NamedNode:
    """Files are read leniently, so an IRI may hold spaces."""
    try:
        return NamedNode(iri)
    except ValueError:
        return NamedNode(BASE + "#" + quote(iri.replace("#", "/"), safe="/:"))


def _valid_literal(label: Label) -> Literal:
    try:
        return Literal(label.text, language=label.language or None)
    except ValueError:
        return Literal(label.text)
