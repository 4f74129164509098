"""What a name that a user typed may be, since it comes with no type and no language."""

from newsglass.analysis.entities.equivalents import known_as
from newsglass.analysis.entities.linking import heard
from newsglass.analysis.entities.names import ORGANISATION, PERSON, PLACE, Name, read_name, short_names
from newsglass.text.tokens import spans

TYPES = (PERSON, ORGANISATION, PLACE)


def readings(text: str, languages: list[str]) -> list[Name]:
    """The name as each type, in each of the languages and in English."""
    found = []
    for language in dict.fromkeys([*languages, "en"]):
        if tokens := " ".join(span.form for span in spans(text, language) if span.form != "\n"):
            spellings = (tokens, tokens.upper(), tokens.title()) if tokens.islower() else (tokens,)
            found += [read_name(spelling, kind, language) for kind in TYPES for spelling in spellings]
    return list(dict.fromkeys(found))


def is_same(typed: Name, name: Name) -> bool:
    """Whether they differ only in case, in transliteration, or as two listed names for one thing."""
    if code := known_as(typed):
        return code == known_as(name)
    if typed.type != name.type or len({typed.gender, name.gender} - {""}) > 1:
        return False
    return typed.words == name.words or (typed.language != name.language and heard(typed) == heard(name))


def is_short_for(typed: Name, name: Name) -> bool:
    return name.type == PERSON and any(is_same(typed, short) for short in short_names(name) if _keeps(short, name))


def _keeps(short: Name, name: Name) -> bool:
    return short.gender == name.gender and short.words[-1] == name.words[-1]
