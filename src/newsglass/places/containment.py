"""Settles a name by the one after its comma: Paris, Texas."""

import numpy as np
import polars as pl

from newsglass.places.gazetteer import Gazetteer, Kind, Usage
from newsglass.places.matching import Matches, fits, used_as
from newsglass.text.tokens import Tokens


def settle_contained(matches: Matches, tokens: Tokens, gazetteer: Gazetteer) -> Matches:
    """Both spans of a pair get a new name, with only the senses that fit, and are marked as `settled`.

    A qualifier that qualifies nothing is dropped, and so is a name that its qualifier has no place for.
    """
    senses = matches.senses
    likeliest = senses.unique("name", keep="first")
    kinds = gazetteer.column("kind")[likeliest["place"].to_numpy()]
    likeliest = likeliest.select("name", "usage", kind=kinds)
    spans = _paired(matches.spans.join(likeliest, on="name", maintain_order="left"), tokens)
    pairs = spans.select("name", "outer").drop_nulls().unique(maintain_order=True).with_row_index("pair")
    fitting = _fitting(pairs, senses, gazetteer)
    # Twice a pair's number, after the names so far, is the inner name; the outer follows it.
    inner = pl.col("pair") * 2 + (senses["name"].to_numpy().max(initial=0) + 1)
    narrowed = [
        fitting.select(name=inner, key="key", place="place", weight="weight", usage="usage"),
        fitting.select(name=inner + 1, key="key_outer", place="around", weight="weight_outer", usage="usage_outer"),
    ]
    spans = spans.join(
        pairs.join(fitting, on="pair", how="semi"), on=["name", "outer"], how="left", maintain_order="left"
    )
    renamed = pl.coalesce(inner, inner.shift() + 1)
    is_stray = pl.col("outer").is_not_null() & pl.col("abbreviated") & (pl.col("kind") > Kind.REGION)
    # After a town that the gazetteer lacks, "Mass." is still the state, while "MD" may be a doctor.
    is_understood = ~used_as(Usage.QUALIFIER) | (pl.col("abbreviated") & pl.col("outer").is_not_null()).shift()
    spans = spans.with_columns(settled=renamed.is_not_null(), name=renamed.fill_null(pl.col("name")))
    spans = spans.filter(pl.col("settled") | (is_understood.fill_null(False) & ~is_stray))
    added = pl.concat(narrowed).cast(senses.schema).unique(["name", "place"])
    added = added.sort("name", "weight", "place", descending=[False, True, False])
    return Matches(spans.select("start", "end", pl.col("name").cast(pl.UInt32), "settled"), pl.concat([senses, added]))


def _paired(spans: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """With the name of the `outer` place where one follows, and whether that is `abbreviated` with a dot."""
    ends, last = spans["end"].to_numpy(), len(tokens.ids) - 1
    following = tokens.ids[np.minimum(ends, last)]
    spans = spans.with_columns(
        comma=fits(tokens.forms, "^[,(]$")[following],
        dot=fits(tokens.forms, r"^\.$")[following] & fits(tokens.forms, r"^\p{Lu}\p{Ll}{1,4}$")[tokens.ids[ends - 1]],
        joined=fits(tokens.forms, "^(?:,|and|or|и|или|und|oder|және|мен)$")[following],
        text=np.searchsorted(tokens.offsets, ends - 1, side="right"),
    )
    gap = pl.when(pl.col("text") == pl.col("text").shift(-1)).then(pl.col("start").shift(-1) - pl.col("end"))
    is_qualifier = used_as(Usage.QUALIFIER).shift(-1)
    # "Texas, Florida, New York" is a list, although New York has a village called Florida.
    goes_on = (pl.col("joined") & gap.is_between(1, 2)).fill_null(False)
    is_area = pl.col("kind") <= Kind.REGION
    is_listed = goes_on.shift(-1, fill_value=False) | (goes_on & is_area).shift(fill_value=False)
    is_list = (
        is_area
        & ~is_qualifier
        & (is_listed | (pl.col("kind").shift(-1) <= Kind.COUNTRY) & (pl.col("kind") <= Kind.COUNTRY))
    )
    is_pair = pl.col("comma") & (gap == 1) & ~is_list & ~used_as(Usage.DERIVED).shift(-1) & ~used_as(Usage.QUALIFIER)
    return spans.with_columns(
        outer=pl.when(is_pair).then(pl.col("name").shift(-1)), abbreviated=is_qualifier & pl.col("dot").shift(-1)
    )


def _fitting(pairs: pl.DataFrame, senses: pl.DataFrame, gazetteer: Gazetteer) -> pl.DataFrame:
    """The senses of each pair in which the first place lies inside the second."""
    inner = pairs.join(senses, on="name")
    around = gazetteer.lineage(inner["place"].to_numpy())[:, 1:]
    lines = inner[np.repeat(np.arange(len(inner)), around.shape[1])].with_columns(around=around.ravel())
    outer = senses.rename({"name": "outer", "place": "around"})
    return lines.join(outer, on=["outer", "around"], suffix="_outer")
