"""A report as a message: a page for e-mail, a few lines for a chat, and the files."""

from collections.abc import Sequence
from dataclasses import asdict

from newsglass.delivery.message import Message, fitted
from newsglass.reports.composed.content import Edition
from newsglass.reports.composed.output.files import as_file
from newsglass.reports.composed.output.page import as_page
from newsglass.reports.composed.output.text import as_text

_CHAT_ROWS = 5


def as_message(edition: Edition, formats: Sequence[str]) -> Message:
    text = fitted(as_text(edition, _CHAT_ROWS))
    link = edition.address + edition.link
    return Message(
        f"{edition.title}: {edition.subtitle}",
        f"{text}\n\n{link}",
        as_page(edition, "mail"),
        {"kind": "report", "url": link, "sections": [asdict(block) for block in edition.blocks]},
        {edition.file_name(name): as_file(edition, name) for name in formats},
    )
