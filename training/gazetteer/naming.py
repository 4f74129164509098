"""Names that follow from the sources' names by rule, and those of our own lists."""

import json
import re
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path

from pymorphy3 import MorphAnalyzer
from sources import Place

from newsglass.places.compiling import ALTERNATE
from newsglass.places.gazetteer import OTHER_IDS, Kind, Usage

_RUSSIAN_SPEAKING = ("RU", "KZ", "BY", "UA", "KG")
_NATIONS = ("GB.ENG", "GB.SCT", "GB.WLS")
_RUSSIAN_WORD = re.compile("[А-ЯЁ][а-яё]{2,}")
_TO_CYRILLIC = dict(
    pair.split(":")
    for pair in """
    shch:щ skiy:ский sky:ский yy:ый iy:ий ay:ай ey:ей oy:ой uy:уй aya:ая oye:ое aye:ае eye:ее iya:ия iye:ие yye:ые
    uye:уе oya:оя zh:ж kh:х ts:ц tsk:тск ch:ч sh:ш yu:ю ya:я ye:е yo:ё ë:ё ’:ь ':ь a:а b:б v:в g:г d:д e:е z:з i:и k:к
    l:л m:м n:н o:о p:п r:р s:с t:т u:у f:ф y:ы district:район rayon:район
    """.split()  # noqa: SIM905
)
_ROMANISED = re.compile("|".join(sorted(_TO_CYRILLIC, key=len, reverse=True)))
_ADJECTIVE_ENDINGS = ("ский", "ьский", "ийский", "анский", "инский", "енский", "овский", "ианский")
# These look as if they came from a town's name.
_NOT_OF_A_PLACE = frozenset(
    """
    советский братский ленинский октябрьский морской сельский детский женский мужской гражданский русский еврейский
    римский дзержинский кировский приморский невский жуковский чайковский горский полицейский олимпийский арабский
    латинский балтийский университетский партизанский комсомольский первомайский майский мартовский пушкинский
    королевский мариинский мединский
    армейский барский господский адский райский светский плоский конский банковский мирский воинский командирский
    """.split()  # noqa: SIM905
)


def add_listed_names(coded: dict[str, Place], places: dict[int, Place]) -> None:
    for heading, names in _listed("lands.txt"):
        number, lat, lon, code = heading.split()
        land = Place(OTHER_IDS + int(number), names[0], Kind.FEATURE, lat=float(lat), lon=float(lon), prominence=1e5)
        if code in coded:
            land.parent, land.country = coded[code], code
        places[land.id] = land
        _call(land, names)
    for key, names in _listed("names.txt"):
        _call(places[int(key)] if key.isdigit() else coded[key], names)
    for file in sorted(Path(str(files("countryinfo") / "data")).glob("*.json")):
        row = json.loads(file.read_text(encoding="utf-8"))
        country = coded.get(row.get("ISO", {}).get("alpha2"))
        if country and row.get("demonym"):
            for demonym in re.split("[,/]", row["demonym"]):
                country.call(demonym, 1, Usage.DERIVED)


def add_derived_names(places: dict[int, Place]) -> None:
    is_word = MorphAnalyzer().word_is_known
    taken = {name for place in places.values() for name, (_, usage) in place.names.items() if usage & Usage.DERIVED}
    for place in places.values():
        _add_spellings(place)
        if place.kind == Kind.COUNTRY or place.population >= (30_000 if place.country in _RUSSIAN_SPEAKING else 3e5):
            for name in [name for name, (_, usage) in place.names.items() if not usage]:
                for word in _russian_derivatives(name, place.kind == Kind.COUNTRY, is_word):
                    if word not in taken:
                        place.call(word, 1, Usage.DERIVED)
        if place.kind == Kind.COUNTRY or place.code in _NATIONS:
            for word in _kazakh_derivatives(place):
                place.call(word, 1, Usage.DERIVED)


def _add_spellings(place: Place) -> None:
    if place.country in _RUSSIAN_SPEAKING and not any(re.match("[А-ЯЁ]", name) for name in place.names):
        cyrillic = _ROMANISED.sub(lambda match: _TO_CYRILLIC[match[0]], place.name.lower())
        if not re.search("[a-z]", cyrillic):
            place.call(cyrillic.title())
    for name in list(place.names):
        if place.country == "JP" and place.kind == Kind.TOWN and re.fullmatch(r"[一-鿿]+(?<![市町村区都])", name):
            place.call(f"{name}市")
        elif place.kind == Kind.REGION and re.fullmatch("[ァ-ヿ]{3,}州", name):
            place.call(name[:-1])
        elif place.kind == Kind.REGION and name.startswith("Республика "):
            place.call(name.removeprefix("Республика "), ALTERNATE)
        elif place.kind == Kind.DISTRICT and place.country == "US" and name.endswith(" County"):
            place.call(f"{name.removesuffix(' County')} Co.")
        elif place.country == "IE" and place.kind == Kind.DISTRICT:
            bare = name.removeprefix("County ")
            for spelling in (bare, f"County {bare}", f"Co. {bare}"):
                place.call(spelling)


def _russian_derivatives(name: str, is_country: bool, is_word: Callable[[str], bool]) -> Iterator[str]:
    """Guesses that the dictionary confirms."""
    if _RUSSIAN_WORD.fullmatch(name):
        stem = re.sub("(?:ия|[аеиоыья])$", "", name.lower())
        adjectives = [stem + "ий"] if stem.endswith(("ск", "цк")) else [stem + end for end in _ADJECTIVE_ENDINGS]
        for adjective in adjectives:
            if is_word(adjective) and adjective not in _NOT_OF_A_PLACE and (len(stem) > 3 or is_country):
                inhabitant = re.sub("[йь]?[сц]кий$", "ец", adjective)
                yield from filter(is_word, (adjective, inhabitant))


def _kazakh_derivatives(place: Place) -> list[str]:
    """From the name, or from the stem of an adjective: америкалық, американдық."""
    stems = [name.lower().removesuffix("ский") for name in place.names if re.fullmatch(r"[\u0400-\u04ff]{4,}", name)]
    return [stem + ending for stem in stems for ending in ("лық", "дық", "тық", "лік", "дік", "тік")]


def _call(place: Place, names: list[str]) -> None:
    for name in names:
        usage = {"~": Usage.DERIVED, "?": Usage.QUALIFIER}.get(name[0], 0)
        place.names.pop(name.lstrip("~?"), None)
        place.call(name.lstrip("~?"), 1, usage)


def _listed(file: str) -> Iterator[tuple[str, list[str]]]:
    for line in Path(__file__).with_name(file).read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            heading, names = line.split(": ")
            yield heading, names.split(", ")
