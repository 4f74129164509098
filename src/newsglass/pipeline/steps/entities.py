"""Turns mentions into names, names into records, and links the records that are one entity."""

from collections.abc import Sequence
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
    names = _stirred(run.draft.segments, is_seen)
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


def _stirred(segments: Sequence[Segment], is_seen: Sequence[bool]) -> pl.DataFrame:
    """The totals of each name in the circles that have changed."""
    tables = [segment.read("entities", "counts", ["entity", *_COUNTS]) for segment in segments]
    size = 1 + max(table["entity"].to_numpy().max(initial=0) for table in tables)
    totals, unseen = np.zeros((2, len(_COUNTS), size), np.uint32)
    # A name's bonds depend only on whether it is abbreviated, so one row of each sort stands for all.
    is_met, standing = np.zeros(2 * size, np.bool_), []
    for segment, table, seen in zip(segments, tables, is_seen, strict=True):
        ids, documents, abbreviated = (column.to_numpy() for column in table)
        ids, short = ids.astype(np.int64), np.flatnonzero(abbreviated)
        for counts in [totals] if seen else [totals, unseen]:
            np.add.at(counts[0], ids, documents)
            np.add.at(counts[1], ids[short], abbreviated[short])
        sorts = 2 * ids + (abbreviated > 0)
        rows = np.flatnonzero(~is_met[sorts])
        is_met[sorts[rows]] = True
        standing.append(segment.read("names", "names", ["key", *BONDS])[rows].with_columns(id=ids[rows]))
    names, fresh = pl.concat(standing), np.flatnonzero(unseen.any(axis=0))
    now, before = (np.log1p(totals[:, fresh] - less, dtype=float) // np.log(_GROWTH) for less in (0, unseen[:, fresh]))
    names = names.with_columns(circle=circles_of(names.select(BONDS.names())))
    changed = names["circle"].filter(np.isin(names["id"], fresh[(now > before).any(axis=0)], kind="table"))
    names = names.filter(pl.col("circle").is_in(changed.implode())).unique("id")
    counted = dict(zip(_COUNTS, totals[:, names["id"]], strict=True))
    return names.select(pl.col("id").cast(pl.UInt32), "key", "circle", **counted)
