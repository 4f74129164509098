"""Tells Kazakh from Russian in a few words, where each borrows the other's names and letter counts mislead."""

import re

from newsglass.text.sentences.habits import habits_of
from newsglass.text.spelling import tidy

_QUOTED = re.compile(r"«[^«»]*»|“[^“”]*”|\"[^\"]*\"")
_WORD = re.compile(r"[^\W\d_]+")
_KAZAKH_LETTER = re.compile("[әғқңөұүһі]")
# A name with Kazakh letters, or a Kazakh word without any, settles nothing alone.
_DOUBTFUL = 0.3


def kazakh_or_russian(text: str) -> str | None:
    """The language that more of the words belong to, leaving quoted names aside. None when they are even."""
    kazakh, russian = habits_of("kk").common, habits_of("ru").common
    lead = 0.0
    for form in _WORD.findall(_QUOTED.sub(" ", text)):
        word = form.lower()
        vote = (word in kazakh) - (word in russian)
        if _KAZAKH_LETTER.search(word := tidy(word)):
            lead += 1 if form.islower() or word in kazakh else _DOUBTFUL
        else:
            lead += min(vote, _DOUBTFUL)
    return "kk" if lead > _DOUBTFUL else "ru" if lead < 0 else None
