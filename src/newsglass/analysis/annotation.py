"""Sentences, lemmas and names of texts that belong to no corpus."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from newsglass.errors import InputError
from newsglass.text.sentences.splitter import sentence_spans
from newsglass.text.spelling import without_surrogates

if TYPE_CHECKING:
    from newsglass.places.gazetteer import Gazetteer

Marks = list[dict[str, Any]]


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
    finders = _KINDS | {
        "entities": partial(_entities, models=entity_models),
        "places": partial(_places, gazetteer=gazetteer),
    }
    places = defaultdict(list)
    for place, row in enumerate(rows):
        places[row["language"]].append(place)
    for language, group in places.items():
        for kind in [only] if only else _KINDS:
            for place, marks in zip(group, finders[kind]([texts[place] for place in group], language), strict=True):
                rows[place][kind] = marks
    return rows


def _completed(texts: Sequence[str], languages: Sequence[str | None]) -> Sequence[str | None]:
    if all(languages):
        return languages
    from newsglass.text.language import detect_each

    return [language or detected for language, detected in zip(languages, detect_each(texts), strict=True)]


def _sentences(texts: Sequence[str], language: str | None) -> list[Marks]:
    return [[{"start": start, "end": end} for start, end in sentence_spans(text, language)] for text in texts]


def _lemmas(texts: Sequence[str], language: str | None) -> list[Marks]:
    from newsglass.text.morphology import find_words

    return [[vars(word) for word in words] for words in find_words(texts, language)]


def _entities(texts: Sequence[str], language: str | None, models: Mapping[str, str] | None = None) -> list[Marks]:
    from newsglass.analysis.entities.texts import find_names

    return [[vars(mention) for mention in mentions] for mentions in find_names(texts, language, models)]


def _places(texts: Sequence[str], language: str | None, gazetteer: "Gazetteer | None" = None) -> list[Marks]:
    from newsglass.places.finding import find_places
    from newsglass.places.gazetteer import shipped

    return find_places(texts, language, gazetteer or shipped())


_KINDS: dict[str, Callable[[Sequence[str], str | None], list[Marks]]] = {
    "sentences": _sentences,
    "lemmas": _lemmas,
    "entities": _entities,
    "places": _places,
}
