"""Text to sentences."""

from dataclasses import dataclass

from newsglass.text.sentences import spaced, unspaced
from newsglass.text.sentences.habits import habits_of, nearest_language
from newsglass.text.sentences.lines import Span, blocks, unwrap


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is the original from `start` up to `end`, counted in code points."""

    start: int
    end: int
    text: str


def sentence_spans(text: str, language: str | None = None) -> list[Span]:
    """The start and end of each sentence. Only whitespace lies outside them."""
    text = unwrap(text)
    spans = []
    for start, end in blocks(text):
        sample = text[start : min(end, start + 400)]
        if unspaced.is_unspaced(sample):
            cuts = unspaced.cuts(text, start, end)
        else:
            cuts = spaced.cuts(text, start, end, habits_of(language or nearest_language(sample)))
        for stop, resume in cuts:
            spans.append((start, stop))
            start = resume
        spans.append((start, end))
    return spans
