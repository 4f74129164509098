"""Concepts, their names in each language, and their places in the hierarchy."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, unquote

import regex

from newsglass.errors import InputError

_JOINTS = regex.compile(r"[_\s]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")
# Codes such as 20000003, Q11425 or GO_0008150, which no article uses.
_CODE = regex.compile(r"\P{L}*|\p{L}{1,9}[_-]?\d{3,}|[QPE]\d+|.*\d\p{L}\d.*")
_LISTED = "urn:newsglass:concept:"


class OntologyError(InputError):
    """The message continues a sentence that starts with the file's name."""


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    # An ISO 639 code without a region, or empty for a label that holds in any language.
    language: str = ""


@dataclass(frozen=True, slots=True)
class Concept:
    iri: str
    # Preferred labels come first.
    labels: tuple[Label, ...]
    # Positions in the ontology.
    parents: tuple[int, ...] = ()
    # Users' synonyms, which hold in any language and displace no label.
    added: tuple[str, ...] = ()

    def label(self, language: str | None = None) -> str:
        return self.terms(language)[0]

    def sought(self, language: str) -> list[str]:
        """The terms to look for in a text. A list has no IRIs to fall back on: `war@en` is not sought in German."""
        is_foreign = self.iri.startswith(_LISTED) and all(label.language not in ("", language) for label in self.labels)
        return list(self.added) if is_foreign else self.terms(language)

    def terms(self, language: str | None = None) -> list[str]:
        """The label and then its synonyms: in one language, or in all with English first."""
        own = [label.text for label in self.labels if label.language == (language or "en")]
        own += [label.text for label in self.labels if not label.language]
        foreign = [label.text for label in sorted(self.labels, key=lambda label: label.language != "en")]
        name = last_part(self.iri)
        if language is None:
            found = own + foreign
        elif own or not _CODE.fullmatch(name):
            found = own
        else:
            found = foreign[:1]
        # Editors copy the IRI's name into the label, and no article spells "CheeseTopping" so.
        found += [spaced(name)] if not found or name in found else []
        spellings: dict[str, str] = {}
        for term in (*found, *self.added):
            spellings.setdefault(term.casefold(), term)
        return list(spellings.values())


@dataclass(frozen=True)
class Ontology:
    concepts: tuple[Concept, ...]
    # The indented list that it was read from, if it was.
    outline: str = field(default="", compare=False, repr=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(concept.iri for concept in self.concepts))

    @cached_property
    def positions(self) -> dict[str, int]:
        return {concept.iri: at for at, concept in enumerate(self.concepts)}

    @cached_property
    def children(self) -> list[list[int]]:
        below: list[list[int]] = [[] for _ in self.concepts]
        for child, concept in enumerate(self.concepts):
            for parent in concept.parents:
                below[parent].append(child)
        return below


def listed_iri(label: str) -> str:
    """For a concept that was typed."""
    return _LISTED + quote(label.casefold(), safe="")


def last_part(iri: str) -> str:
    return unquote(regex.split(r"[#/:]", iri.rstrip("#/"))[-1])


def spaced(name: str) -> str:
    return _JOINTS.sub(" ", name).strip() or name


def check_count(concepts: int, limit: int) -> None:
    if concepts > limit:
        raise OntologyError(f"has more than {limit:,} concepts, the limit that NEWSGLASS_MAX_ONTOLOGY_CONCEPTS sets.")
