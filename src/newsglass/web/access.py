"""Who may call which view. A view that declares nothing is refused to everyone."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import GUARDED_FILTERS, Permission
from newsglass.store.records.grants import rated_by

PUBLIC = "public"
_GUARDED_PARAMETERS = GUARDED_FILTERS | {"download": Permission.EXPORT}
View = TypeVar("View", bound=Callable[..., Any])


def needs(permission: Permission | str) -> Callable[[View], View]:
    """Declare the permission that a view needs, or PUBLIC."""

    def declare(view: View) -> View:
        vars(view)["permission"] = permission
        return view

    return declare


def declared(view: Callable[..., Any]) -> Permission | str | None:
    return getattr(view, "permission", None)


def require(request: HttpRequest, view: Callable[..., Any]) -> None:
    permission = declared(view)
    if not isinstance(permission, Permission):
        raise PermissionDenied("This address is open to no role.")
    demand(request, permission)
    for name, needed in _GUARDED_PARAMETERS.items():
        if any(request.GET.getlist(name)):
            demand(request, needed)


def demand(request: HttpRequest, permission: Permission) -> None:
    if reason := refusal(request, signed_in(request), permission):
        raise PermissionDenied(reason)


def guard_job(request: HttpRequest, kind: str | None) -> None:
    """Running jobs is no way round the right to delete."""
    if kind in ("deletion", "retention"):
        demand(request, Permission.DELETE)


def refusal(request: HttpRequest, user: User, permission: Permission) -> str:
    """Why a user may not do this, if so. Pages and the API both ask here."""
    if user.can(permission):
        return ""
    if permission != Permission.RATE:
        return f"This needs the role {permission.least_role.group}. Ask an administrator for it."
    if request.resolver_match and request.resolver_match.kwargs.get("criterion_id") in rated_by(user):
        return ""
    return "This needs the right to rate the criterion. Ask an administrator for it."


def signed_in(request: HttpRequest) -> User:
    """The user of a request that has passed the access check."""
    return cast(User, request.user)


class AccessMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: object) -> HttpResponse | None:
        # The API knows no sessions: it makes the same check on the owner of the token.
        if declared(view) == PUBLIC or (request.resolver_match and request.resolver_match.namespace == "api"):
            return None
        if request.user.is_authenticated:
            require(request, view)
            return None
        if "HX-Request" in request.headers:
            # A redirect would put the sign-in page inside the part being refreshed.
            return HttpResponse(status=401, headers={"HX-Refresh": "true"})
        return redirect_to_login(request.get_full_path())
