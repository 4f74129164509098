"""Does the main job as a user would, with an installed command: `python main_job.py PATH/TO/newsglass`."""

import re
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
from pathlib import Path

from corpus import articles, write_jsonl


def explore(link):
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor, urllib.request.ProxyHandler({}))

    def get(address):
        return browser.open(urllib.parse.urljoin(link, address), timeout=60).read().decode(errors="replace")

    get(link)
    overview = get("/")
    assert "north.example" in overview
    assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', overview)
    assert len(assets) >= 3
    assert all(get(asset) for asset in assets)
    assert "<mark>" in get("/search?" + urllib.parse.urlencode({"q": "паводками"}))


with tempfile.TemporaryDirectory() as folder:
    file = write_jsonl(Path(folder, "articles.jsonl"), articles(60) + articles(60, "ru"))
    line = [sys.argv[1], "--home", Path(folder, "home"), "run", file, "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            explore(next(found[0] for text in server.stdout if (found := re.search(r"http://\S+/\S{20,}", text))))
        finally:
            server.terminate()
print("The main job works with", sys.argv[1])
