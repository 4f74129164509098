"""The names in texts that belong to no corpus."""

from dataclasses import replace

import numpy as np
import polars as pl

from newsglass.analysis.entities.resolving import name_mentions
from newsglass.text.entities.finding import Tagged
from newsglass.text.entities.offsets import Mention, in_characters


def find_names(tagged: Tagged, language: str | None) -> list[list[Mention]]:
    """Each text's mentions, with `name` in its base form, and in full if the same text gives the full name."""
    texts, tokens, places = tagged
    found = in_characters(places, texts, tokens)
    if not any(found):
        return found
    title_ends = [text.find("\n") for text in texts]
    mentions = pl.DataFrame(
        {
            "row": np.repeat(np.arange(len(texts)), [len(own) for own in found]),
            "start": places.starts,
            "end": places.ends,
            "type": [mention.type for own in found for mention in own],
            "in_title": [mention.start < end for own, end in zip(found, title_ends, strict=True) for mention in own],
        }
    )
    named = name_mentions(mentions.with_columns(language=pl.lit(language)), tokens.forms, tokens.ids, alone=True)
    names = iter(named.names["name"].gather(named.of_mention))
    return [[replace(mention, name=next(names)) for mention in own] for own in found]
