"""English lemmas and stop words."""

import re

from newsglass.text import snowball
from newsglass.text.lemma_lists import look_up, read_function_word
from newsglass.text.reading import Reading, literal_reading
from newsglass.text.sentences.habits import habits_of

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
_PAST_FORMS = {"won": "win", "thought": "think", "broke": "break", "felt": "feel", "gone": "go"}
# These are as often nouns.
_VERBS = {"left": "leave", "shot": "shoot", "rose": "rise", "bit": "bite", "bore": "bear"}
_BEFORE_VERBS = frozenset("am is are was were be been m re by not after before while when without".split())  # noqa: SIM905
_ARTICLES = ("a", "an", "the", "this", "my", "your", "his", "its", "our", "their", "some", "any", "no")
_DEGREES = ("very", "so", "too", "more", "most", "quite", "pretty", "extremely")


def read(form: str, word: str) -> Reading:
    if len(word) == 1 or word.endswith("n't"):
        return literal_reading(form, word, "stop")
    if word in _FUNCTION_WORDS and form not in _ACRONYMS:
        return read_function_word(form, word, "en")
    if "." in word:
        return Reading(word, f"{form.upper()}.", (word,), "name")
    term, lemma, keys, kind = look_up(form, word, "en")
    if modern := _PAST_FORMS.get(word) or _respelt(word, term):
        term, lemma, keys = modern, modern, (modern, *(key for key in keys if key != modern))
    if (verb := _verb(word)) and verb not in keys:
        keys = (*keys, verb)
    if term in _FILLER:
        kind = "stop"
    elif form.istitle() and kind != "name" and snowball.stem(word, "en") != snowball.stem(term, "en"):
        # With a capital, an irregular form is more often a name: Pence is no penny, and the Fed does not feed.
        return Reading(word, form, keys, "name")
    return Reading(term, lemma, keys, kind)


def lemma_after(previous: str, word: str, lemma: str) -> str:
    """The word before tells "a meeting" and "very tired" from "is writing". Both are in small letters."""
    if word.endswith("ing") and lemma == word and previous in _BEFORE_VERBS:
        verb = _verb(word)
        return verb if verb and f"{verb}s" in habits_of("en").common and word not in _FUNCTION_WORDS else lemma
    is_noun = word.endswith("ing") and previous in _ARTICLES
    return word if is_noun or (word.endswith(("ing", "ed")) and previous in _DEGREES) else lemma


def _respelt(word: str, term: str) -> str | None:
    """The lemma list has old spellings for some verbs, such as "fixe" and "cancell"."""
    if not word.endswith(("ed", "ing")) or not term.endswith(("e", "ll")):
        return None
    in_use = habits_of("en").common
    is_old = term not in in_use and term[:-1] in in_use and f"{term[:-1]}s" in in_use
    return term[:-1] if is_old or (len(term) > 3 and term.endswith("xe")) else None


def _verb(word: str) -> str | None:
    """The verb behind a form that the lemma list may take for a word of its own, such as "writing"."""
    if word.endswith("ing") and (stem := snowball.stem(word, "en")) in (word[:-3], word[:-4], f"{word[:-3]}e"):
        return stem
    return _VERBS.get(word)
