"""Finds the stretches of tokens that are names in the gazetteer."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.places.gazetteer import WEIGHT_STEP, Gazetteer, Usage
from newsglass.places.keys import JOINERS, MOST_WORDS, UNSPACED, Pieces, spelled, stems
from newsglass.places.languages import Language
from newsglass.text.tokens import Tokens

# How much less likely a name is when the word has to be taken for one of its cases.
_INFLECTED = 0.3
_MOST_SENSES = 100
_LONGEST_ABBREVIATION = 3


@dataclass(frozen=True)
class Matches:
    """`spans` has `start`, `end` and `name`. `senses` says what each `name` may mean, the likeliest first.

    A sense is the `key` of a name in the gazetteer, with its `place` (a row), `weight` and `usage`.
    """

    spans: pl.DataFrame
    senses: pl.DataFrame


def match(tokens: Tokens, language: Language, gazetteer: Gazetteer) -> Matches:
    """The longest names, in order and disjoint."""
    words = spelled(tokens.forms)
    is_capital = fits(tokens.forms, rf"^(?:\p{{Lu}}|{UNSPACED})")
    stretches = _stretches(tokens, words, is_capital | fits(tokens.forms, language.lower_case), gazetteer)
    first, last = tokens.ids[stretches["start"].to_numpy()], stretches["last"].to_numpy()
    stretches = stretches.with_columns(
        capital=is_capital[first] | is_capital[last], upper=fits(tokens.forms, r"^\P{Ll}+$")[first]
    )
    spelling = ["before", "last", "capital", "upper"]
    names = stretches.select(spelling).unique(maintain_order=True).with_row_index("name")
    senses = _senses(names, words, language, gazetteer)
    known = names.filter(pl.col("name").is_in(senses["name"].implode()))
    spans = (
        stretches.join(known, on=spelling).select("start", "end", "name").sort("start", "end", descending=[False, True])
    )
    return Matches(spans.filter(pl.col("start") >= pl.col("end").cum_max().shift(fill_value=0)), senses)


def fits(forms: pl.Series, pattern: str) -> NDArray[np.bool_]:
    return forms.str.contains(pattern).to_numpy()


def _stretches(tokens: Tokens, words: pl.Series, may_begin: NDArray[np.bool_], gazetteer: Gazetteer) -> pl.DataFrame:
    """Every stretch that some name begins like, by its `last` form and the key of the words `before` that."""
    inner, ids = Pieces.of(stems(words)), np.append(tokens.ids, np.zeros(1, np.uint32))
    is_joiner = fits(tokens.forms, f"^[[{JOINERS}]--\n]$")
    is_dot, is_short = fits(tokens.forms, r"^\.$"), tokens.forms.str.len_chars().to_numpy() <= _LONGEST_ABBREVIATION
    is_word = (words != "").to_numpy()
    starts = at = np.flatnonzero(may_begin[tokens.ids])
    limits = tokens.offsets[np.searchsorted(tokens.offsets, starts, side="right")]
    keys, found = np.zeros(len(at), np.uint64), []
    for _ in range(MOST_WORDS):
        forms = ids[at]
        found.append(pl.DataFrame({"start": starts, "end": at + 1, "before": keys, "last": forms}))
        keys, following = inner.after(keys, forms), ids[at + 1]
        at = np.minimum(at + 1 + is_joiner[following], limits)
        going = np.flatnonzero((at < limits) & is_word[ids[at]] & (is_short[forms] | ~is_dot[following]))
        going = going[gazetteer.may_go_on(keys[going])]
        starts, at, limits, keys = starts[going], at[going], limits[going], keys[going]
    return pl.concat(found)


def _senses(names: pl.DataFrame, words: pl.Series, language: Language, gazetteer: Gazetteer) -> pl.DataFrame:
    lasts = names["last"].unique()
    bases = language.bases(words.gather(lasts)).with_columns(last=pl.lit(lasts).gather("word"))
    guesses = names.join(bases.with_row_index("piece"), on="last")
    keys = Pieces.of(bases["base"]).after(guesses["before"].to_numpy(), guesses["piece"].to_numpy())
    guessed, entries = gazetteer.named(keys)
    places = gazetteer.column("place")[entries]
    familiar = pl.Series(gazetteer.places["country"].take(places), dtype=pl.String)
    senses = guesses[guessed].with_columns(
        key=keys[guessed],
        place=places,
        usage=gazetteer.column("usage")[entries],
        weight=np.exp(gazetteer.column("weight")[entries] * WEIGHT_STEP)
        * familiar.replace_strict(language.countries, default=1.0, return_dtype=pl.Float64).to_numpy(),
    )
    is_derived, is_acronym = used_as(Usage.DERIVED), used_as(Usage.ACRONYM)
    return (
        senses.filter(pl.col("capital") | is_derived, ~is_acronym | (pl.col("upper") & ~pl.col("inflected")))
        .with_columns(pl.col("weight") * pl.when(pl.col("inflected") & ~is_derived).then(_INFLECTED).otherwise(1))
        .sort("name", "weight", "place", "key", descending=[False, True, False, False])
        .unique(["name", "place"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("name") < _MOST_SENSES)
        .select("name", "key", "place", "weight", "usage")
    )


def used_as(usage: Usage) -> pl.Expr:
    return pl.col("usage") & int(usage) != 0
