"""The groups of documents that are scored together: outlets and other facets, topics, entities and places."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsglass.analysis.criteria.intervals import Indices
from newsglass.reports.entities import check_type, described_entities
from newsglass.reports.places import of_kind
from newsglass.reports.scope import Scope
from newsglass.store.atlas import current_atlas
from newsglass.store.directory import current_directory
from newsglass.store.snapshot import Labels


@dataclass(frozen=True, eq=False)
class Groups:
    """Selected row `rows[i]` is in the group that row `codes[i]` of `table` describes. The largest comes first."""

    rows: Indices
    codes: Indices
    table: pl.DataFrame


def facet_groups(scope: Scope, facet: str, limit: int | None) -> Groups:
    return _largest(scope, scope.snapshot.labels(facet), limit, "value")


def topic_groups(scope: Scope, level: str, limit: int | None) -> Groups:
    found = _largest(scope, scope.snapshot.kept(level, None, lambda: _about(scope, level)), limit, "id")
    names = pl.Series([scope.topics[topic].name for topic in found.table["id"]], dtype=pl.String)
    return Groups(found.rows, found.codes, found.table.with_columns(name=names))


def entity_groups(scope: Scope, kind: str | None, limit: int | None) -> Groups:
    """Without the hidden entities."""
    check_type(kind)
    directory = current_directory(scope.snapshot)

    def mentions() -> Labels:
        wanted = ~directory.hidden & directory.of_type(kind) if kind else ~directory.hidden
        return _labels(directory.pairs.filter(wanted[directory.pairs["entity"].to_numpy()]), "entity")

    found = _largest(scope, scope.snapshot.kept(("entity groups", kind), directory, mentions), limit, "id")
    return Groups(found.rows, found.codes, described_entities(directory, found.table["id"].to_numpy()))


def place_groups(scope: Scope, kind: str | None, mentioned: bool, limit: int | None) -> Groups:
    atlas = current_atlas(scope.snapshot)
    slot = "place groups", kind, mentioned
    labels = scope.snapshot.kept(slot, atlas, lambda: _labels(of_kind(atlas, kind, mentioned), "place"))
    found = _largest(scope, labels, limit, "place")
    return Groups(found.rows, found.codes, atlas.gazetteer.describe(found.table["place"].to_numpy()))


def _largest(scope: Scope, labels: Labels, limit: int | None, column: str) -> Groups:
    rows, codes = labels.rows, labels.codes
    if scope.count < scope.snapshot.size:
        selected = scope.mask[rows]
        rows, codes = rows[selected], codes[selected]
    counts = np.bincount(codes, minlength=len(labels.values))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:limit]
    ranks = np.full(len(counts), -1, np.int32)
    ranks[order] = np.arange(len(order))
    ranked = ranks[codes]
    kept = np.flatnonzero(ranked >= 0)
    return Groups(rows[kept], ranked[kept], labels.values.gather(order).to_frame(column))


def _labels(pairs: pl.DataFrame, column: str) -> Labels:
    """Ids serve as their own codes."""
    codes = pairs[column].cast(pl.UInt32).to_numpy()
    return Labels(pairs["row"].to_numpy(), codes, pl.int_range(int(codes.max(initial=0)) + 1, eager=True))


def _about(scope: Scope, level: str) -> Labels:
    ids = [topic.id for topic in scope.topics.values() if topic.level == level]
    codes = {leaf: code for code, topic in enumerate(ids) for leaf in scope.topics_under(topic)}
    code = pl.col("topic").replace_strict(codes, default=None, return_dtype=pl.UInt32)
    pairs = scope.snapshot.about.select("row", code).drop_nulls().unique(maintain_order=True)
    return Labels(pairs["row"].to_numpy(), pairs["topic"].to_numpy(), pl.Series(ids, dtype=pl.Int32))
