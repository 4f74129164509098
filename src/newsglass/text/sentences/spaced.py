"""Sentences in languages that put spaces between words."""

import re
from collections.abc import Iterator

from newsglass.text.sentences.dots import ends_at_dot
from newsglass.text.sentences.habits import Habits, is_capitalised, is_small
from newsglass.text.sentences.lines import Span

_REACH = 120
_CANDIDATE = re.compile(
    r"([.!?…।؟۔։።][.!?…]*+(?: \.(?!\w))*+)"
    # Closing quotes and brackets, footnotes and emoji stay with the sentence.
    r"((?:[\"'”’»“‘«)\]](?!(?<=[«“‘])\w)| [»”\"“](?!\S)| ?\[\d{1,3}\]| ?[☀-➿\U0001f300-\U0001faff\ufe0f\u200d])*+)"
    r"(?=(\s*+)((?:[^\w\s.!?…]{1,4}\s?){0,2})([^\W_]{0,30})(\.?))"
)
_CAPITAL = re.compile(r"[A-ZÄÖÜА-ЯЁІӘҒҚҢӨҰҮ](?<=[a-zß-ÿа-яёіәғқңөұүһ] .)\w*")
# In Kazakh the speaker may follow the verb: "…, – деп хабарлады министрлік".
_ATTRIBUTION = re.compile(r"(?:\bдеп|[,»”\"] ?[-–—])(?: \w+){1,2}$")
_ADDRESS = re.compile(r"[@/\\=]|www\.")
_BRAND = re.compile(r"(?:Яндекс\w*|[«\"][А-ЯA-Z]\w*)$")
_SPEAKER = re.compile(r"«[^«»]*[,!?…]\s[-–—]\s[а-яәғқңөұүі][^«»]*$")
_OPEN_BRACKET = re.compile(r"\([^()]{0,60}$")
_CLOSES_BRACKET = re.compile(r"[^()]{0,60}\)")
_OPEN_TITLE = re.compile(r"[\w,] «[^«»]{0,40}$")
_CLOSES_TITLE = re.compile(r"[^«»]{0,40}»")


def cuts(text: str, start: int, end: int, habits: Habits) -> Iterator[Span]:
    """The end of each sentence in one line but the last, with the start of the next."""
    for stop in _unmarked_ends(text, start, end, habits):
        yield from _marked_cuts(text, start, stop, habits)
        start = stop + 1
        yield stop, start
    yield from _marked_cuts(text, start, end, habits)


def _unmarked_ends(text: str, start: int, end: int, habits: Habits) -> Iterator[int]:
    """Where a headline or a caption runs into the next sentence, because its line break was lost."""
    for found in _CAPITAL.finditer(text, start + 1, end):
        if habits.sure_closers or found[0].lower() in habits.openers:
            at = found.start() - 1
            before = text[max(start, at - _REACH) : at]
            if _ends_unmarked(before, found[0], text[found.end() : found.end() + 1], habits):
                yield at


def _ends_unmarked(before: str, following: str, after: str, habits: Habits) -> bool:
    *earlier, last = before.rsplit(" ", 2)
    if len(earlier) < 2 or len(last) < 4:
        return False
    if last in habits.sure_closers and not _ATTRIBUTION.search(before):
        return True
    if following[1:2].isupper() or after not in ((" ", ",") if len(following) > 1 else (" ",)):
        return False
    if last in habits.closers:
        return following.lower() in habits.openers
    # English Headlines Give Every Word a Capital.
    return following.lower() in habits.sure_openers and (last.islower() or not last.isascii() or habits.dotted_ordinals)


def _marked_cuts(text: str, start: int, end: int, habits: Habits) -> Iterator[Span]:
    for found in _CANDIDATE.finditer(text, start, end):
        mark, closers, gap, openers, following, dot = found.groups()
        if not following or openers.startswith((",", ";", ":", ")", "]")):
            continue
        at = found.start()
        before = text[max(start, at - _REACH) : at]
        if len(following) == 1 and following.isupper():
            following += dot
        if not gap and not _has_lost_space(
            before, closers + openers, following, text[found.end(6) : found.end(6) + 1], habits
        ):
            continue
        if ("«" in before or "(" in before) and not closers and _is_enclosed(before, openers, text, found.end()):
            continue
        if ends_at_dot(before, following, habits) if mark == "." else _ends_at(mark, before, following):
            start = found.end(3)
            yield found.end(), start


def _ends_at(mark: str, before: str, following: str) -> bool:
    """Judge a question mark, an exclamation mark or an ellipsis."""
    if not before.strip('"«„“([ ') or before.endswith(("(", "[", "Yahoo")):
        return False
    if is_small(following):
        return False
    return mark.strip(".… ") != "" or following[0].isupper()


def _has_lost_space(before: str, between: str, following: str, after: str, habits: Habits) -> bool:
    """Tell "наступил.Тротуар" from "Mail.Ru", "3.5" and "Jane.Doe@example.com"."""
    last = before.rpartition(" ")[2]
    if not following[0].isupper() or (following.endswith(".") and not last[-2:].islower()):
        return False
    if (
        after in ("@", "/", "(", "_")
        or _ADDRESS.search(last)
        or _BRAND.search(last)
        or following.lower() in ("ru", "ру")
    ):
        return False
    if between or not following.isascii():
        return len(last) > 1 and not (last[-1].isascii() and last[-1].isalpha() and following.isupper())
    return len(last) > 1 and (
        is_capitalised(following, habits.openers) or (last.islower() and last.isalpha() and following.istitle())
    )


def _is_enclosed(before: str, openers: str, text: str, at: int) -> bool:
    """Inside a short aside or a title, or between a speaker's name and the rest of the speech."""
    if openers.startswith(("-", "–", "—")) and _SPEAKER.search(before):
        return True
    return bool(
        (_OPEN_BRACKET.search(before) and _CLOSES_BRACKET.match(text, at))
        or (_OPEN_TITLE.search(before) and _CLOSES_TITLE.match(text, at))
    )
