"""Headers that keep other sites, injected markup and shared caches away from a user's pages."""

from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_vary_headers

from newsglass.web.assets import injected_styles

Handler = Callable[[HttpRequest], HttpResponseBase]


def protect(get_response: Handler) -> Handler:
    policy = _content_security_policy()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response["Content-Security-Policy"] = policy
        response.setdefault("Cache-Control", "private, no-cache")
        # Or the Back button would show the part that htmx last fetched from an address in place of its page.
        patch_vary_headers(response, ["HX-Request"])
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware


def _content_security_policy() -> str:
    hashes = [f"'sha256-{b64encode(sha256(style).digest()).decode()}'" for style in injected_styles()]
    directives = [
        "default-src 'none'",
        "script-src 'self'",
        f"style-src 'self' {' '.join(hashes)}",
        # The map's colour bar gives its parts an empty style attribute.
        f"style-src-attr 'unsafe-hashes' {hashes[0]}",
        "img-src 'self' data: blob:",
        "connect-src 'self'",
        # The map prepares its shapes in a worker, which Plotly starts from its own script.
        "worker-src blob:",
        "form-action 'self'",
        "base-uri 'none'",
        "frame-ancestors 'none'",
    ]
    return "; ".join(directives)
