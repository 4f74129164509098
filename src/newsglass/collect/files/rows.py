"""From the rows of a table to documents."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Any
from urllib.parse import urljoin
from zoneinfo import ZoneInfo

from newsglass.collect.document import Document, source_of
from newsglass.collect.files import exported
from newsglass.collect.files.header import is_blank
from newsglass.collect.files.mapping import base_url_column
from newsglass.collect.files.numbers import read_number, typed
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import ColumnMapping, Rejection, UnusableFileError, too_long
from newsglass.collect.files.survey import Survey
from newsglass.collect.files.table import Row
from newsglass.collect.files.values import as_json, as_names, as_text, clean
from newsglass.collect.languages import language_code
from newsglass.text.dates import join_time, read_date
from newsglass.text.days import DayOrder

# What pandas, R and databases write into a cell that has no value.
_MISSING = frozenset({"NaN", "nan", "NaT", "NULL", "null", "None", "NA", "N/A", "#N/A", "\\N", "<NA>"})
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")


def day_order(survey: Survey, mapping: ColumnMapping, options: ReadOptions) -> DayOrder:
    if options.day_first is not None:
        return DayOrder(options.day_first, options.day_first)
    if "published" not in mapping.roles:
        return DayOrder()
    name = mapping.roles["published"]
    votes = survey.columns[name].votes
    if order := votes.order():
        return order
    raise UnusableFileError(
        "ambiguous day order",
        f'has dates in the column "{name}", such as {votes.ambiguous}, that could begin with the day or the month. '
        "Say which with --day-first or --month-first.",
    )


class RowReader:
    """Reads the rows of one table under one mapping."""

    def __init__(self, survey: Survey, mapping: ColumnMapping, order: DayOrder, options: ReadOptions) -> None:
        self._table, self._roles, self._order, self._options = survey.table, mapping.roles, order, options
        self._fields = {name: clean(name) for name in mapping.fields}
        self._zone = ZoneInfo(options.time_zone)
        self._language = language_code(options.language or "")
        self._is_export = exported.is_export(survey.columns)
        self._base_url = base_url_column(mapping, survey.columns)
        self._marks = {
            name: survey.decimal_mark(name) for name in mapping.fields if survey.columns[name].mostly("number")
        }
        # Databases and data frames store a plain day as its midnight.
        dates = survey.columns.get(mapping.roles.get("published", ""))
        self._days_only = dates is not None and dates.midnights == dates.shapes["date"] > 0

    def read(self, row: Row) -> Document | Rejection:
        document = self._from_export(row.cells) if self._is_export else self._from_cells(row.cells)
        if not document.title and not document.text:
            return Rejection(self._table.place(row.number), "no title or text", "It has neither a title nor a text.")
        if max(len(document.text), len(document.title)) > self._options.max_text_chars:
            return too_long(self._table.place(row.number), self._options.max_text_chars)
        return document

    def _from_cells(self, cells: dict[str, Any]) -> Document:
        values = self._present(cells)
        fields = self._other_columns(cells)
        for role, value in values.items():
            # Only the name is taken from a structure such as {"id": 7, "name": "Reuters"}.
            if isinstance(value, dict) and len(value) > 1:
                self._keep(role, values, fields)
        url = _word(values.get("url"))
        if url and url.startswith("/") and self._base_url:
            with suppress(ValueError):
                url = urljoin(as_text(cells.get(self._base_url)).strip(), url)
        external_id = _word(values.get("id"))
        if external_id and (whole := _WHOLE_NUMBER.fullmatch(external_id)):
            external_id = whole[1]
        return Document(
            title=self._prose(values.get("title")).strip(),
            text=self._prose(values.get("text")),
            external_id=external_id,
            url=url,
            source=_word(values.get("source")) or self._options.source or source_of(url),
            authors=as_names(values["authors"], people=True) if "authors" in values else (),
            tags=as_names(values["tags"], people=False) if "tags" in values else (),
            published=self._published(values, fields),
            language=self._declared_language(values, fields) or self._language,
            fields=fields,
        )

    def _from_export(self, cells: dict[str, Any]) -> Document:
        cells = exported.restore(cells, guarded=self._table.delimiter is not None)
        values = {role: cells[name] for role, name in self._roles.items() if cells.get(name) not in (None, "")}
        packed = as_json(cells.get("fields")) or {}
        fields = (packed if isinstance(packed, dict) else {"fields": packed}) | self._other_columns(cells)
        return Document(
            title=as_text(values.get("title")),
            text=as_text(values.get("text")),
            external_id=as_text(values.get("id")) or None,
            url=as_text(values.get("url")) or None,
            source=as_text(values.get("source")) or self._options.source,
            authors=_exact_names(values.get("authors", [])),
            tags=_exact_names(values.get("tags", [])),
            published=self._published(values, fields),
            language=as_text(values.get("language")) or self._language,
            fields=fields,
        )

    def _present(self, cells: dict[str, Any]) -> dict[str, Any]:
        values = {}
        for role, name in self._roles.items():
            value = cells.get(name)
            if isinstance(value, str):
                if not value or value.isspace() or (len(value) < 5 and value in _MISSING and role != "title"):
                    continue
            elif value is None or value != value:
                continue
            values[role] = value
        return values

    def _other_columns(self, cells: dict[str, Any]) -> dict[str, Any]:
        fields = {}
        for name, cell in cells.items():
            if name not in self._fields or is_blank(cell):
                continue
            value = self._from_text(name, cell) if self._table.grid and isinstance(cell, str) else as_json(cell)
            if value is not None:
                fields[self._fields[name]] = value
        return fields

    def _from_text(self, name: str, cell: str) -> Any:
        if name in self._marks and cell in _MISSING:
            return None
        value = read_number(cell, self._marks[name]) if name in self._marks else typed(cell)
        return self._prose(cell) if isinstance(value, str) else value

    def _prose(self, value: Any) -> str:
        text = as_text(value)
        # Saving a table on Windows turns every line break into CRLF, including those inside cells.
        if self._table.grid and "\r" in text and text.count("\r\n") == text.count("\n"):
            return text.replace("\r\n", "\n")
        return text

    def _published(self, values: dict[str, Any], fields: dict[str, Any]) -> datetime | date | None:
        published = read_date(values.get("published"), self._order, self._zone)
        if published is None:
            self._keep("published", values, fields)
        elif self._days_only and isinstance(published, datetime) and not _has_clock(published):
            published = published.date()
        if "time" not in values:
            return published
        if published and not _has_clock(published):
            zone = published.tzinfo if isinstance(published, datetime) else None
            if moment := join_time(published, values["time"], zone or self._zone):
                return moment
        self._keep("time", values, fields)
        return published

    def _declared_language(self, values: dict[str, Any], fields: dict[str, Any]) -> str | None:
        code = language_code(as_text(values.get("language"))[:40])
        if code is None:
            self._keep("language", values, fields)
        return code

    def _keep(self, role: str, values: dict[str, Any], fields: dict[str, Any]) -> None:
        """Keep as a field what a role could not use."""
        if role in values:
            fields[clean(self._roles[role])] = as_json(values[role])


def _has_clock(published: date) -> bool:
    return isinstance(published, datetime) and published.time() != datetime.min.time()


def _word(value: Any) -> str | None:
    return as_text(value).strip() or None


def _exact_names(value: Any) -> tuple[str, ...]:
    return tuple(map(as_text, value if isinstance(value, list) else [value]))
