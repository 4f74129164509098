"""What is settled before Django sees a request, under any server: who sent it, and whether its body may be read."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from newsglass.settings import Settings

# A form's boundaries and other fields travel in the same body as its file.
FORM_OVERHEAD = 64 * 1024


def too_large(max_upload_bytes: int) -> str:
    return (
        f"An upload can have at most {max_upload_bytes:,} bytes (NEWSGLASS_MAX_UPLOAD_BYTES). "
        "`newsglass import` has no limit."
    )


def with_gateway(application: WSGIApplication, settings: Settings) -> WSGIApplication:
    def is_proxy(address: IPv4Address | IPv6Address | None) -> bool:
        return address is not None and any(address in network for network in settings.trusted_proxies)

    def gateway(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        visitors, schemes = (environ.pop(f"HTTP_X_FORWARDED_{name}", "").split(",") for name in ("FOR", "PROTO"))
        peer = _address(environ.get("REMOTE_ADDR", ""))
        if is_proxy(peer) and (scheme := schemes[-1].strip().lower()) in ("http", "https"):
            environ["wsgi.url_scheme"] = scheme
        # Each proxy adds whom it heard from. All before the first stranger is that stranger's own word.
        while is_proxy(peer) and visitors and (peer := _address(visitors.pop())):
            environ["REMOTE_ADDR"] = str(peer)
        length = environ.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > settings.max_upload_bytes + FORM_OVERHEAD:
            status, reason = "413 Content Too Large", too_large(settings.max_upload_bytes)
        elif not length and "HTTP_TRANSFER_ENCODING" in environ:
            # Django would read such a body as empty.
            status, reason = "411 Length Required", "Send a Content-Length header, or go through Nginx."
        else:
            body = application(environ, start_response)
            return _unsent(body) if environ.get("REQUEST_METHOD") == "HEAD" else body
        start_response(status, [("Content-Type", "text/plain")])
        return [reason.encode()]

    return gateway


def _unsent(body: Iterable[bytes]) -> list[bytes]:
    """Django leaves it to the server to drop the body of an answer to HEAD, and Waitress leaves it to the app."""
    if hasattr(body, "close"):
        body.close()
    return []


def _address(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    # Some proxies add the port.
    if text.startswith("[") or text.count(":") == 1:
        text = text[1:].partition("]")[0] if text.startswith("[") else text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
