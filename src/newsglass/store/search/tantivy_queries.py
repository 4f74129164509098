"""Translates the query tree for Tantivy."""

import math
import re
from collections.abc import Sequence
from itertools import chain, permutations, product

import tantivy
from tantivy import Occur

from newsglass.store.search.engine import LONGEST_WORD, TITLE_BOOST, Sought, parts_of
from newsglass.store.search.query import And, Not, Phrase, Query, Slot

_REGEX_MARK = re.compile(r"[\\.+*?()|\[\]{}^$#&\-~]")
# So many plain phrases are found sooner than one with alternatives.
_MOST_WORDINGS = 64


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("id", indexed=True, fast=True)
    builder.add_unsigned_field("block", fast=True)
    builder.add_unsigned_field("bit", fast=True)
    builder.add_text_field("segment", fast=True, tokenizer_name="raw", index_option="basic")
    for part in ("title", "text"):
        builder.add_text_field(f"{part}_words", tokenizer_name="whitespace", index_option="position")
        builder.add_text_field(f"{part}_terms", tokenizer_name="whitespace", index_option="freq")
    return builder.build()


SCHEMA = _schema()


def is_exact(phrase: Phrase) -> bool:
    """Tantivy's slop is an estimate beyond two words, and lets one word fill two slots."""
    if any(len(slot.prefix or "") > LONGEST_WORD for slot in phrase.slots):
        return False
    return phrase.slop is None or (len(phrase.slots) <= 2 and phrase.has_distinct_slots)


def matching(query: Query) -> tantivy.Query:
    """Matches by the written forms."""
    if isinstance(query, Phrase):
        return _any([found for part in parts_of(query) for found in _phrase(query, f"{part}_words")])
    if isinstance(query, Not):
        # Tantivy matches nothing with exclusions alone.
        return tantivy.Query.all_query().and_must_not_match(matching(query.part))
    if isinstance(query, And):
        return tantivy.Query.boolean_query([(Occur.Must, matching(part)) for part in query.parts])
    return _any([matching(part) for part in query.parts])


def matching_in_shares(query: Query, count: int) -> list[tantivy.Query]:
    """Queries whose matches together are this one's. Each wording of a phrase takes a pass over its words' places."""
    if not isinstance(query, Phrase) or len(query.slots) == 1:
        return [matching(query)]
    wordings = [found for part in parts_of(query) for found in _phrase(query, f"{part}_words")]
    return [_any(wordings[first::count]) for first in range(min(count, max(1, len(wordings))))]


def ranking(sought: Sequence[Sought], matches: tantivy.Query | None = None) -> tantivy.Query:
    """Without `matches`, Tantivy skips the blocks of documents that cannot reach the best."""
    needed = [] if matches is None else [(Occur.Must, tantivy.Query.const_score_query(matches, 0))]
    return tantivy.Query.boolean_query([*needed, *((Occur.Should, _score(part, terms)) for part, terms in sought)])


def _score(part: str, terms: frozenset[str]) -> tantivy.Query:
    readings = [tantivy.Query.term_query(SCHEMA, f"{part}_terms", term, "freq") for term in sorted(terms)]
    best = tantivy.Query.disjunction_max_query(readings) if len(readings) > 1 else readings[0]
    return tantivy.Query.boost_query(best, TITLE_BOOST) if part == "title" else best


def _phrase(phrase: Phrase, field: str) -> list[tantivy.Query]:
    first, *rest = phrase.slots
    if not rest and first.prefix is None:
        return [tantivy.Query.term_set_query(SCHEMA, field, list(first.words))]
    is_listed = all(slot.prefix is None for slot in phrase.slots)
    if is_listed and math.prod(len(slot.words) for slot in phrase.slots) <= _MOST_WORDINGS:
        spelled = product(*(slot.words for slot in phrase.slots))
        wordings = spelled if phrase.slop is None else chain.from_iterable(map(permutations, spelled))
        return [tantivy.Query.phrase_query(SCHEMA, field, list(wording), phrase.slop or 0) for wording in wordings]
    patterns = tuple(_pattern(slot) for slot in phrase.slots)
    if not rest:
        return [tantivy.Query.regex_query(SCHEMA, field, patterns[0])]
    orders = {patterns} if phrase.slop is None else set(permutations(patterns))
    return [tantivy.Query.regex_phrase_query(SCHEMA, field, list(order), phrase.slop or 0) for order in orders]


def _pattern(slot: Slot) -> str:
    if slot.prefix is not None:
        return _escaped(slot.prefix) + ".*"
    return "|".join(_escaped(word) for word in sorted(slot.words))


def _escaped(word: str) -> str:
    return _REGEX_MARK.sub(r"\\\g<0>", word)


def _any(queries: list[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(Occur.Should, query) for query in queries])
