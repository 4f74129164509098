"""Sentences, lemmas, names and places of texts that belong to no corpus."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from newsglass.errors import InputError
from newsglass.text.sentences.splitter import sentence_spans
from newsglass.text.spelling import without_surrogates

if TYPE_CHECKING:
    from newsglass.places.gazetteer import Gazetteer
    from newsglass.text.entities.finding import Tagged

Marks = list[dict[str, Any]]

_KINDS = ("sentences", "lemmas", "entities", "places")


def annotate_texts(
    texts: Sequence[str],
    languages: Sequence[str | None],
    only: str | None,
    entity_models: Mapping[str, str] | None = None,
    gazetteer: "Gazetteer | None" = None,
) -> list[dict[str, Any]]:
    """One row for each text, which does not depend on the others. A language given as None is detected."""
    if only is not None and only not in _KINDS:
        raise InputError(f"Cannot annotate {only!r}. Choose from {', '.join(_KINDS)}.")
    texts = [without_surrogates(text) for text in texts]
    rows: list[dict[str, Any]] = [{"language": language} for language in _completed(texts, languages)]
    positions = defaultdict(list)
    for position, row in enumerate(rows):
        positions[row["language"]].append(position)
    for language, own in positions.items():
        group = _Group([texts[position] for position in own], language, entity_models, gazetteer)
        for kind in [only] if only else _KINDS:
            for position, marks in zip(own, getattr(group, kind)(), strict=True):
                rows[position][kind] = marks
    return rows


def _completed(texts: Sequence[str], languages: Sequence[str | None]) -> Sequence[str | None]:
    if all(languages):
        return languages
    from newsglass.text.language import detect_each

    return [language or detected for language, detected in zip(languages, detect_each(texts), strict=True)]


@dataclass
class _Group:
    """Texts in one language, with a method for each kind. Each imports only what it needs."""

    texts: Sequence[str]
    language: str | None
    models: Mapping[str, str] | None
    gazetteer: "Gazetteer | None"

    def sentences(self) -> list[Marks]:
        found = (sentence_spans(text, self.language) for text in self.texts)
        return [[{"start": start, "end": end} for start, end in spans] for spans in found]

    def lemmas(self) -> list[Marks]:
        from newsglass.text.morphology import find_words

        return [find_words(text, self.language) for text in self.texts]

    def entities(self) -> list[Marks]:
        from newsglass.analysis.entities.texts import find_names

        return [[vars(mention) for mention in mentions] for mentions in find_names(self._tagged, self.language)]

    def places(self) -> list[Marks]:
        from newsglass.places.finding import find_places
        from newsglass.places.gazetteer import shipped

        return find_places(self._tagged, self.language, self.gazetteer or shipped())

    @cached_property
    def _tagged(self) -> "Tagged":
        from newsglass.text.entities.finding import tag_texts

        return tag_texts(self.texts, self.language, self.models)
