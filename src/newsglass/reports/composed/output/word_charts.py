"""Native charts in a Word document. A chart part is the same in a workbook, so XlsxWriter writes it."""

import io
import zipfile
from dataclasses import replace
from typing import Any

import xlsxwriter
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.text.paragraph import Paragraph
from lxml import etree

from newsglass.reports.composed.content import Block, Column, Table, writable
from newsglass.reports.composed.output import axes
from newsglass.reports.composed.output.spreadsheet import BOOK_OPTIONS, GAP, WIDTH, Sheet, chart_height

_EMU_PER_PIXEL = 9525
_LONGEST_LABEL = 48
# XlsxWriter omits what Excel 2007 took to be off and other readers take to be on. Each goes after a sibling.
_UNSAID = (
    ("c:lang", "roundedCorners", "0"),
    (".//c:grouping", "varyColors", "0"),
    (".//c:barChart/c:ser/c:spPr", "invertIfNegative", "0"),
    (".//c:lineChart/c:ser/c:val", "smooth", "0"),
    (".//c:dPt/c:idx", "invertIfNegative", "0"),
    (".//c:dLbls/c:txPr", "showLegendKey", "0"),
    *((".//c:showVal", name, "0") for name in ("showBubbleSize", "showPercent", "showSerName", "showCatName")),
    (".//c:scaling", "delete", "0"),
    (".//c:majorTickMark", "minorTickMark", "none"),
    (".//c:legend/c:layout", "overlay", "0"),
    (".//c:plotVisOnly", "dispBlanksAs", "gap"),
)
_INLINE = (
    f'<w:drawing {nsdecls("w", "wp", "a", "c", "r")}><wp:inline><wp:extent cx="{{}}" cy="{{}}"/>'
    '<wp:docPr id="{}" name="Chart"/><a:graphic>'
    '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart"><c:chart r:id="{}"/></a:graphicData>'
    "</a:graphic></wp:inline></w:drawing>"
)


def add_chart(paragraph: Paragraph, block: Block, number: int) -> None:
    """With its numbers embedded, so that Edit Data works."""
    document: Any = paragraph.part
    book = _workbook(block)
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        space = etree.fromstring(archive.read("xl/charts/chart1.xml"))
    for path, name, value in _UNSAID:
        for before in space.findall(path, space.nsmap):
            if before.getparent().find(qn(f"c:{name}")) is None:
                before.addnext(etree.Element(qn(f"c:{name}"), val=value))
    _drop_unknown(space, block)
    for label in space.findall(".//c:dLbls/c:txPr/a:bodyPr", space.nsmap):
        label.set("wrap", "none")
    data = Part(PackURI(f"/word/embeddings/chart{number}.xlsx"), CONTENT_TYPE.SML_SHEET, book, document.package)
    chart = Part(PackURI(f"/word/charts/chart{number}.xml"), CONTENT_TYPE.DML_CHART, None, document.package)
    source = etree.Element(qn("c:externalData"), {qn("r:id"): chart.relate_to(data, RELATIONSHIP_TYPE.PACKAGE)})
    space.replace(space.find(qn("c:printSettings")), source)
    chart._blob = etree.tostring(space, xml_declaration=True, encoding="UTF-8", standalone=True)
    size = WIDTH * _EMU_PER_PIXEL, chart_height(block) * _EMU_PER_PIXEL
    drawing: Any = parse_xml(_INLINE.format(*size, number, document.relate_to(chart, RELATIONSHIP_TYPE.CHART)))
    drawing.find(f".//{qn('wp:docPr')}").set("descr", writable(f"{block.title}. {block.caption}"))
    paragraph.add_run().element.append(drawing)


def _drop_unknown(space: Any, block: Block) -> None:
    """XlsxWriter caches a blank cell as zero, and a document is drawn from the cache."""
    assert block.table
    assert block.chart
    for column, cache in zip(block.chart.values, space.findall(".//c:val//c:numCache", space.nsmap), strict=True):
        values = block.table.numbers(column)
        for point in cache.findall(qn("c:pt")):
            if values[int(point.get("idx"))] is None:
                cache.remove(point)


def _workbook(block: Block) -> bytes:
    assert block.table
    first, *others = block.table.columns
    # In a document, LibreOffice would show dates as their serial numbers.
    pattern = axes.date_pattern(block) if first.unit == "date" else ""
    rows = [
        (f"{GAP}{axes.date_label(label, pattern)}{GAP}" if pattern else _short(str(label)), *rest)
        for label, *rest in block.table.rows
    ]
    table = Table((Column(first.name), *others), tuple(rows))
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, BOOK_OPTIONS) as book:
        sheet = Sheet(book, "Data")
        sheet.table(table, 0)
        sheet.cells.insert_chart(0, len(block.table.columns) + 1, sheet.chart(replace(block, table=table), 0))
    return output.getvalue()


def _short(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
