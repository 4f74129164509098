"""The pages of the manual, and the examples in them."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {page.stem: page for page in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))}

_FENCED = re.compile(r"^(?: *<!-- not run: ([^\n]+) -->\n)? *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    why_not_run: str
    language: str
    text: str

    @property
    def lines(self):
        """Of a shell example."""
        return [line.strip() for line in self.text.replace("\\\n", "").splitlines() if line.strip()]


def source(page):
    return PAGES[page].read_text(encoding="utf-8")


def examples(page):
    return [Example(why, language, textwrap.dedent(text)) for why, language, text in _FENCED.findall(source(page))]


def prose(page):
    return _FENCED.sub("", source(page))


def code_spans(text):
    return re.findall(r"`([^`]+)`", text)


def rows(text):
    """The cells of every table row that begins with code."""
    found = (re.split(r"(?<!\\)\|", line)[1:-1] for line in text.splitlines() if line.startswith("| `"))
    return [[cell.strip().replace("\\|", "|") for cell in cells] for cells in found]
