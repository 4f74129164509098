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


def issue_link(user: User) -> str:
    """Return the path of a new sign-in link, which replaces the user's earlier one."""
    secret = secrets.token_urlsafe(24)
    expires = timezone.now() + LINK_LIFETIME
    SignInLink.objects.update_or_create(user=user, defaults={"digest": _digest(secret), "expires": expires})
    return f"/sign-in/{secret}"


@transaction.atomic
def redeem_link(secret: str) -> User | None:
    """Use up a link and return its user, or None if it is unknown, used or expired."""
    links = SignInLink.objects.filter(digest=_digest(secret), expires__gt=timezone.now(), user__is_active=True)
    link = links.select_for_update().first()
    if link is None:
        return None
    link.delete()
    return link.user


def issue_token(user: User, name: str) -> str:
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


def _digest(secret: str) -> str:
    # The secrets are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
