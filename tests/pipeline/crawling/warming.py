"""Importing this loads all that a crawl needs, so that processes forked afterwards start at once."""

import importlib
import tempfile

import newsglass
from tests.site import page

with tempfile.TemporaryDirectory() as folder, newsglass.open(folder):
    importlib.import_module("newsglass.pipeline.crawling.runs")
_ = newsglass.parse_page(page("A title", "A sentence of text."), "https://a.example/a").article
