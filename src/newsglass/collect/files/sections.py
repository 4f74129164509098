"""From a file of any kind to its sections: the runs of documents in it, such as the sheets of a workbook."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from newsglass.collect.document import Document
from newsglass.collect.files import articles
from newsglass.collect.files.decoding import text_file
from newsglass.collect.files.delimited import delimited_table, starts_with_header
from newsglass.collect.files.entries import OFFICE, PARQUET, PDF, ZIP, Entry, check_unpacked_size, members, unwrapped
from newsglass.collect.files.json_records import json_table
from newsglass.collect.files.mapping import check_mapping, holds_articles, map_columns
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import DAMAGE, ColumnMapping, Rejection, UnusableFileError, refusal
from newsglass.collect.files.rows import RowReader, day_order
from newsglass.collect.files.survey import Survey, survey
from newsglass.collect.files.table import Row, Table
from newsglass.text.days import DayOrder

_MAX_NESTING = 3
_PREVIEW_CHARS = 8_000_000
_HTML = re.compile(r"\s*(<!--.*?-->\s*)?<(!doctype html|html)", re.IGNORECASE | re.DOTALL)
_JSON = re.compile(r"""\s*(\[\s*)?\{\s*"[^"]*"\s*:""")
# Excel opens text saved under its own suffix, and many systems export it that way.
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xls")
_FORMATS = "CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines, Parquet, TXT, HTML, DOCX, PDF, WARC, gzip or zip"

Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Section:
    """`items` come with the fraction of the section that is done; `span` is its part of the whole import."""

    name: str
    span: Span
    items: Iterable[tuple[Document | Rejection, float]] = ()
    columns: tuple[str, ...] = ()
    mapping: ColumnMapping | None = None
    problem: Rejection | None = None


def divided(span: Span, sizes: list[int]) -> Iterator[Span]:
    start, end = span
    total, before = sum(sizes) + len(sizes), 0
    for size in sizes:
        after = before + size + 1
        yield start + (end - start) * before / total, end if after == total else start + (end - start) * after / total
        before = after


@dataclass(frozen=True, slots=True)
class Opener:
    """Opens files. Unless `whole`, it looks only at the beginning of each table."""

    options: ReadOptions
    whole: bool = True

    def sections(self, entry: Entry, span: Span, depth: int = 0) -> Iterator[Section]:
        """Each section must be read before the next is asked for, since its file is open only until then."""
        try:
            yield from self._by_content(unwrapped(entry), span, depth)
        except DAMAGE as error:
            yield Section(entry.name, span, problem=refusal(entry.name, error))

    def _by_content(self, entry: Entry, span: Span, depth: int) -> Iterator[Section]:
        if not entry.head:
            raise UnusableFileError("empty file", "is empty.")
        if entry.head.startswith((ZIP, b"PK\x05\x06")):
            yield from self._zip(entry, span, depth)
        elif entry.head.startswith(OFFICE) and entry.suffix.startswith(".xls"):
            yield from self._workbook(entry, span)
        elif entry.head.startswith(PARQUET):
            from newsglass.collect.files.parquet import parquet_table

            with entry.open_seekable() as stream:
                yield from self._tables([parquet_table(entry.name, stream)], span)
        elif entry.head.startswith(b"WARC/"):
            from newsglass.collect.files.warc import read_warc

            yield Section(entry.name, span, ((item, entry.fraction_read()) for item in read_warc(entry, self.options)))
        elif entry.head.startswith(PDF) or entry.suffix == ".pdf":
            yield self._single(entry, span, articles.read_pdf)
        elif entry.suffix in (".html", ".htm", ".xhtml"):
            yield self._single(entry, span, articles.read_html)
        elif entry.suffix in (".xlsx", ".ods", ".docx", ".parquet", ".zip", ".warc", ".wet"):
            raise ValueError(f"it does not begin as a {entry.suffix} file does")
        else:
            yield from self._text(entry, span)

    def _text(self, entry: Entry, span: Span) -> Iterator[Section]:
        if entry.suffix not in (*_TABLE_SUFFIXES, ".json", ".jsonl", ".ndjson", ".txt", ".md", ""):
            raise _unsupported()
        file = text_file(entry, self.options.encoding, whole=self.whole)
        head = file.head
        if head.count("\0") > len(head) / 20 + 5:
            raise UnusableFileError("wrong encoding", "is not text, or needs its encoding named with --encoding.")
        if _HTML.match(head):
            if entry.suffix not in ("", ".txt"):
                raise UnusableFileError("unsupported format", "is a web page, not a table. Save or download it again.")
            yield self._single(entry, span, articles.read_html)
        elif "json" in entry.suffix or _JSON.match(head):
            yield from self._tables([json_table(file, self.options)], span)
        elif entry.suffix in _TABLE_SUFFIXES or starts_with_header(file, self.options):
            yield from self._tables([delimited_table(file, self.options)], span)
        elif entry.suffix:
            yield Section(entry.name, span, [(articles.read_txt(file, self.options), 1)])
        else:
            raise _unsupported()

    def _zip(self, entry: Entry, span: Span, depth: int) -> Iterator[Section]:
        with entry.open_seekable() as stream, zipfile.ZipFile(stream) as archive:
            check_unpacked_size(sum(info.file_size for info in archive.infolist()), entry.allowance)
            names = set(archive.namelist())
            if "word/document.xml" in names:
                yield self._single(entry, span, articles.read_docx)
            elif names & {"xl/workbook.xml", "xl/workbook.bin"} or entry.suffix == ".ods":
                yield from self._workbook(entry, span)
            elif names & {"[Content_Types].xml", "mimetype"}:
                raise _unsupported()
            elif depth >= _MAX_NESTING:
                raise UnusableFileError("nested too deep", f"lies inside {depth} other archives. Unpack it first.")
            elif files := members(entry, archive):
                for file, part in zip(files, divided(span, [file.size for file in files]), strict=True):
                    yield from self.sections(file, part, depth + 1)
            else:
                raise UnusableFileError("empty file", "holds no files.")

    def _single(self, entry: Entry, span: Span, read: Callable[[Entry, ReadOptions], Document | Rejection]) -> Section:
        return Section(entry.name, span, [(read(entry, self.options), 1)])

    def _workbook(self, entry: Entry, span: Span) -> Iterator[Section]:
        from newsglass.collect.files.workbook import workbook_tables

        return self._tables(workbook_tables(entry, self.options), span)

    def _tables(self, tables: list[Table], span: Span) -> Iterator[Section]:
        overrides = self.options.columns
        surveys = [survey(table, None if self.whole else _PREVIEW_CHARS) for table in tables]
        mapped = [(found, map_columns(found.columns, overrides)) for found in surveys if found.count]
        if not mapped:
            raise UnusableFileError("empty file", "has no rows.")
        chosen = [(found, mapping) for found, mapping in mapped if holds_articles(mapping, found.columns, overrides)]
        chosen = chosen or [max(mapped, key=lambda pair: sum(column.chars for column in pair[0].columns.values()))]
        parts = divided(span, [found.count for found, _ in chosen])
        sections = [self._table(found, mapping, part) for (found, mapping), part in zip(chosen, parts, strict=True)]
        # The option that mends one sheet may change the others, which would then be imported twice.
        if failed := next((section for section in sections if section.problem), None):
            sections = [Section(failed.name, span, (), failed.columns, failed.mapping, failed.problem)]
        yield from sections

    def _table(self, found: Survey, mapping: ColumnMapping, span: Span) -> Section:
        name, columns = found.table.name, tuple(found.columns)
        order = DayOrder()
        try:
            if columns:
                check_mapping(mapping, found.columns, self.options.columns)
                order = day_order(found, mapping, self.options)
        except UnusableFileError as error:
            return Section(name, span, (), columns, mapping, refusal(name, error))
        return Section(name, span, _documents(found, RowReader(found, mapping, order, self.options)), columns, mapping)


def _documents(found: Survey, reader: RowReader) -> Iterator[tuple[Document | Rejection, float]]:
    for position, row in enumerate(found.rows(), 1):
        yield reader.read(row) if isinstance(row, Row) else row, position / found.count


def _unsupported() -> UnusableFileError:
    return UnusableFileError("unsupported format", f"is not in a format that can be imported. Use {_FORMATS}.")
