"""Serves real pages from 50 loopback hosts, each with a sitemap: `crawl_hosts.py DATA`. Prints the port.

/speed.xml lists a host's share of the pages, which come after 100 ms. /many.xml lists 2,000 addresses that answer at
once, of which one in a hundred is a real page and the others are gone.
"""

import asyncio
import gzip
import re
import socket
import sys
from pathlib import Path

from aiohttp import web

HOSTS = [f"127.0.0.{number}" for number in range(1, 51)]
LATENCY = 0.1
REAL_ONE_IN = 100
_REFRESH = re.compile(rb"(?i)http-equiv\s*=\s*\W?refresh")


def application(pages):
    async def sitemap(request):
        host, kind = HOSTS.index(request.url.host), request.match_info["kind"]
        numbers = range(host, min(int(request.query["n"]), len(pages) if kind == "speed" else 10**9), len(HOSTS))
        entries = "".join(f"<url><loc>{request.url.origin()}/{kind}/{number}</loc></url>" for number in numbers)
        xml = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
        return web.Response(text=xml, content_type="text/xml")

    async def page(request):
        number = int(request.match_info["number"])
        if request.match_info["kind"] == "speed":
            await asyncio.sleep(LATENCY)
        elif number // len(HOSTS) % REAL_ONE_IN:
            raise web.HTTPGone
        body = pages[number % len(pages)]
        return web.Response(body=body, content_type="text/html", headers={"Content-Encoding": "gzip"})

    app = web.Application()
    app.add_routes([web.get("/{kind}.xml", sitemap), web.get(r"/{kind:speed|many}/{number:\d+}", page)])
    return app


def main():
    files = sorted(Path(sys.argv[1]).glob("pages/*/html/*.html.gz"), key=lambda file: file.name[::-1])
    # A page that sends its reader elsewhere would lead a crawler off this machine.
    pages = [body for file in files if not _REFRESH.search(gzip.decompress(body := file.read_bytes()))]
    sockets = [socket.create_server((HOSTS[0], 0))]
    port = sockets[0].getsockname()[1]
    sockets += [socket.create_server((host, port)) for host in HOSTS[1:]]
    print(port, flush=True)
    web.run_app(application(pages), sock=sockets, print=None, access_log=None)


if __name__ == "__main__":
    main()
