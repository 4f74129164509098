"""The commands that end in the web app: `run`, `demo` and `serve`; and `background`, which is its other half."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli import following, loading
from newsglass.cli.context import workspace
from newsglass.cli.options import Encoding
from newsglass.cli.output import progress_bar, show

if TYPE_CHECKING:
    from newsglass.workspace import Workspace

app = typer.Typer()

Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on.")]
Browser = Annotated[bool, typer.Option(help="Open the web app in a browser, when run from a terminal.")]
_LOOPBACK = "127.0.0.1"
_PORT = 8000


@app.command()
def run(
    ctx: typer.Context,
    inputs: Annotated[list[str] | None, typer.Argument(metavar="[INPUT]...", help="Files, folders or URLs.")] = None,
    columns: loading.Columns = None,
    encoding: Encoding = None,
    day_first: loading.DayFirst = None,
    source: loading.Source = None,
    language: loading.Language = None,
    topics: loading.Topics = None,
    host: Host = _LOOPBACK,
    port: Port = _PORT,
    browser: Browser = True,
) -> None:
    """Import files and follow URLs, analyse and serve."""
    news = workspace(ctx)
    followed = [given for given in inputs or [] if _is_to_follow(given)]
    if followed:
        show(news.follow(*followed, name=source))
    if files := [Path(given) for given in inputs or [] if given not in followed]:
        options = {"encoding": encoding, "day_first": day_first, "source": source, "language": language}
        loading.show_import(loading.run_import(news, files, columns, options))
    if followed and (state := news.crawl_status().state) != "on":
        news.control_crawl("resume" if state == "paused" else "start")
    if followed and topics:
        # A number of topics can be chosen only for documents that are there.
        following.run_crawl(news)
    if files or topics or not followed:
        loading.run_analysis(news, topics)
    if followed:
        show("Articles are fetched and analysed while Newsglass runs. The Sources page shows how that is going.")
    _serve(news, host, port, browser)


@app.command()
def demo(ctx: typer.Context, host: Host = _LOOPBACK, port: Port = _PORT, browser: Browser = True) -> None:
    """The same on a sample, in a corpus named demo."""
    news = workspace(ctx).switch("demo")
    with progress_bar() as progress:
        summary = news.import_sample(progress)
    loading.show_import(summary)
    loading.run_analysis(news)
    _serve(news, host, port, browser)


@app.command()
def serve(
    ctx: typer.Context,
    host: Host = _LOOPBACK,
    port: Port = _PORT,
    processes: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="Serve from this many processes, with Gunicorn.")
    ] = None,
    background: Annotated[bool, typer.Option(help="Also do the work of `newsglass background`.")] = True,
) -> None:
    """Serve the web app, crawl the followed sources, and analyse what arrives."""
    from newsglass.web import server

    server.serve(_for_serving(workspace(ctx)), host, port, show, processes=processes, background=background)


@app.command()
def background(ctx: typer.Context) -> None:
    """Run jobs, schedules, crawls and alerts, without the web app."""
    from newsglass.web.server import work

    work(_for_serving(workspace(ctx)), show)


def _is_to_follow(given: str) -> bool:
    return "://" in given or given.lower().endswith(".opml") or (given.startswith("www.") and not Path(given).exists())


def _serve(news: "Workspace", host: str, port: int, browser: bool) -> None:
    from newsglass.web.server import serve

    serve(_for_serving(news), host, port, announce=show, open_browser=browser and sys.stdout.isatty())


def _for_serving(news: "Workspace") -> "Workspace":
    from newsglass.jobs.logs import log_to_stderr
    from newsglass.store.database import forbid_blocking_in_event_loops

    forbid_blocking_in_event_loops()
    log_to_stderr(news.settings)
    return news
