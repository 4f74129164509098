"""Files that hold one article each: plain text, HTML, Word and PDF."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from newsglass.collect.document import Document, source_of
from newsglass.collect.files.decoding import TextFile
from newsglass.collect.files.entries import Entry
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection, UnusableFileError, too_long
from newsglass.collect.files.values import clean
from newsglass.collect.languages import language_code
from newsglass.pages.article import Article
from newsglass.text.dates import read_date
from newsglass.text.days import DayOrder

_MAX_HEADLINE_CHARS = 200
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def read_txt(file: TextFile, options: ReadOptions) -> Document | Rejection:
    with file.open() as stream:
        return _from_file(file.entry, [stream.read(options.max_text_chars + 1)], options)


def read_docx(entry: Entry, options: ReadOptions) -> Document | Rejection:
    import docx

    with entry.open_seekable() as stream:
        body = docx.Document(stream).element.body
    # Walking the XML also finds what python-docx's paragraphs skip: tables, text boxes and tracked insertions.
    paragraphs = (
        "".join(run.text for run in paragraph.iter(f"{_WORD}r") if next(run.iterancestors(f"{_WORD}p")) is paragraph)
        for paragraph in body.iter(f"{_WORD}p")
        if not any(parent.tag.endswith("}Fallback") for parent in paragraph.iterancestors())
    )
    return _from_file(entry, filter(str.strip, paragraphs), options)


def read_pdf(entry: Entry, options: ReadOptions) -> Document | Rejection:
    import pypdfium2

    def pages() -> Iterator[str]:
        with entry.open_seekable() as stream, pypdfium2.PdfDocument(stream) as pdf:
            for page in pdf:
                # PDFium marks a word broken across lines in place of the hyphen and the line break.
                yield page.get_textpage().get_text_range().replace("\ufffe", "").replace("\x02", "")
                page.close()

    document = _from_file(entry, pages(), options)
    if isinstance(document, Rejection) and document.reason == "no title or text":
        raise UnusableFileError("no text layer", "has no text layer. Run it through text recognition (OCR) first.")
    return document


def read_html(entry: Entry, options: ReadOptions) -> Document | Rejection:
    if options.encoding:
        # The user may name an encoding that browsers do not know, such as KZ-1048.
        with TextFile(entry, options.encoding).open() as text:
            body, content_type = text.read(options.max_page_bytes + 1).encode(), "text/html; charset=utf-8"
    else:
        with entry.open() as stream:
            body, content_type = stream.read(options.max_page_bytes + 1), None
    return _named(from_page(body, content_type, None, entry.name, options), entry)


def from_page(
    body: bytes, content_type: str | None, url: str | None, place: str, options: ReadOptions
) -> Document | Rejection:
    from newsglass.pages.decoding import decode_page
    from newsglass.pages.page import ParsedPage

    if len(body) > options.max_page_bytes:
        detail = f"The page is larger than {options.max_page_bytes:,} bytes. NEWSGLASS_MAX_PAGE_BYTES sets the limit."
        return Rejection(place, "page too large", detail)
    page = ParsedPage(decode_page(body, content_type, url), url)
    found = from_article(page.article, place, options)
    return replace(found, structure=page.structure) if options.structure and isinstance(found, Document) else found


def from_article(article: Article, place: str, options: ReadOptions) -> Document | Rejection:
    if len(article.text) > options.max_text_chars:
        return too_long(place, options.max_text_chars)
    title, text, url = clean(article.title).strip(), clean(article.text).strip(), clean(article.url or "") or None
    if not title and not text:
        return Rejection(place, "no title or text", "It has neither a title nor a text.")
    return Document(
        title=title,
        text=text,
        url=url,
        source=options.source or source_of(url),
        authors=tuple(map(clean, article.authors)),
        tags=tuple(map(clean, article.tags)),
        published=read_date(article.published, DayOrder(), ZoneInfo(options.time_zone)),
        language=language_code(article.language or "") or language_code(options.language or ""),
    )


def plain_article(text: str) -> Article:
    """A short first line that is not a sentence is the title. It stays in the text too, in case it is not one."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    first, _, rest = text.strip().partition("\n")
    first = first.strip()
    is_headline = rest and len(first) <= _MAX_HEADLINE_CHARS and not first.endswith((".", ",", "。"))
    return Article(title=first.removeprefix("# ") if is_headline else "", text=text)


def _from_file(entry: Entry, parts: Iterable[str], options: ReadOptions) -> Document | Rejection:
    kept, size = [], 0
    for part in parts:
        kept.append(part)
        size += len(part)
        if size > options.max_text_chars:
            return _named(too_long(entry.name, options.max_text_chars), entry)
    return _named(from_article(plain_article("\n".join(kept)), entry.name, options), entry)


def _named(document: Document | Rejection, entry: Entry) -> Document | Rejection:
    if isinstance(document, Rejection):
        return replace(document, detail=f"{entry.name}: {document.detail}", whole_file=True)
    return replace(document, fields={"file": PurePosixPath(entry.name).name.removesuffix(".gz")})
