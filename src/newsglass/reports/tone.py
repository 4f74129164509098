"""How do the selected documents speak of one entity?"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from newsglass.analysis.criteria.scores import Scores, measured
from newsglass.errors import InputError
from newsglass.reports.criteria.tables import ScoreReports
from newsglass.reports.documents import listed_documents
from newsglass.reports.entity_lookup import meant_entity
from newsglass.reports.mentions import Mention, mentions_in
from newsglass.reports.narrowing import Narrowed
from newsglass.reports.scope import Scope
from newsglass.store.directory import current_directory
from newsglass.store.once import once
from newsglass.store.records.criteria import TWO_SIDED, Criterion
from newsglass.store.snapshot import Rows
from newsglass.text.sentences.splitter import sentence_spans

_FACTS = ("published", "source", "title", "language")
_SENTENCES = pl.Schema(
    {"id": pl.Int64(), "tone": pl.Float64(), **dict.fromkeys((*_FACTS, "left", "match", "right"), pl.String())}
)
# A mention nearer to zero than this is no example of either tone.
_CLEAR = 0.25
_WIDTH = 300
_SPACES = re.compile(r"\s+")


@dataclass(frozen=True)
class ToneReports(ScoreReports):
    """A document's score is the mean of its mentions, so one that repeats the name still counts once."""

    entity: int

    def sentences(self, limit: int = 5) -> pl.DataFrame:
        """Up to `limit` of the most negative mentions and as many of the most positive, lowest `tone` first.

        Each is from another document, and has the `match` between the `left` and `right` of its sentence.
        """
        if limit < 0:
            raise InputError("The limit cannot be negative.")
        limit = min(limit, self._scope.count)
        snapshot, mentions = self._scope.snapshot, self._mentions
        ends = [_strongest(mentions, self._firsts, sign, limit) for sign in (-1, 1)]
        chosen = pl.concat(ends).sort("tone", "row")
        ids = snapshot.ids[chosen["row"].to_numpy()].tolist()
        places = (chosen["place"] - mentions["row"].search_sorted(chosen["row"], "left")).to_list()
        batches = listed_documents(snapshot, list(set(ids)))
        documents = {document["id"]: document for batch in batches for document in batch}
        lines = []
        for id_, place, value in zip(ids, places, chosen["tone"], strict=True):
            # A document may have been removed or rewritten since it was analysed.
            if id_ in documents and (found := mentions_in(snapshot, documents[id_], [self.entity])):
                lines.append(_sentence(documents[id_], found[place]) | {"id": id_, "tone": round(value, 4)})
        return pl.DataFrame(lines, _SENTENCES)

    def _scores(self) -> Scores:
        return self._means_by_row

    @once
    def _means_by_row(self) -> Scores:
        rows, tones = (column.to_numpy() for column in self._mentions)
        values, firsts = np.full(self._scope.snapshot.size, np.nan, np.float32), self._firsts
        values[rows[firsts]] = np.add.reduceat(tones, firsts, dtype=np.float64) / np.diff(firsts, append=len(rows))
        return measured(values)

    @once
    def _firsts(self) -> Rows:
        """The place of each document's first mention."""
        return np.flatnonzero(np.diff(self._mentions["row"].to_numpy(), prepend=-1) > 0)

    @once
    def _mentions(self) -> pl.DataFrame:
        """`row` and `tone` of each mention that has a tone, in the selected documents, in the texts' order."""
        snapshot = self._scope.snapshot
        directory = current_directory(snapshot)
        rows, tones = [np.zeros(0, np.int64)], [np.zeros(0, np.float32)]
        for segment, start, at in directory.naming("mentions", self._scope.mask, directory.entity_of == self.entity):
            if "tone" in segment.outputs:
                named, toned = (snapshot.parts.read(segment, step, "mentions") for step in ("entities", "tone"))
                rows.append(named["row"].to_numpy().take(at) + np.int64(start))
                tones.append(toned["tone"].to_numpy().take(at))
        row, tone = np.concatenate(rows), np.concatenate(tones)
        kept = ~np.isnan(tone)
        return pl.DataFrame({"row": row[kept], "tone": tone[kept]})


def tone_towards(scope: Scope, wanted: str | int) -> ToneReports:
    entity = meant_entity(scope.snapshot, wanted)
    [(name, _)] = current_directory(scope.snapshot).labels([entity])
    scale = Criterion(0, f"Tone towards {name}", "", TWO_SIDED, "negative", "positive", revision="", parts=())
    return ToneReports(Narrowed(scope, entity=entity), scale, entity)


def _strongest(mentions: pl.DataFrame, firsts: Rows, sign: int, limit: int) -> pl.DataFrame:
    """The clearest mention of one tone in each of the `limit` documents that have the clearest."""
    strengths = sign * mentions["tone"].to_numpy()
    by_row = np.sort(np.maximum.reduceat(strengths, firsts))
    places = np.flatnonzero(strengths >= max([_CLEAR, *by_row[max(0, len(by_row) - limit) :][:1]]))
    strength = sign * pl.col("tone")
    return (
        mentions[places]
        .with_columns(place=places)
        .filter(strength == strength.max().over("row"))
        .filter(pl.col("row").is_first_distinct())
        .top_k(limit, by=[strength, pl.col("row")])
    )


def _sentence(document: dict[str, Any], mention: Mention) -> dict[str, Any]:
    text = document[mention.part]
    spans = sentence_spans(text, document["language"])
    around = [(start, end) for start, end in spans if end > mention.start and start < mention.end]
    low, high = max(around[0][0], mention.start - _WIDTH), min(around[-1][1], mention.end + _WIDTH)
    pieces = {
        "left": "…" * (low > around[0][0]) + text[low : mention.start],
        "match": text[mention.start : mention.end],
        "right": text[mention.end : high] + "…" * (high < around[-1][1]),
    }
    return {name: document[name] for name in _FACTS} | {n: _SPACES.sub(" ", piece) for n, piece in pieces.items()}
