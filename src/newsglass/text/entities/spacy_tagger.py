"""Mentions from a spaCy pipeline, for those who choose one instead of the shipped tagger."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from newsglass.errors import InputError
from newsglass.text.entities.offsets import Mention

# The labels of spaCy's own pipelines, and those of GiNZA.
_LABELS = {
    "PER": "per person persname",
    "ORG": "org company corporation_other government international_organization organization_other political_party",
    "LOC": "loc gpe city country county province gpe_other location_other",
}
_TYPES = {label: kind for kind, labels in _LABELS.items() for label in labels.split()}
# spaCy refuses a very long text, and Japanese pipelines one of 50 kB. A piece ends with a line, or else a word.
_PIECE = re.compile(r".{1,10000}\Z|.{1,10000}\n|.{1,10000}[\s。]|.{1,10000}", re.DOTALL)


def find_with_spacy(texts: Sequence[str], model: str) -> list[list[Mention]]:
    pieces = (
        (piece[0], (number, piece.start())) for number, text in enumerate(texts) for piece in _PIECE.finditer(text)
    )
    found: list[list[Mention]] = [[] for _ in texts]
    for document, (number, offset) in _load(model).pipe(pieces, as_tuples=True, batch_size=32):
        for span in document.ents:
            if kind := _TYPES.get(span.label_.lower()):
                found[number].append(Mention(offset + span.start_char, offset + span.end_char, kind, span.text))
    return found


@cache
def _load(model: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise InputError('The setting entity_models needs spaCy. Run: pip install "newsglass[spacy]"') from None
    try:
        return spacy.load(model, exclude=["parser", "lemmatizer"])
    except OSError:
        raise InputError(
            f"spaCy has no pipeline {model!r}. Check entity_models, or run: python -m spacy download {model}"
        ) from None
