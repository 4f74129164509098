"""XML made safe for any other parser: with its own entities expanded and no document type."""

from collections.abc import Iterable, Iterator
from itertools import chain
from xml.parsers import expat

from newsglass.ontology.concepts import OntologyError
from newsglass.ontology.nesting import check_depth


class PlainXml:
    """Expat opens no file or address, and stops runaway entities."""

    def __init__(self, max_bytes: int) -> None:
        self.root = ""
        self._max_bytes, self._size, self._depth = max_bytes, 0, 0
        self._written: list[str] = []

    def rewritten(self, blocks: Iterable[str]) -> Iterator[str]:
        """`root` is known once the first block has been given."""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE)
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._write(_escaped(text))
        for block in chain(filter(None, blocks), [""]):
            try:
                parser.Parse(block, not block)
            except expat.ExpatError as error:
                cause = expat.ErrorString(error.code)
                raise OntologyError(f"is not valid XML at line {error.lineno}: {cause}.") from error
            if self._written:
                yield "".join(self._written)
                self._written.clear()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.root, self._depth = self.root or name, self._depth + 1
        check_depth(self._depth)
        listed = [f' {key}="{_escaped(value)}"' for key, value in attributes.items()]
        self._write(f"<{name}{''.join(listed)}>")

    def _end(self, name: str) -> None:
        self._depth -= 1
        self._written.append(f"</{name}>")

    def _write(self, markup: str) -> None:
        self._written.append(markup)
        self._size += len(markup)
        if self._size > self._max_bytes:
            raise OntologyError(
                f"expands to more than {self._max_bytes:,} bytes, the limit that NEWSGLASS_MAX_ONTOLOGY_BYTES sets."
            )


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&#34;")
