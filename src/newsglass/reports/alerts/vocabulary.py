"""The terms in the headlines and openings of a period's recent documents."""

from functools import partial

import numpy as np
import polars as pl

from newsglass.analysis.alerts.openings import Openings, openings, term_matrix
from newsglass.analysis.alerts.window import Ints
from newsglass.analysis.topics.terms import USABLE
from newsglass.store.columns.manifest import Segment
from newsglass.store.excerpts import by_segment
from newsglass.store.snapshot import Rows, Snapshot
from newsglass.store.threads import side_by_side

_FORMS = pl.Schema({"term": pl.String(), "lemma": pl.String(), "uses": pl.Int32()})


class Vocabulary:
    """`openings` and `headlines` have a row for each of `rows`, which is empty before the place `first`.

    Their columns are the terms in order.
    """

    def __init__(self, snapshot: Snapshot, rows: Rows, first: int) -> None:
        found = side_by_side(partial(_read, snapshot), list(by_segment(snapshot, rows[first:])))
        cuts, tables = [cut for cut, _ in found], [_FORMS.to_frame(), *(forms for _, forms in found)]
        self._forms = pl.concat(tables)
        self._terms = self._forms["term"].drop_nulls().unique().sort()
        numbered = self._forms.select("term").join(
            self._terms.to_frame().with_row_index(), on="term", how="left", maintain_order="left"
        )
        self._term_of = numbered["index"].cast(pl.Int32).fill_null(-1).to_numpy()
        firsts, none = np.cumsum([len(table) for table in tables]), np.zeros(0, np.int32)
        tokens = np.concatenate(
            [none, *(self._term_of[at:].take(cut.tokens) for at, cut in zip(firsts, cuts, strict=False))]
        )
        places = first + np.argsort(rows[first:])
        starts, lengths, headlines = np.zeros((3, len(rows)), np.int64)
        lengths[places] = np.concatenate([none, *(cut.lengths for cut in cuts)])
        headlines[places] = np.concatenate([none, *(cut.headline_lengths for cut in cuts)])
        starts[places] = np.cumsum(lengths[places]) - lengths[places]
        self.openings, self.headlines = side_by_side(
            lambda own: term_matrix(tokens, starts, own, len(self._terms)), [lengths, headlines]
        )

    def term(self, number: int) -> str:
        return str(self._terms[number])

    def describe(self, number: int) -> tuple[str, str]:
        """A term, and the lemma of its most used form."""
        forms = self._forms[np.flatnonzero(self._term_of == number)]
        return self.term(number), max(zip(forms["uses"], forms["lemma"], strict=True))[1]

    def numbers(self, terms: list[str]) -> Ints:
        """Of those that it has."""
        places = self._terms.search_sorted(pl.Series(terms, dtype=pl.String)).to_list()
        known = [at for at, term in zip(places, terms, strict=True) if at < len(self._terms) and self.term(at) == term]
        return np.array(known, np.int64)


def _read(snapshot: Snapshot, part: tuple[Segment, int, Rows]) -> tuple[Openings, pl.DataFrame]:
    segment, _, rows = part
    wording = snapshot.parts.wording(segment)
    lexicon = wording.forms("term", "lemma", "kind")
    with wording.following_ids():
        cut = openings(wording.runs.ids, wording.runs.offsets, rows, len(lexicon))
    return cut, lexicon[cut.forms].select(pl.when(USABLE).then("term"), "lemma", uses=cut.uses)
