import json
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from newsglass.errors import InputError, NotFoundError
from newsglass.store.accounts import credentials
from newsglass.store.accounts.models import SignInLink, Token
from newsglass.store.accounts.roles import Permission, Role
from newsglass.store.accounts.users import add_user, find_user, first_administrator

pytestmark = pytest.mark.usefixtures("workspace")


def secret_of(link):
    return link.rpartition("/")[2]


def test_each_role_includes_the_one_before():
    viewer, analyst, developer, administrator = (role.permissions for role in Role)
    assert viewer < analyst < developer < administrator == set(Permission)


def test_a_user_has_the_rights_of_their_role_while_active():
    user = add_user("ана", Role.ANALYST)
    assert find_user("ана").can(Permission.EXPORT)
    assert not user.can(Permission.IMPORT)
    assert not user.has_usable_password()
    user.is_active = False
    assert not user.can(Permission.READ)


@pytest.mark.parametrize("name", ["", "two words", "x" * 151, "TAKEN"])
def test_a_bad_or_taken_name_is_refused(name):
    add_user("taken", Role.VIEWER)
    with pytest.raises(InputError):
        add_user(name, Role.VIEWER)


def test_the_first_administrator_is_made_once_and_never_from_a_lesser_user():
    viewer = add_user("admin", Role.VIEWER)
    assert first_administrator() == first_administrator() != viewer
    assert find_user("admin").role == Role.VIEWER


def test_a_link_works_once_and_only_the_newest_does():
    user = add_user("reader", Role.VIEWER)
    older, newer = (secret_of(credentials.issue_link(user)) for _ in range(2))
    assert [credentials.redeem_link(secret) for secret in (older, newer, newer)] == [None, user, None]


def test_a_link_expires():
    link = credentials.issue_link(add_user("reader", Role.VIEWER))
    SignInLink.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert credentials.redeem_link(secret_of(link)) is None


def test_secrets_are_not_stored():
    user = add_user("reader", Role.VIEWER)
    link, token = secret_of(credentials.issue_link(user)), credentials.issue_token(user, "script")
    stored = str([*SignInLink.objects.values(), *Token.objects.values()])
    assert link not in stored
    assert token not in stored


def test_only_its_owner_revokes_a_token():
    owner, other = add_user("owner", Role.VIEWER), add_user("other", Role.ADMINISTRATOR)
    token = credentials.issue_token(owner, "script")
    with pytest.raises(NotFoundError):
        credentials.revoke_token(other, "script")
    assert credentials.token_owner(token) == owner
    credentials.revoke_token(owner, "script")
    assert credentials.token_owner(token) is None


def test_users_and_tokens_are_managed_from_the_command_line(printed, command):
    users = partial(printed, "users")
    assert credentials.redeem_link(secret_of(users("add", "desk", "--role", "analyst").strip())).role == Role.ANALYST
    assert users("link", "desk", "--address", "https://news.example/").startswith("https://news.example/sign-in/")
    token = users("token", "desk", "feed").strip()
    assert credentials.token_owner(token).username == "desk"
    assert users("list") == "desk\tanalyst\tinvited\tfeed\n"
    assert json.loads(users("list", "--json"))["tokens"] == ["feed"]
    users("revoke", "desk", "feed")
    assert credentials.token_owner(token) is None
    assert "no user named nobody" in command("users", "link", "nobody").stderr
