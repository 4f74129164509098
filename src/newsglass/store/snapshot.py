"""One unchanging view of a corpus's derived data. Reports address its documents by row."""

import gc
import threading
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.store.columns.lexicon import Lexicon
from newsglass.store.columns.manifest import Manifest, Segment, manifest_version, read_manifest
from newsglass.store.columns.parts import Parts
from newsglass.store.columns.schemas import PLUGIN
from newsglass.store.columns.superseded import reading
from newsglass.store.corpus import Corpus
from newsglass.store.home import Home
from newsglass.store.match_sets import shared_matches, unpacked
from newsglass.store.once import Kept, once
from newsglass.store.precedence import credited
from newsglass.store.records.reading import source_groups, source_names
from newsglass.store.records.topics import Topic, custom_names, read_topics
from newsglass.store.search.common_words import CommonWords, Words
from newsglass.store.search.engine import Ids
from newsglass.store.search.expansion import Expander
from newsglass.store.search.indexes import open_searcher
from newsglass.store.search.parser import parse_query
from newsglass.store.search.query import Query, widened
from newsglass.store.search.searcher import Searcher

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from newsglass.analysis.counting.labelling import Labelling

Mask = NDArray[np.bool_]
Rows = NDArray[np.int64]

# A document is about its strongest topic, and about any other that makes up this much of it.
ABOUT = 0.25
_CACHED_MATCH_SETS = 32
# Filters that leave less than this share of the rows are narrow.
_NARROW_SHARE = 0.3
# From this size on, it pays to load a state ahead and to search for the memory of the one before it.
_LARGE = 20_000


@dataclass(frozen=True)
class Labels:
    """Which rows carry which values of one facet: row `rows[i]` has the value `values[codes[i]]`."""

    rows: NDArray[np.uint32]
    codes: NDArray[np.uint32]
    values: pl.Series

    def count(self, mask: Mask) -> NDArray[np.int64]:
        """How many of these rows have each value."""
        return self._whole if mask.all() else self.labelling.count(mask)

    @once
    def in_order(self) -> NDArray[np.uint32]:
        """The codes, by their values."""
        return self.values.arg_sort().to_numpy()

    @once
    def labelling(self) -> "Labelling":
        from newsglass.analysis.counting.labelling import Labelling

        return Labelling(self.rows, self.codes, len(self.values))

    @once
    def _whole(self) -> NDArray[np.int64]:
        return np.bincount(self.codes, minlength=len(self.values))


class Snapshot:
    def __init__(self, corpus: Corpus, manifest: Manifest, earlier: "Snapshot | None" = None) -> None:
        self.corpus = corpus
        self.manifest = manifest
        self.size = manifest.documents
        self.parts: Parts = Parts(manifest, earlier.parts if earlier else None)
        self.matches = lru_cache(_CACHED_MATCH_SETS)(self._matches)
        self._cached: WeakValueDictionary[Query, Mask] = WeakValueDictionary()
        self._read_among = lru_cache(_CACHED_MATCH_SETS // 4)(self._read_among_rows)
        # For results that last as long as this state. One that depends on records too names their version.
        self.kept = Kept()
        self._common: CommonWords | None = None
        self._common_words: Words = earlier._common_words if earlier else ()

    @once
    def documents(self) -> pl.DataFrame:
        """`id`, `source`, `time`, `day` and `language` of each row."""
        local_day = pl.col("time").dt.convert_time_zone(self.corpus.home.settings.time_zone).dt.date()
        return self.parts.table("facts", "documents").with_columns(pl.coalesce("day", local_day), self._language)

    @once
    def all_rows(self) -> Mask:
        """Shared, and so not to be changed."""
        return np.frombuffer(b"\1" * self.size, np.bool_)

    @once
    def ids(self) -> Ids:
        return self.documents["id"].to_numpy()

    @once
    def finer(self) -> pl.DataFrame:
        """`row`, `topic`, `weight` and `model` for the documents that have finer topics, strongest first."""
        return self.parts.table("finer", "weights")

    @once
    def topic_ids(self) -> list[int]:
        """The topic or finer topic of each column of `weights`."""
        return list(self._levels)

    @once
    def finer_columns(self) -> Mask:
        return np.array([level == "finer" for level in self._levels.values()], np.bool_)

    @once
    def weights(self) -> "csr_array":
        """The weights of all topics and finer topics, with a row for each document."""
        general = self._matrix("topics")
        return general + self._matrix("finer") if len(self.finer) else general

    @once
    def about(self) -> pl.DataFrame:
        """`row`, `topic` and `weight` of the topics that a document is about, by row; then of the finer ones."""
        row, model = (pl.col(name).ne_missing(pl.col(name).shift()) for name in ("row", "model"))
        strong = pl.col("weight") >= ABOUT
        general = self.parts.derived("about", "topics", "weights", lambda table: table.filter(row | strong))
        return pl.concat([general, self.finer.filter(row | model | strong).drop("model")], rechunk=True)

    @once
    def tone(self) -> NDArray[np.float32]:
        """Each row's ready tone, or NaN."""
        table, tone = self.parts.table("tone", "documents"), np.full(self.size, np.nan, np.float32)
        tone[table["row"].to_numpy()] = table["tone"].to_numpy()
        return tone

    @once
    def stories(self) -> pl.DataFrame:
        """`story` of each row, and `reprint_of`: the id of the document that it copies, or null for an original."""
        table = self.parts.table("stories", "documents")
        if len(table) != self.size:
            table = self.documents.select(story="id", copies="id")
        return table.select("story", reprint_of=credited(self.documents.with_columns(table["copies"])))

    @once
    def numbers(self) -> pl.DataFrame:
        """`row`, `name` and `value` of every number among the documents' other fields."""
        imported = self.parts.table("facts", "numbers")
        if len(self.plugged):
            given = self.plugged.select("row", "name", value="number")
            imported = pl.concat([imported.join(given, ["row", "name"], "anti"), given.drop_nulls()])
        return imported.with_columns(pl.col("name").cast(pl.Categorical))

    @once
    def plugin_steps(self) -> list[str]:
        return sorted({step for one in self.manifest.segments for step in one.outputs if step.startswith(PLUGIN)})

    @once
    def plugged(self) -> pl.DataFrame:
        """`row`, `name`, `label`, `number` and `listed` of each value that a plug-in gave, by row."""
        tables = [self.parts.table(step, "values") for step in self.plugin_steps or [PLUGIN]]
        return pl.concat(tables).sort("row", maintain_order=True) if len(tables) > 1 else tables[0]

    @once
    def plugin_facets(self) -> list[str]:
        """Those of the plug-ins' fields that hold labels."""
        return self.plugged.filter(pl.col("label").is_not_null())["name"].unique().sort().to_list()

    @once
    def languages(self) -> dict[str, int]:
        return dict(self._language.drop_nulls().value_counts(sort=True).iter_rows())

    @once
    def searcher(self) -> Searcher:
        return open_searcher(self.corpus.home, self.manifest, self.parts)

    def index_common_words(self) -> None:
        """For a process that will search a large corpus many times. The first call reads all its tokens."""
        if self.size > _LARGE and not self._common:
            common = CommonWords(self.parts, self._expand.lexicon, self._common_words)
            self._common, self._common_words = common, common.words

    def matches_among(self, query: Query, rows: Mask) -> Mask:
        """Right for these rows, if not for the others. Under narrow filters, phrases are sought in them alone."""
        is_slow = query not in self._cached and widened(query) != query
        if self._common and is_slow and np.count_nonzero(rows) < _NARROW_SHARE * self.size:
            return self._read_among(self._common, query, np.packbits(rows).tobytes())
        return self.matches(query)

    def topics(self) -> dict[int, Topic]:
        """Every theme, topic and finer topic. Only their names can change."""
        corpus = self.corpus.id
        return self.kept("topics", custom_names(corpus), lambda: read_topics(corpus, self.manifest.models))

    def parse(self, text: str) -> Query | None:
        settings = self.corpus.home.settings
        # A blank query does not open the lexicon.
        return parse_query(
            text, lambda *typed: self._expand(*typed), settings.max_query_chars, settings.max_query_depth
        )

    def labels(self, facet: str) -> Labels:
        """Groups are looked up each time, so that a change to them shows without an analysis."""
        if facet != "group":
            return self.kept(("labels", facet), None, lambda: self._labels(facet))
        memberships = source_groups(self.corpus.id)
        return self.kept(("labels", facet), memberships, lambda: self._groups(memberships))

    def rows_of(self, ids: Ids) -> Rows:
        """The row of each id, or -1 for a document that this view does not hold."""
        return self._row_by_id.take(ids, mode="clip")

    def mask_of(self, rows: NDArray[np.integer]) -> Mask:
        # The row -1 falls on the spare place.
        mask = np.zeros(self.size + 1, dtype=np.bool_)
        mask[rows] = True
        return mask[:-1]

    def locate(self, row: int) -> tuple[Segment, int]:
        """A row's segment, and its row there."""
        position = int(np.searchsorted(self.parts.starts, row, side="right")) - 1
        return self.manifest.segments[position], row - int(self.parts.starts[position])

    @once
    def _language(self) -> pl.Series:
        return self.parts.table("tokens", "languages")["language"]

    @once
    def _levels(self) -> dict[int, str]:
        found = self.topics()
        return {id_: found[id_].level for id_ in sorted(found) if found[id_].level != "theme"}

    def _matrix(self, step: str) -> "csr_array":
        from scipy.sparse import csr_array

        def sizes(segment: Segment) -> NDArray[np.int64]:
            return np.bincount(self.parts.read(segment, step, "weights")["row"], minlength=segment.size)

        starts = np.concatenate([[0], *self.parts.each((step, "sizes"), sizes)]).cumsum(dtype=np.int32)
        column_of = np.zeros(max(self.topic_ids, default=0) + 1, np.int32)
        column_of[self.topic_ids] = np.arange(len(self.topic_ids))
        weights, columns = np.empty(starts[-1], np.float32), np.empty(starts[-1], np.int32)
        for segment, start in zip(self.manifest.segments, starts[self.parts.starts], strict=False):
            table = self.parts.read(segment, step, "weights")
            weights[start : start + len(table)] = table["weight"].to_numpy()
            columns[start : start + len(table)] = column_of.take(table["topic"].to_numpy())
        return csr_array((weights, columns, starts), shape=(self.size, len(self.topic_ids)))

    def _matches(self, query: Query, by_engine: bool = False) -> Mask:
        def search() -> Mask:
            if self._common and not by_engine:
                return self._common.matches(query, self._ask_engine)
            return self._ask_engine(query)

        if (mask := self._cached.get(query)) is None:
            mask = self._cached[query] = shared_matches(self.corpus.home, self.manifest, query, search)
        return mask

    def _read_among_rows(self, common: CommonWords, query: Query, packed: bytes) -> Mask:
        """What the engine answers holds for all rows, and is kept for other filters."""
        return common.matches(query, partial(self.matches, by_engine=True), unpacked(packed, self.size))

    def _ask_engine(self, query: Query) -> Mask:
        return self.mask_of(self.rows_of(self.searcher.matches(query) if self.size else self.ids))

    def _labels(self, facet: str) -> Labels:
        if facet in ("author", "tag"):
            pairs = self.parts.table("facts", f"{facet}s")
        elif facet == "category":
            pairs = self.parts.table("categories", "documents")
        elif facet not in ("source", "language"):
            pairs = self.plugged.filter(pl.col("name") == facet).select("row", value="label").drop_nulls()
        else:
            pairs = self.documents.select(value=facet).with_row_index("row").drop_nulls()
        values = pairs.select(pl.col("value").unique().sort()).with_row_index("code")
        coded = pairs.join(values, on="value", maintain_order="left")
        names = values["value"]
        if facet == "source":
            known = source_names(self.corpus.id)
            names = pl.Series("value", [known[source] for source in names], pl.String)
        return Labels(coded["row"].to_numpy(), coded["code"].to_numpy(), names)

    def _groups(self, memberships: list[tuple[str, str]]) -> Labels:
        members = pl.DataFrame(memberships, {"value": pl.String, "group": pl.String}, orient="row")
        groups = members.select(pl.col("group").unique().sort()).with_row_index("code")
        sources = self.labels("source")
        codes = sources.values.to_frame("value").with_row_index("source").join(members, "value").join(groups, "group")
        rows = pl.DataFrame({"row": sources.rows, "source": sources.codes}).join(
            codes.select("source", "code"), "source"
        )
        return Labels(rows["row"].to_numpy(), rows["code"].to_numpy(), groups["group"])

    @once
    def _expand(self) -> Expander:
        with reading(self.manifest):
            lexicon = Lexicon([self.manifest.folder / part for part in self.manifest.lexicon])
        return Expander(lexicon, sorted(self.languages))

    @once
    def _row_by_id(self) -> Rows:
        """No document has the first id or the last."""
        rows = np.full(self.ids.max(initial=0) + 2, -1, dtype=np.int64)
        rows[self.ids] = np.arange(self.size)
        return rows


_latest: dict[Path, tuple[object, Snapshot]] = {}
_upcoming: dict[Path, Snapshot] = {}
_switching = threading.Lock()


def current_snapshot(corpus: Corpus) -> Snapshot:
    """The newest published state, shared by all callers until another is published."""
    folder = corpus.folder
    with _switching:
        version = (corpus, manifest_version(folder))
        known, snapshot = _latest.get(folder, (None, None))
        if snapshot and known == version:
            return snapshot
        manifest, ready = read_manifest(folder), _upcoming.pop(folder, None)
        if not (ready and (ready.corpus, ready.manifest) == (corpus, manifest)):
            ready = Snapshot(corpus, manifest, snapshot if snapshot and snapshot.corpus == corpus else None)
        _latest[folder] = version, ready
    if snapshot and snapshot.size > _LARGE:
        # A snapshot is in reference cycles, and the collector seldom runs.
        del snapshot
        gc.collect()
    return ready


def upcoming_snapshot(corpus: Corpus, manifest: Manifest) -> Snapshot:
    """The one that `current_snapshot` will give once this manifest is published."""
    current = current_snapshot(corpus)
    # A request may have kept the state before the current one from being collected.
    gc.collect()
    upcoming = _upcoming[manifest.folder] = Snapshot(corpus, manifest, current)
    return upcoming


def forget_snapshots(folder: Path) -> None:
    """Those of a removed corpus, whose maps would keep its files on the disk."""
    with _switching:
        _latest.pop(folder, None)
        _upcoming.pop(folder, None)
    gc.collect()


def read_corpora(home: Home) -> dict[Path, tuple[Corpus, bool]]:
    """Those that this process has read, by their folder, and whether each is large."""
    with _switching:
        own = {folder: snapshot for folder, (_, snapshot) in _latest.items() if snapshot.corpus.home is home}
    return {folder: (snapshot.corpus, snapshot.size > _LARGE) for folder, snapshot in own.items()}
