"""A report as a Word document, in named styles that its reader can change."""

import io
from collections.abc import Sequence
from datetime import UTC
from typing import Any
from urllib.parse import quote

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from newsglass.reports.composed.content import Block, Edition, Entry, Figure, Table, writable
from newsglass.reports.composed.output.spreadsheet import ACCENT, FONT, LINE, MUTED, TEXT, WASH
from newsglass.reports.composed.output.word_charts import add_chart

_TEXT_MM = 170
_KEPT_TOGETHER = 15
# Size, colour, whether bold, the points before and after, and whether it stays with what follows.
_STYLES = {
    "Normal": (10, TEXT, False, 0, 4, False),
    "Title": (24, TEXT, True, 0, 2, True),
    "Subtitle": (12, MUTED, False, 0, 12, False),
    "Heading 1": (14, TEXT, True, 18, 3, True),
    "Heading 2": (10.5, TEXT, True, 8, 1, True),
    "Caption": (9, MUTED, False, 0, 4, True),
    "Byline": (8.5, MUTED, False, 0, 2, False),
    "Note": (10, TEXT, False, 2, 4, False),
    "Table Text": (9, TEXT, False, 2, 2, False),
    "Table Heading": (8.5, MUTED, True, 2, 2, True),
    "Figure": (18, ACCENT, True, 0, 0, True),
    "Footer": (8, MUTED, False, 0, 0, False),
}


def as_docx(edition: Edition) -> bytes:
    document = docx.Document()
    _set_up(document, edition)
    _paragraph(document, edition.title, "Title")
    _paragraph(document, edition.subtitle, "Subtitle")
    _paragraph(document, edition.warning, "Note")
    for number, block in enumerate(edition.blocks, 1):
        _block(document, block, number, edition.address)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _block(document: Document, block: Block, number: int, address: str) -> None:
    _paragraph(document, block.title, "Heading 1")
    _paragraph(document, block.caption, "Caption")
    _paragraph(document, block.notice, "Byline")
    for at, line in enumerate(filter(None, block.text.splitlines())):
        document.add_paragraph(writable(line)).paragraph_format.space_before = Pt(0 if at or block.title else 10)
    if block.figures:
        _figures(document, block.figures, bool(block.chart))
    if block.chart:
        holder = document.add_paragraph()
        holder.paragraph_format.space_before, holder.paragraph_format.line_spacing = Pt(4), 1
        add_chart(holder, block, number)
    if block.table and (block.with_table or not block.chart):
        _table(document, block.table)
    for entry in block.entries:
        _entry(document, entry, address)


def _entry(document: Document, entry: Entry, address: str) -> None:
    heading = document.add_paragraph(style="Heading 2")
    link = _element("hyperlink")
    target = quote(entry.url or address + entry.link, safe="%/:?=&#+,;@!$'()*~[]", errors="replace")
    link.set(qn("r:id"), document.part.relate_to(target, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
    link.append(_run(heading, entry.title, entry.language))
    heading._p.append(link)
    document.add_paragraph(writable(entry.byline), "Byline").paragraph_format.keep_with_next = bool(entry.text)
    if entry.text:
        _run(document.add_paragraph(), entry.text, entry.language)
    _paragraph(document, entry.note, "Note")


def _figures(document: Document, figures: Sequence[Figure], stays_with_next: bool) -> None:
    table = document.add_table(3, len(figures))
    for figure, column in zip(figures, table.columns, strict=True):
        texts = {"Table Heading": figure.label, "Figure": figure.shown, "Table Text": figure.detail}
        for cell, (style, text) in zip(column.cells, texts.items(), strict=True):
            [paragraph] = cell.paragraphs
            paragraph.text, paragraph.style = writable(text), style
            paragraph.paragraph_format.keep_with_next = stays_with_next or None
            cell._tc.get_or_add_tcPr().extend([_borders("tcBorders", ["left", "right"], "#ffffff", 24), _shading()])


def _table(document: Document, table: Table) -> None:
    grid = document.add_table(0, len(table.columns))
    grid.autofit = False
    texts = [[column.shown(cell) for column, cell in zip(table.columns, row, strict=True)] for row in table.rows]
    needs = [
        max(min(len(column.name) + 3, 14), *(min(len(row[at]) + 3, 50) for row in texts))
        for at, column in enumerate(table.columns)
    ]
    for drawn, need in zip(grid.columns, needs, strict=True):
        drawn.width = Mm(_TEXT_MM * need / sum(needs))
    styles = [document.styles[name].style_id for name in ("Table Heading", "Table Text")]
    for at, line in enumerate([[column.name for column in table.columns], *texts]):
        row = grid.add_row()
        row._tr.get_or_add_trPr().extend([_element("cantSplit")] + [_element("tblHeader")] * (not at))
        for cell, text, column in zip(row.cells, line, table.columns, strict=True):
            [paragraph] = cell.paragraphs
            paragraph.text, paragraph._p.style = writable(text), styles[bool(at)]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column.is_number else None
            paragraph.paragraph_format.keep_with_next = at < len(texts) <= _KEPT_TOGETHER or None
            cell._tc.get_or_add_tcPr().extend([_borders("tcBorders", ["bottom"], LINE, 4)] + [_shading()] * (not at))


def _set_up(document: Document, edition: Edition) -> None:
    page, facts = document.sections[0], document.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    facts.title, facts.author, facts.comments = writable(edition.title), "Newsglass", ""
    facts.created = facts.modified = edition.created.astimezone(UTC)
    for name, (size, colour, bold, before, after, stays) in _STYLES.items():
        style: Any = (
            document.styles[name]
            if name in document.styles
            else document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        )
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs | w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.bold = FONT, Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour[1:].upper())
        style.element.rPr.rFonts.set(qn("w:eastAsia"), "Yu Gothic")
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.keep_with_next = Pt(before), Pt(after), stays
        spacing.line_spacing = 1.1
    decorations = {
        "Subtitle": [_borders("pBdr", ["bottom"], ACCENT, 18, 8)],
        "Note": [_borders("pBdr", ["left"], ACCENT, 18, 6), _shading()],
    }
    for name, elements in decorations.items():
        for element in elements:
            document.styles[name].element.pPr.spacing.addprevious(element)
    document.styles["Note"].paragraph_format.left_indent = Mm(3)
    [footer] = page.footer.paragraphs
    footer.paragraph_format.tab_stops.add_tab_stop(Mm(_TEXT_MM), WD_TAB_ALIGNMENT.RIGHT)
    footer.text = writable(f"{edition.title[:60]} · {edition.credit}\t")
    number = _element("fldSimple", instr="PAGE")
    number.append(_run(footer, "1"))
    footer._p.append(number)


def _paragraph(document: Document, text: str, style: str) -> None:
    if text:
        document.add_paragraph(writable(text), style)


def _run(paragraph: Paragraph, text: str, language: str = "") -> Any:
    """The language decides the spelling check, and which forms of Chinese characters are shown."""
    run = paragraph.add_run(writable(text)).element
    if language:
        run.get_or_add_rPr().append(
            _element("lang", **{"eastAsia" if language in ("ja", "zh", "ko") else "val": language})
        )
    return run


def _borders(name: str, sides: Sequence[str], colour: str, eighths: int, space: int = 0) -> Any:
    borders = _element(name)
    borders.extend(_element(side, val="single", sz=eighths, space=space, color=colour[1:]) for side in sides)
    return borders


def _shading() -> Any:
    return _element("shd", val="clear", color="auto", fill=WASH[1:])


def _element(name: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()})
