"""The corpus's lexicon: what is known of each distinct written form, kept so that it is worked out once.

It grows in immutable parts. Each has the table `forms` (a language beside the columns of `describe_forms`, less
the keys) and the table `families` (key, word, term; sorted by key), in which searches look up the forms of a word.
"""

import bisect
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import orjson
import polars as pl
import pyarrow as pa

from newsglass.store.atomic import atomic_file
from newsglass.store.columns.files import DamagedError, digest, map_table, read_table, write_tables

_PARTS = "parts.json"
_LAST_CHARACTER = chr(0x10FFFF)


class Lexicon:
    def __init__(self, parts: Sequence[Path]) -> None:
        self.parts = tuple(parts)
        self._families = [map_table(part, "families") for part in parts]

    def unknown(self, forms: pl.DataFrame) -> pl.DataFrame:
        """Those (language, form) rows that have not been described yet."""
        for part in self.parts:
            # Joining at once would make a hash table of the whole part.
            known = read_table(part, "forms", ["language", "form"]).filter(
                pl.col("form").is_in(forms["form"].implode())
            )
            forms = forms.join(known, on=["language", "form"], how="anti")
        return forms

    def describe(self, forms: pl.DataFrame) -> pl.DataFrame:
        """The lexicon's row for each (language, form) row, in the same order."""
        wanted = forms.with_row_index("position")
        found = [read_table(part, "forms").join(wanted, on=["language", "form"]) for part in self.parts]
        return pl.concat(found).sort("position").drop("position")

    def family(self, keys: Iterable[str]) -> list[tuple[str, str]]:
        """The (word, term) of every form that has one of the keys."""
        return [pair for key in keys for pair in self._between(key, key + "\0")]

    def families(self, keys: pl.Series) -> pl.DataFrame:
        """The same for many keys at once, with the `key` beside each `word` and `term`."""
        empty = pl.DataFrame(schema=dict.fromkeys(["key", "word", "term"], pl.String))
        wanted = pl.col("key").is_in(keys.implode())
        return pl.concat([empty, *(pl.DataFrame(table).filter(wanted) for table in self._families)])

    def beginning_with(self, prefix: str, limit: int) -> list[tuple[str, str]]:
        """The (word, term) of some forms that have a key with this beginning."""
        return self._between(prefix, prefix + _LAST_CHARACTER, limit)

    def _between(self, low: str, high: str, limit: int | None = None) -> list[tuple[str, str]]:
        pairs: list[tuple[str, str]] = []
        for part, table in zip(self.parts, self._families, strict=True):
            key_at = partial(_checked, part, table["key"], 1)
            start, end = (bisect.bisect_left(range(len(table)), [key], key=key_at) for key in (low, high))
            count = end - start if limit is None else min(end - start, limit)
            pairs += zip(*(_checked(part, table[name], count, start) for name in ("word", "term")), strict=True)
        return pairs


def _checked(part: Path, column: pa.ChunkedArray, count: int, start: int) -> list[str]:
    """Arrow follows a damaged string's address unchecked, which ends the process."""
    strings = column.slice(start, count)
    try:
        strings.validate(full=True)
    except pa.ArrowException as error:
        raise DamagedError(part) from error
    return list(strings.to_pylist())


def open_lexicon(folder: Path) -> Lexicon:
    """The lexicon as far as it has been written, which may be further than the manifest says.

    One whose list is lost or damaged is empty, and so is learned again.
    """
    try:
        parts = [folder / name for name in orjson.loads((folder / _PARTS).read_bytes())]
    except (FileNotFoundError, ValueError, TypeError):
        parts = []
    return Lexicon(parts if all(part.is_dir() for part in parts) else [])


def extend_lexicon(folder: Path, described: pl.DataFrame) -> None:
    parts = list(open_lexicon(folder).parts)
    # By content: a killed run may have left a part with as many other forms.
    name = digest([part.name for part in parts], described.select("language", "form").hash_rows().sum())
    forms = described.drop("keys")
    families = described.drop_nulls("word").select(pl.col("keys").alias("key"), "word", "term").explode("key")
    # Absorbing the parts that are not much bigger keeps their number logarithmic.
    while parts and len(last := read_table(parts[-1], "forms")) <= 2 * len(forms):
        forms = pl.concat([last, forms])
        families = pl.concat([read_table(parts.pop(), "families"), families])
    write_tables(folder / name, {"forms": forms, "families": families.unique().sort(pl.all())})
    with atomic_file(folder / _PARTS) as file:
        file.write(orjson.dumps([*(part.name for part in parts), name]))
