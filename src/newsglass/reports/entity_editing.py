"""Looking up one entity, and correcting it."""

from collections import defaultdict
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
from newsglass.store.records.topics import tidy_name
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

    def name(self, entity: Reference) -> str:
        """Sooner than `get`, which counts the documents of each alias."""
        return self._directory.labels([self._id(entity)])[0][0]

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
            records = self._aliases(found.id)
            ids = [id_ for wanted in aliases for alias in _chosen(found, wanted) for id_ in records[alias]]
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
        alias, corpus = tidy_name(alias), self._corpus.id
        if not any(map(str.isalnum, alias)):
            raise InputError("An alias needs a letter or a digit.")
        with transaction.atomic():
            found = self.get(entity)
            names = readings(alias, list(self._snapshot.languages))
            # The tagger may have given the name another type, but a town with only the same stem must stay.
            stored = read_names(["id", "name"], "key", [name.key for name in names], corpus_id=corpus)
            ids = [id_ for id_, name in stored if name.casefold() == alias.casefold()]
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

    def _aliases(self, entity: int) -> dict[Alias, list[int]]:
        """Each alias with its records, which are several where the text left a gender or a language open."""
        snapshot = self._snapshot
        directory = current_directory(snapshot)
        members = np.flatnonzero(directory.entity_of == entity).tolist()
        groups = defaultdict(list)
        for id_, key, name, merged in read_names(("id", "key", "name", "merged_into"), "id", members):
            if directory.documents[id_] or merged or id_ == entity:
                groups[name, Name.of(key).type, bool(merged)].append(id_)
        counts = _count_documents(snapshot, directory, entity, list(groups.values()))
        return {
            Alias(entity if entity in ids else min(ids), name, kind, documents): sorted(ids)
            for ((name, kind, _), ids), documents in zip(groups.items(), counts, strict=True)
        }


def _count_documents(snapshot: Snapshot, directory: Directory, entity: int, groups: list[list[int]]) -> list[int]:
    """How many documents use any of the names in each group, all of which are the entity's."""
    group_of = np.full(len(directory.entity_of), -1, np.int32)
    for number, names in enumerate(groups):
        group_of[names] = number
    counts = np.zeros(len(groups), np.int64)
    for segment, _, at in directory.naming("documents", directory.mentioning([entity]), group_of >= 0):
        table = snapshot.parts.read(segment, "entities", "documents")
        rows, used = table["row"].to_numpy(), table["entity"].to_numpy()
        pairs = np.sort(rows[at].astype(np.int64) * len(groups) + group_of[used[at]])
        counts += np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % max(1, len(groups)), minlength=len(groups))
    return list(map(int, counts))


def _chosen(entity: Entity, wanted: Reference) -> list[Alias]:
    chosen = [alias for alias in entity.aliases if str(wanted).casefold() in (str(alias.id), alias.name.casefold())]
    if not chosen:
        names = ", ".join(dict.fromkeys(alias.name for alias in entity.aliases))
        raise InputError(f"“{wanted}” is not among the names of {entity.name}, which are: {names}.")
    if others := [alias for alias in chosen if alias.id != entity.id]:
        return others
    raise InputError(f"“{chosen[0].name}” is the entity's own name. Split the other names off instead.")
