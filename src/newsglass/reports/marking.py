"""Where in a whole text does the query match, and where are the names?"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from newsglass.reports.mentions import Mention
from newsglass.reports.scope import Scope
from newsglass.reports.snippets import Fragment, highlight

_BREAK = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")

Paragraph = list[tuple[Mention | None, list[Fragment]]]


def marked(scope: Scope, text: str, language: str | None, is_title: bool) -> tuple[Fragment, ...]:
    phrases = scope.phrases(language)
    return highlight(text, language, [phrase for phrase in phrases if is_title or not phrase.title_only])


def named_paragraphs(fragments: Sequence[Fragment], mentions: Sequence[Mention]) -> list[Paragraph]:
    """A marked text's paragraphs, each as the mentions and the stretches between them."""
    text = "".join(fragment.text for fragment in fragments)
    ends = list(accumulate(len(fragment.text) for fragment in fragments))
    starts = [mention.start for mention in mentions]
    breaks = [found.start() for found in _BREAK.finditer(text)]
    cuts = sorted({0, *ends, *starts, *(mention.end for mention in mentions), *breaks})
    paragraphs = []
    for _, pieces in groupby(pairwise(cuts), lambda piece: bisect_right(breaks, piece[0])):
        paragraph: Paragraph = []
        for start, end in pieces:
            latest = bisect_right(starts, start) - 1
            mention = mentions[latest] if latest >= 0 and start < mentions[latest].end else None
            if not paragraph or paragraph[-1][0] is not mention:
                paragraph.append((mention, []))
            paragraph[-1][1].append(
                Fragment(_BREAK.sub("", text[start:end]), fragments[bisect_right(ends, start)].matched)
            )
        if any(fragment.text.strip() for _, own in paragraph for fragment in own):
            paragraphs.append(paragraph)
    return paragraphs
