"""Tells an ontology's syntax from its text, whatever its file is called, and reads it."""

import re

from pyoxigraph import RdfFormat

from newsglass.ontology.concepts import Ontology, OntologyError
from newsglass.ontology.nesting import check_json, check_turtle
from newsglass.ontology.outline import read_outline
from newsglass.ontology.owl_xml import read_owl_xml
from newsglass.ontology.plain_xml import plain_xml
from newsglass.ontology.rdf import read_rdf
from newsglass.ontology.statements import from_statements

_COMMENTS = re.compile(r"(?:\s+|[#!][^\r\n]*)*+")
_XML = re.compile(r"<(?:\?xml|!|[\w:.-]+\s+[\w:.-]+\s*=|\w+>\s*(?!\s|<[^<>\s]*:))")
_JSON = re.compile(r'\{\s*["}]|\[\s*[{\]]')
_TURTLE = re.compile(r"@prefix|@base|(?i:prefix\s+\S*:\s*<|base\s*<)|<[^<>\n]*>\s|_:\S+\s")
_UNSUPPORTED = {
    "Manchester syntax": re.compile(r"Prefix:\s*\S*:\s*<|Ontology:\s*(?:<|$|\n)|Class:\s*(?:<|\w*:\w)"),
    "OWL functional syntax": re.compile(r"(?:Prefix|Ontology)\s*\(\s*(?:\S*:\s*=|<|\n)"),
    "the OBO format": re.compile(r"format-version:|\[Term\]"),
}


def read_ontology(text: str, max_bytes: int, max_concepts: int) -> Ontology:
    ontology = _read(text.lstrip("\ufeff"), max_bytes, max_concepts)
    if not ontology.concepts:
        raise OntologyError("has no classes, SKOS concepts or lines of a list. Files that it imports are not fetched.")
    return ontology


def _read(text: str, max_bytes: int, max_concepts: int) -> Ontology:
    start = comments.end() if (comments := _COMMENTS.match(text)) else 0
    for name, opening in _UNSUPPORTED.items():
        if opening.match(text, start):
            raise OntologyError(
                f"is in {name}, which Newsglass does not read. "
                "Open it in Protégé, choose File, Save as, and pick Turtle or RDF/XML."
            )
    if _XML.match(text, start):
        root, content = plain_xml(text[start:], max_bytes)
        if root.lower() == "html":
            raise OntologyError("is a web page. Download the ontology's own file, which GitHub calls raw.")
        is_owl = root.rpartition(":")[2] == "Ontology"
        statements = read_owl_xml(content) if is_owl else read_rdf(content, RdfFormat.RDF_XML)
    elif _JSON.match(text, start):
        check_json(text)
        statements = read_rdf(text, RdfFormat.JSON_LD)
    elif _TURTLE.match(text, start):
        check_turtle(text)
        # N-Triples is a part of Turtle.
        statements = read_rdf(text, RdfFormat.TURTLE)
    else:
        return read_outline(text, max_concepts)
    return from_statements(statements, max_concepts)
