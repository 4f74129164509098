"""A block's table on a sheet, and a native chart of it. A document's charts are made here too."""

from datetime import date
from typing import Any

from newsglass.collect.files.exported import looks_like_formula
from newsglass.reports.composed.content import COLOURS, Block, Cell, Table, Unit, writable
from newsglass.reports.composed.output import axes

FONT = "Arial"
TEXT, MUTED, LINE, ACCENT, WASH = "#171c28", "#596275", "#e2e5ec", COLOURS[0], "#f1f4fb"
PATTERNS = {"date": "d mmm yyyy", "count": "#,##0", "number": "#,##0.00", "share": "0.0%", "score": "+0.00;-0.00;0.00"}
BOOK_OPTIONS = {"in_memory": True, "default_format_properties": {"font_name": FONT, "font_size": 10}}
WIDTH = 640
# Around each date on an axis: LibreOffice shows as many as fit, however closely.
GAP = "\u00a0" * 3

_MOST_BARS = 25
_LABELS = {"name": FONT, "size": 9, "color": MUTED}
_FIRST_YEAR = 1901


class Sheet:
    def __init__(self, book: Any, name: str) -> None:
        self.book, self.name = book, name
        self.cells = book.add_worksheet(name)
        self._formats: dict[str, Any] = {}

    def write(self, row: int, column: int, cell: Cell, unit: Unit = "text", url: str = "", **style: object) -> None:
        """Text is never a formula."""
        day = date.fromisoformat(cell) if unit == "date" and isinstance(cell, str) else None
        if unit != "text":
            style = {"num_format": PATTERNS[unit]} | style
        if day and day.year >= _FIRST_YEAR:
            self.cells.write_datetime(row, column, day, self.format(align="left", **style))
        elif isinstance(cell, str):
            # XlsxWriter would take "<r>…</r>" for markup.
            text = writable(cell) + " " * cell.endswith("</r>")
            look = self.format(quote_prefix=looks_like_formula(cell), **style)
            if url:
                self.cells.write_url(row, column, url, look)
            self.cells.write_string(row, column, text, look)
        else:
            self.cells.write(row, column, cell, self.format(**style))

    def header(self, row: int, column: int, name: str, is_number: bool = False) -> None:
        style = {"bold": True, "font_color": "#ffffff", "bg_color": ACCENT, "text_wrap": True, "valign": "vcenter"}
        self.write(row, column, name, "text", "", **style, align="right" if is_number else "left")

    def table(self, table: Table, top: int) -> None:
        for at, column in enumerate(table.columns):
            self.header(top, at, column.name, column.is_number)
            for line, row in enumerate(table.rows, top + 1):
                self.write(line, at, row[at], column.unit, bottom=1, bottom_color=LINE, text_wrap=not column.is_number)

    def format(self, **style: object) -> Any:
        key = repr(sorted(style.items()))
        if key not in self._formats:
            self._formats[key] = self.book.add_format({"valign": "top"} | style)
        return self._formats[key]

    def chart(self, block: Block, top: int) -> Any:
        """Of the table whose header is in the row `top`. A map becomes bars."""
        table, drawn = block.table, block.chart
        assert table
        assert drawn
        kind = {"columns": "column", "lines": "line"}.get(drawn.kind, "bar")
        chart, unit = self.book.add_chart({"type": kind}), table.columns[drawn.values[0]].unit
        last = top + (min(len(table.rows), _MOST_BARS) if kind == "bar" else len(table.rows))
        for column, colour in zip(drawn.values, COLOURS if kind == "line" else (ACCENT, "#b4bbc9"), strict=False):
            series: dict[str, Any] = {
                "name": [self.name, top, column],
                "values": [self.name, top + 1, column, last, column],
            }
            series["categories"] = [self.name, top + 1, 0, last, 0]
            below = {"fill": {"color": COLOURS[1]}}
            if kind != "line" and unit == "score":
                series["points"] = [
                    below if (value or 0) < 0 else None for value in table.numbers(column)[: last - top]
                ]
            chart.add_series(series | _look(kind, colour, unit, len(table.rows)))
        ticks = axes.value_ticks(axes.drawn_values(block), unit)
        categories = {"num_font": _LABELS | {"rotation": 360}, "line": {"color": "#c9ceda"}, "label_position": "low"}
        categories |= {"major_tick_mark": "none", "text_axis": True}
        values = {
            "num_font": _LABELS,
            "line": {"none": True},
            "major_tick_mark": "none",
            "min": ticks[0],
            "max": ticks[-1],
        }
        if kind == "bar":
            chart.set_y_axis(categories | {"reverse": True, "interval_unit": 1, "num_font": _LABELS | {"color": TEXT}})
            chart.set_x_axis({"visible": False, "major_gridlines": {"visible": False}, "min": None if ticks[0] else 0})
        else:
            pattern = f'"{GAP}"{axes.date_pattern(block)}"{GAP}"' if table.columns[0].unit == "date" else "General"
            chart.set_x_axis(categories | {"num_format": pattern, "interval_unit": axes.label_interval(last - top)})
            coarse = "0%" if unit == "share" and ticks[1] - ticks[0] >= 0.01 else PATTERNS[unit]
            grid = {"visible": True, "line": {"color": LINE}}
            chart.set_y_axis(
                values | {"num_format": coarse, "major_unit": round(ticks[1] - ticks[0], 12), "major_gridlines": grid}
            )
        chart.set_title({"none": True})
        chart.set_legend({"position": "bottom", "font": _LABELS} if len(drawn.values) > 1 else {"none": True})
        chart.set_chartarea({"border": {"none": True}})
        chart.set_size({"width": WIDTH, "height": chart_height(block)})
        return chart


def chart_height(block: Block) -> int:
    """In pixels."""
    assert block.table
    assert block.chart
    series = len(block.chart.values)
    if block.chart.kind in ("columns", "lines"):
        return 220 + 16 * series * (series > 1)
    return min(840, 36 * series + min(len(block.table.rows), _MOST_BARS) * (13 + 10 * series))


def _look(kind: str, colour: str, unit: Unit, rows: int) -> dict[str, Any]:
    if kind == "line":
        marker = {"type": "circle", "size": 4, "fill": {"color": colour}, "border": {"color": colour}}
        return {"line": {"color": colour, "width": 2}, "marker": marker if rows <= 45 else {"type": "none"}}
    labels = {"value": True, "num_format": PATTERNS[unit], "font": _LABELS, "position": "outside_end"}
    return {"fill": {"color": colour}, "gap": 45, **({"data_labels": labels} if kind == "bar" else {})}
