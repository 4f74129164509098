"""Serving the web app with Waitress until the user stops it."""

import errno
import ipaddress
import logging
import os
import re
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING
from wsgiref.types import WSGIApplication

import psutil
from django.template.loader import get_template
from django.urls import reverse
from waitress import server as waitress

from newsglass.errors import InputError, NewsglassError
from newsglass.web.application import create_application

if TYPE_CHECKING:
    from newsglass.workspace import Workspace

# A form's boundaries and other fields travel in the same body as its file.
_FORM_OVERHEAD = 64 * 1024


def serve(
    workspace: "Workspace", host: str, port: int, announce: Callable[[str], None], open_browser: bool = False
) -> None:
    """Serve the app and run its jobs, until Ctrl-C or SIGTERM."""
    with listen(host, port) as listener:
        application = create_application(workspace, host_names(host))
        address = _address(host, listener.getsockname()[1])
        if workspace.settings.public_url.startswith("https:"):
            address = workspace.settings.public_url.rstrip("/")
        server = create_server(application, listener, workspace.settings.max_upload_bytes)
        with _until_stopped(), workspace.background_jobs(), closing(server):
            _warm_up(workspace)
            announce(f"Newsglass is running at {address}/ (Ctrl-C stops it)")
            if link := _first_link():
                announce(f"Sign in with this one-time link: {address}{link}")
            if open_browser:
                # A text-mode browser would not return until it is closed.
                threading.Thread(target=webbrowser.open, args=[address + (link or "/")], daemon=True).start()
            server.run()


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port. Give --port a number up to 65535.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise NewsglassError(
                f"Port {port} is in use, perhaps by another Newsglass. Stop that program or choose a port with --port."
            ) from None
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise InputError(f"Cannot listen on {host}, port {port}: {reason}. Check --host and --port.") from None


def create_server(
    application: WSGIApplication, listener: socket.socket, max_upload_bytes: int
) -> waitress.BaseWSGIServer | waitress.MultiSocketServer:
    # The terminal hears of faults, but not of a request that waited for a thread or was refused with a reason.
    for name in ("waitress.queue", "django"):
        logging.getLogger(name).setLevel(logging.ERROR)
    logging.getLogger("django.security.DisallowedHost").disabled = True
    return waitress.create_server(
        application,
        sockets=[listener],
        threads=8,
        ident="Newsglass",
        max_request_body_size=max_upload_bytes + _FORM_OVERHEAD,
        recv_bytes=1 << 18,
        # A reverse proxy on this machine may say who the visitor is, and that they came by HTTPS.
        trusted_proxy="127.0.0.1",
        trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
    )


def host_names(host: str) -> list[str]:
    """The names under which a server listening on `host` is reached."""
    if not _is_every_interface(host):
        return [_bracketed(host)]
    interfaces = [entry for entries in psutil.net_if_addrs().values() for entry in entries]
    addresses = [entry.address for entry in interfaces if entry.family in (socket.AF_INET, socket.AF_INET6)]
    machine = socket.gethostname()
    return [_bracketed(name) for name in (host, machine, f"{machine}.local", *addresses)]


def _is_every_interface(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return not host


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _address(host: str, port: int) -> str:
    return f"http://{'localhost' if _is_every_interface(host) else _bracketed(host)}:{port}"


def _first_link() -> str | None:
    """A link for the first administrator, for as long as they have no password to sign in with."""
    from newsglass.store.accounts.credentials import issue_link
    from newsglass.store.accounts.users import first_administrator

    administrator = first_administrator()
    return None if administrator.has_usable_password() else issue_link(administrator)


def _warm_up(workspace: "Workspace") -> None:
    """Load now what the first pages would otherwise wait for: views, templates, columns, the index and the lexicon."""
    for name in ("base", "overview", "search"):
        get_template(f"{name}.html")
    reverse("overview")
    everything = workspace.select()
    everything.topics()
    for hit in everything.hits(limit=1):
        workspace.similar(hit.id)
        workspace.select(" ".join(re.findall(r"\w+", hit.title[:80]))).hits(limit=1)


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Treat SIGTERM like Ctrl-C, and both as the normal way to finish."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler) if in_main_thread else None
    try:
        yield
    except KeyboardInterrupt:
        pass
    finally:
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)
