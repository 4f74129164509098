"""The answers that several views give: an empty corpus, a page of charts, a page of hits and a file."""

import io
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, BinaryIO, Generic, TypeVar

import polars as pl
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render

from newsglass.errors import NotFoundError, UnavailableError
from newsglass.reports.formats import write_table
from newsglass.reports.hits import Hit
from newsglass.web.charts import Chart
from newsglass.web.page import Option, Page, whole_number

Found = TypeVar("Found")

# An export holds one of the server's eight threads until its reader has taken it all.
_MOST_EXPORTS = 4
_exporting: set[int] = set()


def empty_corpus(request: HttpRequest, page: Page) -> HttpResponse | None:
    """The page that says what to do first, unless there is something to explore."""
    if page.everything.count():
        return None
    return render(request, "empty.html", {"pending": page.workspace.status().pending})


def charted(request: HttpRequest, template: str, context: Mapping[str, object]) -> HttpResponseBase:
    """A page with charts, or the data of the chart that the parameter `download` names."""
    name = request.GET.get("download")
    if not name:
        return render(request, template, context)
    for chart in context.values():
        if isinstance(chart, Chart) and chart.name == name:
            return attachment(f"{name}.csv", partial(write_csv, chart.table))
    raise NotFoundError(f"This page has no chart named “{name}”.")


def write_csv(table: pl.DataFrame, file: BinaryIO) -> None:
    text = table.with_columns(pl.col(pl.Date).cast(pl.String), pl.col(pl.List(pl.String)).list.join(", "))
    columns = {field.name: field.type for field in text.to_arrow().schema}
    write_table([text.to_dicts()], columns, "csv", file)


def attachment(name: str, write: Callable[[BinaryIO], object]) -> FileResponse:
    write(file := io.BytesIO())
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)


def streamed(request: HttpRequest, name: str, pieces: Iterator[bytes]) -> StreamingHttpResponse:
    """A file of any size, sent as it is made. Its first piece is made now, while an error can still be shown."""
    next(body := _admitted(pieces))
    # It has no chunks, so only a length tells a whole file from a cut one. Nginx speaks it unless told otherwise.
    if request.META.get("SERVER_PROTOCOL") == "HTTP/1.0":
        file = tempfile.TemporaryFile()  # noqa: SIM115
        with closing(body):
            file.writelines(body)
        file.seek(0)
        return FileResponse(file, as_attachment=True, filename=name)
    headers = attachment(name, lambda _: None).headers
    # Nginx would otherwise take it all, onto its own disk.
    kept = {name: headers[name] for name in ("Content-Type", "Content-Disposition")} | {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse(body, headers=kept)


def _admitted(pieces: Iterator[bytes]) -> Generator[bytes, None, None]:
    """Nothing, once the first piece is made, and then the pieces. The thread counts as busy until this is closed."""
    _exporting.add(thread := threading.get_ident())
    try:
        if len(_exporting) > _MOST_EXPORTS:
            raise UnavailableError("Too many exports are being downloaded. Try again when one of them has ended.")
        first = next(pieces, b"")
        yield b""
        # A server takes an empty piece for the end.
        yield from filter(None, chain([first], pieces))
    finally:
        _exporting.discard(thread)


@dataclass(frozen=True)
class Results(Generic[Found]):
    hits: Found
    total: int
    first: int
    last: int
    previous: str
    next: str
    sorts: list[Option]
    by_score: bool


def results(page: Page, shown: Page, sorts: Mapping[Any, str], size: int, anchor: str = "") -> Results[list[Hit]]:
    """The hits of `shown` that belong on this page of the list."""
    return paged(page, shown.selection.count(), shown.selection.hits, sorts, size, anchor)


def paged(
    page: Page,
    total: int,
    read: Callable[[int, int, str], Found],
    sorts: Mapping[Any, str],
    size: int,
    anchor: str = "",
) -> Results[Found]:
    """What `read(limit, offset, sort)` gives for this page of `total` documents. Past the end, for the last page."""
    sort, options = page.choose("sort", sorts, anchor)
    number = max(1, min(whole_number(page.value("page") or "1", "A page"), -(-total // size)))
    offset = (number - 1) * size
    hits = read(size, offset, sort)
    fragment = f"#{anchor}" if anchor else ""
    previous = page.here(page=number - 1) + fragment if number > 1 else ""
    following = page.here(page=number + 1) + fragment if offset + size < total else ""
    return Results(
        hits, total, offset + 1, min(total, offset + size), previous, following, options, by_score=":" in sort
    )


def go_to(request: HttpRequest, address: str) -> HttpResponse:
    """Send the whole window to another page, also from a form that htmx posted."""
    return HttpResponse(headers={"HX-Redirect": address}) if "HX-Request" in request.headers else redirect(address)
