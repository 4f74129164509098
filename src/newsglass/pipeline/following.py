"""Adds and removes the addresses that a corpus follows."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date
from pathlib import Path

from newsglass.collect.files.results import Rejection
from newsglass.collect.web.guard import foreseen_refusal
from newsglass.collect.web.lists import Listed, read_list
from newsglass.collect.web.rules import Patterns
from newsglass.collect.web.urls import key_of, read_address, shown
from newsglass.errors import InputError, NotFoundError
from newsglass.store.corpus import Corpus
from newsglass.store.records.models import Source, Subscription
from newsglass.store.records.subscriptions import Wish, set_groups, subscribe, unsubscribe
from newsglass.text.dates import read_date
from newsglass.text.days import DayOrderVotes

_FILE_NAME = re.compile(r"(?i)(?:[^/\\]*|(?!\w+://).*[/\\].*)\.(?:opml|csv|tsv|txt|xlsx?|ods)|[^/\\]*\.(?:xml|json)")


@dataclass
class FollowSummary:
    added: int = 0
    known: int = 0
    # A sentence for each address that cannot be followed.
    rejected: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = f"{self.added} added, {self.known} already followed, {len(self.rejected)} rejected"
        return "\n  ".join([counts, *self.rejected])


def follow(corpus: Corpus, inputs: Sequence[str | os.PathLike[str]], common: Listed) -> FollowSummary:
    """Each input is an address or a list of them. `common` holds the options for all."""
    summary, wishes = FollowSummary(), []
    for row in [row for given in inputs for row in _rows(given)]:
        try:
            if isinstance(row, Rejection):
                raise InputError(row.detail)
            wishes.append(_wish(corpus, row, common))
        except InputError as error:
            summary.rejected.append(f"{row.place}: {error}" if row.place else str(error))
    if not wishes:
        raise InputError("\n".join(summary.rejected) or "Give the address of a site, a feed or a sitemap.")
    summary.added = subscribe(corpus.create(), wishes)
    summary.known = len(wishes) - summary.added
    return summary


def unfollow(corpus: Corpus, names: Iterable[str | int]) -> int:
    """Each name is an id, an address, or the name of a source. Returns how many addresses are no longer followed."""
    followed = list(Subscription.objects.filter(corpus_id=corpus.id).select_related("source"))
    chosen = {row.id: row for name in names for row in _meant(followed, str(name))}
    unsubscribe(chosen.values())
    return len(chosen)


def group_source(corpus: Corpus, name: str, groups: Iterable[str]) -> None:
    set_groups(find_source(corpus, name), _tidy(groups))


def find_source(corpus: Corpus, name: str) -> int:
    sources = Source.objects.filter(corpus_id=corpus.id)
    source = sources.filter(name=name).first() or sources.filter(name__iexact=name).first()
    if source is None:
        raise NotFoundError(f'There is no source "{name}". `newsglass sources list` shows their names.')
    return source.id


def _rows(given: str | os.PathLike[str]) -> Iterator[Listed | Rejection]:
    text = os.fspath(given)
    if isinstance(given, str) and ("://" in text or not (_FILE_NAME.fullmatch(text) or os.path.isfile(text))):  # noqa: PTH113
        yield Listed(text)
    else:
        yield from read_list(Path(text).expanduser())


def _wish(corpus: Corpus, row: Listed, common: Listed) -> Wish:
    address = read_address(row.address)
    # A list's hundreds of names are not looked up now: the guard judges each when it is connected to.
    if refusal := foreseen_refusal(address.url, corpus.home.settings.private_networks, look_up=not row.place):
        raise InputError(refusal)
    patterns = Patterns(_tidy([*row.include, *common.include]), _tidy([*row.exclude, *common.exclude]))
    name = " ".join((row.name or common.name).split())
    return Wish(address, name, _tidy([*row.groups, *common.groups]), patterns, _day(row.since or common.since))


def _day(text: str) -> date | None:
    if not text:
        return None
    votes = DayOrderVotes()
    votes.add([text])
    day = read_date(text, order, UTC) if (order := votes.order()) else None
    if day is None:
        raise InputError(f'"{text}" is not a date that reads one way only. Write it as 2024-03-31.')
    return date(day.year, day.month, day.day)


def _tidy(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(name.split()) for name in names))))


def _meant(followed: list[Subscription], name: str) -> list[Subscription]:
    found = [
        row
        for row in followed
        if name.casefold() in (str(row.id), row.source.name.casefold(), shown(row.url).casefold())
    ]
    if not found and not name.isdigit():
        address = read_address(name) if "." in name or "/" in name else None
        name = shown(address.url) if address else name
        found = [row for row in followed if address and key_of(row.url) == key_of(address.url)]
    if not found:
        raise NotFoundError(f'"{name}" is not followed. `newsglass sources list` shows what is.')
    return found
