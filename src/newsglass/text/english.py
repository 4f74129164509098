"""English lemmas and stop words."""

import re

from newsglass.text.lemma_lists import look_up
from newsglass.text.reading import Kind, Reading, literal_reading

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
    say tell add ask accord according report get go come make take give put let know think want see seem look use include
    become like thing way lot last next year month week day time today yesterday tomorrow
    monday tuesday wednesday thursday friday saturday sunday
    """.split()  # noqa: SIM905
)
_ACRONYMS = {"US", "WHO"}


def read(form: str, word: str) -> Reading:
    if form in _ACRONYMS:
        return Reading(word, form, (word,), "name")
    if len(word) == 1 or word in _FUNCTION_WORDS or word.endswith("n't"):
        return literal_reading(form, word, "stop")
    if "." in word:
        return Reading(word, f"{form.upper()}.", (word,), "name")
    found, keys = look_up(form, word, "en")
    lemma = found or form
    kind: Kind = "other" if lemma.islower() else "name"
    return Reading(keys[0], lemma, keys, "stop" if keys[0] in _FILLER else kind)
