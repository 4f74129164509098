"""The groups of documents that are scored together: outlets and other facets, topics, entities and places."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from newsglass.analysis.counting.labelling import Counts, Indices
from newsglass.reports.entities import check_type, described_entities
from newsglass.reports.places import found_places
from newsglass.reports.scope import Scope
from newsglass.reports.topics import subjects
from newsglass.store.atlas import current_atlas
from newsglass.store.directory import current_directory


@dataclass(frozen=True, eq=False)
class Groups:
    """Selected row `rows[i]` is in the group that row `codes[i]` of `table` describes. The largest comes first."""

    rows: Indices
    codes: Indices
    table: pl.DataFrame


def facet_groups(scope: Scope, facet: str, limit: int | None) -> Groups:
    labels = scope.snapshot.labels(facet)
    chosen = _largest(labels.count(scope.mask), limit)
    members = labels.labelling.members(scope.mask, chosen)
    return Groups(*members, labels.values.gather(chosen).to_frame("value"))


def topic_groups(scope: Scope, level: str, limit: int | None) -> Groups:
    ids = np.array([topic.id for topic in scope.topics.values() if topic.level == level], np.int32)
    labelling = subjects(scope, with_themes=level == "theme")
    chosen = ids[_largest(labelling.count(scope.mask)[ids], limit)]
    names = pl.Series([scope.topics[topic].name for topic in chosen.tolist()], dtype=pl.String)
    return Groups(*labelling.members(scope.mask, chosen), pl.DataFrame({"id": chosen, "name": names}))


def entity_groups(scope: Scope, kind: str | None, limit: int | None) -> Groups:
    """Without the hidden entities."""
    check_type(kind)
    directory = current_directory(scope.snapshot)
    wanted = ~directory.hidden & directory.of_type(kind) if kind else ~directory.hidden
    chosen = scope.kept("entities", directory, lambda: directory.tally(scope.mask)).leading(wanted, limit)
    return Groups(*directory.members(scope.mask, chosen), described_entities(directory, chosen))


def place_groups(scope: Scope, kind: str | None, mentioned: bool, limit: int | None) -> Groups:
    atlas = current_atlas(scope.snapshot)
    labelling, places, _ = found_places(scope, atlas, kind, mentioned)
    return Groups(*labelling.members(scope.mask, places[:limit]), atlas.gazetteer.describe(places[:limit]))


def _largest(counts: Counts, limit: int | None) -> Counts:
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:limit]
