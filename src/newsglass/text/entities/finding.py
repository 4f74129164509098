"""The people, organisations and places in plain text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from newsglass.text.entities.offsets import Mention, in_characters, in_tokens
from newsglass.text.entities.spacy_tagger import find_with_spacy
from newsglass.text.entities.tagger import Mentions, tag
from newsglass.text.spelling import without_surrogates
from newsglass.text.tokens import Tokens, tokenize


class Tagged(NamedTuple):
    texts: Sequence[str]
    tokens: Tokens
    mentions: Mentions


def tag_texts(texts: Sequence[str], language: str | None, models: Mapping[str, str] | None = None) -> Tagged:
    """`models` is the setting `entity_models`: the spaCy pipeline to use for a language."""
    texts = [without_surrogates(text) for text in texts]
    tokens = tokenize(texts, language)
    return Tagged(texts, tokens, find_among(tokens, texts, language, models))


def find_entities(
    texts: Sequence[str], language: str | None, models: Mapping[str, str] | None = None
) -> list[list[Mention]]:
    """Each text's mentions."""
    texts, tokens, mentions = tag_texts(texts, language, models)
    return in_characters(mentions, texts, tokens)


def find_among(
    tokens: Tokens, texts: Sequence[str], language: str | None, models: Mapping[str, str] | None
) -> Mentions:
    """The mentions as places among the tokens of these texts."""
    if language and models and language in models:
        return in_tokens(find_with_spacy(texts, models[language]), texts, tokens)
    return tag(tokens, language)
