"""Turns mentions into names, names into records, and links the records that are one entity."""

from itertools import groupby
from operator import itemgetter

import numpy as np
import polars as pl

from newsglass.analysis.entities.linking import family, link_family
from newsglass.analysis.entities.memory import forget_names
from newsglass.analysis.entities.names import Name, is_vague
from newsglass.analysis.entities.resolving import name_mentions
from newsglass.pipeline.collector import without_collector
from newsglass.pipeline.step import Run, SegmentStep
from newsglass.pipeline.steps.mentions import MENTIONS
from newsglass.store.columns.files import Tables
from newsglass.store.columns.manifest import Segment, read_manifest
from newsglass.store.columns.tokens import TokenRuns
from newsglass.store.corpus import Corpus
from newsglass.store.records.deleting import is_deleting
from newsglass.store.records.entities import read_families, register_names, save_links

_FAMILIES_BETWEEN_REPORTS = 1000


def _read_names(corpus: Corpus, segment: Segment) -> Tables:
    runs, mentions = TokenRuns.read(segment), segment.read("mentions", "mentions")
    rows = mentions["row"].to_numpy().astype(np.int64)
    mentions = mentions.with_columns(
        language=segment.read("tokens", "languages")["language"].gather(rows),
        in_title=mentions["start"].to_numpy() < runs.offsets[2 * rows + 1],
    )
    named = name_mentions(mentions, segment.read("tokens", "forms")["form"], runs.ids)
    read = [Name.of(key) for key in named.names["key"]]
    names = named.names.with_columns(
        type=pl.Series([name.type for name in read], dtype=pl.String),
        family=pl.Series(list(map(family, read)), dtype=pl.String),
        is_vague=pl.Series(list(map(is_vague, read, named.names["name"])), dtype=pl.Boolean),
    )
    return {"names": names, "mentions": pl.DataFrame({"name": named.of_mention})}


def _identify(corpus: Corpus, segment: Segment) -> Tables:
    names = segment.read("names", "names")
    ids = register_names(corpus.id, names)
    entity = ids.gather(segment.read("names", "mentions")["name"])
    mentions = segment.read("mentions", "mentions").with_columns(entity=entity)
    return {
        "mentions": mentions,
        "documents": mentions.group_by("row", "entity", maintain_order=True).len("mentions"),
        "counts": names.select("documents", "abbreviated", "type", "is_vague", entity=ids),
    }


NAMES = SegmentStep("names", 2, "Reading names", _read_names, (MENTIONS,), unload=forget_names)
# In one process, segment after segment, so that the same documents always get the same ids.
ENTITIES = SegmentStep("entities", 1, "Linking names", _identify, (NAMES,), in_workers=False)


@without_collector()
def link_entities(run: Run) -> None:
    """Look again at the families of the names in the segments that readers have not seen yet."""
    published = {(s.folder, s.outputs.get("entities")) for s in read_manifest(run.corpus.folder).segments}
    fresh = [s for s in run.draft.segments if (s.folder, s.outputs["entities"]) not in published]
    if is_deleting(run.corpus.id):
        # A name in any segment may be linked to one that is about to go.
        fresh = list(run.draft.segments)
    if not fresh:
        return
    families = pl.concat([segment.read("names", "names", ["family"]) for segment in fresh])["family"].unique()
    stored = read_families(run.corpus.id, families)
    counts = pl.concat([segment.read("entities", "counts") for segment in run.draft.segments])
    counts = counts.select("entity", "documents", "abbreviated").filter(pl.col("entity").is_in(stored["id"].implode()))
    totals = counts.group_by(id="entity").sum()
    # A name that is no longer mentioned drops out here and keeps its link, so that its id still leads somewhere.
    stored = stored.join(totals, on="id")
    related = stored.filter(pl.col("family").is_duplicated()).sort("family")
    related = related.select("family", "id", "key", "documents", "abbreviated")
    links: dict[int, int] = {}
    count = related["family"].n_unique()
    for done, (_, members) in enumerate(groupby(related.iter_rows(), itemgetter(0))):
        if not done % _FAMILIES_BETWEEN_REPORTS:
            run.progress(ENTITIES.activity, done / count)
        links |= link_family(member[1:] for member in members)
    save_links({id_: links.get(id_) for id_, old in stored.select("id", "linked_to").rows() if links.get(id_) != old})
