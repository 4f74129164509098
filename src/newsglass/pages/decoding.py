"""From a page's bytes to its text."""

from contextlib import suppress

from w3lib.encoding import html_to_unicode


def decode_page(body: bytes, content_type: str | None = None, url: str | None = None) -> str:
    """As a browser would, except that valid UTF-8 is UTF-8: a page saved anew often still names its old encoding."""
    if not body.isascii() and b"\0" not in body[:200]:
        with suppress(UnicodeDecodeError):
            return body.decode("utf-8-sig")
    return html_to_unicode(content_type, body, url=url)[1]
