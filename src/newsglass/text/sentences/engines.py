"""Texts to one sentence per line, by the built-in splitter or by a spaCy pipeline."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from newsglass.errors import InputError
from newsglass.text.sentences.lines import blocks, unwrap
from newsglass.text.sentences.splitter import spans_in_lines

BUILT_IN = "builtin"
_SPACY = "spacy:"
_SPACES = re.compile("  +")


@dataclass(frozen=True)
class Engine:
    """`name` is "builtin" or "spacy:MODEL". The pipeline is loaded and tried at once, so that a mistake shows early."""

    name: str = BUILT_IN

    def __post_init__(self) -> None:
        if self.name.startswith(_SPACY) and self.name != _SPACY:
            _pipeline(self.name)
        elif self.name != BUILT_IN:
            raise InputError(f'"{self.name}" is not an engine. Use {BUILT_IN}, or spacy:MODEL for a spaCy pipeline.')

    @property
    def chars_at_once(self) -> int:
        """Enough to be worth sending to another process."""
        return 1 << 19 if self.name == BUILT_IN else 1 << 15

    def lines(self, texts: Sequence[tuple[str, str | None]]) -> list[str]:
        """For each text and its language, the sentences, each followed by a line break."""
        return [
            _SPACES.sub(" ", "".join([f"{sentence}\n" for sentence in self._sentences(text, language)]))
            for text, language in texts
        ]

    def _sentences(self, text: str, language: str | None) -> Iterable[str]:
        text = unwrap(text.replace("\0", ""))
        if self.name == BUILT_IN:
            return [text[start:end] for start, end in spans_in_lines(text, language)]
        parsed = _pipeline(self.name).pipe(text[start:end] for start, end in blocks(text))
        return filter(None, (sentence.text.strip() for paragraph in parsed for sentence in paragraph.sents))


@cache
def _pipeline(engine: str) -> Any:
    model = engine.removeprefix(_SPACY)
    try:
        import spacy
    except ImportError:
        raise InputError(f'The engine {engine} needs spaCy. Run: pip install "newsglass[spacy]"') from None
    try:
        pipeline = spacy.load(model, exclude=["ner", "lemmatizer"])
    except (OSError, ValueError, ImportError) as error:
        fix = f"Name a pipeline's folder, or run: python -m spacy download {model}"
        raise InputError(f"spaCy cannot load {model}. {fix}\n{error}") from None
    if not pipeline("One. Two.").has_annotation("SENT_START"):
        raise InputError(f"The pipeline {model} finds no sentences. It needs a parser, a senter or a sentencizer.")
    return pipeline
