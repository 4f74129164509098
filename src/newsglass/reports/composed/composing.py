"""Computes a report for one reader."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.translation import override

from newsglass.errors import InputError
from newsglass.reports.clips import Clip, Clips
from newsglass.reports.composed import prepared
from newsglass.reports.composed.content import Block, Edition
from newsglass.reports.composed.kinds import Kind, Subject, address, kind_named
from newsglass.reports.composed.period import Period
from newsglass.reports.composed.translating import translated_block
from newsglass.reports.filters import Filters, Moment
from newsglass.reports.saved_selections import SavedSelections, saved_layers
from newsglass.reports.scope import Scope
from newsglass.reports.stored_selections import read_layers
from newsglass.reports.translating import ready_translated, translated
from newsglass.reports.wording import moment
from newsglass.store.corpus import Corpus
from newsglass.store.demand import note_reading
from newsglass.store.languages import SOURCE_LANGUAGE
from newsglass.store.once import once
from newsglass.store.presence import web_address
from newsglass.store.records import models
from newsglass.store.records.exclusions import irrelevant_to
from newsglass.store.records.owning import Asker
from newsglass.store.snapshot import current_snapshot

Section = dict[str, Any]

_NOT_FOR_THE_ROLE = "This section is not open to your role."
_NOT_SHARED = "This section is about a saved selection that has been deleted, or that you may not see."


@dataclass
class Composer:
    corpus: Corpus
    reader: Asker
    report: models.Report
    since: Moment = None
    until: Moment = None
    # Store every section, for a reader who will come later.
    ahead: bool = False

    def __post_init__(self) -> None:
        self.snapshot = current_snapshot(self.corpus)
        self.now = datetime.now(ZoneInfo(self.corpus.home.settings.time_zone))
        self.period = Period.of(self.snapshot, self.report.days, self.now, self.since, self.until)
        self._selections = SavedSelections(self.corpus, self.reader)
        self._costly = False

    def edition(self) -> Edition:
        blocks = [block for section in self.report.sections if (block := self._shown(section))]
        if self._costly and not self.ahead:
            note_reading(self.corpus, self.report.id, self.reader.id)
        return Edition(
            self.report.id,
            ready_translated(self.report.name),
            _joined([translated(str(self.period) or "All dates"), self._name_of(self.report.selection)]),
            self.period.since,
            self.period.until,
            self.now,
            tuple(blocks),
            address(self.snapshot, f"/reports/{self.report.id}", since=self.period.since, until=self.period.until),
            web_address(self.corpus.home.path, self.corpus.home.settings),
            translated(self._warning()),
        )

    def block(self, section: Section) -> Block:
        """The reader's rights are checked before anything that is stored is looked at."""
        kind = kind_named(section["kind"])
        subject = self._subject(section)
        with override(SOURCE_LANGUAGE):
            block = self._computed(kind, subject, section)
        return translated_block(block)

    def _computed(self, kind: Kind, subject: Subject, section: Section) -> Block:
        build = partial(kind.build, subject, **section["options"])
        if not (kind.stored and self.snapshot.size):
            return build()
        marked = irrelevant_to(saved for layer in subject.layers for saved in layer.relevant_to)
        key = self._state, kind.name, section["options"], subject.layers, subject.parameters, self.period, marked
        block, costly = prepared.kept(self.corpus, key, build, self.ahead)
        self._costly |= costly
        return block

    def _shown(self, section: Section) -> Block | None:
        kind = kind_named(section["kind"])
        if not may_see(self.reader, kind, section):
            return None if kind.optional else translated_block(Block(kind.label, notice=_NOT_FOR_THE_ROLE))
        named = [section["selection"] or self.report.selection, *section["options"].get("selections", ())]
        if not all(self._name_of(int(saved)) for saved in named if saved):
            return translated_block(Block(kind.label, notice=_NOT_SHARED))
        try:
            block = self.block(section)
        except InputError as error:
            return Block(section["title"] or translated(kind.label), notice=translated(error))
        if block.is_empty and kind.optional:
            return None
        own = [self._name_of(section["selection"]), section["filters"]["text"] if section["filters"] else ""]
        block = replace(block, title=section["title"] or block.title, caption=_joined([*own, block.caption]))
        if block.is_empty:
            return Block(block.title, block.caption, notice=block.notice or translated("Nothing in this period."))
        return replace(block, with_table=section["table"])

    def _subject(self, section: Section) -> Subject:
        layers: list[Filters] = []
        if saved := section["selection"] or self.report.selection:
            layers += saved_layers(self.snapshot, self._selections.record(saved))
        further = read_layers(self.snapshot, section["filters"]) if section["filters"] else []
        parameters = _as_parameters(further)
        if parameters is not None:
            parameters["saved"] = saved
        return Subject(self.snapshot, self.reader.name, layers + further, self.period, parameters, self._clips)

    def _clips(self) -> list[Clip]:
        """The owner's, or in a report that nobody owns, the reader's. A pick is sent once."""
        owner = self.report.owner
        sent = self.report.last_sent if owner or not self.reader.user else None
        clips = Clips(self.corpus, Asker(owner.username) if owner else self.reader).all()
        return [replace(clip, picked=None) if sent and clip.picked and clip.picked <= sent else clip for clip in clips]

    def _name_of(self, saved: int | None) -> str:
        """Empty if the reader may not see it. The home sees all, but its own reports go to everyone."""
        is_public = not (self.reader.user or self.report.owner_id)
        known = self._selections.all() if saved else []
        return next((found.name for found in known if found.id == saved and (found.shared or not is_public)), "")

    def _warning(self) -> str:
        """A report that is sent again and again must not pass old news off as new."""
        last = self.period.until
        is_stale = self.report.sending and last and not self.until and (self.now.date() - last).days > 1
        return f"No document is newer than {moment(last)}." if is_stale else ""

    @once
    def _state(self) -> str:
        return prepared.state(Scope(self.snapshot, Filters(), self.reader.name))


def may_see(reader: Asker, kind: Kind, section: Section) -> bool:
    return reader.can(kind.permission) and (not section["filters"] or reader.may_apply(section["filters"]))


def _as_parameters(layers: Sequence[Filters]) -> dict[str, Any] | None:
    """A page has one query, and takes repeated values of a filter such as `topic` to be all required."""
    found: dict[str, Any] = {}
    for name, value in dict.fromkeys(pair for layer in layers for pair in vars(layer).items() if pair[1]):
        if name == "score":
            found[name] = [f"{c.criterion}{c.comparison}{c.value:f}" for c in value] + found.get(name, [])
        elif name in ("query", "originals", "source", "group", "language", "ontology", "concept") and name not in found:
            found[name] = value
        elif name in ("author", "tag", "topic", "story", "category", "entity", "place", "about") and len(value) == 1:
            found[name] = [*found.get(name, []), *value]
        else:
            return None
    return {"q" if name == "query" else name: value for name, value in found.items()}


def _joined(parts: Sequence[str]) -> str:
    return " · ".join(filter(None, parts))
