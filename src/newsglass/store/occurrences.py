"""Where a corpus has an ontology's concepts. They are counted in the token columns, so no search engine is asked."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from newsglass.ontology import scoring
from newsglass.ontology.concepts import Ontology
from newsglass.ontology.matching import Matcher
from newsglass.store.columns.lexicon import Lexicon
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import UNDETERMINED
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.once import once
from newsglass.store.search.query import Phrase, Slot
from newsglass.store.snapshot import Snapshot
from newsglass.store.threads import side_by_side
from newsglass.text import snowball

_CACHED_ONTOLOGIES = 16


class Counts(NamedTuple):
    """A row for each document and a column for each concept."""

    exact: csr_array
    # These two are for scores, and count an English word of the same stem too: "regional" beside "region".
    whole: csr_array
    title: csr_array


class Occurrences:
    def __init__(self, snapshot: Snapshot, ontology: Ontology) -> None:
        self._snapshot, self._ontology = snapshot, ontology
        self._languages = tuple(sorted(snapshot.languages))

    @once
    def counts(self) -> Counts:
        """Only segments that are new are read."""
        known = _counted(self._snapshot.manifest.folder, self._ontology, self._languages)
        segments = {segment.folder / segment.outputs["words"]: segment for segment in self._snapshot.manifest.segments}
        counted = side_by_side(lambda key: known.get(key) or self.count_in(segments[key]), list(segments))
        complete = dict(zip(segments, counted, strict=True))
        known.clear()
        known.update(complete)
        empty = csr_array((0, len(self._ontology.concepts)), dtype=np.float32)
        return Counts(*(vstack(tables, format="csr") for tables in zip([empty] * 3, *complete.values(), strict=True)))

    @once
    def bm25(self) -> list[csr_array]:
        """Before the concepts' weights. The title is scored with the text, and again by itself."""
        return [
            scoring.bm25(counts, lengths, scoring.bm25_rarity(scoring.frequencies(counts), len(lengths)))
            for counts, lengths in zip(self.counts[1:], _relative_lengths(self._snapshot), strict=True)
        ]

    def count_in(self, segment: Segment, with_related: bool = True) -> Counts:
        forms, runs = segment.read("words", "lexicon", ["language", "word", "term", "kind"]), TokenRuns.read(segment)
        forms = forms.with_row_index("form")
        exact = forms.filter(pl.col("word").is_in(self._families["word"].implode()))
        exact = exact.join(self._families, on=["language", "word", "term"])
        fillers = exact.filter(pl.col("is_stop") | (pl.col("kind") != "stop")).select("form", "slot", exactly=1)
        if with_related and "en" in self._languages:
            fillers = pl.concat([fillers, self._related(forms).join(fillers, on=["form", "slot"], how="anti")])
        is_word = forms["word"].is_not_null().to_numpy()
        found, wider = self._matcher.count(runs.ids, runs.offsets, fillers.cast(pl.Int64).to_numpy(), is_word)
        return Counts(found[::2] + found[1::2], wider[::2] + wider[1::2], wider[::2])

    def phrases(self, concepts: Sequence[int], language: str | None) -> list[Phrase]:
        """The concepts' labels as a query would have them, for marking them in a text."""
        labels = self._matcher.labels.get(language or UNDETERMINED)
        found = {label for concept in concepts for label in labels[concept]} if labels else set()
        words = self._words
        return [Phrase(tuple(words[slot] for slot in label)) for label in found if all(s in words for s in label)]

    @once
    def _matcher(self) -> Matcher:
        return _matcher(self._ontology, self._languages)

    @once
    def _families(self) -> pl.DataFrame:
        manifest, keys = self._snapshot.manifest, self._matcher.keys
        lexicon = Lexicon([manifest.folder / part for part in manifest.lexicon])
        return lexicon.families(keys["key"]).join(keys, on="key").drop("key").unique()

    @once
    def _words(self) -> dict[int, Slot]:
        grouped = self._families.group_by("slot").agg("word")
        return {slot: Slot(frozenset(words)) for slot, words in grouped.iter_rows()}

    def _related(self, forms: pl.DataFrame) -> pl.DataFrame:
        keys = self._matcher.keys.filter(~pl.col("is_stop"), language="en")
        is_near = pl.col("term").str.head(3).is_in(keys["key"].str.head(3).implode())
        near = forms.filter(is_near, ~pl.col("kind").is_in(["stop", "name"]), language="en")
        stemmed = (table.with_columns(stem=_stems(table[name])) for table, name in ((near, "term"), (keys, "key")))
        return next(stemmed).join(next(stemmed), on="stem").select("form", "slot", exactly=0)


def occurrences(snapshot: Snapshot, ontology: Ontology) -> Occurrences:
    cached = snapshot.kept("occurrences", None, lambda: lru_cache(_CACHED_ONTOLOGIES)(Occurrences))
    return cached(snapshot, ontology)


def _relative_lengths(snapshot: Snapshot) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Of each whole document and of each title, as multiples of the mean."""

    def compute() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        parts = snapshot.parts
        runs = np.concatenate([[], *(np.diff(parts.wording(one).runs.offsets) for one in parts.segments)])
        whole, title = (
            lengths * snapshot.size / max(lengths.sum(), 1) for lengths in (runs[::2] + runs[1::2], runs[::2])
        )
        return whole, title

    return snapshot.kept("lengths", None, compute)


def _stems(words: pl.Series) -> pl.Series:
    return pl.Series(snowball.stems(words.to_list(), "en"), dtype=pl.String)


_matcher = lru_cache(_CACHED_ONTOLOGIES)(Matcher)


@lru_cache(_CACHED_ONTOLOGIES)
def _counted(corpus: Path, ontology: Ontology, languages: tuple[str, ...]) -> dict[Path, Counts]:
    """Each segment's counts, which outlast the snapshot that they were made for."""
    return {}
