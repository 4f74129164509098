"""Answers any query exactly on any engine, by dividing it into requests that the engine takes."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import numpy as np

from newsglass.store.search.engine import LONGEST_WORD, Ids, Scored, Sought, TooBroadError, View, parts_of
from newsglass.store.search.query import EVERYTHING, And, Not, Or, Phrase, Query, Slot, sought_phrases

# So many slots of a phrase leave few documents to be read.
_NARROWING_SLOTS = 20
# Up to this many matches are named to the engine; more are soon met among its best documents.
_NAMED_MATCHES = 20_000


class Searcher:
    def __init__(self, view: View, having_phrase: Callable[[Phrase, Ids], Ids]) -> None:
        self._view = view
        self._having_phrase = having_phrase
        self.frequencies = view.frequencies
        # Ranking needs the matches again.
        self.matches = lru_cache(2)(self._matches)

    def best(self, query: Query, limit: int, among: Ids | None = None) -> Scored:
        """The best matches by BM25 over the lemmas that the query seeks, best first."""
        shares = list(_shares(query, self._view.most_terms))
        if len(shares) == 1 and self._view.takes(query):
            with suppress(TooBroadError):
                return self._view.best(query, shares[0], limit, among)
        matches = self.matches(query)
        return self._best_of(matches if among is None else np.intersect1d(matches, among), shares, max(1, limit))

    def leaders(self, query: Query, limit: int) -> Scored:
        """The same, but sooner: documents that do not match may be among them, and matches with no score need not."""
        first, *others = _shares(query, self._view.most_terms)
        return self.best(query, limit) if others else self._view.leaders(first, limit)

    def _matches(self, query: Query) -> Ids:
        if self._view.takes(query):
            with suppress(TooBroadError):
                return self._view.matches(query)
        if isinstance(query, Phrase):
            return self._having_phrase(query, self._matches(self._loosened(query)))
        if isinstance(query, Not):
            return np.setdiff1d(self._view.matches(EVERYTHING), self._matches(query.part), assume_unique=True)
        if len(query.parts) == 1:
            return self._matches(query.parts[0])
        first, second = (self._matches(type(query)(some)) for some in self._divided(query.parts))
        return np.union1d(first, second) if isinstance(query, Or) else np.intersect1d(first, second, assume_unique=True)

    def _loosened(self, phrase: Phrase) -> Query:
        """Words, and pairs of them, that every document with the phrase has."""
        slots = phrase.slots[:_NARROWING_SLOTS]
        words = [Or(tuple(Phrase((one,), None, phrase.title_only) for one in _shortened(slot))) for slot in slots]
        # An engine takes longer over words that are only near each other than reading their documents does.
        paired = slots if phrase.slop is None and len(slots) > 2 else ()
        pairs = [Phrase(pair, None, phrase.title_only) for pair in pairwise(paired)]
        return And(tuple(dict.fromkeys([*words, *filter(self._view.takes, pairs)])))

    def _divided(self, parts: tuple[Query, ...]) -> tuple[tuple[Query, ...], tuple[Query, ...]]:
        """Into those that the engine takes and the rest, or else into halves."""
        taken = {part for part in parts if self._view.takes(part)}
        if rest := taken and tuple(part for part in parts if part not in taken):
            return tuple(taken), rest
        return parts[: len(parts) // 2], parts[len(parts) // 2 :]

    def _best_of(self, ids: Ids, shares: Sequence[Sequence[Sought]], limit: int) -> Scored:
        """Fagin's threshold algorithm: a document in no share's best cannot outscore the sum of their last."""
        depth = 4 * limit
        while len(ids) > max(depth, _NAMED_MATCHES):
            leaders = [self._view.best(EVERYTHING, share, depth) for share in shares]
            met = np.intersect1d(ids, [id_ for hits in leaders for id_, _ in hits])
            best = self._totals(met, shares, limit)
            if len(best) == limit and best[-1][1] >= sum(hits[-1][1] for hits in leaders):
                return best
            depth *= 8
        return self._totals(ids, shares, limit)

    def _totals(self, ids: Ids, shares: Sequence[Sequence[Sought]], limit: int) -> Scored:
        totals = Counter[int]()
        for share in shares if len(ids) else ():
            totals.update(dict(self._view.best(EVERYTHING, share, len(ids) if len(shares) > 1 else limit, ids)))
        return [(id_, float(score)) for id_, score in totals.most_common(limit)]


def _shares(query: Query, most_terms: int) -> Iterator[list[Sought]]:
    """What the query seeks, in lists that the engine takes. Their scores add up."""
    sought = (Sought(part, slot.terms) for p in sought_phrases(query) for slot in p.slots for part in parts_of(p))
    share, terms = list[Sought](), 0
    for one in dict.fromkeys(one for one in sought if one.terms):
        if share and terms + len(one.terms) > most_terms:
            yield share
            share, terms = [], 0
        share.append(one)
        terms += len(one.terms)
    yield share


def _shortened(slot: Slot) -> list[Slot]:
    if slot.prefix is not None:
        return [Slot(prefix=slot.prefix[:LONGEST_WORD])]
    long = {word for word in slot.words if len(word) > LONGEST_WORD}
    return [Slot(slot.words - long), *(Slot(prefix=word[:LONGEST_WORD]) for word in long)]
