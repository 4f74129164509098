"""Where a corpus has an ontology's concepts. They are counted in the token columns, so no search engine is asked."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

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
from newsglass.store.search.query import Phrase, Slot
from newsglass.store.snapshot import Snapshot

_CACHED_ONTOLOGIES = 16


class Occurrences:
    def __init__(self, snapshot: Snapshot, ontology: Ontology) -> None:
        self._snapshot, self._ontology = snapshot, ontology
        self._languages = tuple(sorted(snapshot.languages))

    @cached_property
    def counts(self) -> csr_array:
        """A row for each document and a column for each concept. Only segments that are new are read."""
        known = _counted(self._snapshot.manifest.folder, self._ontology, self._languages)
        segments = {segment.folder / segment.outputs["words"]: segment for segment in self._snapshot.manifest.segments}
        tables = {key: known.get(key) for key in segments}
        complete = {key: self.count_in([segments[key]]) if table is None else table for key, table in tables.items()}
        known.clear()
        known.update(complete)
        return self._stacked(list(complete.values()))

    def count_in(self, segments: Sequence[Segment]) -> csr_array:
        return self._stacked([self._count(segment) for segment in segments])

    def phrases(self, concepts: Sequence[int], language: str | None) -> list[Phrase]:
        """The concepts' labels as a query would have them, for marking them in a text."""
        labels = self._matcher.labels.get(language or UNDETERMINED)
        found = {label for concept in concepts for label in labels[concept]} if labels else set()
        words = self._words
        return [Phrase(tuple(words[slot] for slot in label)) for label in found if all(s in words for s in label)]

    @cached_property
    def _matcher(self) -> Matcher:
        return _matcher(self._ontology, self._languages)

    @cached_property
    def _families(self) -> pl.DataFrame:
        manifest, keys = self._snapshot.manifest, self._matcher.keys
        lexicon = Lexicon([manifest.folder / part for part in manifest.lexicon])
        return lexicon.families(keys["key"]).join(keys, on="key").drop("key").unique()

    @cached_property
    def _words(self) -> dict[int, Slot]:
        grouped = self._families.group_by("slot").agg("word")
        return {slot: Slot(frozenset(words)) for slot, words in grouped.iter_rows()}

    def _count(self, segment: Segment) -> csr_array:
        forms, runs = segment.read("words", "lexicon", ["language", "word", "term", "kind"]), TokenRuns.read(segment)
        fillers = forms.with_row_index("form").filter(pl.col("word").is_in(self._families["word"].implode()))
        fillers = fillers.join(self._families, on=["language", "word", "term"])
        fillers = fillers.filter(pl.col("is_stop") | (pl.col("kind") != "stop"))
        is_word = forms["word"].is_not_null().to_numpy()
        return scoring.by_document(self._matcher.count(runs.ids, runs.offsets, fillers, is_word))

    def _stacked(self, tables: list[csr_array]) -> csr_array:
        return vstack([csr_array((0, len(self._ontology.concepts)), dtype=np.float32), *tables], format="csr")


def occurrences(snapshot: Snapshot, ontology: Ontology) -> Occurrences:
    cached = snapshot.kept("occurrences", None, lambda: lru_cache(_CACHED_ONTOLOGIES)(Occurrences))
    return cached(snapshot, ontology)


def relative_lengths(snapshot: Snapshot) -> NDArray[np.float64]:
    def compute() -> NDArray[np.float64]:
        lengths = np.concatenate([[], *(TokenRuns.read(segment).lengths for segment in snapshot.manifest.segments)])
        return np.asarray(lengths * len(lengths) / max(lengths.sum(), 1))

    return snapshot.kept("lengths", None, compute)


def vector_norms(snapshot: Snapshot) -> NDArray[np.float64]:
    """The length of each document's TF-IDF vector. Every word is read twice, so the first call is slow."""

    def compute() -> NDArray[np.float64]:
        segments = snapshot.manifest.segments
        counted = [terms.with_columns(documents=scoring.frequencies(bag)) for terms, bag in map(_bag, segments)]
        totals = pl.concat(counted).group_by("term").agg(pl.sum("documents"))
        norms = []
        for terms, bag in map(_bag, segments):
            documents = terms.join(totals, on="term", maintain_order="left")["documents"].to_numpy()
            norms.append(np.sqrt(scoring.tf_idf(bag, scoring.cosine_rarity(documents, snapshot.size)).power(2).sum(1)))
        return np.concatenate(norms)

    return snapshot.kept("norms", None, compute) if snapshot.size else np.zeros(0)


def _bag(segment: Segment) -> tuple[pl.DataFrame, csr_array]:
    forms = segment.read("words", "lexicon", ["term", "kind"])
    forms = forms.select(term=pl.when(~pl.col("kind").is_in(["stop", "punctuation"])).then("term"))
    terms = forms.drop_nulls().unique().sort("term")
    runs = TokenRuns.read(segment).keep(forms["term"].is_not_null().to_numpy())
    columns = (forms["term"].rank("dense").fill_null(1) - 1).to_numpy()[runs.ids]
    counts = csr_array((np.ones(len(columns), np.float32), columns, runs.offsets), shape=(2 * segment.size, len(terms)))
    counts.sum_duplicates()
    return terms, scoring.by_document(counts)


_matcher = lru_cache(_CACHED_ONTOLOGIES)(Matcher)


@lru_cache(_CACHED_ONTOLOGIES)
def _counted(corpus: Path, ontology: Ontology, languages: tuple[str, ...]) -> dict[Path, csr_array]:
    """Each segment's counts, which outlast the snapshot that they were made for."""
    return {}
