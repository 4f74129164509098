"""A segment's tokens and their forms, for those who read them again and again. Each column is checked once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.columns.checked import checked
from newsglass.store.columns.files import DamagedError, map_table
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.once import Kept, once

_MARKS = 2**16


class Wording:
    def __init__(self, segment: Segment) -> None:
        self._tokens, self._words = (segment.folder / segment.outputs[step] for step in ("tokens", "words"))
        self._lexicon, self._kept = map_table(self._words, "lexicon"), Kept()
        self.runs = TokenRuns.read(segment)
        lengths = np.diff(self.runs.offsets, prepend=0, append=len(self.runs.ids))
        if len(lengths) != 2 * segment.size + 2 or lengths[0] or lengths[-1] or lengths.min() < 0:
            raise DamagedError(self._tokens)

    def forms(self, *columns: str) -> pl.DataFrame:
        """A row for each form."""
        read = partial(checked, self._lexicon, self._words)
        return pl.DataFrame([self._kept(name, None, partial(read, [name]))[name] for name in columns])

    def of_document(self, row: int, *columns: str) -> pl.DataFrame:
        """A row for each of its tokens."""
        ids, forms = self.runs.ids[self.runs.offsets[2 * row] : self.runs.offsets[2 * row + 2]], self.forms(*columns)
        if ids.max(initial=0) >= max(1, len(forms)):
            raise DamagedError(self._tokens)
        return forms[ids]

    @once
    def words(self) -> "Words":
        return Words(self.forms("word")["word"])

    @contextmanager
    def following_ids(self) -> Iterator[None]:
        """Around code that looks tokens up by their ids, which are too many to check beforehand."""
        try:
            yield
        except IndexError as error:
            raise DamagedError(self._tokens) from error


class Words:
    """The folded word of each form, or null for punctuation. A short hash of each spares a search most of them."""

    def __init__(self, spelled: pl.Series) -> None:
        self.spelled = spelled
        self.is_word = spelled.is_not_null().to_numpy()
        self._marks = _marks(spelled)

    def possibly(self, marked: NDArray[np.bool_]) -> NDArray[np.uint32]:
        """The forms of the words that were given to `marked`, and a few others."""
        from newsglass.analysis.counting.labelling import places_with

        found = places_with(self._marks, marked)
        return found.compress(self.is_word[found])


def marked(words: Iterable[str]) -> NDArray[np.bool_]:
    marks = np.zeros(_MARKS, np.bool_)
    marks[_marks(pl.Series(list(words), dtype=pl.String))] = True
    return marks


def _marks(words: pl.Series) -> NDArray[np.uint16]:
    return words.hash().to_numpy().astype(np.uint16)
