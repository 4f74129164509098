"""Lines that a site puts into article after article, such as an appeal, which one page does not give away."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

_REMEMBERED_PAGES, _REMEMBERED_LINES, _LEARNED_LINES = 30, 60, 1_000
# A running story repeats its background in a few articles, but hardly in a third of all that a site prints.
_LEAST_PAGES, _LEAST_SHARE = 5, 1 / 3


@dataclass(slots=True)
class Boilerplate:
    """Lines are known by their marks. `recent` has a list for each recent article: its title, then its lines."""

    recent: list[list[int]] = field(default_factory=list)
    learned: list[int] = field(default_factory=list)

    def learn(self, title: str, text: str) -> None:
        lines, half = text.split("\n"), _REMEMBERED_LINES // 2
        sizes = {_mark(line): len(line) for line in (*lines[:half], *lines[-half:])}
        name = _mark(title or text)
        # Another version of a remembered article is no evidence.
        for page in self.recent:
            if page[0] == name or sum(map(sizes.__getitem__, sizes.keys() & page)) > 0.8 * sum(sizes.values()):
                return
        self.recent = [*self.recent[1 - _REMEMBERED_PAGES :], [name, *sizes]]
        counts = Counter(mark for page in self.recent for mark in sizes.keys() & page)
        least = max(_LEAST_PAGES, _LEAST_SHARE * len(self.recent))
        found = [mark for mark, count in counts.items() if count >= least]
        self.learned = list(dict.fromkeys([*self.learned, *found]))[-_LEARNED_LINES:]

    def among(self, lines: Sequence[str]) -> set[str]:
        """Those of an article's lines to leave out. They are never all of them."""
        learned = set(self.learned)
        found = {line for line in lines if _mark(line) in learned} if learned else set()
        return found if len(found) < len(set(lines)) else set()

    def removed_from(self, text: str) -> str:
        lines = text.split("\n")
        unwanted = self.among(lines)
        return "\n".join(line for line in lines if line not in unwanted)


def _mark(line: str) -> int:
    """Stored, so it must never change."""
    return int.from_bytes(hashlib.blake2b(line.encode(), digest_size=5).digest())
