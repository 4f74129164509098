"""Gives every known word a valence: the listed words' own, spread to others through their vectors."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.kernel_ridge import KernelRidge

from newsglass.text.lexicon import describe_forms

_ROLES = {"more": ("change", 1), "less": ("change", -1), "wanted": ("wanted", 1), "unwanted": ("wanted", -1)}
# This many of the commonest unlisted words are taken, with less trust, to have no tone.
_COMMON, _TRUST = 2500, 0.3
_LEAST = 0.15
_SPREAD = 1.5


def listed(language: str) -> pl.DataFrame:
    """`key`, `role` and `value`. A word's first entry counts."""
    lists = [_own_list(language), _vader()] if language == "en" else [_own_list(language)]
    return pl.concat(lists).unique(["key", "role"], keep="first", maintain_order=True)


def _own_list(language: str) -> pl.DataFrame:
    lines = Path(__file__).with_name(f"{language}.txt").read_text(encoding="utf-8").splitlines()
    groups = [line.split(": ") for line in lines if not line.startswith("#")]
    rows = [(word, *(_ROLES.get(head) or ("valence", int(head)))) for head, words in groups for word in words.split()]
    return _keyed(rows, language)


def _vader() -> pl.DataFrame:
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text(encoding="utf-8").splitlines()
    table = _keyed([(form, "valence", float(value)) for form, value, *_ in (s.split("\t") for s in lines)], "en")
    # It was rated for social media, and its mildly positive words are mostly neutral in the news.
    return table.with_columns(value=0.8 * (pl.col("value") - pl.col("value").clip(0, 0.8)))


def _keyed(rows: list[tuple[str, str, float]], language: str) -> pl.DataFrame:
    table = pl.DataFrame(rows, {"form": pl.String, "role": pl.String, "value": pl.Float64}, orient="row")
    return table.with_columns(key=describe_forms(table["form"], language)["term"]).drop_nulls()


def with_valence(vocabulary: pl.DataFrame, language: str) -> pl.DataFrame:
    roles = listed(language).pivot("role", index="key", values="value")
    # Abbreviations such as ДТП were taken for names.
    own = _own_list(language).filter(pl.col("value") != 0).select("key").unique(maintain_order=True)
    lacking = own.join(vocabulary, on="key", how="anti", maintain_order="left")
    vocabulary = pl.concat([vocabulary, lacking.join(vocabulary.head(1).select("vector"), how="cross")])
    words = vocabulary.join(roles, on="key", how="left", maintain_order="left")
    vectors, given = words["vector"].to_numpy(), words["valence"].to_numpy()
    is_listed = np.isfinite(given)
    seeds = np.flatnonzero((is_listed | (np.arange(len(words)) < _COMMON)) & vectors.any(axis=1))
    ridge = KernelRidge(alpha=0.5, kernel="rbf", gamma=1.0)
    ridge.fit(vectors[seeds], np.nan_to_num(given[seeds]), np.where(is_listed[seeds], 1, _TRUST))
    guess = np.concatenate([ridge.predict(part) for part in np.array_split(vectors, 10)])
    guess = _SPREAD * (guess - guess.clip(-_LEAST, _LEAST)) * vectors.any(axis=1)
    words = words.with_columns(pl.col("change", "wanted").fill_null(0), guess=guess)
    # A rise in nothing that is listed is more often good news than bad.
    valence = pl.coalesce("valence", pl.when(pl.col("change") != 0).then(0.7 * pl.col("change")), "guess")
    return words.with_columns(valence=valence.clip(-3, 3).round(1)).cast({pl.Float64: pl.Float32}).drop("guess")
