import json
import re
import shutil
import threading
from contextlib import ExitStack, contextmanager

import pytest
from django.test import Client

from newsglass.web.application import create_application
from newsglass.web.server import create_server, listen


@pytest.fixture
def visit():
    """`visit(news, role)` is a client signed in with that role, or signed out for None."""
    from newsglass.store.accounts.roles import Role
    from newsglass.store.accounts.users import add_user

    def client_for(news, role="administrator", name=None, **options):
        create_application(news, ["testserver"])
        client = Client(**options)
        if role:
            client.user = add_user(name or role, Role(role))
            client.force_login(client.user)
        return client

    return client_for


@pytest.fixture
def client(visit, analysed):
    return visit(analysed)


@pytest.fixture
def charts():
    """`charts(response)` has the page's charts by name."""

    def read(response):
        assert response.status_code == 200
        found = re.findall(r'<script type="application/json">(.*?)</script>', response.text)
        return {chart["name"]: chart for chart in map(json.loads, found)}

    return read


@contextmanager
def running(news):
    """A real server on a free port, with its job runner."""
    listener = listen("127.0.0.1", 0)
    server = create_server(create_application(news), listener, news.settings.max_upload_bytes)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        with news.background_jobs():
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.task_dispatcher.shutdown()
        # Only the server's own thread may close its sockets; its loop ends when none is left.
        server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
        thread.join()


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not executable:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    # A busy machine can take longer than the default five seconds to draw a page.
    expect.set_options(timeout=30_000)
    # This blocks every other host. Intercepting requests instead would turn the cache off.
    options = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    # Without a graphics card, drawing pages through an imitated one costs more than the tests. The map still needs it.
    options += ["--disable-gpu", "--enable-unsafe-swiftshader"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=options) as chromium,
    ):
        yield chromium


@pytest.fixture
def open_app(browser, analysed):
    """`open_app(news)` is a tab signed in as the administrator. A console error or an outside request fails the test.

    The home is the one of `analysed`; `analysed.switch(name)` gives an empty corpus in it.
    """
    from newsglass.store.accounts.credentials import issue_link
    from newsglass.store.accounts.users import first_administrator

    problems = []

    def watch(address, request):
        if not request.url.removeprefix("blob:").startswith((f"{address}/", "data:")):
            problems.append(f"outside request: {request.url}")

    def open_tab(news, **options):
        address = stack.enter_context(running(news))
        context = stack.enter_context(browser.new_context(base_url=address, **options))
        context.on("request", lambda request: watch(address, request))
        context.set_default_timeout(120_000)
        tab = context.new_page()
        tab.on("console", lambda message: message.type == "error" and problems.append(message.text))
        tab.on("pageerror", lambda error: problems.append(str(error)))
        tab.goto(issue_link(first_administrator()))
        return tab

    with ExitStack() as stack:
        yield open_tab
    assert problems == []
