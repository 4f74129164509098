"""Turns mentions into names, names into records, and links the records that are one entity."""

from itertools import groupby
from operator import itemgetter

import numpy as np
import polars as pl

from newsglass.analysis.entities.circles import BONDS, bonds_of, circles_of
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
from newsglass.store.records.entities import read_links, register_names, save_links

_CIRCLES_BETWEEN_REPORTS = 1000
# Links turn on ratios of 3 and more between counts, so a name's circle is linked again each time it grows this much.
_GROWTH = 1.1
_COUNTS = ("documents", "abbreviated")


def _read_names(corpus: Corpus, segment: Segment) -> Tables:
    runs, mentions = TokenRuns.read(segment), segment.read("mentions", "mentions")
    rows = mentions["row"].to_numpy().astype(np.int64)
    mentions = mentions.with_columns(
        language=segment.read("tokens", "languages")["language"].gather(rows),
        in_title=mentions["start"].to_numpy() < runs.offsets[2 * rows + 1],
    )
    named = name_mentions(mentions, segment.read("tokens", "forms")["form"], runs.ids)
    read = [Name.of(key) for key in named.names["key"]]
    families = list(map(family, read))
    names = named.names.hstack(bonds_of(read, families, named.names["abbreviated"].to_list())).with_columns(
        type=pl.Series([name.type for name in read], dtype=pl.String),
        family=pl.Series(families, dtype=pl.String),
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


NAMES = SegmentStep("names", 4, "Reading names", _read_names, (MENTIONS,), unload=forget_names)
# In one process, segment after segment, so that the same documents always get the same ids.
ENTITIES = SegmentStep("entities", 1, "Linking names", _identify, (NAMES,), in_workers=False)


@without_collector()
def link_entities(run: Run) -> None:
    """Look again at the circles of the names that are new, or markedly commoner than readers have seen them."""
    # In a deletion, a name in any segment may be linked to one that is about to go.
    published = () if is_deleting(run.corpus.id) else read_manifest(run.corpus.folder).segments
    seen = {(segment.folder, segment.outputs.get("entities")) for segment in published}
    is_seen = [(segment.folder, segment.outputs["entities"]) in seen for segment in run.draft.segments]
    if all(is_seen):
        return
    # A name that is no longer mentioned is not among these and keeps its link, so that its id still leads somewhere.
    names = _stirred(pl.concat(map(_counted, run.draft.segments, is_seen)))
    related = names.filter(pl.col("circle").is_duplicated()).sort("circle")
    related = related.select("circle", "id", "key", "documents", "abbreviated")
    links: dict[int, int] = {}
    count = related["circle"].n_unique()
    for done, (_, members) in enumerate(groupby(related.iter_rows(), itemgetter(0))):
        if not done % _CIRCLES_BETWEEN_REPORTS:
            run.progress(ENTITIES.activity, done / count)
        links |= link_family(member[1:] for member in members)
    stored = dict(read_links(run.corpus.id).join(names, on="id", how="semi").iter_rows())
    save_links({id_: links.get(id_) for id_ in sorted(links | stored) if links.get(id_) != stored.get(id_)})


def _counted(segment: Segment, is_seen: bool) -> pl.DataFrame:
    counts = segment.read("entities", "counts", ["entity", *_COUNTS]).rename({"entity": "id"})
    names = segment.read("names", "names", ["key", *BONDS])
    return counts.hstack(names).with_columns((pl.col(_COUNTS) * is_seen).name.prefix("seen_"))


def _stirred(rows: pl.DataFrame) -> pl.DataFrame:
    """The totals of each name in the circles that have changed, from its rows in all segments."""
    ids = rows["id"].to_numpy().astype(np.int64)
    totals = {column: np.bincount(ids, rows[column].to_numpy()) for column in _COUNTS}
    seen = {column: np.bincount(ids, rows[f"seen_{column}"].to_numpy()) for column in _COUNTS}
    now, before = (np.log1p(list(counts.values())) // np.log(_GROWTH) for counts in (totals, seen))
    has_grown = (now > before).any(axis=0)
    # A name's bonds depend only on whether it is abbreviated, so one row of each sort stands for all.
    standing = np.full(2 * len(has_grown), -1)
    standing[2 * ids + (rows["abbreviated"].to_numpy() > 0)] = np.arange(len(ids))
    kept = np.sort(standing[standing >= 0])
    names = pl.DataFrame({"row": kept, "id": ids[kept], "circle": circles_of(rows.select(BONDS.names())[kept])})
    changed = names["circle"].filter(has_grown[ids[kept]])
    names = names.filter(pl.col("circle").is_in(changed.implode())).unique("id")
    counts = {column: totals[column][names["id"]].astype(np.int64) for column in _COUNTS}
    return rows.select("id", "key")[names["row"]].with_columns(names["circle"], **counts)
