"""Tells an ontology's syntax from its text, whatever its file is called, and reads it."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from pyoxigraph import RdfFormat

from newsglass.ontology.concepts import Ontology, OntologyError
from newsglass.ontology.json_ld import Opener, json_ld_pieces
from newsglass.ontology.nesting import checked_turtle
from newsglass.ontology.outline import read_outline
from newsglass.ontology.owl_xml import read_owl_xml
from newsglass.ontology.plain_xml import PlainXml
from newsglass.ontology.rdf import read_rdf
from newsglass.ontology.statements import Statement, from_statements

_HEAD_CHARS, _BLOCK_CHARS = 1 << 20, 1 << 18
# With the line that opens a block of code, which comes along when one is copied.
_COMMENTS = re.compile(r"(?:\s+|(?:[#!]|//|```)[^\r\n]*)*+")
_XML = re.compile(r"<(?:\?xml|!|[\w:.-]+\s+[\w:.-]+\s*=|\w+>\s*(?!\s|<[^<>\s]*:))")
_JSON = re.compile(r'\{\s*["}]|\[\s*[{\]]')
_TURTLE = re.compile(r"@prefix|@base|(?i:prefix\s+\S*:\s*<|base\s*<)|<[^<>\n]*>\s|_:\S+\s")
_UNSUPPORTED = {
    "Manchester syntax": re.compile(r"Prefix:\s*\S*:\s*<|Ontology:\s*(?:<|$|\n)|Class:\s*(?:<|\w*:\w)"),
    "OWL functional syntax": re.compile(r"(?:Prefix|Ontology)\s*\(\s*(?:\S*:\s*=|<|\n)"),
    "the OBO format": re.compile(r"format-version:|\[Term\]"),
}


def read_ontology(opener: Opener, max_bytes: int, max_concepts: int) -> Ontology:
    """The text is read a block at a time, and no further than the first concept beyond the limit."""
    with opener() as stream:
        head = stream.read(_HEAD_CHARS).lstrip("\ufeff")
        start = comments.end() if (comments := _COMMENTS.match(head)) else 0
        _refuse_unsupported(head[start:])
        rest = iter(lambda: stream.read(_BLOCK_CHARS), "")
        if _XML.match(head, start):
            ontology = from_statements(_read_xml(chain([head[start:]], rest), max_bytes), max_concepts)
        elif _JSON.match(head, start):
            pieces = (read_rdf([piece], RdfFormat.JSON_LD) for piece in json_ld_pieces(opener))
            ontology = from_statements(chain.from_iterable(pieces), max_concepts)
        elif _TURTLE.match(head, start):
            # N-Triples is a part of Turtle.
            ontology = from_statements(read_rdf(checked_turtle(chain([head], rest)), RdfFormat.TURTLE), max_concepts)
        else:
            ontology = read_outline(head + stream.read(), max_concepts)
    if not ontology.concepts:
        raise OntologyError("has no classes, SKOS concepts or lines of a list. Files that it imports are not fetched.")
    return ontology


def _refuse_unsupported(head: str) -> None:
    for name, opening in _UNSUPPORTED.items():
        if opening.match(head):
            raise OntologyError(
                f"is in {name}, which Newsglass does not read. "
                "Open it in Protégé, choose File, Save as, and pick Turtle or RDF/XML."
            )


def _read_xml(blocks: Iterable[str], max_bytes: int) -> Iterator[Statement]:
    xml = PlainXml(max_bytes)
    plain = xml.rewritten(blocks)
    blocks = chain([next(plain)], plain)
    if xml.root.lower() == "html":
        raise OntologyError("is a web page. Download the ontology's own file, which GitHub calls raw.")
    return read_owl_xml(blocks) if xml.root.rpartition(":")[2] == "Ontology" else read_rdf(blocks, RdfFormat.RDF_XML)
