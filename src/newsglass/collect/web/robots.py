"""robots.txt, by RFC 9309."""

import re

from protego import Protego

from newsglass.collect.web.exchange import Response
from newsglass.collect.web.urls import absolute

AGENT = "Newsglass"
DISALLOWED = "The site's robots.txt does not allow it."

_AGENT_LINE = re.compile(r"(?i)(user[- ]?agent[ \t]*:[ \t]*)([\w-]+)[^\s#]*")
# The rules are read again after a day, which a longer delay would prevent.
_MAX_DELAY = 86_400


class Robots:
    def __init__(self, text: str) -> None:
        self._rules = Protego.parse(_AGENT_LINE.sub(_exact_agent, text))
        self.delay = min(self._rules.crawl_delay(AGENT) or 0.0, _MAX_DELAY)

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, AGENT)

    def sitemaps(self, base: str) -> list[str]:
        return [url for link in self._rules.sitemaps if (url := absolute(link, base))]


def _exact_agent(line: re.Match[str]) -> str:
    """Protego would take a group for `news` as ours, and not one for `Newsglass/1.0`."""
    return line[1] + (AGENT if line[2].lower() == AGENT.lower() else "other")


def robots_text(response: Response, max_bytes: int) -> str | None:
    """The rules in force: empty if the site has none, and None if they cannot be known, so nothing may be fetched."""
    if response.may_pass or response.fault == "refused":
        return None
    # A rule that the limit cuts in two would allow or forbid the wrong paths.
    body = response.body if len(response.body) < max_bytes else response.body.rpartition(b"\n")[0]
    return body.decode("utf-8-sig", "replace").replace("\0", "")


def unknown_rules(response: Response) -> str:
    return (
        f"Its robots.txt cannot be read, so the site is left alone. {response.problem}"
        if response.status
        else response.problem
    )
