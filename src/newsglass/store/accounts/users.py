"""Adding and finding users."""

from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db import transaction

from newsglass.errors import InputError, NotFoundError
from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import Role

FIRST_ADMINISTRATOR = "admin"


@transaction.atomic
def add_user(name: str, role: Role) -> User:
    """Add a user who has no password yet, and so needs a sign-in link."""
    user = User(username=User.normalize_username(name))
    user.set_unusable_password()
    try:
        user.clean_fields()
    except ValidationError:
        raise InputError("A user's name has 1 to 150 letters, digits or the signs @ . + - _ and no spaces.") from None
    if User.objects.filter(username__iexact=user.username).exists():
        raise InputError(f"There is already a user named {name}. Choose another name.")
    user.save()
    user.groups.add(Group.objects.get_or_create(name=role.group)[0])
    return user


def find_user(name: str) -> User:
    user = User.objects.filter(username=User.normalize_username(name)).first()
    if user is None:
        raise NotFoundError(f"There is no user named {name}. `newsglass users list` shows who there is.")
    return user


def all_users() -> list[User]:
    return list(User.objects.order_by("username"))


@transaction.atomic
def first_administrator() -> User:
    """The oldest administrator, who is created when there is none."""
    if user := User.objects.filter(groups__name=Role.ADMINISTRATOR.group, is_active=True).order_by("id").first():
        return user
    # Someone of a lesser role may have the usual name, and must not be promoted for it.
    name, number = FIRST_ADMINISTRATOR, 1
    while User.objects.filter(username__iexact=name).exists():
        number += 1
        name = f"{FIRST_ADMINISTRATOR}{number}"
    return add_user(name, Role.ADMINISTRATOR)
