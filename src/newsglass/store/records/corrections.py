"""Records what users decide about entities. Callers hold a transaction, and pass the ids of whole entities.

A corrected name is no longer moved by the linker. Links therefore never form a circle: the only way out of a
corrected name is a merge, and that leads to a name which had no way out at the time.
"""

from collections.abc import Iterable

from newsglass.store.records.entities import revision
from newsglass.store.records.models import Entity
from newsglass.store.records.topics import tidy_name


def attach(corpus: int, names: Iterable[int], entity: int) -> None:
    _correct(corpus, [entity])
    _correct(corpus, [name for name in names if name != entity], merged_into=entity)


def detach(corpus: int, names: Iterable[int]) -> None:
    _correct(corpus, names, merged_into=None)


def rename(corpus: int, entity: int, name: str) -> None:
    _correct(corpus, [entity], custom_name=tidy_name(name))


def hide(corpus: int, entity: int, hidden: bool) -> None:
    _correct(corpus, [entity], hidden=hidden)


def add_name(corpus: int, key: str, family: str, name: str) -> int:
    """The record that mentions of this name have, or will have when they arrive."""
    new = {"family": family, "name": name, "support": 0}
    return Entity.objects.get_or_create(corpus_id=corpus, key=key, defaults=new)[0].id


def _correct(corpus: int, names: Iterable[int], **changes: object) -> None:
    Entity.objects.filter(id__in=list(names)).update(corrected=revision(corpus) + 1, **changes)
