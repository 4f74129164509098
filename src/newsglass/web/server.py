"""Serving the web app, from one process with Waitress or from several, until the user stops it."""

import errno
import ipaddress
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING
from wsgiref.types import WSGIApplication

import psutil
from waitress import server as waitress
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask
from waitress.utilities import RequestEntityTooLarge

from newsglass.errors import InputError, NewsglassError
from newsglass.store.presence import present
from newsglass.web.application import quieten, ready_application
from newsglass.web.gateway import FORM_OVERHEAD, too_large

if TYPE_CHECKING:
    from newsglass.workspace import Workspace

_STALLED_SECONDS = 300


def serve(
    workspace: "Workspace",
    host: str,
    port: int,
    announce: Callable[[str], None],
    open_browser: bool = False,
    processes: int | None = None,
    background: bool = True,
) -> None:
    """Serve the app and do the background work, until Ctrl-C or SIGTERM."""
    with listen(host, port) as listener, _until_stopped(), ExitStack() as stack:
        address = _address(host, listener.getsockname()[1])
        if workspace.settings.public_url.startswith("https:") or (processes and _has_public_url(workspace)):
            address = workspace.settings.public_url.rstrip("/")
        # Before the background work, whose messages have links.
        stack.enter_context(present(workspace.home, "web", address))
        if background:
            stack.enter_context(_working(workspace))
        if processes:
            from newsglass.web.processes import web_processes

            run = stack.enter_context(web_processes(workspace, listener, host_names(host), processes)).run
        else:
            application = ready_application(workspace, host_names(host))
            server = create_server(application, listener, workspace.settings.max_upload_bytes)
            run = stack.enter_context(closing(server)).run
        announce(f"Newsglass is running at {address}/ (Ctrl-C stops it)")
        if link := _first_link():
            announce(f"Sign in with this one-time link: {address}{link}")
        if open_browser:
            # A text-mode browser would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address + (link or "/")], daemon=True).start()
        run()


def work(workspace: "Workspace", announce: Callable[[str], None]) -> None:
    """Do the background work alone, until Ctrl-C or SIGTERM."""
    with _until_stopped(), _working(workspace):
        announce("Newsglass is doing the background work (Ctrl-C stops it)")
        while True:
            time.sleep(3_600)


@contextmanager
def _working(workspace: "Workspace") -> Iterator[None]:
    with workspace.background_jobs(), present(workspace.home, "background"):
        yield


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"{port} is not a port. Give --port a number up to 65535.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise NewsglassError(
                f"Port {port} is in use, perhaps by another Newsglass. Stop that program or choose a port with --port."
            ) from None
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise InputError(f"Cannot listen on {host}, port {port}: {reason}. Check --host and --port.") from None
    # Neither server ever gives up on a paused download, which would keep its place among the exports.
    if sys.platform == "linux":
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALLED_SECONDS * 1000)
    return listener


def create_server(
    application: WSGIApplication, listener: socket.socket, max_upload_bytes: int
) -> waitress.BaseWSGIServer:
    quieten()
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=8,
        ident="Newsglass",
        max_request_body_size=max_upload_bytes + FORM_OVERHEAD,
        recv_bytes=1 << 18,
        # `gateway` reads the proxy's headers.
        clear_untrusted_proxy_headers=False,
    )
    assert isinstance(server, waitress.BaseWSGIServer), "there is one socket"
    server.channel_class = _Channel
    return server


class _Refusal(ErrorTask):
    """Waitress refuses a large body before the app sees it, in words that do not name our setting."""

    def execute(self) -> None:
        if isinstance(error := self.request.error, RequestEntityTooLarge):  # type: ignore[attr-defined]
            error.body = too_large(self.channel.adj.max_request_body_size - FORM_OVERHEAD)
        super().execute()


class _Channel(HTTPChannel):
    error_task_class = _Refusal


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


def _has_public_url(workspace: "Workspace") -> bool:
    return "public_url" in workspace.settings.model_fields_set


def _first_link() -> str | None:
    """A link for the first administrator, for as long as they have no password to sign in with."""
    from newsglass.store.accounts.credentials import issue_link
    from newsglass.store.accounts.users import first_administrator

    administrator = first_administrator()
    return None if administrator.has_usable_password() else issue_link(administrator)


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
