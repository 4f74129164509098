"""Finds each document's places: first by its own text, and then again knowing where its source is at home."""

from dataclasses import replace

import numpy as np
import polars as pl

from newsglass.pipeline.passages import tokens_by_language
from newsglass.pipeline.step import Run, SegmentStep
from newsglass.pipeline.steps.facts import FACTS
from newsglass.pipeline.steps.mentions import MENTIONS
from newsglass.places.gazetteer import NOWHERE
from newsglass.places.homes import find_homes
from newsglass.store.columns.files import Tables, digest, write_tables
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.schemas import TABLES
from newsglass.store.corpus import Corpus
from newsglass.store.gazetteers import Gazetteers

_HOMES = pl.Schema({"source": pl.Int64(), "place": pl.Int64()})
_NAMED = pl.Schema({**_HOMES, "documents": pl.UInt32()})


def find_toponyms(corpus: Corpus, segment: Segment) -> Tables:
    """Places are rows of the gazetteer here, which is among this step's inputs."""
    from newsglass.places.evidence import Candidates, find_candidates
    from newsglass.places.resolution import resolve
    from newsglass.text.entities.tagger import Mentions

    gazetteer, tagged = Gazetteers(corpus.home.path).open(), segment.read("mentions", "mentions")
    spans: list[pl.DataFrame] = []
    senses: list[pl.DataFrame] = []
    for language, rows, tokens, shifts in tokens_by_language(segment):
        own = tagged.filter(pl.col("row").is_in(rows))
        shift = shifts[np.searchsorted(rows, own["row"].to_numpy())]
        starts, ends = (own[bound].to_numpy() - shift for bound in ("start", "end"))
        mentions = Mentions(starts, ends, own["type"].to_physical().to_numpy())
        found = find_candidates(tokens, mentions, language, gazetteer)
        name = pl.col("name").cast(pl.Int64) + (len(spans) << 32)
        spans.append(found.spans.with_columns(name, document=rows[found.spans["document"].to_numpy()]))
        senses.append(found.senses.with_columns(name))
    if not spans:
        return {"named": _NAMED.to_frame()}
    candidates = Candidates(pl.concat(spans), pl.concat(senses))
    places = resolve(candidates, gazetteer).select("document", "place").unique()
    sources = segment.read("facts", "documents")["source"].gather(places["document"])
    named = places.with_columns(sources).drop_nulls().group_by("source", "place").len("documents")
    return {"spans": candidates.spans, "senses": candidates.senses, "named": named.cast(_NAMED)}


def open_gazetteer(run: Run) -> None:
    """After an upgrade or a restore it has to be compiled, which each worker would otherwise do for itself."""
    if TOPONYMS.pending(run):
        Gazetteers(run.corpus.home.path).open()


def learn_homes(run: Run) -> None:
    """Each segment is given the homes of its own sources, so it is resolved again only when one of those moves."""
    named = pl.concat([segment.read("toponyms", "named") for segment in run.draft.segments])
    homes = find_homes(named, Gazetteers(run.corpus.home.path).open())
    segments = []
    for segment in run.draft.segments:
        sources = segment.read("facts", "documents", ["source"])["source"].unique().to_list()
        own = sorted((source, homes[source]) for source in sources if source in homes)
        output = f"homes-{digest(own)}"
        if not (segment.folder / output).exists():
            write_tables(segment.folder / output, {"homes": pl.DataFrame(own, _HOMES, orient="row")})
        segments.append(segment.with_output("homes", output))
    run.draft = replace(run.draft, segments=tuple(segments))


def resolve_toponyms(corpus: Corpus, segment: Segment) -> Tables:
    from newsglass.places.evidence import Candidates
    from newsglass.places.resolution import resolve
    from newsglass.places.subject import with_main

    schema = TABLES["places", "documents"]
    if not (segment.folder / segment.outputs["toponyms"] / "spans.arrow").exists():
        return {"documents": schema.to_frame()}
    gazetteer = Gazetteers(corpus.home.path).open()
    sources = segment.read("facts", "documents", ["source"])
    homes = sources.join(segment.read("homes", "homes"), on="source", how="left", maintain_order="left")["place"]
    candidates = Candidates(segment.read("toponyms", "spans"), segment.read("toponyms", "senses"))
    mentions = resolve(candidates, gazetteer, homes.fill_null(NOWHERE).to_numpy())
    named = mentions.group_by("document", "place", maintain_order=True).agg(pl.sum("salience"), mentions=pl.len())
    table = with_main(named.rename({"document": "row"}), gazetteer)
    ids = gazetteer.column("id")[table["place"].to_numpy()]
    return {"documents": table.with_columns(place=ids).select(schema.names()).cast(schema)}


def _gazetteer_in_use(corpus: Corpus, segment: Segment) -> str:
    return Gazetteers(corpus.home.path).compiled.name


def _homes_in_use(corpus: Corpus, segment: Segment) -> str:
    return segment.outputs["homes"]


TOPONYMS = SegmentStep(
    "toponyms",
    1,
    "Looking up places",
    find_toponyms,
    (FACTS, MENTIONS),
    _gazetteer_in_use,
)
PLACES = SegmentStep("places", 1, "Placing documents", resolve_toponyms, (TOPONYMS,), _homes_in_use)
