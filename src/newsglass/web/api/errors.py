"""Every refusal is an object with one sentence, `detail`."""

from collections.abc import Callable
from functools import wraps
from inspect import isclass, signature
from typing import Any, get_args

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel

from newsglass.errors import NewsglassError
from newsglass.web.api.rates import TooManyError
from newsglass.web.problems import json_problem, status_of

EXPLAINED = (AuthenticationError, HttpError, ValidationError, PermissionDenied, NewsglassError)
MEANINGS = {
    400: "The request cannot be carried out as it was given.",
    401: "There is no valid token.",
    403: "The role of the token's owner does not permit this.",
    404: "Something that the request names does not exist.",
    413: "The body is too large.",
    422: "A parameter or a field is unknown, missing or of the wrong type.",
    429: "Too many requests. The header Retry-After has the seconds to wait.",
    503: "A server that this needs, such as the search server, cannot answer just now, or exports are busy.",
}
_FAULTS_NAMED = 5


def answer(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, AuthenticationError):
        detail = "Send the header Authorization: Bearer TOKEN. Create a token on your account page."
        return json_problem(401, detail, {"WWW-Authenticate": "Bearer"})
    if isinstance(error, TooManyError):
        return json_problem(429, str(error), {"Retry-After": str(error.seconds)})
    if isinstance(error, ValidationError):
        return json_problem(422, " ".join(map(_fault, error.errors[:_FAULTS_NAMED])))
    if isinstance(error, HttpError):
        return json_problem(error.status_code, f"{error}: {error.__cause__}." if error.__cause__ else str(error))
    return json_problem(403 if isinstance(error, PermissionDenied) else status_of(error), str(error))


def _fault(error: dict[str, Any]) -> str:
    part, *place = error["loc"]
    # A body's first name is that of the view's argument.
    name = ".".join(map(str, place[1:] if part == "body" else place)) or part
    return f"{name}: {error['msg'].removeprefix('Value error, ').removesuffix('.')}."


def strictly(view: Callable[..., Any]) -> Callable[..., Any]:
    """Refuse an unknown parameter, since a misspelt filter would give a wrong answer that looks right."""
    known = {"corpus"}
    for name, parameter in signature(view).parameters.items():
        kind = next(iter(get_args(parameter.annotation)), None)
        known |= kind.model_fields.keys() if isclass(kind) and issubclass(kind, BaseModel) else {name}

    @wraps(view)
    def checked(request: HttpRequest, **arguments: object) -> Any:
        if unknown := sorted(request.GET.keys() - known):
            raise ValidationError([{"loc": ("query", name), "msg": "There is no such parameter"} for name in unknown])
        return view(request, **arguments)

    return checked
