"""English lemmas and stop words."""

import re

from newsglass.text import snowball
from newsglass.text.lemma_lists import look_up, read_function_word
from newsglass.text.reading import Reading, literal_reading

SCRIPT = re.compile("[a-zß-ɏḀ-ỿ]")

_FUNCTION_WORDS = frozenset(
    """
    about above across after again against ago all almost along already also although always am among amid an and
    another any anyone anything are around as at away be because been before behind being below between beyond both but
    by can cannot could despite did do does doing done down during each either else enough even ever every everyone
    everything few for from further had has have having he her here hers herself him himself his how however if in
    instead into is it its itself just least less ll many may me might more most much must my myself near neither never
    no nor not nothing now of off often on once one only onto or other others our ours ourselves out over own per
    perhaps quite rather re really same several shall she should since so some someone something still such than that
    the their theirs them themselves then there therefore these they this those though through throughout thus to too
    toward towards under unless until up upon us ve very via was we well were what whatever when where whether which
    while who whom whose why will with within without would yes yet you your yours yourself
    two three four five six seven eight nine ten mr mrs ms dr a.m p.m e.g i.e etc http https www com
    """.split()  # noqa: SIM905
)
_FILLER = frozenset(
    """
    say tell add ask accord according report get go come make take give put let know think want see seem look use
    include become like thing way lot last next year month week day time today yesterday tomorrow monday tuesday
    wednesday thursday friday saturday sunday january february april june july august september october november
    december
    """.split()  # noqa: SIM905
)
_ACRONYMS = {"US", "WHO"}
# Past tenses that the lemma list gives only as words of their own.
_VERBS = {"won": "win", "left": "leave", "thought": "think", "broke": "break", "felt": "feel", "shot": "shoot"}
_VERBS |= {"rose": "rise", "bit": "bite", "bore": "bear"}


def read(form: str, word: str) -> Reading:
    if len(word) == 1 or word.endswith("n't"):
        return literal_reading(form, word, "stop")
    if word in _FUNCTION_WORDS and form not in _ACRONYMS:
        return read_function_word(form, word, "en")
    if "." in word:
        return Reading(word, f"{form.upper()}.", (word,), "name")
    term, lemma, keys, kind = look_up(form, word, "en")
    if (verb := _verb(word)) and verb not in keys:
        keys = (*keys, verb)
    if term in _FILLER:
        kind = "stop"
    elif form.istitle() and kind != "name" and snowball.stem(word, "en") != snowball.stem(term, "en"):
        # With a capital, an irregular form is more often a name: Pence is no penny, and the Fed does not feed.
        return Reading(word, form, keys, "name")
    return Reading(term, lemma, keys, kind)


def _verb(word: str) -> str | None:
    """The verb behind a form that the lemma list may take for a word of its own, such as "writing"."""
    if word.endswith("ing") and (stem := snowball.stem(word, "en")) in (word[:-3], word[:-4], f"{word[:-3]}e"):
        return stem
    return _VERBS.get(word)
