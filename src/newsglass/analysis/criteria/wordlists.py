"""Finds the entries of a weighted word list in tokenised documents, in any of their forms."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.criteria.scores import Column
from newsglass.analysis.passages import Passages
from newsglass.text.lexicon import describe_forms
from newsglass.text.negation import BEFORE, FOLLOWING, NOT_NEGATIONS
from newsglass.text.tokens import spans

Places = NDArray[np.int64]

# How many words away a negation still counts, within a clause.
_REACH = 3
_KEY = pl.coalesce("term", "form").alias("key")


def list_scores(passages: Passages, language: str, words: Mapping[str, float], two_sided: bool) -> Column:
    """The sum of the weights found over their number plus one, so that one word alone gives half its weight.

    On a two-sided scale a negation turns a word round, and a document without any listed word is unknown. On a
    one-sided scale a negated word counts for nothing, and such a document scores 0.
    """
    found = find_entries(passages, language, words)
    documents, negated = found["document"].to_numpy(), found["negated"].to_numpy()
    weights = found["weight"].to_numpy() * np.where(negated, -1 if two_sided else 0, 1)
    counts = np.bincount(documents, minlength=len(passages))
    scores = np.bincount(documents, weights, len(passages)) / (counts + 1)
    return (np.where(counts, scores, np.nan) if two_sided else np.maximum(scores, 0)).astype(np.float32)


def find_entries(passages: Passages, language: str, words: Mapping[str, float]) -> pl.DataFrame:
    """`document`, `start` and `end` among the tokens, `weight` and `negated`. A longer entry hides those inside it."""
    entries = _entries(language, tuple(words.items()))
    lexicon = passages.lexicon.select("word", "kind", _KEY)
    taken = np.zeros(len(passages.ids), np.bool_)
    found = []
    for length in sorted(set(entries["length"]) - {1}, reverse=True):
        phrases = _phrases(passages, lexicon, entries.filter(length=length), length)
        spanned = phrases["start"].to_numpy()[:, None] + np.arange(length)
        free = ~taken[spanned].any(axis=1)
        taken[spanned[free]] = True
        found.append(phrases.filter(free))
    weights = _form_weights(lexicon, entries.filter(length=1))
    starts = np.flatnonzero(np.isfinite(weights)[passages.ids] & ~taken)
    found.append(pl.DataFrame({"start": starts, "end": starts + 1, "weight": weights[passages.ids[starts]]}))
    table = pl.concat(found).drop_nulls()
    starts, ends = table["start"].to_numpy(), table["end"].to_numpy()
    passage = np.searchsorted(passages.offsets, starts, "right") - 1
    negated = _negated(passages, BEFORE, language, taken, starts - 1, passages.offsets[passage] - 1, -1)
    negated |= _negated(passages, FOLLOWING, language, taken, ends, passages.offsets[passage + 1], 1)
    return table.with_columns(document=passage // 2, negated=negated)


@lru_cache(maxsize=16)
def _entries(language: str, words: tuple[tuple[str, float], ...]) -> pl.DataFrame:
    """Each entry's `weight`, its `length` in tokens, their `key`s, and the first `word`, which may be a `prefix`."""
    # Without a weight, these only keep their own words from negating or counting.
    listed = [*words, *((phrase, None) for phrase in NOT_NEGATIONS.get(language, ()))]
    tokens = [(at, span.form) for at, (entry, _) in enumerate(listed) for span in spans(entry.strip("*"), language)]
    described = describe_forms([form for _, form in tokens], language)
    table = pl.DataFrame(
        {"weight": [weight for _, weight in listed], "prefix": [entry.endswith("*") for entry, _ in listed]},
        {"weight": pl.Float64, "prefix": pl.Boolean},
    )
    grouped = described.with_columns(entry=pl.Series([at for at, _ in tokens], dtype=pl.UInt32)).group_by("entry")
    return grouped.agg(_KEY, pl.first("word"), length=pl.len()).join(table.with_row_index("entry"), on="entry")


def _form_weights(lexicon: pl.DataFrame, entries: pl.DataFrame) -> NDArray[np.float64]:
    """The entry written as the form is comes first, then another form of its word, then the longest prefix."""

    def looked_up(among: pl.DataFrame, entry: pl.Expr, form: pl.Expr) -> pl.Expr:
        means = among.group_by(name=entry).agg(pl.mean("weight")).drop_nulls()
        return form.replace_strict(means["name"], means["weight"], default=None, return_dtype=pl.Float64)

    word, whole = pl.col("word"), entries.filter(~pl.col("prefix"))
    choices = [looked_up(whole, word, word), looked_up(whole, pl.col("key").list.first(), pl.col("key"))]
    prefixes = entries.filter("prefix").drop_nulls("word").with_columns(size=word.str.len_chars())
    for size in sorted(set(prefixes["size"]), reverse=True):
        choices.append(looked_up(prefixes.filter(size=size), word, word.str.head(size)))
    return lexicon.select(pl.coalesce(choices)).to_series().to_numpy()


def _phrases(passages: Passages, lexicon: pl.DataFrame, entries: pl.DataFrame, length: int) -> pl.DataFrame:
    names = [str(place) for place in range(length)]
    phrases = entries.group_by(pl.col("key").list.get(int(name)).alias(name) for name in names).agg(pl.mean("weight"))
    keys, ids = lexicon["key"], passages.ids
    fits = [keys.is_in(phrases[name].implode()).to_numpy() for name in names]
    starts = np.flatnonzero(fits[0][ids])
    starts = starts[starts + length <= passages.offsets[np.searchsorted(passages.offsets, starts, "right")]]
    for place in range(1, length):
        starts = starts[fits[place][ids[starts + place]]]
    runs = pl.DataFrame({"start": starts} | {name: keys.gather(ids[starts + int(name)]) for name in names})
    return runs.join(phrases, on=names).select("start", end=pl.col("start") + length, weight="weight")


def _negated(
    passages: Passages,
    patterns: Mapping[str, str],
    language: str,
    taken: NDArray[np.bool_],
    first: Places,
    limits: Places,
    step: int,
) -> NDArray[np.bool_]:
    """Whether a negation stands at `first` or a few steps on, before the limit and any punctuation."""
    negated, going = np.zeros(len(first), np.bool_), np.ones(len(first), np.bool_)
    if language in patterns:
        negates = passages.lexicon["word"].str.contains(f"^(?:{patterns[language]})$").fill_null(False).to_numpy()
        stops = (passages.lexicon["kind"] == "punctuation").to_numpy()
        for distance in range(_REACH):
            going &= first + step * distance != limits
            places = np.where(going, first + step * distance, 0)
            going &= ~stops[passages.ids[places]]
            negated |= going & negates[passages.ids[places]] & ~taken[places]
    return negated
