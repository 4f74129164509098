"""Looking up one entity, and correcting it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.db import transaction

from newsglass.analysis.entities.linking import family
from newsglass.analysis.entities.names import Name
from newsglass.analysis.entities.typed import readings
from newsglass.errors import InputError
from newsglass.reports.entity_lookup import meant_entity
from newsglass.store.corpus import Corpus
from newsglass.store.directory import Directory, current_directory
from newsglass.store.records import corrections
from newsglass.store.records.entities import read_names
from newsglass.store.snapshot import Snapshot, current_snapshot

Reference = str | int


@dataclass(frozen=True)
class Alias:
    """One of an entity's names, in all its cases. `documents` counts those that call the entity so."""

    id: int
    name: str
    type: str
    documents: int


@dataclass(frozen=True)
class Entity:
    id: int
    name: str
    type: str
    hidden: bool
    aliases: tuple[Alias, ...]


class Entities:
    """The people, organisations and places of a corpus. Give each by its id, or by a name that only it has.

    A correction holds for every user at once, and lasts through analysis, rebuilding and backups.
    """

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def get(self, entity: Reference) -> Entity:
        found = self._id(entity)
        directory = self._directory
        aliases = sorted(self._aliases(found), key=lambda alias: (alias.id != found, -alias.documents))
        return Entity(found, *directory.labels([found])[0], bool(directory.hidden[found]), tuple(aliases))

    def merge(self, entity: Reference, *others: Reference) -> Entity:
        """The others become names of `entity`, and their ids lead to it."""
        with transaction.atomic():
            kept = self._id(entity)
            corrections.attach(self._corpus.id, [self._id(other) for other in others], kept)
        return self.get(kept)

    def split(self, entity: Reference, *aliases: Reference) -> Entity:
        """Take some of an entity's aliases, by id or as they are listed, and return the entity that they now form."""
        with transaction.atomic():
            found = self.get(entity)
            ids = [id_ for alias in aliases for id_ in _alias_ids(found, alias)]
            if not ids:
                raise InputError("Choose the names to split off.")
            # Pinned, or the linker might move the entity itself under a name that has just left it.
            corrections.detach(self._corpus.id, [found.id, ids[0]])
            corrections.attach(self._corpus.id, ids, ids[0])
        return self.get(ids[0])

    def rename(self, entity: Reference, name: str) -> Entity:
        """A blank name brings the automatic one back."""
        with transaction.atomic():
            corrections.rename(self._corpus.id, found := self._id(entity), name)
        return self.get(found)

    def hide(self, entity: Reference, hidden: bool = True) -> Entity:
        """Leave it out of lists, documents and exports; or with `hidden=False`, show it again."""
        with transaction.atomic():
            corrections.hide(self._corpus.id, found := self._id(entity), hidden)
        return self.get(found)

    def add_alias(self, entity: Reference, alias: str) -> Entity:
        """Mentions of this name, in any case and now or later, count for the entity, and filters find it by it."""
        alias, corpus = corrections.tidy_name(alias), self._corpus.id
        if not any(map(str.isalnum, alias)):
            raise InputError("An alias needs a letter or a digit.")
        with transaction.atomic():
            found = self.get(entity)
            names = readings(alias, list(self._snapshot.languages))
            # The tagger may have given the name another type; a record of that type is taken only if it exists.
            ids = [id_ for (id_,) in read_names(["id"], "key", [name.key for name in names], corpus_id=corpus)]
            ids += [corrections.add_name(corpus, n.key, family(n), alias) for n in names if n.type == found.type]
            corrections.attach(corpus, ids, found.id)
        return self.get(found.id)

    @property
    def _snapshot(self) -> Snapshot:
        return current_snapshot(self._corpus)

    @property
    def _directory(self) -> Directory:
        return current_directory(self._snapshot)

    def _id(self, entity: Reference) -> int:
        return meant_entity(self._snapshot, entity)

    def _aliases(self, entity: int) -> Iterable[Alias]:
        directory = self._directory
        ids = np.flatnonzero(directory.entity_of == entity).tolist()
        for id_, key, name, corrected in read_names(("id", "key", "name", "corrected"), "id", ids):
            if directory.documents[id_] or corrected or id_ == entity:
                yield Alias(id_, name, Name.of(key).type, int(directory.documents[id_]))


def _alias_ids(entity: Entity, wanted: Reference) -> list[int]:
    ids = [alias.id for alias in entity.aliases if str(wanted).casefold() in (str(alias.id), alias.name.casefold())]
    if not ids:
        names = ", ".join(dict.fromkeys(alias.name for alias in entity.aliases))
        raise InputError(f"“{wanted}” is not among the names of {entity.name}, which are: {names}.")
    if ids == [entity.id]:
        raise InputError(f"“{entity.aliases[0].name}” is the entity's own name. Split the other names off instead.")
    return [id_ for id_ in ids if id_ != entity.id]
