"""A report as plain text."""

from collections.abc import Iterator

from newsglass.reports.composed.content import Block, Edition, writable


def as_text(edition: Edition, rows: int | None = None) -> str:
    """Without the title. Of a course over time, the latest `rows` are given."""
    parts = [edition.warning, *("\n".join(filter(None, _lines(block, rows))) for block in edition.blocks)]
    return writable("\n\n".join(filter(None, parts)))


def _lines(block: Block, limit: int | None) -> Iterator[str]:
    yield block.title + (f" ({block.caption})" if block.caption else "")
    yield from (block.text, block.notice)
    for figure in block.figures:
        yield f"{figure.label}: {figure.shown}" + (f" ({figure.detail})" if figure.detail else "")
    if table := block.table:
        is_course = table.columns[0].unit == "date"
        for row in table.rows[-(limit or 0) :] if is_course else table.rows[:limit]:
            (label, first), *others = zip(table.columns, row, strict=True)
            yield f"• {label.shown(first)}: " + ", ".join(f"{c.name} {c.shown(cell)}" for c, cell in others)
    for entry in block.entries[:limit]:
        yield f"• {entry.title} ({entry.byline}) {entry.url}".rstrip()
        yield entry.note and "  Note: " + " ".join(entry.note.split())
