"""The query tree that every search engine translates."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, permutations


@dataclass(frozen=True)
class Slot:
    """One position in a phrase: any of `words` matches, or else any word that begins with `prefix`."""

    words: frozenset[str] = frozenset()
    prefix: str | None = None
    # The lemmas that the match is scored by, so that a rare case ending does not pass for a rare word.
    terms: frozenset[str] = frozenset()

    def accepts(self, word: str) -> bool:
        return word in self.words if self.prefix is None else word.startswith(self.prefix)


@dataclass(frozen=True)
class Phrase:
    """Slots next to each other, or in any order with up to `slop` other words among them. A word is one slot."""

    slots: tuple[Slot, ...]
    slop: int | None = None
    title_only: bool = False

    @property
    def has_distinct_slots(self) -> bool:
        """Whether no word fits two of them."""
        spelled = [(slot, slot.words if slot.prefix is None else [slot.prefix]) for slot in self.slots]
        return not any(slot.accepts(word) for (slot, _), (_, words) in permutations(spelled, 2) for word in words)


@dataclass(frozen=True)
class And:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Not:
    part: "Query"


Query = Phrase | And | Or | Not
EVERYTHING = Not(Or(()))


def all_phrases(query: Query) -> Iterator[Phrase]:
    return chain(sought_phrases(query), sought_phrases(query, wanted=False))


def sought_phrases(query: Query, wanted: bool = True) -> Iterator[Phrase]:
    """The phrases that count in a document's favour: those that rank it and are highlighted in it."""
    if isinstance(query, Not):
        yield from sought_phrases(query.part, not wanted)
    elif not isinstance(query, Phrase):
        for part in query.parts:
            yield from sought_phrases(part, wanted)
    elif wanted:
        yield query


def widened(query: Query, wanted: bool = True) -> Query:
    """A query that needs no positions, seeks the same words, and matches whatever this one does."""
    if isinstance(query, Not):
        return Not(widened(query.part, not wanted))
    if not isinstance(query, Phrase):
        return type(query)(tuple(widened(part, wanted) for part in query.parts))
    if len(query.slots) == 1:
        return query
    return And(tuple(Phrase((slot,), None, query.title_only) for slot in query.slots)) if wanted else Or(())
