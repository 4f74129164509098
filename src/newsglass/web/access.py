"""Who may call which view. A view that declares nothing is refused to everyone."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from newsglass.store.accounts.models import User
from newsglass.store.accounts.roles import Permission

PUBLIC = "public"
View = TypeVar("View", bound=Callable[..., Any])


def needs(permission: Permission | str) -> Callable[[View], View]:
    """Declare the permission that a view needs, or PUBLIC."""

    def declare(view: View) -> View:
        vars(view)["permission"] = permission
        return view

    return declare


def declared(view: Callable[..., Any]) -> Permission | str | None:
    return getattr(view, "permission", None)


def require(user: User, view: Callable[..., Any]) -> None:
    permission = declared(view)
    if not isinstance(permission, Permission):
        raise PermissionDenied("This address is open to no role.")
    demand(user, permission)


def demand(user: User, permission: Permission) -> None:
    if not user.can(permission):
        raise PermissionDenied(f"This needs the role {permission.least_role.group}. Ask an administrator for it.")


def signed_in(request: HttpRequest) -> User:
    """The user of a request that has passed the access check."""
    return cast(User, request.user)


class AccessMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: object) -> HttpResponse | None:
        # The API knows no sessions: it makes the same check on the owner of the token.
        if declared(view) == PUBLIC or (request.resolver_match and request.resolver_match.namespace == "api"):
            return None
        if request.user.is_authenticated:
            require(signed_in(request), view)
            if any(request.GET.getlist("entity")):
                demand(signed_in(request), Permission.ENTITIES)
            return None
        if "HX-Request" in request.headers:
            # A redirect would put the sign-in page inside the part being refreshed.
            return HttpResponse(status=401, headers={"HX-Refresh": "true"})
        return redirect_to_login(request.get_full_path())
