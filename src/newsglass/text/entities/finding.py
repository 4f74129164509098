"""The people, organisations and places in plain text."""

from collections.abc import Mapping, Sequence

from newsglass.text.entities.offsets import Mention, in_characters
from newsglass.text.entities.spacy_tagger import find_with_spacy
from newsglass.text.entities.tagger import tag
from newsglass.text.tokens import tokenize


def find_entities(
    texts: Sequence[str], language: str | None, models: Mapping[str, str] | None = None
) -> list[list[Mention]]:
    """Each text's mentions. `models` is the setting `entity_models`: the spaCy pipeline to use for a language."""
    if language and models and language in models:
        return find_with_spacy(texts, models[language])
    tokens = tokenize(texts, language)
    return in_characters(tag(tokens, language), texts, tokens)
