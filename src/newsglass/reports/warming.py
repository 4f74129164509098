"""Works out what the reports keep of a state, so that the first pages on it are as quick as the rest."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from newsglass.errors import NewsglassError
from newsglass.reports.filters import Filters
from newsglass.reports.scope import Scope
from newsglass.reports.selection import Selection
from newsglass.store.columns.schemas import FACETS
from newsglass.store.directory import current_directory
from newsglass.store.records.ontologies import stored_ontologies
from newsglass.store.snapshot import Snapshot

# The newest. Each takes memory whether or not anyone asks for it.
_ONTOLOGIES = 3


def warm(snapshot: Snapshot, is_wanted: Callable[[], bool]) -> None:
    for ask in _questions(snapshot):
        if is_wanted():
            # The page that needs it will say what is wrong.
            with suppress(NewsglassError):
                ask()


def _questions(snapshot: Snapshot) -> Iterator[Callable[[], object]]:
    """Those of the search page first."""
    scope = Scope(snapshot, Filters())
    everything = Selection(scope)
    yield partial(everything.hits, 1)
    yield lambda: (snapshot.searcher, snapshot.parse("a"))
    yield from (partial(everything.facet, name) for name in (*FACETS, *snapshot.plugin_facets))
    yield everything.timeline
    yield everything.topics
    yield partial(everything.entities, "PER", limit=1)
    yield everything.numeric_fields
    yield from (everything.scores(criterion).overall for criterion in scope.criteria)
    yield partial(everything.stories, 1)
    for kind, mentioned in product(("town", "country"), (False, True)):
        yield partial(everything.places, kind, mentioned=mentioned)
    yield lambda: current_directory(snapshot).documents
    yield lambda: [everything.tone_towards(entity).overall() for entity in everything.entities(limit=1)["id"]]
    yield everything.new_topics
    yield partial(everything.entities, name="newsglass", limit=1)
    for ontology in sorted(stored_ontologies(snapshot.corpus.id), key=lambda row: -row.id)[:_ONTOLOGIES]:
        yield partial(_search_by, snapshot, ontology.name)


def _search_by(snapshot: Snapshot, ontology: str) -> None:
    Selection(Scope(snapshot, Filters(ontology=ontology))).hits(1)
