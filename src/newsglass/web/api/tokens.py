"""Who is asking. A request carries a bearer token, and has the rights and the limits of the token's owner."""

from collections.abc import Callable
from functools import wraps

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja.errors import AuthenticationError
from ninja.security import HttpBearer

from newsglass.store.accounts.credentials import token_owner
from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import refusal
from newsglass.web.api.errors import answer
from newsglass.web.api.rates import count_request
from newsglass.web.bodies import ORDINARY, limit_body
from newsglass.web.page import open_corpus, served
from newsglass.workspace import Workspace


class Token(HttpBearer):
    """Admits the tokens whose owner has a permission. With none given, it admits nobody.

    A `large` route takes documents or pages. One that is not `counted` is free of the rate limit.
    """

    def __init__(self, permission: Permission | None = None, *, large: bool = False, counted: bool = True) -> None:
        super().__init__()
        self.permission, self.large, self.counted = permission, large, counted

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        user = token_owner(token)
        if not (user and self.permission):
            return None
        if self.counted:
            count_request(served(), user.pk)
        if reason := refusal(request, user, self.permission):
            raise PermissionDenied(reason)
        if self.large:
            advice = "Send less at a time, or raise NEWSGLASS_MAX_REQUEST_BYTES."
            limit_body(request, served().settings.max_request_bytes, advice)
        else:
            limit_body(request, ORDINARY)
        request.user = user
        return user


READ = Token(Permission.READ)


def opened(request: HttpRequest) -> Workspace:
    """The corpus that the request names, as the token's owner may see it."""
    return open_corpus(request.GET.get("corpus")).as_expert(request.user.get_username())


def for_users(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The schema and its page are linked from the account page, so a signed-in browser may read them too."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: object) -> HttpResponse:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if request.user.is_authenticated or (scheme.lower() == "bearer" and token_owner(token)):
            return view(request, **arguments)
        return answer(request, AuthenticationError())

    return guarded
