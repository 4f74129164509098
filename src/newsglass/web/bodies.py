"""How large a request may be. Django has one limit for all addresses, so that is only the ceiling."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from newsglass.store.accounts.roles import Permission
from newsglass.web.access import PUBLIC, declared
from newsglass.web.problems import TooLargeError, explained

FROM_STRANGERS = 64 * 2**10
ORDINARY = 2 * 2**20
# The pages under these take files or long lists. The server holds an upload to `max_upload_bytes`.
_WITH_FILES = frozenset(
    {
        Permission.IMPORT,
        Permission.MANAGE_SOURCES,
        Permission.MANAGE_POLICY,
        Permission.ASK_POLICY,
        Permission.CLASSIFIERS,
        Permission.EDIT_ONTOLOGIES,
        Permission.CORRECT_PLACES,
        Permission.EDIT_CRITERIA,
        Permission.RATE,
    }
)


def limit_body(request: HttpRequest, limit: int, advice: str = "") -> None:
    """Refuse before anything is read. Django reads no more than the declared length."""
    length = str(request.META.get("CONTENT_LENGTH", ""))
    if length.isdecimal() and int(length) > limit:
        raise TooLargeError(f"A request to this address can have at most {limit:,} bytes. {advice}".strip())


class BodyMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: object) -> HttpResponse | None:
        permission = declared(view)
        # The API declares nothing here, and makes this check once it knows the token.
        if permission and permission not in _WITH_FILES:
            try:
                limit_body(request, FROM_STRANGERS if permission == PUBLIC else ORDINARY)
            except TooLargeError as error:
                return explained(request, error)
        return None
