"""A GeoNames dump: allCountries.txt, a country's file or a list of cities, with 19 columns between tabs."""

import re
from collections.abc import Iterator
from itertools import count, islice

import polars as pl

from newsglass.collect.files.decoding import TextFile, lines
from newsglass.collect.files.results import Rejection
from newsglass.places.extending import ADDED
from newsglass.places.gazetteer import OTHER_IDS, Kind

_COLUMNS = [
    *("id", "name", "ascii", "aliases", "lat", "lon", "class", "feature", "country", "countries"),
    *("admin1", "admin2", "admin3", "admin4", "population"),
]
_LINE = re.compile(r"^\d+(\t[^\t\n]*){3}(\t-?[\d.]+){2}\t[A-Z]?\t[A-Z\d]*\t", re.MULTILINE)
_BATCH_LINES = 100_000
_LONGEST_LINE = 100_000
# Spots, roads, and what is under the sea or grows on the land share their names with too much else.
_CLASSES = ("A", "P", "L", "H", "T")


def is_dump(file: TextFile) -> bool:
    return bool(_LINE.search(file.head))


def read_dump(file: TextFile) -> Iterator[pl.DataFrame | Rejection]:
    with file.open() as stream:
        remaining = lines(stream, _LONGEST_LINE)
        for first in count(1, _BATCH_LINES):
            if not (batch := list(islice(remaining, _BATCH_LINES))):
                return
            text = pl.Series("line", batch, pl.String).fill_null("?").str.strip_chars("\r\n\ufeff")
            table = _parsed(text.to_frame().with_row_index("number", first).filter(pl.col("line").str.contains(r"\S")))
            detail = "The line lacks the id, name or coordinates of a GeoNames place."
            for number in table.filter(~pl.col("sound"))["number"]:
                yield Rejection(f"{file.entry.name}, line {number}", "not a place", detail)
            yield _places(table.filter("sound", pl.col("class").is_in(_CLASSES)))


def _parsed(table: pl.DataFrame) -> pl.DataFrame:
    cells = pl.col("line").str.split_exact("\t", len(_COLUMNS) - 1).struct.rename_fields(_COLUMNS).struct.unnest()
    table = table.select("number", cells).with_columns(
        pl.col("id", "population").cast(pl.Int64, strict=False), pl.col("lat", "lon").cast(pl.Float32, strict=False)
    )
    on_earth = (pl.col("lat").abs() <= 90) & (pl.col("lon").abs() <= 180)
    sound = pl.col("id").is_between(1, OTHER_IDS - 1) & (pl.col("name") != "") & on_earth
    return table.with_columns(sound=sound.fill_null(False))


def _places(table: pl.DataFrame) -> pl.DataFrame:
    feature = pl.col("feature")
    is_country = feature.str.contains("^PCL(?:[DFIS]|IX)?$")
    level = pl.when(is_country).then(0).otherwise(feature.str.extract("^ADM([1-4])$").cast(pl.Int64))
    kind = (
        pl.when(level == 0)
        .then(int(Kind.COUNTRY))
        .when(level == 1)
        .then(int(Kind.REGION))
        .when(feature.str.contains("^ADM[2-5D]$"))
        .then(int(Kind.DISTRICT))
        .when(pl.col("class") == "P")
        .then(int(Kind.TOWN))
        .otherwise(int(Kind.FEATURE))
    )
    divisions = pl.concat_str("country", "admin1", "admin2", "admin3", "admin4", separator=".").str.split(".")
    return table.select(
        "id",
        "name",
        kind.alias("kind"),
        "lat",
        "lon",
        pl.col("population").fill_null(0).clip(0, 2**32 - 1),
        pl.col("country").replace("", None),
        code=pl.when(level.is_not_null()).then(divisions.list.head(level.fill_null(0) + 1).list.join(".")),
        within=divisions.list.head(level.fill_null(5)).list.join("."),
        aliases=pl.col("aliases").str.split(","),
        own=False,
    ).cast(ADDED)
