"""XML made safe for any other parser: UTF-8, with its own entities expanded and no document type."""

import io
from xml.sax import InputSource, SAXParseException, make_parser
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from newsglass.ontology.concepts import OntologyError
from newsglass.ontology.nesting import check_depth


class _Copier(XMLGenerator):
    def __init__(self, max_bytes: int) -> None:
        self.output, self.root, self._max_bytes = io.BytesIO(), "", max_bytes
        self._depth = 0
        super().__init__(self.output, "utf-8")

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        self.root = self.root or name
        self._depth += 1
        check_depth(self._depth)
        super().startElement(name, attrs)
        self._check_size()

    def endElement(self, name: str) -> None:  # noqa: N802
        self._depth -= 1
        super().endElement(name)

    def characters(self, content: str) -> None:
        super().characters(content)
        self._check_size()

    def _check_size(self) -> None:
        if self.output.tell() > self._max_bytes:
            raise OntologyError(
                f"expands to more than {self._max_bytes:,} bytes, the limit that NEWSGLASS_MAX_ONTOLOGY_BYTES sets."
            )


def plain_xml(text: str, max_bytes: int) -> tuple[str, bytes]:
    """The root element's name and the document. Expat opens no file or address, and stops runaway entities."""
    copier, parser, source = _Copier(max_bytes), make_parser(), InputSource()
    source.setCharacterStream(io.StringIO(text))
    parser.setContentHandler(copier)
    try:
        parser.parse(source)
    except SAXParseException as error:
        raise OntologyError(f"is not valid XML at line {error.getLineNumber()}: {error.getMessage()}.") from error
    return copier.root, copier.output.getvalue()
