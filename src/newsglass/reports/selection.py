"""A selection of documents, and the questions that can be asked of it."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

import polars as pl

from newsglass.reports import (
    concordance,
    days,
    entities,
    export,
    facets,
    hits,
    marking,
    numbers,
    places,
    ranking,
    rising,
    spread,
    stored_selections,
    stories,
    timeline,
    today,
    topics,
    voice,
)
from newsglass.reports.export import Output
from newsglass.reports.filters import Filters, Moment, read_bound
from newsglass.reports.hits import Hit
from newsglass.reports.narrowing import Narrowed
from newsglass.reports.scope import Scope
from newsglass.reports.snippets import Fragment

if TYPE_CHECKING:
    from newsglass.reports.alerts.alert import Alert
    from newsglass.reports.criteria.tables import ScoreReports
    from newsglass.reports.tone import ToneReports


class Selection:
    """The documents that pass some filters, as of the last finished analysis. Tables are Polars frames.

    `by` is "day", "week", "month" or "year"; by default it suits the span of the dates. Undated documents are left
    out of everything over time.
    """

    def __init__(self, scope: Scope) -> None:
        self._selected = scope

    def __repr__(self) -> str:
        return f"<Selection of {self.count()} documents>"

    @property
    def filters(self) -> Filters:
        return self._scope.filters

    def count(self) -> int:
        return self._scope.count

    def ids(self) -> list[int]:
        return sorted(self._scope.snapshot.ids[self._scope.mask].tolist())

    def narrow(
        self,
        *,
        author: str | None = None,
        tag: str | None = None,
        topic: int | None = None,
        entity: str | int | None = None,
        place: str | int | None = None,
        about: str | int | None = None,
        story: int | None = None,
        category: str | None = None,
    ) -> "Selection":
        """Those of the documents that also have this author, tag, topic, entity, place, story or category."""
        return Selection(
            Narrowed(
                self._scope,
                author=author,
                tag=tag,
                topic=topic,
                entity=entity,
                place=place,
                about=about,
                story=story,
                category=category,
            )
        )

    def days(self) -> tuple[date, date] | None:
        """The first and the last day of publication, unless every document is undated."""
        return days.first_and_last(self._scope)

    def hits(self, limit: int = 20, offset: int = 0, sort: str = "relevance") -> list[Hit]:
        """One page, by "relevance", "newest", "oldest", the selected "topic", "highest:NAME" or "lowest:NAME".

        An ontology ranks by BM25 as "relevance", or by "cosine".
        """
        return hits.hits(self._scope, limit, offset, sort)

    def ranked(self, limit: int, sort: str = "relevance") -> list[int]:
        """The ids of the first hits, for which no text is read."""
        return [id_ for id_, _ in ranking.first_ranked(self._scope, sort, max(limit, 0))]

    def mark(self, text: str, language: str | None, is_title: bool = False) -> tuple[Fragment, ...]:
        """A whole text in pieces, with those that match the query marked."""
        return marking.marked(self._scope, text, language, is_title)

    def documents(self) -> Iterator[dict[str, Any]]:
        """Every document, as it is exported."""
        return (document for batch in export.selected_documents(self._scope) for document in batch)

    def timeline(self, by: str | None = None) -> pl.DataFrame:
        """`period`, `until`, `documents`, and their `share` of the `total` that the same outlets published."""
        return timeline.timeline(self._scope, by)

    def topics(self) -> pl.DataFrame:
        """`id`, `name`, `parent`, `language`, `words`, `documents` and their `share` of the selection."""
        return topics.topic_shares(self._scope, "topic")

    def themes(self) -> pl.DataFrame:
        """The same as `topics`, for the groups of topics."""
        return topics.topic_shares(self._scope, "theme")

    def finer_topics(self, model: int | None = None) -> pl.DataFrame:
        """The same as `topics`, for all finer topics; or for one model's, as shares of its selected documents."""
        return topics.topic_shares(self._scope, "finer", model)

    def definition(self, dates: bool = True) -> dict[str, Any]:
        """The query and the filters as JSON, which is how a saved selection or a finer model remembers them."""
        return stored_selections.stored(self._scope, dates)

    def topic_timeline(self, ids: Sequence[int], by: str | None = None) -> pl.DataFrame:
        """`id`, `period`, `until`, `documents`, and their `share` of the `total` that is selected."""
        return topics.topic_timeline(self._scope, ids, by)

    def compare(self, *saved: str | int) -> pl.DataFrame:
        """Share of voice among two to five saved selections, within this one.

        `id`, `name`, `sources`, `documents`, and their `share` of the `total` of all the compared.
        """
        return voice.share_of_voice(self._scope, saved)

    def compare_timeline(self, *saved: str | int, by: str | None = None) -> pl.DataFrame:
        """The same for each `period`, without the sources."""
        return voice.voice_timeline(self._scope, saved, by)

    def rising(self) -> pl.DataFrame:
        """`id`, `name`, `documents` and `share` from `since` to `until`, and the `previous_share`."""
        return rising.rising(self._scope)

    def stories(self, limit: int | None = 20, offset: int = 0, sort: str = "largest", least: int = 2) -> pl.DataFrame:
        """The stories with `least` or more selected documents: "largest", "widest" (by sources) or "newest" first.

        `headline`, `summary`, the `document` with that headline, `topic` and the numbers of `documents`, `originals`
        and `sources` are of the selected documents; `total`, `first`, `last` and `first_source` of the whole story.
        """
        return stories.stories(self._scope.snapshot, self._scope.mask, limit, offset, sort, least)

    def count_stories(self, least: int = 2) -> int:
        return stories.count_stories(self._scope, least)

    def spread(self) -> pl.DataFrame:
        """Each `source` in the order of its first `document`, with its numbers of `documents` and `reprints`.

        `day`, `time`, `hours_later` and `days_later` are of that document. No source `is_first` if dates cannot tell.
        """
        return spread.spread(self._scope)

    def today(self, day: Moment = None, limit: int = 10) -> today.Day:
        """A day's top `stories` and `hot_topics`; by default, of the latest day with documents."""
        read = read_bound(day, self._scope.snapshot.corpus.home.settings.time_zone, last=True)
        return today.day_report(self._scope, read.date() if isinstance(read, datetime) else read, limit)

    def new_topics(self, day: Moment = None) -> list["Alert"]:
        """The subjects that were new on a day, against the six weeks before it; by default, on the latest day."""
        from newsglass.reports.alerts.new_topics import new_topics

        found = self.today(day, limit=0).day
        return new_topics(self._scope, found) if found else []

    def facet(self, name: str) -> pl.DataFrame:
        """`value`, `documents` and `share` for each "source", "author", "tag", "language", "group" or "category"."""
        return facets.facet(self._scope, name)

    def plugin_facets(self) -> list[str]:
        """The fields of plug-ins that `facet` takes too. `category="FIELD:VALUE"` filters by one."""
        return self._scope.snapshot.plugin_facets

    def entities(
        self, type: str | None = None, *, name: str = "", hidden: bool = False, limit: int | None = None
    ) -> pl.DataFrame:
        """`id`, `name`, `type` ("PER", "ORG" or "LOC"), `documents`, `mentions` and `share`, most documents first.

        `name` keeps those that have it in one of their names, and `hidden` lists the hidden ones instead.
        """
        return entities.entity_shares(self._scope, type, name, hidden, limit)

    def places(self, kind: str | None = None, *, mentioned: bool = False) -> pl.DataFrame:
        """Each place, the `documents` about it or anything inside it, and their `share` of the `total` about it.

        `kind` is "town", "district", "region", "country", "continent" or "feature". With `mentioned`, a document counts
        for every place that it names rather than for its main one.
        """
        return places.place_shares(self._scope, kind, mentioned)

    def place_timeline(
        self, kind: str | None = None, by: str | None = None, *, mentioned: bool = False
    ) -> pl.DataFrame:
        """The same for each `period`, with the documents of the `previous` one and the `growth` since."""
        return places.place_timeline(self._scope, kind, mentioned, by)

    def concepts(self) -> pl.DataFrame:
        """The ontology as a tree: `label`, `synonyms`, `depth`, `weight`, `on`, `iri` and `parent`, and the counts.

        `documents` have the concept itself, and `branch_documents` it or any below it. Their `share` is of all that
        pass the other filters.
        """
        from newsglass.reports.concept_tree import concept_tree

        return concept_tree(self._scope)

    def suggestions(self, limit: int = 20) -> pl.DataFrame:
        """Each further `term` for the selected ontology or concepts, with its `score`, best first.

        `documents` counts it in the corpus, and `best` among the best matches.
        """
        from newsglass.reports.suggestions import suggestions

        return suggestions(self._scope, limit)

    def has_keyword(self) -> bool:
        """Whether there is a word or an entity for `concordance` to show."""
        return concordance.has_keyword(self._scope)

    def concordance(
        self, limit: int | None = 100, offset: int = 0, sort: str = "newest", width: int = concordance.WIDTH
    ) -> pl.DataFrame:
        """Each `match` of the query in `limit` documents, between its `left` and `right` context.

        With no query, the matches are the mentions of the selected entities.
        """
        batches = concordance.concordance(self._scope, limit, offset, sort, width)
        return pl.DataFrame([line for batch in batches for line in batch], concordance.COLUMNS)

    def numeric_fields(self) -> list[str]:
        return numbers.numeric_fields(self._scope)

    def field_timeline(self, name: str, by: str | None = None) -> pl.DataFrame:
        """`period`, `until`, the `documents` that have the field, and its `sum`, `mean` and `median`."""
        return numbers.field_timeline(self._scope, name, by)

    def scores(self, criterion: str | int) -> "ScoreReports":
        """The documents' scores on a criterion: overall, over time and by outlet or topic."""
        from newsglass.reports.criteria.tables import ScoreReports

        return ScoreReports(self._scope, self._scope.criterion(criterion))

    def tone_towards(self, entity: str | int) -> "ToneReports":
        """How the sentences that mention an entity speak of it, in the same tables as `scores`."""
        from newsglass.reports.tone import tone_towards

        return tone_towards(self._scope, entity)

    def export(self, what: str, output: Output, format: str | None = None, *, engine: str = "builtin") -> int:
        """Write "documents", "topics", "stories", "entities", "places", "concordance", "ratings", "labels" or
        "sentences".

        `output` is a binary file, or a path that implies a format.
        """
        return export.export(self._scope, what, format, output, engine)

    def stream(self, what: str, format: str = "jsonl") -> Iterator[bytes]:
        """The file that `export` writes, in pieces that are made as they are asked for."""
        return export.streamed(self._scope, what, format)

    @property
    def _scope(self) -> Scope:
        self._selected.snapshot.corpus.home.ensure_open()
        return self._selected
