"""A section in its reader's language. It is computed and stored in English, for all its readers."""

from dataclasses import replace
from urllib.parse import urlsplit

from newsglass.reports.composed.content import Block, Entry, Table
from newsglass.reports.translating import place_translated, ready_translated, translated

# By the heading of a table's first column, where it holds names that Newsglass gave.
_NAMES = {"Criterion": ready_translated} | dict.fromkeys(("Town", "Region", "Country"), place_translated)


def translated_block(block: Block) -> Block:
    # A line, and the figure that goes with it, is named after a topic, an entity or a saved selection.
    named = block.chart.values if block.chart and block.chart.kind == "lines" else ()
    figures = [
        replace(figure, label=figure.label if named else translated(figure.label), detail=translated(figure.detail))
        for figure in block.figures
    ]
    return replace(
        block,
        title=translated(block.title),
        caption=translated(block.caption),
        notice=translated(block.notice),
        figures=tuple(figures),
        table=block.table and _table(block.table, named),
        entries=tuple(_entry(entry) for entry in block.entries),
    )


def _entry(entry: Entry) -> Entry:
    """An alert's text is a message, and a document's or a story's is not."""
    is_alert = "/alerts/" in urlsplit(entry.link).path
    return replace(entry, byline=translated(entry.byline), text=translated(entry.text) if is_alert else entry.text)


def _table(table: Table, named: tuple[int, ...]) -> Table:
    columns = (c if at in named else replace(c, name=translated(c.name)) for at, c in enumerate(table.columns))
    shown = _NAMES.get(table.columns[0].name)
    rows = tuple((shown(str(name)), *cells) for name, *cells in table.rows) if shown else table.rows
    return replace(table, columns=tuple(columns), rows=rows)
