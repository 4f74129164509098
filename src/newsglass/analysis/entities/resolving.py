"""Gives each mention its name, and a short form the full name that its document has for it."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from newsglass.analysis.entities.equivalents import known_as, listed, without_country
from newsglass.analysis.entities.memory import remembered
from newsglass.analysis.entities.names import (
    ORGANISATION,
    PERSON,
    PLACE,
    Name,
    acronym,
    base_form,
    read_name,
    short_names,
)
from newsglass.analysis.entities.spellings import choose_spellings

_FEMININE_VERB = "^[а-яё]{2,}[аеиоуыя]ла(сь)?$|шла$"
# After another verb, the name may be its object.
_SHE_SAID = "^(заяви|сообщи|сказа|рассказа|отмети|добави|подчеркну|поясни|уточни|написа|объясни|напомни)ла$"


@dataclass(frozen=True)
class Named:
    """Mention `i` has the name in row `of_mention[i]` of `names`.

    `names` has the `key`, the `name` to show and its `support`, the number of `documents`, and the number of those
    in which it was `abbreviated` to one word.
    """

    of_mention: NDArray[np.uint32]
    names: pl.DataFrame


def name_mentions(mentions: pl.DataFrame, forms: pl.Series, ids: NDArray[np.uint32], *, alone: bool = False) -> Named:
    """`mentions` has the `row` of a document, its `language`, `start` and `end` in `ids`, `type` and `in_title`.

    They are in the order of the text. With `alone`, no document affects how another's names are shown.
    """
    spelling = ["tokens", "type", "language", "acts_as_woman"]
    mentions = _spelled(mentions, forms, ids)
    spellings = mentions.select(spelling).unique(maintain_order=True)
    numbers: dict[Name, int] = {}
    read = [read_name(*row) for row in spellings.iter_rows()]
    numbered = pl.Series("name", [numbers.setdefault(name, len(numbers)) for name in read], dtype=pl.UInt32)
    spellings = spellings.with_columns(numbered).with_row_index("spelling")
    mentions = mentions.join(spellings, on=spelling, maintain_order="left")
    scope = pl.col("row") if alone else pl.lit(0, pl.UInt32)
    mentions = mentions.with_columns(scope=scope, meant=_meant(mentions, _abbreviations(numbers)))
    is_one_word = pl.Series([len(name.words) == 1 for name in numbers], dtype=pl.Boolean).gather(mentions["name"])
    mentions = mentions.with_columns(is_acronym=is_one_word & (mentions["name"] != mentions["meant"]))
    keys = pl.Series([name.key for name in numbers], dtype=pl.String)
    names = mentions.group_by("scope", name="meant").agg(
        documents=pl.col("row").n_unique(), abbreviated=pl.col("row").filter("is_acronym").n_unique()
    )
    # A short form that always has its full name beside it is never shown, and needs no base form.
    shown = spellings.join(names, on="name", how="semi")
    bases = [_base_form(tokens, read[at]) for at, tokens in shown.select("spelling", "tokens").iter_rows()]
    written = mentions.join(shown.select("spelling", base=pl.Series(bases, dtype=pl.String)), on="spelling")
    names = names.join(choose_spellings(written), on=["scope", "name"]).sort("scope", "name").with_row_index("position")
    positions = mentions.select("scope", name="meant").join(names, on=["scope", "name"], maintain_order="left")
    table = names.select(
        keys.gather(names["name"]).alias("key"), pl.col("base").alias("name"), "support", "documents", "abbreviated"
    )
    return Named(positions["position"].to_numpy(), table)


@remembered(large=True)
def _base_form(tokens: str, name: Name) -> str:
    return found.spelling if (found := listed(name)) else base_form(tokens, name)


def _spelled(mentions: pl.DataFrame, forms: pl.Series, ids: NDArray[np.uint32]) -> pl.DataFrame:
    starts, ends = (mentions[name].to_numpy().astype(np.int64) for name in ("start", "end"))
    offsets = np.concatenate([[0], np.cumsum(ends - starts)])
    places = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], ends - starts)
    words = pa.LargeListArray.from_arrays(offsets, forms.to_arrow().cast(pa.large_string()).take(ids[places]))
    tokens = pl.Series(pc.binary_join(words, pa.scalar(" ", pa.large_string())))
    # «Иванова сказала» is a woman, where «слова Иванова» may be a man.
    before_verb = forms.str.contains(_FEMININE_VERB).gather(ids[np.minimum(ends, len(ids) - 1)])
    after_verb = forms.str.contains(_SHE_SAID).gather(ids[np.maximum(starts - 1, 0)])
    is_cue = (before_verb | after_verb) & (mentions["type"] == PERSON) & tokens.str.ends_with("а")
    return mentions.with_columns(tokens=tokens, acts_as_woman=is_cue)


def _abbreviations(numbers: dict[Name, int]) -> pl.DataFrame:
    """Each `name` beside every `full` name that it may be short for, and whether that holds wherever the two stand."""
    pairs = [
        (numbers[short], full, short.type == name.type != PERSON or short.is_full)
        for name, full in numbers.items()
        for short in _short_forms(name)
        if short in numbers
    ]
    return pl.DataFrame(pairs, {"name": pl.UInt32, "full": pl.UInt32, "is_safe": pl.Boolean}, orient="row")


def _short_forms(name: Name) -> list[Name]:
    if name.type == PERSON:
        # The tagger sometimes takes a Russian surname for a place, but the full name beside it settles that.
        mistaken = [Name(kind, name.language, "", name.words[-1:]) for kind in (PLACE, ORGANISATION)]
        return short_names(name) + (mistaken if name.gender and name.is_full else [])
    if len(name.words) == 1:
        return []
    bare = found[0] if (found := without_country(name)) else None
    letters = acronym(bare or name)
    return [short for short in (bare, None if letters and known_as(letters) else letters) if short]


def _meant(mentions: pl.DataFrame, abbreviations: pl.DataFrame) -> pl.Series:
    """Of several full names, the one introduced first: Trump stays Donald after Melania Trump has been mentioned."""
    at = pl.col("start")
    used = mentions.group_by("row", "name").agg(first=at.min(), first_in_text=at.filter(~pl.col("in_title")).min())
    introduced = used.select("row", full="name", introduced="first")
    choices = used.join(introduced.join(abbreviations, on="full"), on=["row", "name"])
    longest = choices.join(choices.select("row", full="name"), on=["row", "full"], how="anti")
    # A surname that the text uses before it gives a full name is that of someone who needs no introduction.
    is_introduced = (pl.col("introduced") <= pl.col("first_in_text")).fill_null(True) | pl.col("is_safe")
    chosen = longest.filter(is_introduced).group_by("row", "name").agg(pl.col("full").sort_by("introduced").first())
    resolved = mentions.select("row", "name").join(chosen, on=["row", "name"], how="left", maintain_order="left")
    return resolved["full"].fill_null(resolved["name"])
