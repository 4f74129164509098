"""Text to sentences."""

from dataclasses import dataclass

from newsglass.text.sentences import spaced, unspaced
from newsglass.text.sentences.habits import habits_of, nearest_language
from newsglass.text.sentences.lines import Span, blocks, unwrap

_SAMPLE = 400


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is the original from `start` up to `end`, counted in code points."""

    start: int
    end: int
    text: str


def sentence_spans(text: str, language: str | None = None) -> list[Span]:
    """The start and end of each sentence. Only whitespace lies outside them."""
    return spans_in_lines(unwrap(text), language)


def spans_in_lines(text: str, language: str | None) -> list[Span]:
    """The same for a text in which every line break ends a sentence."""
    spans = []
    for start, end in blocks(text):
        sample = text[start : min(end, start + _SAMPLE)]
        if unspaced.is_unspaced(sample):
            cuts = unspaced.cuts(text, start, end)
        else:
            cuts = spaced.cuts(text, start, end, habits_of(language or nearest_language(sample)))
        for stop, resume in cuts:
            spans.append((start, stop))
            start = resume
        spans.append((start, end))
    return spans
