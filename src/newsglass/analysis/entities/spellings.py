"""Chooses how to show a name whose mentions give several base forms, as they do when no dictionary has it."""

import polars as pl

_NAME = ["scope", "name"]
# How much likelier a Russian word is to be a nominative than one in -е, -у or -ы.
_ENDINGS = {
    "ия$": 24,
    "(?:[бвгджзклнпрстфцчшщь]|[^оеая]м|[^аяыи]х|[^к]их|[^ое]й)[^а-яё]*$": 12,
    "[аяо][^а-яё]*$": 4,
}
# «В Химках» and «в Набережных Челнах» show a plural name, but «в Тверской и Псковской областях» does not.
_PLURAL, _PLURAL_NOMINATIVE, _PLURAL_ODDS = r"(?:^|[ыи](?:х|ми) |- )\w+[ая](?:х|ми)$", "[ыи]$", 100
_WRITTEN_ODDS = 3


def choose_spellings(mentions: pl.DataFrame) -> pl.DataFrame:
    """The `base` with the most `support` for each `scope` and `name`. One that is also written so beats a guess."""
    base = pl.col("base")
    written = mentions.group_by(*_NAME, "base", "tokens", "language").len()
    is_written = pl.col("tokens").str.replace_all(r"\W", "") == base.str.replace_all(r"\W", "")
    written = written.with_columns(is_written=is_written, is_plural=pl.col("tokens").str.contains(_PLURAL))
    votes = written.group_by(*_NAME, "base").agg(
        pl.sum("len"), pl.any("is_written"), pl.any("is_plural"), pl.min("language")
    )
    plural = pl.col("is_plural").any().over(_NAME) & base.str.contains(_PLURAL_NOMINATIVE)
    odds = pl.max_horizontal(1, plural * _PLURAL_ODDS, *(base.str.contains(e) * n for e, n in _ENDINGS.items()))
    support = pl.col("len") * pl.when("is_written").then(_WRITTEN_ODDS * odds).otherwise(1)
    is_shouted = base.str.contains(r"^\P{Ll}*\p{Lu}{6}\P{Ll}*$")
    votes = votes.with_columns(support=pl.when(is_shouted).then(1).otherwise(support).cast(pl.UInt32))
    best = votes.sort("support", "base", descending=[True, False]).unique(_NAME, keep="first")
    # Kazakh and German add their endings, so there a form that begins the others is their base.
    rivals = best.filter(pl.col("language").is_in(["kk", "de"])).join(votes, on=_NAME, suffix="_short")
    shortest = rivals.filter(base.str.starts_with(pl.col("base_short"))).group_by(_NAME).agg(base=pl.min("base_short"))
    return best.update(shortest, on=_NAME).select(*_NAME, "base", "support")
