"""Which entities does a user mean by a name or an id?"""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import polars as pl
from django.db.models import F

from newsglass.analysis.entities.linking import family
from newsglass.analysis.entities.names import PERSON, Name
from newsglass.analysis.entities.typed import TYPES, is_same, is_short_for, readings
from newsglass.errors import InputError, NotFoundError
from newsglass.store.directory import Directory, current_directory
from newsglass.store.records.deleting import is_deleting
from newsglass.store.records.entities import corrected_names, last_id, read_families, read_names
from newsglass.store.records.models import Entity
from newsglass.store.records.topics import tidy_name
from newsglass.store.snapshot import Snapshot
from newsglass.text.spelling import fold

_SUGGESTED = 8
_MOST_PARTS = 8
_RARER = 4
_READ_AT_ONCE = 50_000
_WORDS = pl.Schema({"id": pl.Int64(), "words": pl.String()})

# A state goes on from the table of the one before it. Only the states keep the tables alive.
_words: WeakValueDictionary[tuple[Path, str, bool], pl.DataFrame] = WeakValueDictionary()


def meant_entities(snapshot: Snapshot, wanted: str | int) -> list[int]:
    """An id gives its entity. A name, in any form, gives all that go by it, and none if it is unknown."""
    directory = current_directory(snapshot)
    text = tidy_name(str(wanted))
    if isinstance(wanted, int) or (text.isascii() and text.isdigit()):
        return [int(directory.entity_of[_known_id(directory, int(text))])]
    renamed = [id_ for id_, custom in _custom_names(directory) if fold(custom) == fold(text)]
    return sorted(_entities(directory, renamed) or _named(directory, text, readings(text, list(snapshot.languages))))


def meant_entity(snapshot: Snapshot, wanted: str | int) -> int:
    found = meant_entities(snapshot, wanted)
    if not found:
        raise NotFoundError(f"No entity is called “{wanted}”. Look for it in the list of entities, and give its id.")
    if len(found) > 1:
        directory = current_directory(snapshot)
        some = sorted(found, key=lambda entity: -directory.documents[entity])[:_SUGGESTED]
        choices = [f"{id_} for {name} ({kind})" for id_, (name, kind) in zip(some, directory.labels(some), strict=True)]
        raise InputError(f"“{wanted}” is the name of {len(found)} entities. Give an id: {', '.join(choices)}.")
    return found[0]


def entities_containing(snapshot: Snapshot, text: str) -> list[int]:
    """Those with a name that has all the words, or their beginnings."""
    directory, text = current_directory(snapshot), tidy_name(text)
    typed = readings(text, list(snapshot.languages))
    ids = [id_ for id_, custom in _custom_names(directory) if fold(text) in fold(custom)]
    # Kazakh and Russian stems begin alike, so the shortest reading of each word finds the most.
    words = min((name.words for name in typed), key=lambda words: len("".join(words)), default=())
    parts = [part for word in words for part in word.split("-")][:_MOST_PARTS]
    ids += _in_use(directory, _containing(snapshot, parts)) if parts else []
    return sorted(_entities(directory, ids) | _named(directory, text, typed))


def _in_use(directory: Directory, names: pl.Series) -> list[int]:
    """Without the linked ones that no document has and no user has corrected, whose records a deletion takes."""
    ids = names.filter(names < len(directory.entity_of)).to_numpy()
    decided = list(corrected_names(directory.corpus).values_list("id", flat=True))
    is_used = (directory.documents[ids] > 0) | (directory.entity_of[ids] == ids) | np.isin(ids, decided)
    used: list[int] = ids[is_used].tolist()
    return used


def _containing(snapshot: Snapshot, parts: list[str]) -> pl.Series:
    """The names that have all these parts. The database would take ten times as long to go through a million."""
    corpus = snapshot.corpus
    # A deletion begins a new generation, and takes the names only at its end.
    era = corpus.folder, corpus.generation, (deleting := is_deleting(corpus.id))

    def read() -> pl.DataFrame:
        tables = [_words.get(era, _WORDS.to_frame())]
        # A name's key never changes, and a corpus's ids become visible in order.
        newer = Entity.objects.filter(id__gt=tables[0]["id"].max() or 0).order_by("id")
        # `+ 0` keeps SQLite off the corpus's whole index.
        own = newer.alias(owner=F("corpus_id") + 0).filter(owner=corpus.id)
        rows = own.values_list("id", "key").iterator(_READ_AT_ONCE)
        while batch := list(islice(rows, _READ_AT_ONCE)):
            keys = pl.DataFrame(batch, ["id", "key"], orient="row")
            tables.append(keys.select("id", words=pl.col("key").str.replace(r"(\|[^|]*){3}$", "")))
        _words[era] = table = pl.concat(tables, rechunk=True)
        return table

    found = read() if deleting else snapshot.kept("words of names", (era, last_id()), read)
    for part in sorted(parts, key=len, reverse=True):
        found = found.filter(pl.col("words").str.contains(part, literal=True))
    return found["id"]


def _named(directory: Directory, text: str, typed: list[Name]) -> set[int]:
    """The entities with the first of these to exist: an alias, a name in the same script, a transliteration."""
    stored = read_families(directory.corpus, pl.Series(sorted({family(name) for name in typed}), dtype=pl.String))
    stored = stored.filter(pl.col("id") < len(directory.entity_of))
    decided = set(corrected_names(directory.corpus).values_list("id", flat=True))
    stored = stored.filter(pl.col("id").is_in(decided) | pl.Series(directory.documents[stored["id"].to_numpy()] > 0))
    names = {id_: Name.of(key) for id_, key in stored.select("id", "key").rows()}
    shown, folded = dict(stored.select("id", "name").rows()), fold(text)

    def written(ids: set[int]) -> set[int]:
        return {id_ for id_ in ids if fold(shown[id_]) == folded}

    decided &= names.keys()
    if aliases := written(decided) or {id_ for id_ in decided if names[id_] in typed}:
        return _entities(directory, aliases)
    for across_scripts in (False, True):
        found = [_of_type(directory, kind, names, typed, across_scripts) for kind in TYPES]
        # The same letters may be a case of another name. The readings that are much rarer were not meant.
        weights = [_weight(directory, ids) * (_RARER if written(ids) else 1) for ids in found]
        if likely := [ids for ids, weight in zip(found, weights, strict=True) if weight * _RARER > max(weights)]:
            return _entities(directory, set.union(*likely))
    return set()


def _of_type(
    directory: Directory, kind: str, names: dict[int, Name], typed: list[Name], across_scripts: bool
) -> set[int]:
    pairs = [
        (id_, reading, name)
        for id_, name in names.items()
        for reading in typed
        if name.type == reading.type == kind and (across_scripts or name.language == reading.language)
    ]
    same = {id_ for id_, reading, name in pairs if is_same(reading, name)}
    leaders = (names.get(entity) for entity in _entities(directory, same))
    # A surname that is linked to one person means that person. Otherwise it means all who bear it.
    if kind != PERSON or any(leader is None or leader.is_full for leader in leaders):
        most = max(directory.documents[list(same)], default=0)
        return {id_ for id_ in same if directory.documents[id_] * _RARER > most}
    return same | {id_ for id_, reading, name in pairs if is_short_for(reading, name)}


def _entities(directory: Directory, names: Iterable[int]) -> set[int]:
    ids = np.fromiter(names, np.int64)
    return set(directory.entity_of[ids[ids < len(directory.entity_of)]].tolist())


def _weight(directory: Directory, names: set[int]) -> int:
    if not names:
        return 0
    is_meant = np.zeros(len(directory.entity_of), np.bool_)
    is_meant[list(_entities(directory, names))] = True
    return int(directory.documents[is_meant.take(directory.entity_of)].sum())


def _custom_names(directory: Directory) -> list[tuple[int, str]]:
    return list(corrected_names(directory.corpus).exclude(custom_name="").values_list("id", "custom_name"))


def _known_id(directory: Directory, id_: int) -> int:
    if not (0 < id_ < len(directory.entity_of) and list(read_names(["id"], "id", [id_], corpus_id=directory.corpus))):
        raise NotFoundError(f"There is no entity {id_} in this corpus.")
    return id_
