"""Which further terms belong with a concept? Those that set its best documents apart from the corpus."""

import math
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.errors import InputError
from newsglass.ontology.concepts import Concept, Label, Ontology
from newsglass.ontology.scoring import frequencies
from newsglass.reports.concept_tree import sought_concepts
from newsglass.reports.scope import Scope
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.occurrences import Occurrences
from newsglass.store.snapshot import Snapshot
from newsglass.text.lexicon import describe_forms
from newsglass.text.tokens import spans

COLUMNS = pl.Schema({"term": pl.String(), "documents": pl.Int64(), "best": pl.Int64(), "score": pl.Float64()})

# The share of the corpus that stands for a concept, within these bounds.
_BEST_SHARE, _FEWEST, _MOST = 1 / 200, 10, 200
_LEAST_DOCUMENTS = 2
_FIXED = 0.9
_STEM_CHARS = 6
_CANDIDATES = 3_000
# In a larger corpus, how common a term is comes from some of the segments.
_COMPARED_DOCUMENTS = 60_000
_UNSPACED = ("ja", "zh", "th")


def suggestions(scope: Scope, limit: int) -> pl.DataFrame:
    if limit < 0:
        raise InputError("The limit cannot be negative.")
    concepts, snapshot = sought_concepts(scope), scope.snapshot
    # The rest of the ontology tells in which sense a concept is meant.
    scores = concepts.scores() * concepts.scores(among=concepts.interest.is_on)
    wanted = int(np.clip(_BEST_SHARE * snapshot.size, _FEWEST, _MOST))
    rows = np.flatnonzero(scope.mask)
    rows = rows[np.argsort(-scores[rows], kind="stable")[: min(wanted, math.ceil(scope.count / 2))]]
    if not len(rows):
        return pl.DataFrame(schema=COLUMNS)
    known = _known(concepts.interest.ontology, list(snapshot.languages))
    found = _candidates(snapshot, np.sort(rows)).filter(~pl.col("key").is_in(known)).head(_CANDIDATES)
    found = found.with_columns(documents=_documents(snapshot, found["term"].to_list()))
    found = found.with_columns(documents=pl.max_horizontal("documents", "best"))
    score = _distinction(found["best"].to_numpy(), found["documents"].to_numpy(), len(rows), snapshot.size)
    found = found.with_columns(score=score).filter(pl.col("score") > 0).sort("score", "term", descending=[True, False])
    return _varied(found, limit).select(COLUMNS.names()).cast(COLUMNS)


def _distinction(best: NDArray[np.int64], documents: NDArray[np.int64], chosen: int, total: int) -> NDArray[np.float64]:
    """Many of the best documents have the term, and few others."""
    share, usual = best / chosen, documents / total
    return np.asarray(share * np.log(share / usual))


def _candidates(snapshot: Snapshot, rows: NDArray[np.int64]) -> pl.DataFrame:
    """The words and pairs of words in these rows: their lemmas as `key`, and in how many they are as `best`."""
    places = [snapshot.locate(row) for row in rows.tolist()]
    segments = {segment.id: segment for segment, _ in places}.values()
    words = pl.concat(_tokens(one, [row for segment, row in places if segment is one]) for one in segments)
    usable = ~pl.col("kind").is_in(["punctuation", "stop", "number", "verb"]) & (pl.col("word").str.len_bytes() > 2)
    words = words.with_columns(
        usable=usable.fill_null(False),
        form=pl.when(pl.col("kind") == "name").then("form").otherwise(pl.col("form").str.to_lowercase()),
        space=pl.when(pl.col("language").is_in(_UNSPACED)).then(pl.lit("")).otherwise(pl.lit(" ")),
    )
    after = {name: pl.col(name).shift(-1) for name in ("usable", "run", "term", "form", "lemma", "kind")}
    singles = words.filter("usable").select("document", key="term", term="lemma", is_plain=True)
    pairs = words.select(
        "document",
        key=pl.concat_str("term", after["term"], separator=" "),
        term=pl.concat_str("form", "space", after["form"]),
        is_plain=(after["form"] == after["lemma"]) | (pl.col("form") == pl.col("lemma")),
        fits=pl.col("usable") & after["usable"] & (pl.col("run") == after["run"]) & (after["kind"] != "adjective"),
    )
    spellings = pl.concat([singles, pairs.filter("fits").drop("fits")])
    best = spellings.group_by("key").agg(best=pl.col("document").n_unique().cast(pl.Int64))
    # A phrase is shown as it is most often written in its dictionary form.
    shown = (
        spellings.group_by("key", "term", "is_plain").len().sort("is_plain", "len", "term").unique("key", keep="last")
    )
    found = best.filter(pl.col("best") >= _LEAST_DOCUMENTS).join(shown.select("key", "term"), on="key")
    # Half of a fixed phrase, such as "Wall", is no term.
    halves = best.filter(pl.col("key").str.contains(" ")).with_columns(pl.col("key").str.split(" ")).explode("key")
    fixed = best.join(halves, on="key").filter(pl.col("best_right") >= _FIXED * pl.col("best"))
    return found.join(fixed, on="key", how="anti").sort("best", "key", descending=[True, False])


def _tokens(segment: Segment, rows: list[int]) -> pl.DataFrame:
    runs = TokenRuns.read(segment).take(np.array(rows))
    run = (segment.id << 32) + np.repeat(np.arange(2 * len(rows)), np.diff(runs.offsets))
    return segment.read("words", "lexicon")[runs.ids].with_columns(run=run, document=run // 2)


def _known(ontology: Ontology, languages: list[str]) -> list[str]:
    """The keys of the ontology's own labels, also those that are switched off."""
    keys = []
    for language in languages:
        labels = [[s.form for s in spans(term, language)] for c in ontology.concepts for term in c.sought(language)]
        forms = list({spelling for label in labels for form in label for spelling in (form, form.lower())})
        terms = dict(describe_forms(forms, language).select("form", "term").drop_nulls().iter_rows())
        for label in labels:
            for spelling in (label, [form.lower() for form in label]):
                words = [terms[form] for form in spelling if form in terms]
                # Half of a name is no new term.
                keys += [" ".join(words), *map(" ".join, pairwise(words))]
    return keys


def _documents(snapshot: Snapshot, terms: list[str]) -> NDArray[np.int64]:
    segments = snapshot.manifest.segments[:: math.ceil(snapshot.size / _COMPARED_DOCUMENTS)]
    trial = Ontology(tuple(Concept(term, (Label(term),)) for term in terms))
    found = Occurrences(snapshot, trial)
    counts = np.sum([frequencies(found.count_in(segment, with_related=False).exact) for segment in segments], axis=0)
    return np.asarray(np.rint(counts * snapshot.size / sum(segment.size for segment in segments)), np.int64)


def _varied(found: pl.DataFrame, limit: int) -> pl.DataFrame:
    """No word twice, so that a name comes either whole or in part."""
    used: set[str] = set()
    kept: list[int] = []
    for at, key in enumerate(found["key"]):
        stems = {word[:_STEM_CHARS] for word in key.split()}
        if len(kept) < limit and used.isdisjoint(stems):
            used |= stems
            kept.append(at)
    return found[kept] if kept else found.clear()
