"""Web archives: WARC with pages, and WET with their plain text."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from newsglass.collect.document import Document
from newsglass.collect.files.articles import from_article, from_page, plain_article
from newsglass.collect.files.entries import Entry
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, too_long

_WITH_CONTENT = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)


class _Eager(io.RawIOBase):
    """Hands bytes over as they come. A read that waits for more would lose the whole records before a break."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def tell(self) -> int:
        return int(self._stream.tell())


def read_warc(entry: Entry, options: ReadOptions) -> Iterator[Document | Rejection]:
    """Requests, redirects, error pages and pictures are passed over. The time of the crawl is no publication date."""
    with entry.open() as stream:
        records = ArchiveIterator(_Eager(stream), parse_http=False, stream_detect=False, fsspec_args=False)
        for number, record in enumerate(records, 1):
            if record.record_type not in _WITH_CONTENT:
                continue
            place = f"{entry.name}, record {number}"
            try:
                if item := _read_record(record, place, options):
                    yield item
            except OSError as error:
                yield Rejection(place, "damaged record", f"The record cannot be read: {error}.")


def _read_record(record: WarcRecord, place: str, options: ReadOptions) -> Document | Rejection | None:
    url = (record.headers.get("WARC-Target-URI") or "").strip("<>") or None
    content_type = record.headers.get("Content-Type") or ""
    if record.content_length <= 2 * options.max_page_bytes:
        # FastWARC passes a record that the end of the file cuts short as if it were whole.
        declared, block = record.content_length, record.reader.read()
        if len(block) < declared:
            raise OSError("it is cut short")
        record.set_bytes_content(block)
    if record.is_http:
        record.parse_http(auto_decode="all", quirks_mode=True)
        if record.http_headers.status_code != 200:
            return None
        content_type = record.http_headers.get("Content-Type") or ""
    is_text = record.record_type == WarcRecordType.conversion and content_type.startswith("text/plain")
    if not is_text and "html" not in content_type.lower():
        return None
    body = record.reader.read(options.max_page_bytes + 1)
    if not is_text:
        return from_page(body, content_type, url, place, options)
    if len(body) > options.max_page_bytes:
        return too_long(place, options.max_text_chars)
    # Its language header is a program's guess, not the page's declaration.
    return from_article(replace(plain_article(body.decode("utf-8", "replace")), url=url), place, options)
