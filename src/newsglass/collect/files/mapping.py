"""Which column plays which role: by the user's word, then by its header, then by what it holds."""

import re
from collections.abc import Mapping

from newsglass.collect.files import exported
from newsglass.collect.files.results import ColumnMapping, UnusableFileError
from newsglass.collect.files.roles import NAMES, ROLES, column_called, names_a_role, plain_name
from newsglass.collect.files.survey import Column

_NOT_THE_ARTICLES_OWN = re.compile(
    r"crawl|scrap|index|fetch|download|collect|retriev|access|updat|modif|edit|expir|birth|обнов|загруз|сбор|更新|取得"
    r"|image|img|photo|thumb|video|audio|icon|logo|author|фото|изображ|bild|画像"
)
_NOT_TEXT = re.compile(r"categor|section|rubric|topic|label|author|keyword|subtitle|рубрик|категор|раздел|ressort")
_SUMMARY = re.compile(
    r"descr|summary|abstract|lead|teaser|snippet|excerpt|описан|аннотац|анонс|лид|beschreib|概要|要約"
)
_NOT_A_TITLE = re.compile(f"{_NOT_TEXT.pattern}|{_SUMMARY.pattern}|comment|note|caption|коммент|примеч")


def map_columns(columns: Mapping[str, Column], overrides: Mapping[str, str]) -> ColumnMapping:
    """Overrides that name a missing column are left out here; `check_mapping` reports them."""
    roles = {role: column for role, name in overrides.items() if name and (column := column_called(name, columns))}
    free = {name: column for name, column in columns.items() if name not in roles.values()}
    is_export = exported.is_export(columns)

    def assign(role: str, name: str | None) -> None:
        if name is not None and role not in overrides and role not in roles:
            roles[role] = name
            del free[name]

    for role in ROLES:
        assign(role, _by_header(role, free, trusted=is_export))
    if "published" not in roles and "time" in roles and "time" not in overrides and "published" not in overrides:
        roles["published"] = roles.pop("time")
    if not is_export:
        assign("url", _by_shape("url", free))
        assign("published", _by_shape("date", free))
        assign("text", _longest_text(free, columns.get(roles.get("title", ""))))
        assign("title", _lone_headlines(free, columns.get(roles.get("text", ""))))
    fields = (name for name, column in free.items() if column.filled and not (is_export and exported.is_own(name)))
    return ColumnMapping({role: roles[role] for role in ROLES if role in roles}, tuple(fields))


def check_mapping(mapping: ColumnMapping, columns: Mapping[str, Column], overrides: Mapping[str, str]) -> None:
    listed = ", ".join(f'"{name[:40]}"' for name in list(columns)[:40])
    for role, name in overrides.items():
        if name and role not in mapping.roles:
            message = f'has no column "{name}", which --column {role}={name} asks for. Its columns are {listed}.'
            raise UnusableFileError("no such column", message)
    if not mapping.roles.keys() & {"title", "text"}:
        message = f"has no column of titles or texts among {listed}. Name one with --column text=NAME."
        raise UnusableFileError("no text column", message)


def holds_articles(mapping: ColumnMapping, columns: Mapping[str, Column], overrides: Mapping[str, str]) -> bool:
    """Whether a sheet clearly holds articles, unlike the notes and totals that share a workbook with them."""
    if any(name and role not in mapping.roles for role, name in overrides.items() if role in ("title", "text")):
        return False
    return any(
        columns[name].filled and (role in overrides or names_a_role(name, role) or columns[name].mean_chars > 200)
        for role, name in mapping.roles.items()
        if role in ("title", "text")
    )


def _by_header(role: str, free: Mapping[str, Column], trusted: bool) -> str | None:
    if trusted:
        name = "external_id" if role == "id" else role
        return name if name in free and exported.is_own(name) else None
    named = [name for name in free if names_a_role(name, role) and _fits(role, free[name])]
    return min(named, key=lambda name: (not free[name].filled, NAMES[role].index(plain_name(name)), name), default=None)


def _fits(role: str, column: Column) -> bool:
    """A column named `article` may hold links, and one named `published` may hold yes and no."""
    if role in ("title", "text"):
        return not column.mostly("url")
    return role != "published" or column.shapes["truth"] < max(column.filled, 1)


def _by_shape(shape: str, free: Mapping[str, Column]) -> str | None:
    found = [
        name
        for name, column in free.items()
        if column.mostly(shape) and not names_a_role(name, shape.replace("date", "published"))
        if not _NOT_THE_ARTICLES_OWN.search(name.lower())
    ]
    return found[0] if len(found) == 1 else None


def base_url_column(mapping: ColumnMapping, columns: Mapping[str, Column]) -> str | None:
    """The column with the page that relative links were collected from, as scrapers save it."""
    return _by_shape("url", {name: columns[name] for name in mapping.fields})


def _lone_headlines(free: Mapping[str, Column], text: Column | None) -> str | None:
    """The only other column of prose, if every text has one and it is of a headline's length."""
    prose = [name for name, column in free.items() if column.mostly("prose")]
    if text is None or len(prose) != 1 or _NOT_A_TITLE.search(prose[0].lower()):
        return None
    column = free[prose[0]]
    return prose[0] if column.filled >= text.filled and 35 < column.mean_chars < min(160, text.mean_chars / 4) else None


def _longest_text(free: Mapping[str, Column], title: Column | None) -> str | None:
    def could_be(name: str, column: Column) -> bool:
        if not column.chars or column.mostly("url", "date", "number"):
            return False
        if title is None or _SUMMARY.search(name.lower()):
            return True
        return column.mostly("prose") and column.mean_chars > title.mean_chars and not _NOT_TEXT.search(name.lower())

    found = [name for name, column in free.items() if could_be(name, column)]
    return max(found, key=lambda name: (free[name].mostly("prose"), free[name].chars, name), default=None)
