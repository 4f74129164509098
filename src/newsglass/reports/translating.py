"""Gives a message in the reader's language.

Messages are made in English, often by another process, and stored for readers of any language. So a message is
recognised by the fixed parts of its catalogue entry, and what stands between them is put into the translation:

    {0}               as it is
    {0:t}             translated, if the catalogue knows it
    {0:w}             translated; if the catalogue does not know it, the entry does not apply
    {0:r}             a name that users give; translated only if Newsglass gave it
    {0:p}             the name of a place
    {0:n}             a number; if it is not one, the entry does not apply
    {0:one|few|many}  the form that goes with that number
"""

import gzip
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache

import polib
from django.utils.dates import MONTHS_3
from django.utils.translation import get_language, npgettext, override, pgettext

from newsglass.reports.wording import counted, local_figures, moment
from newsglass.store.languages import CATALOGUES, SOURCE_LANGUAGE

PLACEHOLDER = re.compile(r"{(\w+)(?::([^{}]*))?}")
_NUMBER = re.compile(r"[<+−-]?\d[\d,.\xa0]*%?")
_COUNT = re.compile(r"(\d[\d,\xa0]{0,20}) (.+?)s?")
_DATE = re.compile(r"(?:(\d\d?) (\w{3}) – )?(\d\d?) (\w{3}) (\d{4})(, \d\d:\d\d)?")
# Between messages that were joined, from the loosest.
_JOINTS = [re.compile(joint) for joint in (r"(\n+ *)", "( · )", r"(?<=\.)( )(?=[A-Z“\d])", "(; )", "(, )", "( – )")]
_LONGEST = 10_000
_DEEPEST = 6
# A message may hold a user's text, which can be cut in very many ways.
_MOST_ATTEMPTS = 600


def translated(text: object) -> str:
    """Plain text, which is still to be escaped. What the catalogue does not know stays as it is."""
    text, language = "" if text is None else str(text), get_language() or SOURCE_LANGUAGE
    if language == SOURCE_LANGUAGE or len(text) > _LONGEST:
        return text
    return _Search(_catalogue(language)).find(text, _DEEPEST) or text


def ready_translated(text: str | None) -> str:
    """For a field that users fill in: only what Newsglass itself put there is translated."""
    return pgettext("ready-made", text) if text else ""


def place_translated(name: str | None) -> str:
    """For the gazetteer's name of a place, alone or in full. One that the language has no name for stays English."""
    return _places(get_language() or SOURCE_LANGUAGE).get(name or "", name or "")


@dataclass(frozen=True)
class _Pattern:
    fixed: Sequence[str]
    names: Sequence[str]
    translation: str
    longest: str

    def readings(self, text: str) -> Iterator[dict[str, str]]:
        """Cut from the left, then from the right. A regular expression could take very long over a user's text."""
        first, *inner, last = self.fixed
        if not (text.startswith(first) and text[len(first) :].endswith(last)):
            return
        middle = text[len(first) : len(text) - len(last)]
        if values := _cut(middle, inner):
            yield dict(zip(self.names, values, strict=True))
            mirrored = _cut(middle[::-1], [part[::-1] for part in reversed(inner)])
            if (others := [value[::-1] for value in reversed(mirrored)]) != values:
                yield dict(zip(self.names, others, strict=True))


def _cut(text: str, parts: Sequence[str]) -> list[str]:
    values = []
    for part in parts:
        value, met, text = text.partition(part) if part else ("", "-", text)
        if not met:
            return []
        values.append(value)
    return [*values, text]


@dataclass
class _Catalogue:
    whole: dict[str, str] = field(default_factory=dict)
    nouns: set[str] = field(default_factory=set)
    patterns: list[_Pattern] = field(default_factory=list)


@dataclass
class _Search:
    catalogue: _Catalogue
    attempts: int = 0

    def find(self, text: str, depth: int) -> str | None:
        if not depth or self.attempts > _MOST_ATTEMPTS or not re.search("[A-Za-z]", text):
            return None
        self.attempts += 1
        if text != (inner := text.strip()):
            found = self.find(inner, depth)
            return found and text.replace(inner, found)
        if "\n" not in text and (found := self._one(text, depth)):
            return found
        for joint in _JOINTS:
            if len(parts := joint.split(text)) > 1:
                # Between commas there may be names, so all the parts must be known.
                known = [part if at % 2 else self.find(part, depth - 1) for at, part in enumerate(parts)]
                if any(known[::2]) and (all(known) or joint in _JOINTS[:4]):
                    return "".join(new or old for new, old in zip(known, parts, strict=True))
        return None

    def _one(self, text: str, depth: int) -> str | None:
        if found := self._as_written(text, depth):
            return found
        if found := self._as_written(text[0].swapcase() + text[1:], min(depth, 3)):
            return (found[0].upper() if text[0].isupper() else found[0].lower()) + found[1:]
        found = self.find(text[:-1], depth - 1) if text.endswith(".") and ". " not in text else None
        return found and f"{found}."

    def _as_written(self, text: str, depth: int) -> str | None:
        if text in self.catalogue.whole:
            return self.catalogue.whole[text]
        if (count := _COUNT.fullmatch(text)) and count[2] in self.catalogue.nouns:
            return counted(int(re.sub(r"\D", "", count[1])), count[2])
        if days := _DATE.fullmatch(text):
            return _days(*days.groups())
        for pattern in [pattern for pattern in self.catalogue.patterns if pattern.longest in text]:
            for values in pattern.readings(text):
                if found := self._filled(pattern.translation, values, depth):
                    return found
        return None

    def _filled(self, translation: str, values: dict[str, str], depth: int) -> str | None:
        text, *parts = PLACEHOLDER.split(translation)
        for name, how, following in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            value = self._value(values[name], how, depth)
            if value is None:
                return None
            text += value + following
        return text

    def _value(self, value: str, how: str | None, depth: int) -> str | None:
        if not how:
            return value
        if how in ("r", "p"):
            return ready_translated(value) if how == "r" else place_translated(value)
        if how in ("t", "w"):
            found = self.find(value, depth - 1)
            return found or (value if how == "t" or not re.search("[A-Za-z]", value) else None)
        if not _NUMBER.fullmatch(value):
            return None
        if how == "n":
            is_english = re.fullmatch(r"\D?(\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?%?", value)
            return local_figures(value) if is_english else value
        return how.split("|")[int(npgettext("plural form", "0", "1", int(re.sub(r"\D", "", value)[-9:])))]


def _days(first_day: str | None, first_month: str, day: str, month: str, year: str, time: str | None) -> str | None:
    months = [name.title() for name in _english_months()]
    try:
        ends = [(first_day, first_month), (day, month)][first_day is None :]
        return " – ".join(moment(date(int(year), months.index(m) + 1, int(d or 0))) for d, m in ends) + (time or "")
    except ValueError:
        return None


@cache
def _english_months() -> list[str]:
    with override(SOURCE_LANGUAGE):
        return [str(name) for name in MONTHS_3.values()]


@cache
def _places(language: str) -> dict[str, str]:
    files = CATALOGUES.glob(f"{language}/places.tsv.gz")
    lines = (
        line.partition("\t") for file in files for line in gzip.decompress(file.read_bytes()).decode().splitlines()
    )
    return {english: local for english, _, local in lines}


@cache
def _catalogue(language: str) -> _Catalogue:
    catalogue = _Catalogue()
    for path in CATALOGUES.glob(f"{language}/LC_MESSAGES/django.mo"):
        for entry in polib.mofile(str(path)):
            parts = PLACEHOLDER.split(entry.msgid)
            if entry.msgid_plural:
                catalogue.nouns.add(entry.msgid.removeprefix("%(count)s "))
            elif len(parts) > 1:
                catalogue.patterns.append(_Pattern(parts[::3], parts[1::3], entry.msgstr, max(parts[::3], key=len)))
            elif not entry.msgctxt:
                catalogue.whole[entry.msgid] = entry.msgstr
    catalogue.patterns.sort(key=lambda pattern: -len("".join(pattern.fixed)))
    return catalogue
