"""A report as a workbook: a front sheet with the key figures and the contents, then a sheet for each table."""

import io
import math
import re
import unicodedata

import xlsxwriter
from django.utils.translation import pgettext

from newsglass.reports.composed.content import Block, Edition, Table, writable
from newsglass.reports.composed.output.spreadsheet import ACCENT, BOOK_OPTIONS, LINE, MUTED, WIDTH, Sheet, chart_height
from newsglass.reports.translating import translated

_ROW_PIXELS = 20
_A4 = 9
_LONGEST_URL = 2000
_ENTRY_COLUMNS = {"Headline": 46, "Details": 28, "Text": 70, "Note": 34}
_RULED = {"bottom": 1, "bottom_color": LINE, "text_wrap": True}


def as_xlsx(edition: Edition) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, BOOK_OPTIONS) as book:
        book.set_properties({"title": writable(edition.title), "subject": writable(edition.subtitle)})
        front = _sheet(
            book, translated("Report"), edition.title, " · ".join(filter(None, [edition.subtitle, edition.warning]))
        )
        front.cells.set_column(0, 0, 38)
        front.cells.set_column(1, 1, 14)
        front.cells.set_column(2, 2, 44)
        row, number = 3, 0
        for block in edition.blocks:
            link = ""
            if block.table or block.entries:
                number += 1
                name = re.sub(r"[^\w ,.-]+|_", "", f"{number} {block.title}").encode("utf-16-le")[:62]
                sheet = _sheet(
                    book, name.decode("utf-16-le", "ignore").strip(), block.title, block.caption or edition.subtitle
                )
                link = f"internal:'{sheet.name}'!A1"
                if block.table:
                    _table(sheet, block, block.table)
                else:
                    _entries(sheet, block, edition)
            row = _outline(front, row, block, link)
        front.write(row, 0, edition.credit, font_color=MUTED, font_size=8)
    return output.getvalue()


def _sheet(book: xlsxwriter.Workbook, name: str, title: str, caption: str) -> Sheet:
    sheet = Sheet(book, name)
    sheet.write(0, 0, title, bold=True, font_size=16)
    sheet.write(1, 0, caption, font_color=MUTED)
    sheet.cells.set_row(0, 24)
    sheet.cells.hide_gridlines(2)
    sheet.cells.set_paper(_A4)
    sheet.cells.fit_to_pages(1, 0)
    sheet.cells.set_footer("&L&8&A&R&8&P / &N")
    return sheet


def _outline(front: Sheet, row: int, block: Block, link: str) -> int:
    """A block's lines on the front sheet. Returns the next free row."""
    if block.title:
        colour = {"font_color": ACCENT, "underline": 1} if link else {}
        front.write(row, 0, block.title, "text", link, bold=True, **colour)
        row += 1
    for text, style in ((block.caption, {"font_color": MUTED}), (block.notice, {"italic": True}), (block.text, {})):
        for paragraph in filter(None, text.splitlines()):
            front.cells.merge_range(row, 0, row, 2, "")
            front.write(row, 0, paragraph, "text", "", text_wrap=True, **style)
            front.cells.set_row(row, _height([(paragraph, 96)]))
            row += 1
    for figure in block.figures:
        front.write(row, 0, figure.label, "text", "", **_RULED)
        front.write(row, 1, figure.value, figure.unit, "", bold=True, **_RULED)
        front.write(row, 2, figure.detail, "text", "", font_color=MUTED, align="left", indent=1, **_RULED)
        row += 1
    front.cells.set_row(row, 6)
    return row + 1


def _table(sheet: Sheet, block: Block, table: Table) -> None:
    """The chart is above its numbers, so that a sheet prints on upright pages."""
    top = 3 + (math.ceil(chart_height(block) / _ROW_PIXELS) + 1 if block.chart else 0)
    sheet.table(table, top)
    widths = [
        max(14, min(22, _width(column.name) + 4), *(min(60, _width(column.shown(row[at])) + 3) for row in table.rows))
        for at, column in enumerate(table.columns)
    ]
    widths[0] += max(0, WIDTH // 7 - sum(widths))
    for at, width in enumerate(widths):
        sheet.cells.set_column(at, at, width)
    sheet.cells.set_row(top, _height([(c.name, width - 3) for c, width in zip(table.columns, widths, strict=True)]))
    sheet.cells.repeat_rows(top)
    if block.chart:
        sheet.cells.insert_chart(
            3, 0, sheet.chart(block, top), {"description": writable(block.title), "object_position": 3}
        )
    else:
        sheet.cells.freeze_panes(top + 1, 0)
        sheet.cells.autofilter(top, 0, top + len(table.rows), len(table.columns) - 1)
    if sum(widths) > 120:
        sheet.cells.set_landscape()


def _entries(sheet: Sheet, block: Block, edition: Edition) -> None:
    has_notes = any(entry.note for entry in block.entries)
    columns = [(translated(name), width) for name, width in _ENTRY_COLUMNS.items()][: 3 + has_notes]
    for at, (name, width) in enumerate(columns):
        sheet.header(3, at, name)
        sheet.cells.set_column(at, at, width)
    sheet.header(3, len(columns), translated("Link"))
    for row, entry in enumerate(block.entries, 4):
        texts = [entry.title, entry.byline, entry.text, entry.note][: len(columns)]
        url = entry.url if 0 < len(entry.url) < _LONGEST_URL else edition.address + entry.link
        scheme, _, rest = writable(url).partition(":")
        # LibreOffice does not wrap a link, so the headline is not one.
        sheet.write(
            row,
            len(columns),
            pgettext("link", "Open"),
            "text",
            f"{scheme.lower()}:{rest}",
            font_color=ACCENT,
            underline=1,
            **_RULED,
        )
        for at, text in enumerate(texts):
            sheet.write(row, at, text, "text", "", bold=not at, **_RULED)
        sheet.cells.set_row(row, _height([(text, width) for text, (_, width) in zip(texts, columns, strict=True)]))
    sheet.cells.freeze_panes(4, 0)
    sheet.cells.repeat_rows(3)
    sheet.cells.set_landscape()


def _height(cells: list[tuple[str, int]]) -> int:
    """In points, for texts in columns of these widths. No program fits a merged cell's row by itself."""
    lines = max(sum(math.ceil(1.1 * _width(line) / width) or 1 for line in text.split("\n")) for text, width in cells)
    return min(409, 13 * lines + 5)


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
