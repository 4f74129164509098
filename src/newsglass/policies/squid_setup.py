"""The lines for `squid.conf`, and the page that Squid shows in place of a stopped one."""

import re
import sys
from pathlib import Path

from newsglass.errors import InputError

CONCURRENCY = 200

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>This page was stopped</title>
<body style="font: 1rem/1.5 system-ui, sans-serif; max-width: 36rem; margin: 15vh auto; padding: 0 1rem">
<h1>This page was stopped</h1>
<p>%O</p>
<p><a href="">Load the page again</a></p>
</body>
</html>
"""


def write_setup(folder: Path, home: Path, corpus: str) -> Path:
    """Returns the file for `squid.conf` to include."""
    folder = folder.expanduser().resolve()
    page, lines = folder / "newsglass.html", folder / "newsglass.conf"
    if re.search(r'[\s"\\#:]', str(folder)):
        raise InputError(f"Squid cannot read a page from {folder}. Choose a folder with a plainer name.")
    # Squid's user has no folder of its own for compiled code.
    command = ["/usr/bin/env", f"XDG_CACHE_HOME={home / 'cache'}", sys.executable, "-P", "-m", "newsglass"]
    command += ["--home", str(home), "--corpus", corpus, "policy", "squid"]
    options = (
        f"ttl=0 negative_ttl=0 cache=0 concurrency={CONCURRENCY} children-max=1 children-startup=1 queue-size=5000"
    )
    folder.mkdir(parents=True, exist_ok=True)
    if not page.exists():
        page.write_text(_PAGE, encoding="utf-8")
    lines.write_text(
        f"external_acl_type newsglass {options} \\\n"
        "    %#>rm %#>ru %#un %#>a %#{Accept}>h %#DATA \\\n"
        f"    {' '.join(map(_argument, command))}\n"
        "acl newsglass external newsglass\n"
        "# Squid looks for the page below its own folder of error pages, hence the way up.\n"
        f"deny_info {'../' * 8}..{page} newsglass\n"
        "http_access deny !newsglass\n",
        encoding="utf-8",
    )
    return lines


def _argument(text: str) -> str:
    return text if re.fullmatch(r"[\w/=.+-]+", text) else '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
