"""Starting, pausing, resuming and ending focused crawls. Their state is in the records, for any process to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction

from newsglass.collect.web.urls import read_address
from newsglass.errors import InputError, NotFoundError
from newsglass.pipeline.crawling.outcomes import Outcome
from newsglass.store.records.leads import Lead, add_leads, drop_leads
from newsglass.store.records.models import Focus, Ontology

TRANSITIONS = {
    "running": {"pause": "paused", "stop": "ended"},
    "paused": {"resume": "running", "stop": "ended"},
    "ended": {},
}
ACTIONS = ("pause", "resume", "stop")
# A user is told of each result that enters so many of the best.
TOP = 10

_MAX_STARTS = 500


@dataclass(frozen=True)
class Budget:
    pages: int = 1_000
    minutes: float = 30
    # Links from a start address.
    depth: int = 20
    # How many irrelevant pages in a row the crawl passes through.
    patience: int = 3
    # The least relevance of a page that is kept.
    threshold: float = 0.5

    def __post_init__(self) -> None:
        for name, (least, most) in BOUNDS.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"A crawl's {name} can be from {least:,} to {most:,}.")


BOUNDS = {
    "pages": (1, 1_000_000),
    "minutes": (0.001, 100_000),
    "depth": (0, 1_000),
    "patience": (0, 100),
    "threshold": (0, 0.99),
}


def start_addresses(typed: Sequence[str]) -> list[str]:
    addresses = [read_address(text) for text in typed]
    if not 0 < len(addresses) <= _MAX_STARTS:
        raise InputError(f"Give from 1 to {_MAX_STARTS} addresses to start at.")
    if any(address.credentials for address in addresses):
        raise InputError("A focused crawl sends no passwords. Follow that site as a source instead.")
    return list(dict.fromkeys(address.url for address in addresses))


def start(ontology: Ontology, urls: Sequence[str], budget: Budget, channels: Sequence[int]) -> Focus:
    with transaction.atomic():
        focus = Focus.objects.create(
            corpus_id=ontology.corpus_id,
            ontology=ontology,
            starts=urls,
            max_pages=budget.pages,
            max_seconds=60 * budget.minutes,
            max_depth=budget.depth,
            patience=budget.patience,
            threshold=budget.threshold,
        )
        focus.channels.set(channels)
        add_leads(focus, [Lead(url, "", 1) for url in urls], 0, 0)
    return focus


def stored_focus(corpus: int, id_: int) -> Focus:
    found = Focus.objects.filter(corpus_id=corpus, id=id_).first() if 0 < id_ < 2**63 else None
    if not found:
        raise NotFoundError(f"There is no focused crawl {id_} in this corpus.")
    return found


def control(corpus: int, id_: int, action: str) -> None:
    """Asking for the state that a crawl is in already does nothing."""
    if action not in ACTIONS:
        raise InputError(f"A crawl cannot {action!r}. Choose from {', '.join(ACTIONS)}.")
    with transaction.atomic():
        focus = stored_focus(corpus, id_)
        if action == "stop":
            end(id_, "It was stopped.")
        elif focus.state == "ended":
            raise InputError(f"Crawl {id_} has ended. {focus.reason}")
        elif action in TRANSITIONS[focus.state]:
            Focus.objects.filter(id=id_, state=focus.state).update(state=TRANSITIONS[focus.state][action])


def end(id_: int, reason: str) -> None:
    with transaction.atomic():
        if Focus.objects.filter(id=id_).exclude(state="ended").update(state="ended", reason=reason):
            drop_leads(id_)


def fetched(outcomes: Mapping[str, int]) -> int:
    """The pages that count against the budget: those that were asked for."""
    return sum(count for outcome, count in outcomes.items() if outcome not in (Outcome.DISALLOWED, Outcome.REFUSED))
