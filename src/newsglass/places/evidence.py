"""Is a name a place here at all, and how much does it say about its document?"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsglass.places.containment import settle_contained
from newsglass.places.gazetteer import Gazetteer, Kind, Usage
from newsglass.places.languages import Language, language_of
from newsglass.places.matching import fits, match, used_as
from newsglass.text.entities.tagger import TYPES, Mentions
from newsglass.text.sentences.habits import habits_of
from newsglass.text.tokens import Tokens

# Doubt is the weight of the sense "none of these places", so a place must be about this large to be believed
# without support from the others in its document.
_SETTLED, _TAGGED, _UNSURE = 1, 2e3, 1e5
# The weight from which a single word is believed to be a place although the tagger passed it by.
_FAMOUS = 1e6
# The same for a word in a longer name, whatever the rest of that is.
_LARGE = 3e5
_OPENING_TOKENS = 60
_DATELINE_TOKENS = 12


@dataclass(frozen=True)
class Candidates:
    """Names that may be places. `senses` is as in `Matches`.

    `spans` has `start`, `end`, `document`, `name`, the `key` that all forms of the name share, `doubt`, `salience`,
    whether the span is `settled` by a place around or inside it, and whether it is only `implied`: a citizen or part
    of an organisation's name says where a text is set, but is not itself a place.
    """

    spans: pl.DataFrame
    senses: pl.DataFrame


def find_candidates(tokens: Tokens, mentions: Mentions, code: str | None, gazetteer: Gazetteer) -> Candidates:
    """The texts of `tokens` are each document's title and then its body."""
    language = language_of(code)
    matches = settle_contained(match(tokens, language, gazetteer), tokens, gazetteer)
    likeliest = matches.senses.unique("name", keep="first").select("name", "key", "usage", "weight", "place")
    likeliest = likeliest.with_columns(kind=gazetteer.column("kind")[likeliest["place"].to_numpy()])
    spans = matches.spans.join(likeliest, on="name", maintain_order="left")
    spans = _as_ordinary(spans, tokens) if code == "en" else spans
    spans = _in_context(_as_tagged(spans, tokens, mentions), tokens, language)
    is_located = (pl.col("locative") & ~(used_as(Usage.ORDINARY) | pl.col("organisation"))) | pl.col("titled")
    is_place = (pl.col("location") & pl.col("exact")) | is_located | used_as(Usage.OWN) | pl.col("settled")
    is_vouched = (is_located & (not language.has_attributes)) | used_as(Usage.OWN) | pl.col("settled")
    spans = spans.with_columns(is_place=is_place, salience=_salience()).with_columns(
        known=pl.col("is_place").any().over("document", "key"),
        vouched=is_vouched.any().over("document", "key"),
        surname=(pl.col("person") & ~pl.col("exact")).any().over("document", "key"),
    )
    implied = (pl.col("citizen") & (pl.col("kind") <= Kind.COUNTRY)) | (pl.col("organisation") & (not language.nests))
    kept = spans.filter(pl.col("settled") | ~_is_something_else()).select(
        "start", "end", "document", "name", "key", "salience", "settled", doubt=_doubt(), implied=implied
    )
    return Candidates(kept, matches.senses.join(kept, on="name", how="semi", maintain_order="left"))


def _is_something_else() -> pl.Expr:
    is_derived, is_phrase = used_as(Usage.DERIVED), pl.col("end") - pl.col("start") > 1
    # Once a text has named Bill Clinton, a bare Clinton is the man, unless it is "in Clinton".
    is_person = (pl.col("person") & ~pl.col("exact")) | (pl.col("surname") & ~pl.col("locative") & ~is_derived)
    is_country = pl.col("kind") <= Kind.COUNTRY
    is_club = pl.col("exact") & (pl.col("person") | (pl.col("organisation") & ~is_country))
    is_famous = is_country | ((pl.col("weight") >= _FAMOUS) & ~used_as(Usage.ORDINARY) & ~pl.col("short"))
    in_name = (pl.col("organisation") | pl.col("location")) & pl.col("latin") & ~used_as(Usage.ORDINARY)
    in_name &= pl.col("of_body") | pl.col("exact") | (pl.col("kind") == Kind.REGION) | (pl.col("weight") >= _LARGE)
    is_likely = (is_famous | is_phrase | in_name) & ~is_club
    is_brand = pl.col("organisation") & pl.col("quoted")
    is_misleading = (pl.col("misleading") & ~pl.col("vouched")) | pl.col("initials")
    return is_person | is_brand | is_misleading | pl.col("namesake") | ~(pl.col("known") | is_derived | is_likely)


def _doubt() -> pl.Expr:
    is_plain = pl.col("is_place") & ~used_as(Usage.ORDINARY)
    return pl.when("settled").then(_SETTLED).when(is_plain).then(_TAGGED).otherwise(_UNSURE)


def _as_ordinary(spans: pl.DataFrame, tokens: Tokens) -> pl.DataFrame:
    """The gazetteer knows that Nice is also an English word, but not that Changé and Göd are without their accents."""
    written = tokens.forms.gather(tokens.ids[spans["start"].to_numpy()]).str.to_lowercase()
    words = pl.Series(list(habits_of("en").common.intersection(written.unique())), dtype=pl.String)
    is_word = pl.lit(written.is_in(words.implode())) & (pl.col("end") - pl.col("start") == 1)
    is_plain = is_word & (pl.col("kind") > Kind.COUNTRY) & ~used_as(Usage.OWN | Usage.DERIVED)
    return spans.with_columns(usage=pl.col("usage") | is_plain.cast(pl.UInt8) * int(Usage.ORDINARY))


def _as_tagged(spans: pl.DataFrame, tokens: Tokens, mentions: Mentions) -> pl.DataFrame:
    """With the type of the tagger's mention around each span, and whether the span is all of that."""
    starts, ends = spans["start"].to_numpy(), spans["end"].to_numpy()
    around = np.searchsorted(mentions.ends, starts, side="right")
    firsts, lasts = (np.append(bounds, np.iinfo(np.int64).max)[around] for bounds in (mentions.starts, mentions.ends))
    types = np.where(firsts < ends, np.append(mentions.types, 0)[around], -1)
    dotted = fits(tokens.forms, r"^\.$")[tokens.ids[ends.clip(max=len(tokens.ids) - 1)]]
    return spans.with_columns(
        person=types == TYPES.index("PER"),
        organisation=types == TYPES.index("ORG"),
        location=types == TYPES.index("LOC"),
        exact=(firsts >= starts) & (lasts <= ends + dotted),
    )


def _in_context(spans: pl.DataFrame, tokens: Tokens, language: Language) -> pl.DataFrame:
    starts, ends = spans["start"].to_numpy(), spans["end"].to_numpy()
    texts = np.searchsorted(tokens.offsets, starts, side="right") - 1
    firsts, limits = tokens.offsets[texts], tokens.offsets[texts + 1]

    def has(at: np.ndarray, pattern: str) -> np.ndarray:
        inside = (at >= firsts) & (at < limits)
        # Few of the forms stand next to a name, so only those are tried.
        ids, fitting = tokens.ids[np.where(inside, at, 0)], np.zeros(len(tokens.forms), np.bool_)
        fitting[ids] = True
        forms = np.flatnonzero(fitting)
        fitting[forms] = fits(tokens.forms.gather(forms), pattern)
        return inside & fitting[ids]

    # «Ньюпорттағы» is a place whatever kind of name the tagger took it for, while «Линда» only looks like a case.
    is_name = spans.select(pl.any_horizontal("person", "organisation", "location")).to_series().to_numpy()
    is_long = has(ends - 1, "^.{7,}$") | (ends - starts > 1)
    in_case = has(ends - 1, language.locative_case) & is_name & is_long
    before = starts - 1 - (has(starts - 1, r"^\.$") & has(starts - 2, "^.{2,3}$"))
    is_derived = spans.select(used_as(Usage.DERIVED)).to_series().to_numpy()
    namesake = has(ends, language.namesake_after) & (is_derived | has(ends, "^[^а-я]"))
    follows_locative = has(starts - 1, language.locative) & ~has(ends, r"^\p{Lu}\p{Ll}")
    # "In Kim's death".
    follows_locative &= ~(has(ends, "^['’]$") & has(ends + 1, "^s$"))
    # A dateline opens the text and is closed by a dash or an agency's brackets, or is set in capitals.
    closed = has(ends, "^[-–—(:/|]$") | (has(starts, r"^\p{Lu}{4,}$") & has(ends, r"^\W$")) | has(starts - 1, "^【$")
    dashed = np.any([has(firsts + step, "^[–—(]$") for step in range(2, _DATELINE_TOKENS)], axis=0)
    return spans.with_columns(
        document=texts // 2,
        title=texts % 2 == 0,
        position=starts - firsts,
        short=has(starts, r"^\p{Lu}\p{Ll}{0,2}$|^.$") & (ends - starts == 1),
        citizen=is_derived & has(ends - 1, language.citizens),
        quoted=has(starts - 1, '^[«"„]$') | has(ends, '^[»"“]$'),
        latin=has(starts, r"^\p{Latin}"),
        of_body=has(ends, language.bodies) | has(starts - 1, "^(?:of|at|in)$"),
        locative=(follows_locative | in_case) & ~is_derived,
        titled=has(ends, language.locative_after) & ~is_derived,
        person=pl.col("person") & ~in_case,
        organisation=pl.col("organisation") & ~in_case,
        misleading=np.isin(spans["key"].to_numpy(), language.misleading_keys),
        # EU is not the town of Eu.
        initials=pl.lit(has(starts, r"^\p{Lu}{2,3}$") & (ends - starts == 1)) & ~used_as(Usage.ACRONYM | Usage.OWN),
        namesake=namesake | has(before, language.namesake_before) | (is_derived & has(ends, language.division)),
        closed=closed | (has(ends, "^,$") & (dashed | spans["settled"].to_numpy())),
    )


def _salience() -> pl.Expr:
    opens = (pl.col("position") <= 1) & pl.col("closed") & ~pl.col("title")
    is_dateline = opens | (opens.shift() & pl.col("settled") & (pl.col("start") == pl.col("end").shift() + 1))
    place = pl.when("title").then(3).when(pl.col("position") < _OPENING_TOKENS).then(1.5).otherwise(1)
    is_aside = used_as(Usage.DERIVED) | pl.col("organisation")
    return (
        pl.when(is_dateline.fill_null(False)).then(0).when(is_aside).then(place / 2).otherwise(place).cast(pl.Float32)
    )
