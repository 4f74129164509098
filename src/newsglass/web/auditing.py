"""Puts every request that changes something into the audit log, whether from a page or the API."""

import re
from contextlib import suppress

import orjson
from django.http import HttpRequest, HttpResponseBase, RawPostDataException

from newsglass.store.accounts.audit import Action, audited
from newsglass.web.page import served
from newsglass.web.protection import Handler

_LARGEST_JSON = 1 << 16


def audit(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        # Following a sign-in link is the one GET that changes anything.
        if request.method in ("GET", "HEAD", "OPTIONS") and not request.path.startswith("/sign-in/"):
            return get_response(request)
        before = request.user.get_username()
        with audited(lambda: _action(request, request.user.get_username() or before)) as recorder:
            response = get_response(request)
            recorder.failed = response.status_code >= 400
        return response

    return middleware


def client_address(request: HttpRequest) -> str:
    return str(request.META.get("REMOTE_ADDR", ""))[:64]


def _action(request: HttpRequest, who: str) -> Action:
    route, values = (match.route, match.kwargs) if (match := request.resolver_match) else ("", {})
    # Free text in a path may be a secret, as in a sign-in link.
    path = re.sub(r"<(?:int|slug):(\w+)>", lambda part: str(values[part[1]]), route)
    what = f"{request.method} /{re.sub('<[^>]*>', '…', path)}"
    via = "api" if route.startswith("api/") else "web"
    corpus = "".join(filter(str.isprintable, request.GET.get("corpus", "")[:64])) or served().corpus
    return Action(who, via, what, corpus, _given(request), client_address(request))


def _given(request: HttpRequest) -> dict[str, object]:
    given: dict[str, object] = {name: values for name, values in request.GET.lists() if name != "corpus"}
    given |= {name: values for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"}
    if request.content_type == "application/json":
        with suppress(ValueError, RawPostDataException):
            if len(request.body) <= _LARGEST_JSON and isinstance(body := orjson.loads(request.body), dict):
                given |= body
    return given
