"""People, organisations and places."""

import polars as pl

from newsglass.places.lookup import full_name
from newsglass.reports.composed.content import Block, Chart, Column
from newsglass.reports.composed.kinds import Option, Subject, section
from newsglass.reports.composed.tables import DOCUMENTS, LIMIT, SHARES, ranking, table_of
from newsglass.reports.wording import ENTITY_TYPES
from newsglass.store.accounts.roles import Permission

_KINDS = {"town": "Towns", "region": "Regions", "country": "Countries"}
TYPE = Option("type", "Type", choices=ENTITY_TYPES)
LEVEL = Option("level", "Level", choices=_KINDS)
_COUNTED = Option("counted", "Count a document for", choices={"about": "Its main place", "place": "Every place in it"})


@section("entities", "People and organisations", TYPE, LIMIT, needs=Permission.ENTITIES)
def entities(subject: Subject, type: str, limit: int) -> Block:
    columns = {"name": Column("Name"), **SHARES, "mentions": Column("Mentions", "count")}
    frame = subject.selection.entities(type, limit=limit)
    table = table_of(frame, columns, lambda row: subject.link(f"/entities/{row['id']}"))
    return ranking(ENTITY_TYPES[type], "Share of the documents that mention them", table)


@section("places", "Places", LEVEL, _COUNTED, LIMIT)
def places(subject: Subject, level: str, counted: str, limit: int) -> Block:
    return _places(subject, level, counted, limit, Chart("bars", (1,)), {})


@section("map", "Map", LEVEL, _COUNTED, Option("limit", "How many", "number", default=20))
def place_map(subject: Subject, level: str, counted: str, limit: int) -> Block:
    position = {"lat": Column("Latitude", "number"), "lon": Column("Longitude", "number")}
    return _places(subject, level, counted, limit, Chart("map", (1,)), position)


def with_full_names(places: pl.DataFrame) -> pl.DataFrame:
    """Namesakes get their region and country."""
    full = pl.Series([full_name(place) for place in places.to_dicts()], dtype=pl.String)
    return places.with_columns(name=pl.when(pl.col("name").is_duplicated()).then(full).otherwise("name"))


def _places(subject: Subject, level: str, counted: str, limit: int, chart: Chart, more: dict[str, Column]) -> Block:
    frame = with_full_names(subject.selection.places(level, mentioned=counted == "place").head(limit))
    columns = {"name": Column(level.capitalize()), **DOCUMENTS, **more}
    table = table_of(frame, columns, lambda row: subject.link("/search", **{counted: row["id"]}))
    caption = "Documents that name each" if counted == "place" else "Documents that are mainly about each"
    return Block(_KINDS[level], caption, table=table, chart=chart)
