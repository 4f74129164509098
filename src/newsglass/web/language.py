"""Answers each request in the language that was chosen in this browser, or else in the browser's own."""

from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from django.utils.cache import patch_vary_headers

from newsglass.store.languages import SOURCE_LANGUAGE
from newsglass.web.protection import Handler


def localise(get_response: Handler) -> Handler:
    """Unlike Django's middleware, it leaves the API in English, and the thread as it found it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_api = request.path.startswith("/api/")
        language = SOURCE_LANGUAGE if is_api else translation.get_language_from_request(request)
        with translation.override(language):
            response = get_response(request)
        response["Content-Language"] = language
        patch_vary_headers(response, ["Accept-Language"])
        return response

    return middleware
