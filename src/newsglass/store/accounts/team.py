"""What an administrator does with accounts. Get it as `Workspace.users`."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import Group
from django.contrib.sessions.models import Session
from django.db import transaction

from newsglass.errors import InputError
from newsglass.store.accounts import credentials
from newsglass.store.accounts.audit import Change, read_changes
from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.sessions import note_changed_logins
from newsglass.store.accounts.users import add_user, all_users, find_user


@dataclass(frozen=True)
class Member:
    name: str
    role: Role | None
    # active, deactivated, or invited while they have no password
    state: str
    last_sign_in: datetime | None
    tokens: tuple[str, ...]


class Team:
    def all(self) -> list[Member]:
        return [_member(user) for user in all_users()]

    @transaction.atomic
    def invite(self, name: str, role: str = Role.VIEWER) -> str:
        """Add a user. Returns the path of the page on which they choose a password."""
        return credentials.issue_invitation(add_user(name, _role(role)))

    @transaction.atomic
    def reset(self, name: str) -> str:
        """Void a user's password and sign them out. Returns the path of the page on which they choose another."""
        user = find_user(name)
        user.set_unusable_password()
        user.save(update_fields=["password"])
        return credentials.issue_invitation(user)

    @transaction.atomic
    def set_role(self, name: str, role: str) -> None:
        user, chosen = find_user(name), _role(role)
        if chosen != Role.ADMINISTRATOR:
            _spare_last_administrator(user)
        user.groups.remove(*user.groups.filter(name__in=[one.group for one in Role]))
        user.groups.add(Group.objects.get_or_create(name=chosen.group)[0])

    @transaction.atomic
    def deactivate(self, name: str) -> None:
        """End their sessions, link and tokens. What they made stays."""
        user = find_user(name)
        _spare_last_administrator(user)
        User.objects.filter(pk=user.pk).update(is_active=False)
        credentials.withdraw_link(user)
        credentials.tokens_of(user).delete()
        own = [one.pk for one in Session.objects.iterator() if one.get_decoded().get(SESSION_KEY) == str(user.pk)]
        Session.objects.filter(pk__in=own).delete()
        note_changed_logins()

    def activate(self, name: str) -> None:
        User.objects.filter(pk=find_user(name).pk).update(is_active=True)

    def link(self, name: str) -> str:
        """The path of a link that signs in whoever opens it first, with no password."""
        return credentials.issue_link(find_user(name))

    def issue_token(self, name: str, token_name: str = "api") -> str:
        """A new API token with the user's rights. Only its digest is kept."""
        return credentials.issue_token(find_user(name), token_name)

    def revoke_token(self, name: str, token_name: str = "api") -> None:
        credentials.revoke_token(find_user(name), token_name)

    def audit(self, who: str | None = None, before: int | None = None, limit: int = 100) -> list[Change]:
        """Who changed what, newest first. `before` is the id of an entry."""
        return read_changes(who, before, limit)


def _member(user: User) -> Member:
    state = "deactivated" if not user.is_active else "active" if user.has_usable_password() else "invited"
    return Member(user.username, user.role, state, user.last_login, tuple(t.name for t in credentials.tokens_of(user)))


def _role(name: str) -> Role:
    try:
        return Role(name.lower())
    except ValueError:
        raise InputError(f"There is no role “{name}”. The roles are {', '.join(Role)}.") from None


def _spare_last_administrator(user: User) -> None:
    if list(User.objects.filter(groups__name=Role.ADMINISTRATOR.group, is_active=True)) == [user]:
        raise InputError(f"{user.username} is the only administrator. Give another user that role first.")
