"""Line breaks and list items, which end a sentence whatever its last mark."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

Span = tuple[int, int]

_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_RETURN = "\r"
_NARROWEST, _WIDEST = 30, 140
_RUNS_ON = re.compile(r"\n(?:(?<=[\w,]\n)|(?<=[\w,][ \r]\n))[a-zß-ÿа-яёіәғқңөұү](?![.)])")
_PUNCTUATED = re.compile(r"[.!?][\"'”’»]?(?:\s+\W?[^\Wa-zа-я]|\s*$)")
_NEW_BLOCK = re.compile(r"\s|$|[-–—*•] |\d{1,2}[.)] ")
_ITEM = re.compile(r"([•⁃▪●] ?)?(?:(\d{1,2}|[a-h])(\.\)?|\)) )?")


def unwrap(text: str) -> str:
    """The text with plain spaces for no-break ones, and for line breaks that were put wherever a line was full.

    Its length is kept.
    """
    text = text.replace("\xa0", " ").replace("\u202f", " ")
    running_on = [found.start() for found in _RUNS_ON.finditer(text)]
    if not running_on or not _PUNCTUATED.search(text):
        return text
    widths = [width for at in running_on if _NARROWEST <= (width := at - text.rfind("\n", 0, at)) <= _WIDEST]
    lines = text.split("\n")
    if 4 * len(widths) < sum(len(line) >= _NARROWEST for line in lines[:-1]) or not widths:
        return text
    full = median(widths)
    for number, (line, following) in enumerate(pairwise(lines.copy())):
        # A line is full when the next word would hardly have fitted.
        is_full = 0.85 * full <= len(line) + len(following.partition(" ")[0]) and len(line) <= _WIDEST
        is_soft = (is_full or following[:1].islower()) and line.strip() and not _NEW_BLOCK.match(following)
        lines[number] = f"{line.replace(_RETURN, ' ')} " if is_soft else f"{line}\n"
    return "".join(lines)


def blocks(text: str) -> Iterator[Span]:
    """The lines without the space around them. One that holds a whole list gives each of its items."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        while (marker := _next_marker(text, start, end)) and (found := marker.search(text, start + 2, end)):
            yield start, start + len(text[start : found.start()].rstrip())
            start = found.start() + 1
        yield start, end


def _next_marker(text: str, start: int, end: int) -> re.Pattern[str] | None:
    if not (item := _ITEM.match(text, start, end)) or not item[0]:
        return None
    bullet, number, mark = item.groups()
    if bullet:
        return re.compile(f" {bullet[0]}")
    following = int(number) + 1 if number.isdigit() else chr(ord(number) + 1)
    # "1. Mai bis 2. Juni" is no list.
    return re.compile(rf" (?<!\b(?:bis|und|dem|den|zum|der) )(?<!\bam ){following}{re.escape(mark)} ")
