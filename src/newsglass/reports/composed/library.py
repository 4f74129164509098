"""Keeps reports: who owns them, what they cover and their sections."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction

from newsglass.errors import InputError, NotFoundError
from newsglass.reports.composed.composing import Composer, Section, may_see
from newsglass.reports.composed.content import Edition
from newsglass.reports.composed.kinds import Kind, all_kinds, kind_named
from newsglass.reports.composed.turns import Sending
from newsglass.reports.filters import Filters, Moment
from newsglass.reports.saved_selections import SavedSelections
from newsglass.reports.scope import Scope
from newsglass.reports.selection import Selection
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.owning import MAX_NAME, Asker, free_name
from newsglass.store.snapshot import current_snapshot

DIGEST = "Morning digest"
MOST_SECTIONS = 40
MOST_DAYS = 3660

_NOUN = "report"
# The ready digest has no record. Whoever changes it gets a copy of their own, which takes its place for them.
_READY = 0
_CLIPPED = ("picks", "starred")
_DIGEST: dict[str, dict[str, Any]] = {
    "summary": {},
    "picks": {},
    "alerts": {"limit": 5},
    "stories": {"sort": "widest", "limit": 8},
    "hot": {"limit": 6},
    "timeline": {"measure": "share", "by": "day"},
}
_STARTER: dict[str, dict[str, Any]] = {
    "summary": {},
    "timeline": {"measure": "share", "by": "auto"},
    "stories": {"sort": "widest", "limit": 5},
    "topics": {"level": "topic", "limit": 10},
    "sources": {"facet": "source", "limit": 10},
}


@dataclass(frozen=True)
class Report:
    id: int
    name: str
    owner: str | None
    shared: bool
    editable: bool
    # The id of the saved selection that it is about.
    selection: int | None
    days: int
    # Each has its `kind`, `title`, `options`, `table`, and a `selection` and `filters` of its own.
    sections: list[Section]
    sending: Sending | None
    channels: list[int]
    last_sent: datetime | None


@dataclass(frozen=True)
class Library:
    """The reports that the asker may see. Each is named by its name or id; "digest" is the morning digest."""

    corpus: Corpus
    asker: Asker

    def all(self) -> list[Report]:
        return [self._shown(record) for record in self._visible()]

    def get(self, report: str | int) -> Report:
        return self._shown(self._record(report))

    def kinds(self) -> list[Kind]:
        """The kinds of section that the asker may add."""
        return [kind for kind in all_kinds() if self.asker.can(kind.permission)]

    def choices(self, kind: str) -> dict[str, Mapping[str, str]]:
        """For each option of a kind of section, the values that it can take here, with their labels."""
        return {option.name: option.offered(self._scope()) for option in self._kind(kind).options}

    def edition(self, report: str | int, since: Moment = None, until: Moment = None) -> Edition:
        """The report as the asker may see it now, or for another period."""
        return Composer(self.corpus, self.asker, self._record(report), since, until).edition()

    def prepare(self, report: str | int) -> None:
        """Compute a report ahead, so that it opens at once until the next analysis."""
        Composer(self.corpus, self.asker, self._record(report), ahead=True).edition()

    @transaction.atomic
    def create(
        self, name: str, selection: str | int | None = None, days: int = 7, shared: bool = False, empty: bool = False
    ) -> Report:
        """About a saved selection, over the latest `days` (0 for all). It starts with five sections unless `empty`."""
        record = self._saved_anew(self._unsaved(name, days, {} if empty else _STARTER))
        return self.change(record.id, selection=selection, days=days, shared=shared)

    @transaction.atomic
    def copy(self, report: str | int, name: str) -> Report:
        """A private copy that the asker owns, of the sections that they may see. It is not scheduled."""
        original = self.get(report)
        record = self._unsaved(name, original.days, {})
        record.selection, record.sections = (
            original.selection,
            [s for s in original.sections if s["options"] is not None],
        )
        return self._shown(self._saved_anew(record))

    @transaction.atomic
    def change(
        self,
        report: str | int,
        *,
        name: str | None = None,
        selection: str | int | None = None,
        days: int | None = None,
        shared: bool | None = None,
    ) -> Report:
        """What is not given stays. `selection=""` stands for all documents."""
        record = self._own(report)
        if name is not None:
            record.name = self._free_name(name, record)
        if selection is not None:
            record.selection = self._selection(selection)
        if days is not None:
            if not 0 <= days <= MOST_DAYS:
                raise InputError(f"A report covers from 1 to {MOST_DAYS:,} days, or with 0 all dates.")
            record.days = days
        if shared is not None:
            record.shared = shared or record.owner_id is None
        record.save(update_fields=["name", "selection", "days", "shared"])
        return self._shown(record)

    def add(
        self,
        report: str | int,
        kind: str,
        /,
        title: str = "",
        selection: str | int | None = None,
        filters: Selection | None = None,
        table: bool = False,
        replacing: int | None = None,
        **options: Any,
    ) -> Report:
        """Add a section at the end, or in place of the one with the number `replacing`, counted from 1.

        A saved `selection` takes the place of the report's, and `filters` narrow it, without their dates. With `table`,
        a chart's numbers are shown below it.
        """
        if len(title := " ".join(title.split())) > MAX_NAME:
            raise InputError(f"The title of a section has at most {MAX_NAME} characters.")
        section = _section(kind, self._kind(kind).read(options, self._scope()))
        section |= {"title": title, "selection": self._selection(selection), "table": table}
        if filters and any((definition := filters.definition(dates=False))["layers"]):
            section["filters"] = definition
        # A section that cannot be computed is refused now. This may be slow, so the records are not locked yet.
        Composer(self.corpus, self.asker, self._record(report)).block(section)
        with transaction.atomic():
            record = self._own(report)
            if kind in _CLIPPED and self.asker.user and record.owner_id not in (None, self.asker.id):
                raise InputError("Only its owner can add their clips to a report.")
            if replacing is None:
                record.sections.append(section)
            else:
                old = record.sections[_place(record, replacing)]
                record.sections[replacing - 1] = section | {
                    "filters": section["filters"] if filters else old["filters"]
                }
            if len(record.sections) > MOST_SECTIONS:
                raise InputError(f"A report has at most {MOST_SECTIONS} sections.")
            record.save(update_fields=["sections"])
        return self._shown(record)

    @transaction.atomic
    def move(self, report: str | int, section: int, to: int) -> Report:
        record = self._own(report)
        target = _place(record, to)
        record.sections.insert(target, record.sections.pop(_place(record, section)))
        record.save(update_fields=["sections"])
        return self._shown(record)

    @transaction.atomic
    def drop(self, report: str | int, section: int) -> Report:
        record = self._own(report)
        del record.sections[_place(record, section)]
        record.save(update_fields=["sections"])
        return self._shown(record)

    def _kind(self, name: str) -> Kind:
        kind = kind_named(name)
        if not self.asker.can(kind.permission):
            raise InputError(f"This section needs the role {kind.permission.least_role.group}.")
        return kind

    def _scope(self) -> Scope:
        return Scope(current_snapshot(self.corpus), Filters(), self.asker.name)

    def _selection(self, selection: str | int | None) -> int | None:
        return SavedSelections(self.corpus, self.asker).record(selection).id if selection else None

    def _visible(self) -> list[models.Report]:
        records = models.Report.objects.filter(self.asker.sees, corpus_id=self.corpus.id).select_related("owner")
        found = sorted(records, key=lambda record: (record.name.casefold(), record.id))
        if any(record.owner_id == self.asker.id and record.name.casefold() == DIGEST.casefold() for record in found):
            return found
        return [self._ready(), *found]

    def _ready(self) -> models.Report:
        ready = self._unsaved(DIGEST, 1, _DIGEST)
        ready.id = _READY
        return ready

    def _record(self, report: str | int) -> models.Report:
        visible = self._visible()
        is_alias = str(report).casefold() in ("digest", str(_READY)) and not any(
            record.name.casefold() == str(report).casefold() for record in visible
        )
        return self.asker.pick(visible, DIGEST if is_alias else report, _NOUN)

    def _own(self, report: str | int) -> models.Report:
        record = self.asker.pick_own([found := self._record(report)], found.id, _NOUN)
        return self._saved_anew(self._unsaved(DIGEST, 1, _DIGEST)) if record.id == _READY else record

    def _unsaved(self, name: str, days: int, sections: Mapping[str, Mapping[str, Any]]) -> models.Report:
        listed = [_section(kind, options) for kind, options in sections.items()]
        own = {"corpus_id": self.corpus.id, "owner": self.asker.user, "shared": not self.asker.user}
        return models.Report(**own, name=name, days=min(max(days, 0), MOST_DAYS), sections=listed)

    def _saved_anew(self, record: models.Report) -> models.Report:
        if not self.corpus.id:
            raise NotFoundError(f"There is no corpus {self.corpus.name}. Import documents first.")
        record.name = self._free_name(record.name, record)
        record.save()
        return record

    def _free_name(self, name: str, record: models.Report) -> str:
        own = models.Report.objects.filter(corpus_id=record.corpus_id, owner=record.owner)
        return free_name(name, own.exclude(id=record.id or _READY), _NOUN)

    def _shown(self, record: models.Report) -> Report:
        editable = self.asker.may_change(record)
        sections = [
            section if may_see(self.asker, kind_named(section["kind"]), section) else _section(section["kind"], None)
            for section in record.sections
        ]
        return Report(
            record.id,
            record.name,
            record.owner.username if record.owner and record.id else None,
            record.shared,
            editable,
            record.selection,
            record.days,
            sections,
            Sending(**record.sending) if record.sending else None,
            [channel.id for channel in record.channels.all()] if record.id and editable else [],
            record.last_sent,
        )


def _section(kind: str, options: Mapping[str, Any] | None) -> Section:
    """One that the asker may not see has None for its options."""
    given = None if options is None else dict(options)
    return {"kind": kind, "title": "", "options": given, "selection": None, "filters": None, "table": False}


def _place(record: models.Report, number: int) -> int:
    if not 1 <= number <= len(record.sections):
        raise InputError(f"“{record.name}” has no section {number}. It has {len(record.sections)}.")
    return number - 1
