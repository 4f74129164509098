"""The selections that users keep under a name. Get them as `Workspace.selections`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import RestrictedError

from newsglass.errors import InputError, NotFoundError
from newsglass.reports.filters import Filters
from newsglass.reports.scope import Scope
from newsglass.reports.stored_selections import Layered, read_layers
from newsglass.store.corpus import Corpus
from newsglass.store.records import models
from newsglass.store.records.exclusions import irrelevant_to
from newsglass.store.records.owning import Asker, free_name
from newsglass.store.records.reading import known_document
from newsglass.store.snapshot import Snapshot

if TYPE_CHECKING:
    from newsglass.reports.selection import Selection

_NOUN = "saved selection"


@dataclass(frozen=True)
class SavedSelection:
    id: int
    name: str
    # The query and the filters in words.
    text: str
    owner: str | None
    shared: bool
    editable: bool


def saved_scope(
    snapshot: Snapshot, record: models.SavedSelection, expert: str | None, further: Filters | None = None
) -> Scope:
    """The documents of a saved selection, or those of them that pass `further` filters."""
    return Layered(snapshot, [*saved_layers(snapshot, record), further or Filters()], expert)


def saved_layers(snapshot: Snapshot, record: models.SavedSelection) -> list[Filters]:
    return [*read_layers(snapshot, record.definition), Filters(relevant_to=(record.id,))]


@dataclass(frozen=True)
class SavedSelections:
    """Those that the asker may see. `Workspace.select(saved=NAME)` gives the documents of one."""

    corpus: Corpus
    asker: Asker

    def all(self) -> list[SavedSelection]:
        return [self._shown(record) for record in self._visible()]

    def get(self, selection: str | int) -> SavedSelection:
        return self._shown(self.record(selection))

    def record(self, selection: str | int) -> models.SavedSelection:
        return self.asker.pick(self._visible(), selection, _NOUN)

    @transaction.atomic
    def save(self, name: str, selection: "Selection", shared: bool = False, dates: bool = True) -> SavedSelection:
        """Private unless `shared`; one saved in nobody's name is always shared. `dates=False` drops the period."""
        if not self.corpus.id:
            raise NotFoundError(f"There is no corpus {self.corpus.name}. Import documents first.")
        own = {"corpus_id": self.corpus.id, "owner_id": self.asker.id}
        name = free_name(name, models.SavedSelection.objects.filter(**own), _NOUN)
        values = {"name": name, "definition": selection.definition(dates), "shared": shared or not self.asker.user}
        return self._shown(models.SavedSelection.objects.create(**own, **values))

    @transaction.atomic
    def change(
        self,
        saved: str | int,
        *,
        name: str | None = None,
        selection: "Selection | None" = None,
        shared: bool | None = None,
        dates: bool = True,
    ) -> SavedSelection:
        """What points at it, such as an alert rule, follows the change."""
        record = self.asker.pick_own(self._visible(), saved, _NOUN)
        if name is not None:
            own = models.SavedSelection.objects.filter(corpus_id=record.corpus_id, owner=record.owner)
            record.name = free_name(name, own.exclude(id=record.id), _NOUN)
        if selection is not None:
            record.definition = selection.definition(dates)
        if shared is not None:
            record.shared = shared or record.owner_id is None
        record.save()
        if not record.shared:
            models.AlertRule.objects.filter(selection=record, owner=record.owner).update(shared=False)
        return self._shown(record)

    def remove(self, saved: str | int) -> None:
        record = self.asker.pick_own(self._visible(), saved, _NOUN)
        try:
            record.delete()
        except RestrictedError as error:
            users = sorted({str(other._meta.verbose_name) for other in error.restricted_objects})
            raise InputError(f"“{record.name}” is in use. First remove each {' and '.join(users)} on it.") from None

    def mark_irrelevant(self, saved: str | int, document: int, irrelevant: bool = True) -> None:
        """Leave a document out of the selection, and so of its charts, alerts and reports; or take it back."""
        record = self.asker.pick_own(self._visible(), saved, _NOUN)
        mark: dict[str, Any] = {"selection_id": record.id, "document_id": known_document(self.corpus.id, document)}
        if irrelevant:
            models.Exclusion.objects.get_or_create(**mark)
        else:
            models.Exclusion.objects.filter(**mark).delete()

    def irrelevant(self, saved: str | int) -> list[int]:
        """The ids of the documents that are marked so, latest first."""
        return irrelevant_to([self.record(saved).id])

    def _visible(self) -> list[models.SavedSelection]:
        records = models.SavedSelection.objects.filter(self.asker.sees, corpus_id=self.corpus.id)
        found = [r for r in records.select_related("owner") if self.asker.may_apply(r.definition)]
        return sorted(found, key=lambda record: (record.name.casefold(), record.id))

    def _shown(self, record: models.SavedSelection) -> SavedSelection:
        owner = record.owner.username if record.owner else None
        text = record.definition["text"]
        return SavedSelection(record.id, record.name, text, owner, record.shared, self.asker.may_change(record))
