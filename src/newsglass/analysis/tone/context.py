"""What the tone towards a name is read from: the tokens of its sentence, and their shapes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages
from newsglass.text.sentences import abbreviations

Places = NDArray[np.int64]

# How many tokens on either side of a name are read.
REACH = 30

_FORM = pl.col("form")
_CAPITAL = _FORM.str.contains(r"^\p{Lu}")
# Endings tell who does what to whom. Of a name only a Russian case ending is seen, never who it is.
_ENDINGS = {"ru": ("[а-я]{1,2}$", "(?:[аеиуыюя]|ом|ем|ым|ой|ей)$"), "en": ("(?:ing|ed|ly|s|n't)$", "$")}
_LEADING = sorted(abbreviations.BEFORE_NAMES | abbreviations.OFTEN_BEFORE_NAMES | abbreviations.OTHERS)


def shapes(lexicon: pl.DataFrame, language: str) -> pl.Series:
    """Each form's capital and ending."""
    small, capital = (pl.col("word").str.extract(pattern, 0).fill_null("") for pattern in _ENDINGS[language])
    shape = pl.when(_CAPITAL).then("A" + capital).when(kind="number").then(pl.lit("9")).otherwise("a" + small)
    return lexicon.select(shape).to_series()


def pauses(lexicon: pl.DataFrame) -> NDArray[np.bool_]:
    return lexicon["form"].str.contains("^[,;:()—–]$").to_numpy()


def windows(passages: Passages, starts: Places, ends: Places) -> tuple[Places, Places]:
    """Where the part of each mention's sentence that is within reach starts and ends."""
    cuts = _sentence_starts(passages)
    lows = cuts[np.searchsorted(cuts, starts, "right") - 1]
    return np.maximum(lows, starts - REACH), np.minimum(cuts[np.searchsorted(cuts, ends)], ends + REACH)


def _sentence_starts(passages: Passages) -> Places:
    """The splitter proper needs the text. Among tokens, a stop before a capital does nearly as well."""
    traits = passages.lexicon.select(
        stops=_FORM.is_in([".", "!", "?", "…"]),
        breaks=_FORM == "\n",
        opens=_CAPITAL | _FORM.is_in(["«", "“", "—"]),
        closes=_FORM.is_in(['"', "”", "»"]),
        leads=_FORM.is_in(_LEADING) | _FORM.str.contains(r"^(?:\p{L}\.)*\p{Lu}$"),
    )
    stops, breaks, opens, closes, leads = (column.to_numpy() for column in traits)
    ids = passages.ids
    marks = np.flatnonzero(stops[ids])
    # Nothing is read across the end of a title or a text, so that documents have no say in each other's tone.
    marks = marks[~np.isin(marks[:, None] + np.arange(3), passages.offsets).any(axis=1)]
    following = marks + 1 + closes[ids[marks + 1]]
    cuts = following[opens[ids[following]] & ~leads[ids[marks - 1]]]
    return np.sort(np.concatenate([cuts, np.flatnonzero(breaks[ids]), passages.offsets]))
