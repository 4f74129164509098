"""A news site on a loopback address, which records every request."""

import gzip
import hashlib
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.corpus import articles

HTML = "text/html; charset=utf-8"


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    content_type: str = HTML
    headers: dict = field(default_factory=dict)
    seconds: float = 0


@dataclass
class Visit:
    path: str
    headers: Message
    started: float
    ended: float = 0
    status: int = 0


def page(title, text, head="", after=""):
    paragraphs = "".join(f"<p>{escape(part)}</p>" for part in text.split("\n"))
    return f"""<!doctype html><html><head><title>{escape(title)}</title>{head}</head><body>
        <nav><a href="/">Home</a></nav><article><h1>{escape(title)}</h1>{paragraphs}</article>{after}</body></html>"""


def listing(teasers, head="", after=""):
    cards = "".join(
        f'<div><h2><a href="{path}">{title}</a></h2><p>A few words on what the story is about, in brief.</p></div>'
        for path, title in teasers.items()
    )
    return f"<!doctype html><html><head><title>News</title>{head}</head><body><h1>News</h1>{cards}{after}</body></html>"


def rss(*items, home=""):
    """Each item is a dict of its elements."""
    entries = "".join(
        "<item>" + "".join(f"<{tag}>{escape(value)}</{tag.split()[0]}>" for tag, value in item.items()) + "</item>"
        for item in items
    )
    channel = f"<title>News</title><link>{home}</link>{entries}"
    return Reply(f'<?xml version="1.0"?><rss version="2.0"><channel>{channel}</channel></rss>', 200, "text/xml")


def sitemap(dates, index=False, zipped=False):
    root, entry = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    entries = "".join(f"<{entry}><loc>{url}</loc><lastmod>{day}</lastmod></{entry}>" for url, day in dates.items())
    xml = f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'.encode()
    return Reply(gzip.compress(xml, mtime=0) if zipped else xml, content_type="application/octet-stream")


def redirect(target):
    return Reply(status=301, headers={"Location": target})


class Site(dict):
    """Path → a page, a reply, or a list of replies to give in turn. Anything else is a 404."""

    def __init__(self, address, tls=None):
        self.visits = []
        self.on_visit = lambda: None
        self._server = ThreadingHTTPServer((address, 0), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://{address}:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def paths(self):
        return [visit.path for visit in self.visits]

    def publish(self, number, path=None, **options):
        """Put up an article, and return it as an item for a feed."""
        story, path = articles(1, start=number)[0], path or f"/news/{10_000 + number}"
        title = f"{story['title']} {number}"
        self[path] = page(title, story["text"], **options)
        return {"title": title, "link": self.url + path}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        visit = Visit(self.path, self.headers, time.time())
        site.visits.append(visit)
        site.on_visit()
        reply = site.get(self.path) or site.get(self.path.partition("?")[0]) or Reply(status=404)
        if isinstance(reply, list):
            reply = reply.pop(0) if reply[1:] else reply[0]
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        time.sleep(reply.seconds)
        visit.status = 304 if reply.status == 200 and self.headers["If-None-Match"] == etag else reply.status
        body = b"" if visit.status == 304 else body
        visit.ended = time.time()
        self.send_response(visit.status)
        headers = {"Content-Type": reply.content_type, "Content-Length": len(body), "ETag": etag} | reply.headers
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_CONNECT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass
