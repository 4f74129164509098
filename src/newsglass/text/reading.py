"""What a language says about one written form."""

from typing import Literal, NamedTuple

Kind = Literal["punctuation", "stop", "number", "noun", "name", "adjective", "verb", "other"]


class Reading(NamedTuple):
    """`term` and `keys` are folded, and `keys` includes `term`."""

    term: str
    lemma: str
    keys: tuple[str, ...]
    kind: Kind


def literal_reading(form: str, word: str, kind: Kind) -> Reading:
    """A reading that matches the folded word and nothing else."""
    return Reading(word, form.lower(), (word,), kind)


class Grammar(NamedTuple):
    """One way to parse a form. What the language's dictionary does not record is None."""

    lemma: str
    pos: str | None = None
    gender: str | None = None
    number: str | None = None
    case: str | None = None
