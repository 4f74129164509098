"""Texts as a classifier reads them: runs of lemmas, each known by a hash that is the same in every corpus."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.text.lexicon import describe_form, describe_forms
from newsglass.text.spelling import without_surrogates
from newsglass.text.tokens import forms_of, tokenize

Keys = NDArray[np.uint64]
Ints = NDArray[np.int64]

# Only the beginning of a long title or text is read, which bounds the time of a verdict.
MAX_TOKENS = 2_000
_MAX_CHARS = 10 * MAX_TOKENS
# Up to here the texts are read one by one, which spares the milliseconds that a batch takes to set up.
_FEW = 8
_BASE = np.uint64(0x9E3779B97F4A7C15)
_PIECE = 4
_known = lru_cache(200_000)(describe_form)


@dataclass(frozen=True, eq=False)
class Lemmas:
    """Text i's title is `ids[offsets[2i] : offsets[2i + 1]]`, and its body runs on to `offsets[2i + 2]`.

    `ids` index `terms`, which may repeat, and `shown`, which has each one's dictionary form.
    """

    terms: list[str]
    shown: list[str]
    ids: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) // 2

    @cached_property
    def parts(self) -> Ints:
        """For each token, twice its text's row, and one more in the body."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    @cached_property
    def keys(self) -> Keys:
        """One for each term."""
        codes, owners, starts = self._letters
        powers = np.cumprod(np.full(np.diff(starts).max(initial=0), _BASE))
        return mixed(np.add.reduceat(mixed(codes) * powers[np.arange(len(codes)) - starts[owners]], starts[:-1]))

    @cached_property
    def pairs(self) -> tuple[Ints, Keys]:
        """Where each pair of neighbouring tokens starts, and its key."""
        places = np.flatnonzero(self.parts[1:] == self.parts[:-1])
        return places, self.keys[self.ids[places]] * _BASE + self.keys[self.ids[places + 1]]

    @cached_property
    def pieces(self) -> tuple[Ints, Keys]:
        """Every run of four characters in each term: the term and the key. They join compounds with their parts."""
        codes, owners, _ = self._letters
        places = np.flatnonzero(owners[_PIECE - 1 :] == owners[: 1 - _PIECE])
        keys = np.zeros(len(places), np.uint64)
        for step in range(_PIECE):
            keys = (keys + codes[places + step]) * _BASE
        return owners[places], keys

    @cached_property
    def _letters(self) -> tuple[Keys, Ints, Ints]:
        """The code points of all terms, each between spaces; the term of each; and where each term starts."""
        joined = "".join([f" {term} " for term in self.terms])
        lengths = np.fromiter(map(len, self.terms), np.int64, len(self.terms)) + 2
        codes = np.frombuffer(joined.encode("utf-32-le"), np.uint32).astype(np.uint64)
        return codes, np.repeat(np.arange(len(lengths)), lengths), np.concatenate([[0], lengths.cumsum()])


def mixed(keys: Keys) -> Keys:
    keys = keys * _BASE
    return keys ^ (keys >> np.uint64(29))


def spanned(starts: Ints, lengths: Ints) -> Ints:
    """All places in these spans, one span after another."""
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths))


def from_lexicon(lexicon: pl.DataFrame, ids: NDArray[np.integer], offsets: Ints) -> Lemmas:
    """Tokens that index the rows of a lexicon. Punctuation counts too: it tells a table of results from a column."""
    return _taken(*_spellings(lexicon), ids, offsets[:-1], np.diff(offsets))


def read_lemmas(titles: Sequence[str], texts: Sequence[str], languages: Sequence[str | None]) -> Lemmas:
    rows_by_language = defaultdict(list)
    for row, language in enumerate(languages):
        rows_by_language[language].append(row)
    terms: list[str] = []
    shown: list[str] = []
    runs, starts, lengths = [np.zeros(0, np.int64)], *np.zeros((2, len(texts), 2), np.int64)
    for language, rows in rows_by_language.items():
        parts = [without_surrogates(part[:_MAX_CHARS]) for row in rows for part in (titles[row], texts[row])]
        own = (_one_by_one if len(rows) <= _FEW else _together)(parts, language)
        starts[rows] = own.offsets[:-1].reshape(-1, 2) + sum(map(len, runs))
        lengths[rows] = np.diff(own.offsets).reshape(-1, 2)
        runs.append(own.ids + len(terms))
        terms += own.terms
        shown += own.shown
    return _taken(terms, shown, np.concatenate(runs), starts.ravel(), lengths.ravel())


def _together(parts: list[str], language: str | None) -> Lemmas:
    tokens = tokenize(parts, language)
    return Lemmas(*_spellings(describe_forms(tokens.forms, language)), tokens.ids.astype(np.int64), tokens.offsets)


def _one_by_one(parts: list[str], language: str | None) -> Lemmas:
    found = [forms_of(part, language)[:MAX_TOKENS] for part in parts]
    numbers: dict[str, int] = {}
    ids = np.array([numbers.setdefault(form, len(numbers)) for forms in found for form in forms], np.int64)
    rows = [(form, _known(form, language)) for form in numbers]
    terms, shown = [row[1] or form for form, row in rows], [row[2] or form for form, row in rows]
    return Lemmas(terms, shown, ids, np.cumsum([0, *map(len, found)]))


def _spellings(lexicon: pl.DataFrame) -> tuple[list[str], list[str]]:
    terms, shown = lexicon.select(pl.coalesce(name, "form") for name in ("term", "lemma"))
    return terms.to_list(), shown.to_list()


def _taken(terms: list[str], shown: list[str], ids: NDArray[np.integer], starts: Ints, lengths: Ints) -> Lemmas:
    lengths = np.minimum(lengths, MAX_TOKENS)
    return Lemmas(terms, shown, ids[spanned(starts, lengths)].astype(np.int64), np.concatenate([[0], lengths.cumsum()]))
