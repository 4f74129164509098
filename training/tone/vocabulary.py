"""Chooses a language's known words, and gives each a published vector.

python -m training.tone.vocabulary DATA CACHE LANGUAGE

Needs natasha for Russian, and spaCy with en_core_web_lg for English.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from newsglass.analysis.tone.model import KEY
from newsglass.text.lexicon import describe_forms
from training.entities.words import from_spacy, navec
from training.tone import sets

_SIZES = {"ru": 36_000, "en": 26_000}
_FORMS = {"ru": 250_000, "en": 60_000}
_NEWS = {"ru": "ru_fontanka", "en": "en_allsides"}
_MARKS = list(".,;:!?…()—–-«»\"“”'’%$")


def names(data: Path, language: str) -> pl.Series:
    """Words that mostly take a capital inside a sentence, and words for nations. No tone may stick to these."""
    texts = sets.read_news(data, _NEWS[language])["text"].gather_every(2).to_list()
    passages = sets.as_passages([""] * len(texts), texts, language)
    inside = passages.ids[1:][passages.lexicon["form"].str.contains(r"^[\w,]").to_numpy()[passages.ids[:-1]]]
    counted = passages.lexicon.with_columns(count=np.bincount(inside, minlength=len(passages.lexicon)))
    capitals = pl.col("count").filter(pl.col("form").str.contains(r"^\p{Lu}")).sum()
    found = counted.group_by("term").agg(is_name=capitals > 0.8 * pl.sum("count") + 1).filter("is_name")["term"]
    sentences = sets.read_sentences(data, language).filter(pl.col("fifth") != sets.HELD_ASIDE)
    if "target_type" in sentences.columns:
        nations = sentences.filter(pl.col("target_type").is_in(["COUNTRY", "NATIONALITY"]))["target"].unique()
        found = pl.concat([found, describe_forms(nations.filter(nations.str.contains(r"^\w+$")), language)["term"]])
    return found.drop_nulls()


def group_words() -> str:
    """A pattern. Vectors from the news put the words for some peoples next to those for crimes."""
    lines = Path(__file__).with_name("groups.txt").read_text(encoding="utf-8").splitlines()
    return f"^(?:{'|'.join(' '.join(lines[1:]).split())}|(?:гей|грек|негр|чех)$)"


def vocabulary(data: Path, language: str) -> pl.DataFrame:
    """`key` and `vector`, the most frequent first. A word's vector is the mean of its forms'."""
    words, vectors = navec() if language == "ru" else from_spacy("en_core_web_lg")
    forms = pl.DataFrame({"form": words}).with_row_index("row")
    forms = forms.filter(pl.col("form").str.contains(r"^\p{Ll}+$")).head(_FORMS[language])
    described = describe_forms(forms["form"], language).with_columns(forms["row"])
    common = described.filter(pl.col("kind") != "name", ~pl.col("term").is_in(names(data, language).implode()))
    common = common.filter(~KEY.str.contains(group_words()))
    groups = common.group_by(key=KEY, maintain_order=True).agg("row").head(_SIZES[language])
    means = np.array([vectors[rows].mean(axis=0) for rows in groups["row"].to_list()])
    means -= means.mean(axis=0)
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    keys = ["", *_MARKS, *groups["key"]]
    return pl.DataFrame({"key": keys, "vector": np.pad(means, ((len(keys) - len(means), 0), (0, 0)))})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("language", choices=sorted(_SIZES))
    options = parser.parse_args()
    vocabulary(options.data, options.language).write_parquet(options.cache / f"tone-{options.language}.parquet")
