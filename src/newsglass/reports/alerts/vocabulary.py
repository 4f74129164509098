"""The terms in the headlines and openings of a period's recent documents."""

import numpy as np
import polars as pl

from newsglass.analysis.alerts.marks import Marks
from newsglass.analysis.alerts.novelty import Words
from newsglass.analysis.alerts.openings import openings, term_matrix
from newsglass.analysis.alerts.window import Ints
from newsglass.analysis.topics.terms import USABLE
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.excerpts import by_segment
from newsglass.store.snapshot import Rows, Snapshot


class Vocabulary:
    """`words` has a row for each of `rows`, which is empty before the place `first`. Terms are numbered in order."""

    def __init__(self, snapshot: Snapshot, rows: Rows, first: int) -> None:
        places = first + np.argsort(rows[first:])
        starts, lengths, headlines = np.zeros((3, len(rows)), np.int64)
        tables, found = [pl.DataFrame(schema={"term": pl.String, "lemma": pl.String, "uses": pl.Int32})], []
        for segment, _, own in by_segment(snapshot, rows[first:]):
            runs, lexicon = TokenRuns.read(segment), segment.read("words", "lexicon", ["term", "lemma", "kind"])
            found.append(cut := openings(runs.ids, runs.offsets, own, len(lexicon)))
            tables.append(lexicon[cut.forms].select(pl.when(USABLE).then("term"), "lemma", uses=cut.uses))
            here, places = places[: len(own)], places[len(own) :]
            lengths[here], headlines[here] = cut.lengths, cut.headline_lengths
            starts[here] = sum(len(earlier.tokens) for earlier in found[:-1]) + np.cumsum(cut.lengths) - cut.lengths
        self._forms = pl.concat(tables)
        self._terms = self._forms["term"].drop_nulls().unique().sort()
        numbered = self._forms.select("term").join(
            self._terms.to_frame().with_row_index(), on="term", how="left", maintain_order="left"
        )
        self._term_of = numbered["index"].cast(pl.Int32).fill_null(-1).to_numpy()
        firsts = np.cumsum([len(table) for table in tables])
        terms = [self._term_of[start:].take(cut.tokens) for start, cut in zip(firsts, found, strict=False)]
        tokens = np.concatenate([np.zeros(0, np.int32), *terms])
        self.words = Words(*(Marks(term_matrix(tokens, starts, own, len(self._terms))) for own in (lengths, headlines)))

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
