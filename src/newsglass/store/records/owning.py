"""Who sees and changes what users keep for themselves: any record with a `name`, an `owner` and `shared`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol, TypeVar

from django.db.models import Q, QuerySet

from newsglass.errors import InputError, NotFoundError
from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import GUARDED_FILTERS, Permission
from newsglass.store.accounts.users import find_user

MAX_NAME = 100


class Owned(Protocol):
    id: int
    name: Any
    owner_id: int | None


Record = TypeVar("Record", bound=Owned)


@dataclass(frozen=True)
class Asker:
    """A user, or with no name a command or a program, which has the home's files and so may do anything."""

    name: str | None

    @cached_property
    def user(self) -> User | None:
        return None if self.name is None else find_user(self.name)

    @property
    def id(self) -> int | None:
        return self.user.pk if self.user else None

    def can(self, permission: Permission) -> bool:
        return self.user is None or self.user.can(permission)

    def may_apply(self, definition: dict[str, Any]) -> bool:
        """Whether their role allows every filter of a stored selection."""
        used = {name for layer in definition["layers"] for name in layer}
        return all(self.can(permission) for name, permission in GUARDED_FILTERS.items() if name in used)

    @property
    def sees(self) -> Q:
        return Q(owner=self.user) | Q(shared=True) if self.user else Q()

    def may_change(self, record: Owned) -> bool:
        return record.owner_id == self.id or self.can(Permission.MANAGE_USERS)

    def pick(self, visible: Iterable[Record], wanted: str | int, noun: str) -> Record:
        """By id, or by name in any case. One's own comes before another's of the same name."""
        records, text = list(visible), " ".join(str(wanted).split()).casefold()
        found = [r for r in records if str(r.id) == text] or [r for r in records if r.name.casefold() == text]
        found = [record for record in found if record.owner_id == self.id] or found
        if not found:
            raise NotFoundError(f"There is no {noun} “{wanted}”.")
        if len(found) > 1:
            raise InputError(f"Several users have a {noun} “{wanted}”. Give the id of the one that you mean.")
        return found[0]

    def pick_own(self, visible: Iterable[Record], wanted: str | int, noun: str) -> Record:
        record = self.pick(visible, wanted, noun)
        if not self.may_change(record):
            raise InputError(f"Only its owner or an administrator can change the {noun} “{record.name}”.")
        return record


def free_name(name: str, others: QuerySet[Any], noun: str) -> str:
    """The name tidied. One of digits alone would be taken for an id."""
    name = " ".join(name.split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable()) or name.isdigit():
        raise InputError(f"The name of a {noun} has 1 to {MAX_NAME} printable characters, and is not just a number.")
    if name.casefold() in {taken.casefold() for taken in others.values_list("name", flat=True)}:
        raise InputError(f"There is already a {noun} named “{name}”. Choose another name.")
    return name
