"""Which entities does a user mean by a name or an id?"""

import numpy as np
import polars as pl

from newsglass.analysis.entities.linking import family
from newsglass.analysis.entities.names import PERSON, Name
from newsglass.analysis.entities.typed import is_same, is_short_for, readings
from newsglass.errors import InputError, NotFoundError
from newsglass.store.directory import Directory, current_directory
from newsglass.store.records.corrections import tidy_name
from newsglass.store.records.entities import corrected_names, names_containing, read_families, read_names
from newsglass.store.snapshot import Snapshot
from newsglass.text.spelling import fold

_SUGGESTED = 8
_MOST_PARTS = 8


def meant_entities(snapshot: Snapshot, wanted: str | int) -> list[int]:
    """An id gives its entity. A name, in any form, gives all that go by it, and none if it is unknown."""
    directory = current_directory(snapshot)
    text = tidy_name(str(wanted))
    if isinstance(wanted, int) or (text.isascii() and text.isdigit()):
        return [int(directory.entity_of[_known_id(directory, int(text))])]
    renamed = [id_ for id_, custom in _custom_names(directory) if fold(custom) == fold(text)]
    ids = directory.entity_of[renamed or _names_like(directory, readings(text, list(snapshot.languages)))]
    return sorted({int(entity) for entity in ids})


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
    ids += names_containing(directory.corpus, parts) if parts else []
    ids += _names_like(directory, typed)
    known = np.array(ids, np.int64)
    return np.unique(directory.entity_of[known[known < len(directory.entity_of)]]).tolist()


def _names_like(directory: Directory, typed: list[Name]) -> list[int]:
    stored = read_families(directory.corpus, pl.Series(sorted({family(name) for name in typed}), dtype=pl.String))
    stored = stored.filter(pl.col("id") < len(directory.entity_of))
    decided = set(corrected_names(directory.corpus).values_list("id", flat=True))
    rows = stored.select("id", "key").rows()
    names = {id_: Name.of(key) for id_, key in rows if directory.documents[id_] or id_ in decided}
    same = [id_ for id_, name in names.items() if any(is_same(reading, name) for reading in typed)]
    exact = [id_ for id_ in same if names[id_] in typed]
    if any(id_ in decided for id_ in exact):
        return [id_ for id_ in exact if id_ in decided]
    people = [id_ for id_ in exact or same if names[id_].type == PERSON]
    # A surname that is linked to one person means that person. Otherwise it means all who bear it.
    if any(directory.entity_of[id_] != id_ or names[id_].is_full for id_ in people):
        return _leading(directory, exact or same)
    return same + [id_ for id_, name in names.items() if any(is_short_for(reading, name) for reading in typed)]


def _leading(directory: Directory, ids: list[int]) -> list[int]:
    """Without those that are only the tagger's occasional slips."""
    most = max(directory.documents[ids])
    return [id_ for id_ in ids if directory.documents[id_] * 4 > most]


def _custom_names(directory: Directory) -> list[tuple[int, str]]:
    return list(corrected_names(directory.corpus).exclude(custom_name="").values_list("id", "custom_name"))


def _known_id(directory: Directory, id_: int) -> int:
    if not (0 < id_ < len(directory.entity_of) and list(read_names(["id"], "id", [id_], corpus_id=directory.corpus))):
        raise NotFoundError(f"There is no entity {id_} in this corpus.")
    return id_
