"""Signing in and out, and a user's own password and API tokens."""

from django.contrib import auth
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from newsglass.errors import InputError
from newsglass.store.accounts import credentials
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import PUBLIC, needs, signed_in
from newsglass.web.page import open_page

_CAME_BY_LINK = "came_by_link"

sign_in = needs(PUBLIC)(LoginView.as_view(template_name="sign_in.html", next_page="overview"))
sign_out = needs(Permission.OWN_ACCOUNT)(LogoutView.as_view(next_page="sign-in"))


@needs(PUBLIC)
@require_GET
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    if user := credentials.redeem_link(secret):
        auth.login(request, user)
        request.session[_CAME_BY_LINK] = True
    elif not request.user.is_authenticated:
        return render(request, "sign_in.html", {"spent_link": True}, status=403)
    return redirect("overview")


@needs(Permission.OWN_ACCOUNT)
def account(request: HttpRequest) -> HttpResponse:
    return _account(request)


@needs(Permission.OWN_ACCOUNT)
@require_POST
def set_password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = (PasswordChangeForm if _must_know_password(request) else SetPasswordForm)(user, request.POST)
    if not form.is_valid():
        return _account(request, 400, password_problems=[text for texts in form.errors.values() for text in texts])
    form.save()
    auth.update_session_auth_hash(request, user)
    request.session.pop(_CAME_BY_LINK, None)
    return redirect(open_page(request).link("account", saved="password"))


@needs(Permission.OWN_ACCOUNT)
@require_POST
@never_cache
def create_token(request: HttpRequest) -> HttpResponse:
    try:
        return _account(request, new_token=credentials.issue_token(signed_in(request), request.POST.get("name", "")))
    except InputError as error:
        return _account(request, 400, token_problem=str(error))


@needs(Permission.OWN_ACCOUNT)
@require_POST
def revoke_token(request: HttpRequest) -> HttpResponse:
    credentials.revoke_token(signed_in(request), request.POST.get("name", ""))
    return redirect(open_page(request).link("account"))


def _must_know_password(request: HttpRequest) -> bool:
    """A sign-in link is how a forgotten password is replaced."""
    return signed_in(request).has_usable_password() and not request.session.get(_CAME_BY_LINK)


def _account(request: HttpRequest, status: int = 200, **outcome: object) -> HttpResponse:
    context = {"tokens": credentials.tokens_of(signed_in(request)), "ask_old": _must_know_password(request)}
    return render(request, "account.html", context | outcome, status=status)
