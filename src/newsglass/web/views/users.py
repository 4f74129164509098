"""The administrator's pages: who has an account, and who changed what."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from newsglass.errors import InputError
from newsglass.store.accounts.credentials import LINK_LIFETIME
from newsglass.store.accounts.roles import Permission, Role
from newsglass.web.access import needs, signed_in
from newsglass.web.page import open_page, whole_number

_ENTRIES = 100


@needs(Permission.MANAGE_USERS)
@never_cache
def users(request: HttpRequest) -> HttpResponse:
    page, form = open_page(request), request.POST
    team, name, action = page.workspace.users, form.get("name", "").strip(), form.get("action")
    context: dict[str, object] = {"roles": list(Role), "days": LINK_LIFETIME.days}
    if request.method == "POST":
        try:
            if action in ("reset", "deactivate") and name == signed_in(request).username:
                raise InputError("That would sign you out. Ask another administrator.")
            if action in ("invite", "reset"):
                path = team.invite(name, form.get("role", "")) if action == "invite" else team.reset(name)
                context |= {"invited": name, "invitation": request.build_absolute_uri(path)}
            elif action in ("activate", "deactivate"):
                (team.activate if action == "activate" else team.deactivate)(name)
                return redirect(page.link("users"))
            else:
                team.set_role(name, form.get("role", ""))
                return redirect(page.link("overview" if name == signed_in(request).username else "users"))
        except InputError as error:
            context["problem"] = str(error)
    context["members"] = team.all()
    return render(request, "team/users.html", context, status=400 if "problem" in context else 200)


@needs(Permission.MANAGE_USERS)
def audit(request: HttpRequest) -> HttpResponse:
    page = open_page(request)
    before = whole_number(page.value("before") or "0", "An entry")
    changes = page.workspace.users.audit(page.value("who"), before, _ENTRIES + 1)
    older = page.here(before=changes[_ENTRIES - 1].id) if len(changes) > _ENTRIES else ""
    return render(request, "team/audit.html", {"changes": changes[:_ENTRIES], "older": older, "who": page.value("who")})
