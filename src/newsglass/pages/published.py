"""When a page was published. Only a date that the page or its address writes in full counts."""

import re
from collections.abc import Iterator
from datetime import date, datetime

import numpy as np

from newsglass.pages import scanning as s
from newsglass.pages.alphabet import DIGIT
from newsglass.pages.blocks import Verdicts
from newsglass.pages.declared import Declared
from newsglass.pages.hints import markup_bits, word_bits
from newsglass.pages.layout import Layout
from newsglass.text.dates import read_as_written
from newsglass.text.days import DayOrder, month_number

_FIRST_METAS = ("article:published_time", "datepublished", "og:article:published_time", "og:published_time")
_PUBLISHED_META = re.compile(
    r"pub\w{0,30}[-_.: ]?(?:date|time)|(?:date|first)[-_.]?pub"
    r"|published|issued|created|(?:creation|release|reg)[-_]?date"
)
_DATE_META = re.compile(r"(?:^|[.:_-])(?:(?:post|article|display|sort|story|content|p)?[-_]?date(?:time)?|timestamp)$")
_MODIFIED_META = re.compile(r"modified|updated")
# Each starts with plain letters, which makes the search through a whole page quick.
_VALUE = r"""(?:\\?["']|&quot;)?\s*[:=]\s*(?:\\?["']|&quot;)?(\w[\w:.,+/ -]{7,39})"""
_IN_SCRIPT = (
    re.compile(r"ub(?:lished(?:[_-]?(?i:at|on|date|time))?|(?:lish|lication)?[_-]?(?i:date|time))" + _VALUE),
    re.compile(r"ate(?:Created|_published)" + _VALUE),
    re.compile(r"ost[_-]?[Dd]ate" + _VALUE),
)
_IN_ADDRESS = re.compile(
    r"[/_=-]((?:199|20\d)\d)(?:[/_-](\d\d?|[a-z]{3})[/_-](\d\d?)|[/-]?(\d\d)/?(\d\d)(?:\d{4}|\d{6})?)(?=[/_.&?-]|$)"
)
_IN_ID = re.compile(r"(?<!\d)20[0-3]\d[01]\d[0-3]\d")
_TIME_TAG = re.compile(r"<time [^>]*>")
_IN_TAG = re.compile(r' (?:datetime|content|title|data-[\w-]{0,40}(?:date|time|published)[\w-]{0,40})="([^"]{8,40})"')
_WRITTEN = re.compile(
    r"""(?x)(?<![\d./])(?:
        (?P<digits>(?:19|20)\d\d\ ?[-./年년]\ ?\d\d?\ ?[-./月월]\ ?\d\d?(?!\d)[日일]?
          |\d\d?(?P<mark>[-./])\ ?\d\d?(?P=mark)\ ?(?:19|20)\d\d
          |\d\d?(?:\.\d\d\.|/\d\d?/)\d\d(?![\d/]|\.\d)|(?:令和|平成)\w\d?年\d\d?月\d\d?日)
        |(?P<day>\d\d?)(?:st|nd|rd|th|er|\.|º)?[\s-]*(?:de\ |of\ )?
          (?P<month>[^\W\d]{3,12})[.,]*[\s-]*(?:del?\ )?(?P<year>(?:19|20)\d\d)
        |\b(?P<month2>[^\W\d]{3,12})\.?\ ?(?P<day2>\d\d?)(?:st|nd|rd|th|\.)?(?:,\ ?|\ )(?P<year2>(?:19|20)\d\d)
        |(?P<year3>20\d\d)\ (?:жылғы\ |ж\.\ )?(?P<day3>\d\d?)\ (?P<month3>[^\W\d]{3,12})
    )"""
)
_CLOCK = re.compile(
    r"(?:[\s,|·•/–-]|at|um|à|в|г\.|года|\(\w\)){0,8}"
    r"(\d\d?:\d\d(?::\d\d)?(?: ?[AaPp]\.?[Mm]\b\.?)?(?: ?[+-]\d\d:?\d\d| (?:[A-Z]{1,4}[TZ]|UTC|МСК)\b)?)"
)
_RUN_TOGETHER = re.compile(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=20\d\d)(?=\d\d?:\d\d)")
_DATELINE = re.compile(r".{0,70}?(?:19|20)\d\d(?=\)|\s*(?:[/(:–—]|- |--))")
_CHANGED = re.compile(r"(?i)updat|modif|aktualis|geändert|bearbeitet|обновл|жаңарт|mis à jour|actualiz|更新")
_NOT_PUBLICATION = re.compile(
    r"(?i)expir|valid|deadline|until|gültig|verfügbar|retrieved|abgerufen|\bevent|startdate|enddate"
)
_DATED, _ELSEWHERE = markup_bits("meta", "byline"), markup_bits("comments", "related", "sidebar", "teaser", "caption")
_SHORT, _MAX_CANDIDATES = 220, 60


def find_published(
    html: str, url: str | None, declared: Declared, layout: Layout, verdicts: Verdicts, language: str | None
) -> date | None:
    """A time keeps the page's own offset, and is naive when the page names none."""
    is_american = language == "en" and not re.search(
        r"(?i)[-_](?:gb|uk|au|nz|in|ie|za)", declared.language + "".join(declared.meta("og:locale"))
    )
    order = DayOrder(other=not is_american)

    def read(texts: list[str]) -> list[date]:
        return [moment for text in texts if (moment := _read(text, order))]

    def metas(names: re.Pattern[str]) -> list[str]:
        return [values[0] for name, values in declared.metas.items() if names.search(name) and "expir" not in name]

    # Where microdata dates several things, the first need not be the page's own.
    firsts = [declared.meta(name)[0] for name in _FIRST_METAS if 0 < len(set(declared.meta(name))) < 3]
    stated = read([*declared.linked("datePublished")[:1], *firsts]) or read(
        [*metas(_PUBLISHED_META), *declared.linked("dateCreated")[:1]]
    )
    if stated:
        return _most_exact(stated)
    shown = _shown(layout, verdicts, order)
    addressed = [day for address in (url, *declared.meta("og:url")) if address and (day := _from_address(address))]
    near = [moment for score, moment in shown if score > 0]
    if addressed:
        # A story filed late in the evening may show the next day.
        return _most_exact([*(m for m in near if abs((_day(m) - addressed[0]).days) <= 1), *addressed])

    def weaker() -> Iterator[list[date]]:
        yield near
        yield read(metas(_DATE_META))
        yield from (read(pattern.findall(html)[:1]) for pattern in _IN_SCRIPT)
        yield [moment for score, moment in shown if score > -4]
        yield read(_IN_ID.findall(url or "")[:1])
        yield _in_dateline(layout, verdicts, order)
        # A script fills in such an element, so it has no text and is in no block.
        empty = (tag[0] for tag in _TIME_TAG.finditer(layout.markup) if layout.markup.startswith("</", tag.end()))
        yield read([value for tag in empty if not _NOT_PUBLICATION.search(tag) for value in _IN_TAG.findall(tag)][:1])
        yield read([*declared.linked("uploadDate"), *metas(_MODIFIED_META), *declared.linked("dateModified")])
        # However far from the text it stands, a date is the page's if there is no other.
        yield [moment for _, moment in shown] if len({_day(moment) for _, moment in shown}) == 1 else []

    return next(map(_most_exact, filter(None, weaker())), None)


def _in_dateline(layout: Layout, verdicts: Verdicts, order: DayOrder) -> list[date]:
    """As in "ALMATY, March 5, 2024 /Newswire/ - The company…"."""
    openings = (_DATELINE.match(layout.texts[at]) for at in np.flatnonzero(verdicts.content)[:4])
    return [moment for opening in openings if opening for _, moment in _written(opening[0], order)]


def _shown(layout: Layout, verdicts: Verdicts, order: DayOrder) -> list[tuple[float, date]]:
    """The dates in short blocks, the likeliest first: one marked as a date, next to the headline or the text's ends."""
    blocks, elements = layout.blocks, layout.elements
    if not len(blocks):
        return []
    places, content = np.arange(len(blocks)), np.flatnonzero(verdicts.content & (layout.sizes > 60))
    shown = verdicts.headline.blocks
    start = content[0] if len(content) else shown.start
    title = shown.start if shown and shown.start <= start + 3 else start
    end = content[-1] if len(content) else start
    scores = np.maximum.reduce(
        [
            3 - 0.9 * np.log1p(np.abs(places - title)) - 0.25 * np.maximum(title - places - 1, 0),
            2.4 - 0.9 * np.log1p(np.abs(places - start)) - 0.25 * np.maximum(title - places - 1, 0),
            1.2 - 0.9 * np.log1p(np.abs(places - end)),
        ]
    )
    scores[title + 1 : start] = np.maximum(scores[title + 1 : start], 0.5)
    scores -= 2.5 * ((verdicts.hints & _ELSEWHERE) > 0) + 1.0 * ((places > start + 1) & (places < end - 1))
    # "This entry was posted on … and filed under …" is long, and reads like a sentence of the story.
    posted = (layout.block_hints & word_bits("posted")) > 0
    sizes = np.where(posted, layout.sizes / 3, layout.sizes)
    scores += posted - sizes / 100
    found = []
    timed = np.flatnonzero((elements[:, s.TAG] == s.TAG_IDS["time"]) | ((layout.element_hints & _DATED) > 0))
    timed = timed[elements[timed, s.END] - elements[timed, s.FIRST] <= 3]
    marked = np.zeros(len(blocks) + 2, bool)
    for element in timed[np.argsort(-scores[elements[timed, s.FIRST]], kind="stable")][:_MAX_CANDIDATES]:
        first, tag = elements[element, s.FIRST], layout.opening_tag(element)
        if _NOT_PUBLICATION.search(tag):
            scores[first] = -9
        marked[first : elements[element, s.END]] = True
        moment = next(filter(None, (_read(value, order) for value in _IN_TAG.findall(tag))), None)
        if moment and not _NOT_PUBLICATION.search(layout.texts[first]) and scores[first] > -9:
            is_change = _CHANGED.search(tag) or _CHANGED.match(layout.texts[first])
            found.append(
                (scores[first] + 1.6 + (1.5 if "publish" in tag.lower() else -1.2 if is_change else 0), moment)
            )
    scores += 1.5 * marked[:-2]
    worth = np.flatnonzero((blocks[:, s.CHARACTERS + DIGIT] >= 5) & (sizes < _SHORT) & (scores > -4))
    for block in worth[np.argsort(-scores[worth], kind="stable")][:_MAX_CANDIDATES]:
        text = _RUN_TOGETHER.sub(" ", layout.texts[block])
        if block not in shown and not _NOT_PUBLICATION.search(text):
            is_sentence = verdicts.content[block] and text.endswith((".", "。")) and sizes[block] > 50
            for at, moment in () if is_sentence else _written(text, order):
                found.append((scores[block] - 2.5 * bool(_CHANGED.search(text[max(at - 30, 0) : at])), moment))
    return sorted(found, key=lambda pair: -pair[0])


def _written(text: str, order: DayOrder) -> Iterator[tuple[int, date]]:
    at = 0
    while match := _WRITTEN.search(text, at):
        day, at = match["digits"], match.start() + 1
        if not day:
            number, month, year = (
                match[name] or match[f"{name}2"] or match[f"{name}3"] for name in ("day", "month", "year")
            )
            if not month_number(month):
                continue
            day = f"{year}-{month_number(month)}-{number}"
        day, clock = re.sub("[년월]", "-", day), _CLOCK.match(text, match.end())
        usual = DayOrder() if match["mark"] == "-" else order
        for way in (usual, DayOrder(not usual.dotted, not usual.other)):
            if moment := (clock and read_as_written(f"{day} {clock[1]}", way)) or read_as_written(day, way):
                yield match.start(), moment
                at = match.end()
                break


def _read(text: str, order: DayOrder) -> date | None:
    is_plain = not re.search(r"[^\W\d]{3}", text) and not re.fullmatch(r"\d{1,7}", text)
    moment = (read_as_written(text, order) if is_plain else None) or next(
        (m for _, m in _written(text[:80], order)), None
    )
    if moment is None and "T" not in text[:12] and len(text) < 40 and re.search(r"\d\d:\d\d:\d\d .*\d{4}$", text):
        moment = read_as_written(text, order)
    # Unset fields are written as the first moment of Unix time.
    return moment if moment and _day(moment) not in (date(1969, 12, 31), date(1970, 1, 1)) else None


def _from_address(url: str) -> date | None:
    for parts in _IN_ADDRESS.findall(url):
        year, month, day = filter(None, parts)
        if moment := read_as_written(f"{year}-{month if month.isdigit() else month_number(month)}-{day}", DayOrder()):
            return moment
    return None


def _most_exact(moments: list[date]) -> date:
    """The first, in the form that tells most: with a time, and in the publisher's zone rather than in UTC."""
    first = moments[0]
    if isinstance(first, datetime) and first.tzinfo:
        return next((m for m in moments if isinstance(m, datetime) and m.utcoffset() and m == first), first)
    timed = [m for m in moments if isinstance(m, datetime) and m.date() == _day(first)]
    return next((m for m in timed if m.tzinfo), timed[0] if timed else first)


def _day(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
