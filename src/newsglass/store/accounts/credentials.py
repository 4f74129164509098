"""One-time sign-in links and API tokens. Each secret is shown once, when it is issued."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from newsglass.errors import InputError, NotFoundError
from newsglass.store.accounts.models import SignInLink, Token, User

LINK_LIFETIME = timedelta(days=3)


def issue_invitation(user: User) -> str:
    """A link to a page for choosing a password. Opening it does not use it up, as a chat's preview would."""
    return issue_link(user, "welcome")


def issue_link(user: User, page: str = "sign-in") -> str:
    """Return the path of a new sign-in link, which replaces the user's earlier one."""
    _require_active(user)
    secret = secrets.token_urlsafe(24)
    expires = timezone.now() + LINK_LIFETIME
    SignInLink.objects.update_or_create(user=user, defaults={"digest": _digest(secret), "expires": expires})
    return f"/{page}/{secret}"


def withdraw_link(user: User) -> None:
    SignInLink.objects.filter(user=user).delete()


def link_owner(secret: str) -> User | None:
    link = _valid_links(secret).first()
    return link.user if link else None


@transaction.atomic
def redeem_link(secret: str) -> User | None:
    """Use up a link and return its user, or None if it is unknown, used or expired."""
    link = _valid_links(secret).select_for_update().first()
    if link is None:
        return None
    link.delete()
    return link.user


def issue_token(user: User, name: str) -> str:
    _require_active(user)
    name = name.strip()
    if not 0 < len(name) <= 100:
        raise InputError("Give the token a name of 1 to 100 characters that says what uses it.")
    if tokens_of(user).filter(name=name).exists():
        raise InputError(f"There is already a token named {name}. Revoke it or choose another name.")
    secret = f"ng_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(user=user).order_by("id")


def revoke_token(user: User, name: str) -> None:
    deleted, _ = tokens_of(user).filter(name=name).delete()
    if not deleted:
        raise NotFoundError(f"{user.username} has no token named {name}.")


def token_owner(secret: str) -> User | None:
    return User.objects.filter(token__digest=_digest(secret), is_active=True).first()


def _valid_links(secret: str) -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(digest=_digest(secret), expires__gt=timezone.now(), user__is_active=True)


def _require_active(user: User) -> None:
    if not user.is_active:
        raise InputError(f"{user.username} is deactivated. Activate the account first.")


def _digest(secret: str) -> str:
    # The secrets are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
