"""The ticks of a chart, which the page, the document and the workbook share."""

import math
from datetime import date

from django.utils import dateformat
from django.utils.translation import pgettext

from newsglass.reports.composed.content import Block, Cell, Unit
from newsglass.reports.wording import local_figures, signed

_MOST_LABELS = 8


def drawn_values(block: Block) -> list[float]:
    assert block.table
    assert block.chart
    return [value for column in block.chart.values for value in block.table.numbers(column) if value is not None]


def value_ticks(values: list[float], unit: Unit) -> list[float]:
    """Round numbers that take in zero and all the values."""
    low, high = min([0, *values]), max([0, *values])
    least = max((high - low or 1) / 5, {"count": 1, "score": 0.01}.get(unit, 1e-9))
    power = 10 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    first = math.floor(low / step + 1e-9)
    return [round(at * step, 12) for at in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]


def value_label(value: float, unit: Unit) -> str:
    if unit == "score":
        return signed(value)
    return local_figures(f"{100 * value:g}%" if unit == "share" else f"{value:,.10g}")


def label_interval(count: int) -> int:
    return math.ceil(count / _MOST_LABELS) or 1


def date_pattern(block: Block) -> str:
    """As a spreadsheet writes it."""
    assert block.table
    assert block.chart
    first, last = (date.fromisoformat(str(block.table.rows[at][0])) for at in (0, -1))
    short = "d mmm" if (last - first).days < 330 else "d mmm yyyy"
    return {"year": "yyyy", "month": "mmm yyyy"}.get(block.chart.step, short)


def date_label(cell: Cell, pattern: str) -> str:
    day = date.fromisoformat(str(cell))
    parts = {"d": str(day.day), "mmm": dateformat.format(day, pgettext("date format", "M")), "yyyy": str(day.year)}
    return " ".join(parts[part] for part in pattern.split())
