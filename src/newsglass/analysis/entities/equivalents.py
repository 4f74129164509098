"""Names that mean the same though they do not look alike: those of countries, and of a few well-known bodies.

Each line of the files has a code, and then the names in each language with | between them, the usual one first.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from newsglass.analysis.entities.names import ADJECTIVE, ORGANISATION, PERSON, PLACE, Name, read_name
from newsglass.text.tokens import spans

_LANGUAGES = ("en", "ru", "kk", "de", "ja")
_FILES = ("countries.tsv", "equivalents.tsv")
_ADJECTIVE_SUFFIXES = ("", "ан", "иан", "ин")


class Listed(NamedTuple):
    """`spelling` is this name as the list has it, and `usual` the list's first name for the same thing."""

    code: str
    spelling: str
    usual: str

    @property
    def is_country(self) -> bool:
        return len(self.code) == 2


def listed(name: Name) -> Listed | None:
    return None if name.type == PERSON else _listed().get(name[1:])


def known_as(name: Name) -> str | None:
    """The code that a listed name shares with its equivalents."""
    return found.code if (found := listed(name)) else None


def without_country(name: Name) -> tuple[Name, str] | None:
    """МВД and the code of Russia, for МВД России."""
    if name.type == ORGANISATION and len(name.words) > 1 and not listed(name):
        for at in range(max(1, len(name.words) - 2), len(name.words)):
            found = _listed().get((name.language, "", name.words[at:]))
            if found and found.is_country and name.words[at - 1] not in ("of", "в"):
                return name._replace(words=name.words[:at]), found.code
    return None


@cache
def _listed() -> dict[tuple[object, ...], Listed]:
    table: dict[tuple[object, ...], Listed] = {}
    usual: dict[tuple[str, str], str] = {}
    for code, language, text in _entries():
        first = usual.setdefault((code, language), text)
        entry = Listed(code, first if text.islower() else text, first)
        # A Japanese name is read as one word however it is cut, so its dictionary need not be loaded.
        tokens = " ".join(span.form for span in spans(text, None))
        place = read_name(tokens, PLACE, language)
        table[place[1:]] = entry
        table.setdefault(read_name(tokens, ORGANISATION, language)[1:], entry)
        if language == "ru":
            for adjective in _adjectives(place, entry.is_country):
                table.setdefault(adjective[1:], Listed(code, first, first))
    return table


def _entries() -> Iterator[tuple[str, str, str]]:
    for file in _FILES:
        for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
            code, *columns = line.split("\t")
            for language, column in zip(_LANGUAGES, columns, strict=False):
                yield from ((code, language, text) for text in column.split("|") if text)


def _adjectives(name: Name, is_country: bool) -> Iterator[Name]:
    """With a capital, only a country's: Московский alone is as often a district or a station."""
    root = "-".join(name.words)
    for suffix in _ADJECTIVE_SUFFIXES if name.gender != ADJECTIVE else ("",):
        for word in {f"{root}{suffix}ский", f"{root.removesuffix('и')}{suffix}ский", f"{root}ийский"}:
            yield read_name(word, PLACE, "ru")
            if is_country:
                yield read_name(word.capitalize(), PLACE, "ru")
