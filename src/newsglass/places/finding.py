"""The places in plain text."""

from dataclasses import replace
from typing import Any

import polars as pl

from newsglass.places.evidence import find_candidates
from newsglass.places.gazetteer import Gazetteer
from newsglass.places.resolution import resolve
from newsglass.text.entities.finding import Tagged
from newsglass.text.entities.offsets import token_places


def find_places(tagged: Tagged, language: str | None, gazetteer: Gazetteer) -> list[list[dict[str, Any]]]:
    """Each text's mentions of places: `start` and `end` in code points, and the place as the gazetteer describes it."""
    texts, tokens, names = tagged
    found: list[list[dict[str, Any]]] = [[] for _ in texts]
    if not len(tokens.ids):
        return found
    untitled = replace(tokens, offsets=tokens.offsets.repeat(2)[:-1])
    mentions = resolve(find_candidates(untitled, names, language, gazetteer), gazetteer)
    mentions = mentions.filter(~pl.col("implied"))
    starts, ends = token_places(texts, tokens)
    offsets = mentions.select(start=starts[mentions["start"].to_numpy()], end=ends[mentions["end"].to_numpy() - 1])
    described = pl.concat([offsets, gazetteer.describe(mentions["place"].to_numpy())], how="horizontal")
    for document, mention in zip(mentions["document"], described.iter_rows(named=True), strict=True):
        found[document].append(mention)
    return found
