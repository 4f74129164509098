"""Picks a story's headline and a few of its sentences. Nothing is reworded."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from newsglass.text.sentences.splitter import sentence_spans

_SENTENCES = 3
_TEXTS = 8
_OPENING = 1000
_SHORTEST, _LONGEST = 30, 400
_LONGEST_HEADLINE = 160
_REPEATS = 0.5
# Without a dictionary: pairs of characters where words are not spaced, and elsewhere the start of each longer word.
_STEMS = re.compile(r"(?=([\u30a0-\u9fff]{2}))|\b([^\W\u3040-\u9fff]{4,5}|[A-ZА-Я\d]{2,3}\b)")


@dataclass(frozen=True)
class Report:
    title: str
    text: str
    language: str | None

    @classmethod
    def of(cls, title: str, text: str, language: str | None) -> Self:
        """With no more of the text than is read."""
        return cls(title, text[: _OPENING + 1], language)


def summarise_all(stories: Sequence[Sequence[Report]]) -> list[tuple[int, str, list[str]]]:
    return [summarise(reports) for reports in stories]


def summarise(reports: Sequence[Report]) -> tuple[int, str, list[str]]:
    """The most typical report, by its place, with its headline; and sentences that bear out the headlines."""
    headlines = [_headline(report) for report in reports]
    stems = [_stems(headline) for headline in headlines]
    in_headlines = Counter(stem for own in stems for stem in own)
    typical = [sum(in_headlines[stem] - 1 for stem in own) / math.sqrt(len(own) + 5) for own in stems]
    order = sorted(range(len(reports)), key=lambda at: (not reports[at].title, -typical[at]))
    openings = [_opening(reports[at], headlines[at]) for at in order[:_TEXTS]]
    in_openings = Counter(stem for own in openings for stem in set().union(*(found for _, found in own)))
    candidates = []
    for rank, opening in enumerate(openings):
        for place, (sentence, found) in enumerate(opening):
            # What has nothing to do with any headline is a caption, a footer or a call to subscribe.
            if central := sum(in_headlines[stem] for stem in found) / len(reports):
                common = sum(in_openings[stem] for stem in found) / len(openings)
                worth = (central + common / 3) / math.sqrt(len(found) + 5) / (1 + place / 4)
                candidates.append((-worth, place, rank, sentence, found))
    chosen: list[tuple[int, int, str]] = []
    said: set[str] = set()
    for _, place, rank, sentence, found in sorted(candidates, key=lambda candidate: candidate[:3]):
        if len(chosen) < _SENTENCES and len(found & said) <= _REPEATS * len(found):
            chosen.append((place, rank, sentence))
            said |= found
    summary = [sentence for _, _, sentence in sorted(chosen)] or [sentence for sentence, _ in openings[0][:1]]
    return order[0], headlines[order[0]], summary


def _stems(text: str) -> set[str]:
    return {(pair or start).casefold() for pair, start in _STEMS.findall(text)}


def _sentences(report: Report) -> list[str]:
    text = report.text[:_OPENING]
    sentences = [" ".join(text[start:end].split()) for start, end in sentence_spans(text, report.language)]
    return sentences[:-1] or sentences if len(report.text) > _OPENING else sentences


def _headline(report: Report) -> str:
    if report.title:
        return report.title
    first = next(iter(_sentences(report)), "")
    return first if len(first) <= _LONGEST_HEADLINE else first[:_LONGEST_HEADLINE].rstrip() + "…"


def _opening(report: Report, headline: str) -> list[tuple[str, set[str]]]:
    whole = [s for s in _sentences(report) if _SHORTEST <= len(s) <= _LONGEST and s.rstrip(".") != headline.rstrip(".")]
    # A line that ends in a letter or a bracket is mostly a byline or a caption, unless there is nothing else.
    ended = [sentence for sentence in whole if not (sentence[-1].isalnum() or sentence[-1] in "):")]
    return [(sentence, _stems(sentence)) for sentence in ended or whole]
