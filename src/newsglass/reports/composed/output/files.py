"""Chooses the writer of a format. Each is loaded only when it is needed."""

import orjson

from newsglass.reports.composed.content import Edition
from newsglass.reports.composed.output.text import as_text
from newsglass.reports.composed.turns import checked_formats


def as_file(edition: Edition, format: str) -> bytes:
    match checked_formats([format])[0]:
        case "docx":
            from newsglass.reports.composed.output.word import as_docx

            return as_docx(edition)
        case "xlsx":
            from newsglass.reports.composed.output.workbook import as_xlsx

            return as_xlsx(edition)
        case "html":
            from newsglass.reports.composed.output.page import as_page

            return as_page(edition).encode(errors="replace")
        case "json":
            return orjson.dumps(edition) + b"\n"
        case _:
            return f"{edition.title}\n{edition.subtitle}\n\n{as_text(edition)}\n".encode()
