"""Charts as SVG, which needs no script and prints sharply."""

from collections.abc import Sequence
from itertools import groupby

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from newsglass.reports.composed.content import COLOURS, Block, Table
from newsglass.reports.composed.output import axes

_WIDTH, _HEIGHT = 760, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 24, 10, 24
_MOST_DOTS = 45


def plot(block: Block, links: Sequence[str]) -> SafeString:
    """Columns or lines. Each period has a tip, and its link if it is given."""
    table, chart = block.table, block.chart
    assert table
    assert chart
    unit, count = table.columns[chart.values[0]].unit, len(table.rows)
    ticks, slot = axes.value_ticks(axes.drawn_values(block), unit), (_WIDTH - _LEFT - _RIGHT) / count

    def x(at: float) -> float:
        return round(_LEFT + slot * (at + 0.5), 1)

    def y(value: float) -> float:
        return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * (ticks[-1] - value) / (ticks[-1] - ticks[0]), 1)

    parts = []
    for tick in ticks:
        parts.append(f'<path class="{"grid" if tick else "zero"}" d="M{_LEFT} {y(tick)}H{_WIDTH - _RIGHT}"/>')
        parts.append(f'<text x="{_LEFT - 8}" y="{y(tick) + 4}" text-anchor="end">{axes.value_label(tick, unit)}</text>')
    pattern = axes.date_pattern(block) if table.columns[0].unit == "date" else ""
    for at in range(0, count, axes.label_interval(count)):
        label = axes.date_label(table.rows[at][0], pattern) if pattern else escape(table.rows[at][0])
        parts.append(f'<text x="{x(at)}" y="{_HEIGHT - 6}" text-anchor="middle">{label}</text>')
    for column, colour in zip(chart.values, COLOURS, strict=False):
        points = [(x(at), None if value is None else y(value)) for at, value in enumerate(table.numbers(column))]
        parts += _line(points, colour) if chart.kind == "lines" else _columns(points, y(0), min(slot * 0.78, 56))
    for at in range(count):
        area = f'<rect class="spot" x="{x(at - 0.5)}" y="0" width="{slot:.2f}" height="{_HEIGHT - _BOTTOM}">'
        parts.append(linked(f"{area}<title>{tip(table, at)}</title></rect>", links[at] if links else ""))
    return picture(block, _WIDTH, _HEIGHT, parts)


def bar(values: Sequence[float | None], least: float, most: float) -> SafeString:
    """One row of a ranking. A second value is what the first is compared with, and is drawn thin."""
    parts = []
    for value, (top, height, paint) in zip(values, [(1, 9, ""), (12, 3, "#9aa3b5")], strict=False):
        start, end = (100 * (at - least) / (most - least or 1) for at in sorted((0, value or 0)))
        colour = paint or COLOURS[(value or 0) < 0]
        parts.append(
            f'<rect x="{start:.2f}%" width="{end - start:.2f}%" y="{top}" height="{height}" rx="2" fill="{colour}"/>'
        )
    return mark_safe(f'<svg width="100%" height="{5 * len(values) + 6}" aria-hidden="true">{"".join(parts)}</svg>')


def picture(block: Block, width: int, height: int, parts: Sequence[str]) -> SafeString:
    label = escape(f"{block.title}. {block.caption}")
    return mark_safe(f'<svg viewBox="0 0 {width} {height}" role="group" aria-label="{label}">{"".join(parts)}</svg>')


def linked(shape: str, link: str) -> str:
    return f'<a href="{escape(link)}">{shape}</a>' if link else shape


def tip(table: Table, at: int, columns: int | None = None) -> str:
    (label, first), *others = list(zip(table.columns, table.rows[at], strict=True))[:columns]
    return escape("\n".join([label.shown(first), *(f"{column.name}: {column.shown(cell)}" for column, cell in others)]))


def _columns(points: Sequence[tuple[float, float | None]], zero: float, width: float) -> list[str]:
    return [
        f'<rect x="{x - width / 2:.2f}" y="{min(y, zero)}" width="{width:.2f}" height="{abs(y - zero):.1f}" '
        f'fill="{COLOURS[y > zero]}"/>'
        for x, y in points
        if y is not None
    ]


def _line(points: Sequence[tuple[float, float | None]], colour: str) -> list[str]:
    """It breaks where a value is unknown."""
    parts = []
    for run in (list(run) for known, run in groupby(points, lambda point: point[1] is not None) if known):
        path = " ".join(f"{x},{y}" for x, y in run)
        parts.append(f'<polyline stroke="{colour}" points="{path}"/>')
        if len(run) == 1 or len(points) <= _MOST_DOTS:
            parts += [f'<circle cx="{x}" cy="{y}" r="2.6" fill="{colour}"/>' for x, y in run]
    return parts
