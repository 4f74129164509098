"""What a language's news says about its words: which of them open sentences, and which close them."""

import gzip
import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_COUNTED = ("ru", "kk", "en", "de")
# These write "the third of May" as "3. Mai".
_DOTTED_ORDINALS = (
    "de",
    "bs",
    "cs",
    "da",
    "et",
    "fi",
    "hr",
    "hu",
    "is",
    "lv",
    "nn",
    "no",
    "pl",
    "sk",
    "sl",
    "sr",
    "tr",
)
_CYRILLIC = re.compile("[а-я]{2}")
_KAZAKH = re.compile("[әғқңөұүһ]")
_GERMAN = re.compile(r"\b(?:der|die|das|und|den|dem|des|im|am|vom|zum|ist|mit|von|eine?|auf|sich|nicht|für)\b", re.I)
_ENGLISH = re.compile(r"\b(?:the|of|and|to|is|for|that|on|with|at|it|a|he|by|i|you)\b", re.I)


@dataclass(frozen=True, slots=True)
class Habits:
    """Sets of words in small letters.

    With a capital, a `common` word more likely opens a sentence than a name. `openers` do so often, and
    `sure_openers` hardly ever do anything else. `closers` end a sentence more often than not, and `sure_closers`
    nearly always.
    """

    dotted_ordinals: bool
    common: frozenset[str] = frozenset()
    openers: frozenset[str] = frozenset()
    sure_openers: frozenset[str] = frozenset()
    closers: frozenset[str] = frozenset()
    sure_closers: frozenset[str] = frozenset()


@cache
def habits_of(language: str) -> Habits:
    counted = (
        gzip.decompress((files(__package__) / f"{language}.json.gz").read_bytes()) if language in _COUNTED else "{}"
    )
    return Habits(
        language in _DOTTED_ORDINALS, **{name: frozenset(words) for name, words in json.loads(counted).items()}
    )


def nearest_language(sample: str) -> str:
    """Whose habits suit a text of unknown language. Far quicker than detection, and all that splitting needs."""
    if not sample.isascii() and _CYRILLIC.search(sample):
        return "kk" if len(_KAZAKH.findall(sample)) > len(sample) / 100 else "ru"
    if " the " in sample:
        return "en"
    return "de" if len(_GERMAN.findall(sample)) > len(_ENGLISH.findall(sample)) else "en"


def is_small(word: str) -> bool:
    """Whether a word could have had a capital and has none. Georgian letters count as small but never take one."""
    return word.islower() and word[0].title() != word[0]


def is_capitalised(word: str, among: frozenset[str]) -> bool:
    return word[:1].isupper() and word.lower() in among
