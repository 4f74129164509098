"""Whether a single dot ends its sentence, or only an abbreviation, an initial or an ordinal."""

import re

from newsglass.text.sentences import abbreviations
from newsglass.text.sentences.habits import Habits, is_capitalised, is_small

_WORD = re.compile(r"(?:[^\W\d_]+\.)*[^\W\d_]+(?:-т|°)?$|\d+(?:[.,:]\d+)*$")
_LONGEST_WORD = 24
_DOTTED = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]{1,2}|(?:[а-я]{1,4}\.)+[а-я]{1,4}")
_ROMAN = re.compile("[IVX]{2,5}")
_LIST_NUMBER = re.compile(r"[\W_]{0,4}(?:\d{1,3}(?:\.\d{1,2})*|[IVX]{1,5}|[a-zа-я])")
_QUANTITY = re.compile(r"(?:\d|\b(?:[IVX]+|тыс|млн|млрд|трлн|кв|куб|н|т))\.?\s?$")
_LABEL = re.compile(
    r"(?:\b(?:витамин|гепатит|групп|категори|класс|сери[ия]|vitamin|hepatitis|plan|group|gruppe|serie|class|klasse|typ)"
    r"\w{0,2} |° ?|[\d+/&'’])$",
    re.IGNORECASE,
)
# A sentence cannot end while it is no more than an opening phrase: "In the spring of 204 B.C.".
_OPENING_PHRASE = re.compile(
    r"\W*(?:(?:In|At|On|By|From|Since|Around|About|After|Before|Until|During|В|Во|К|С|До|На|По|После|Около|Уже|Ещ[её])\s"
    r"(?:(?:the|of|late|early|spring|summer|autumn|fall|winter|[IVX]+|[A-Z][a-z]+|начал\w+|конц\w+|середин\w+|в|[дп]о"
    r"|[нг]\.)\s)*)?(?:(?:\d[\d:.–—-]*|(?:янв|фев|мар|апр|ма|ию[нл]|авг|сент|окт|ноя|дек)\w+|[дп]о|[нг]\.)\s|\d[\d–—-]*$)*"
)
_TIMES = re.compile(
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[ECMPB][SD]?T|GMT|UTC|Eastern|Central|Pacific|(?:Jan|Febr)uary|March"
    r"|April|May|June|July|August|October|(?:Septem|Novem|Decem)ber|Jan|Feb|Aug|Sept|Oct|Nov|Dec|США|АҚШ"
)
_ARTICLE = re.compile(
    r"(?:\b(?:[aiz]u?m|vom|zur|beim|ins|d(?:er|ie|as|e[mns])|(?:[ms]?ein|ihr|unser|jed)(?:e[mnrs]?)?)"
    r"|\.\s?(?:und|bis|oder|[-–/]))\s?$|\($",
    re.IGNORECASE,
)
_COUNTER = re.compile(r"\b(?:Platz|Rang|Seite|Nummer|Nr\.|Linie|Stufe|Teil|Liga|Formel)\s$|[-–]$")


def ends_at_dot(before: str, following: str, habits: Habits) -> bool:
    """`before` is the sentence so far, or its last stretch. `following` is the next word; an initial keeps its dot."""
    last = before.rpartition(" ")[2]
    if len(last) > 3 and last.isalpha() and last not in abbreviations.ALL and not last.isupper():
        return _ends_after_word(last, following, habits)
    if _LIST_NUMBER.fullmatch(before):
        return False
    if not (found := _WORD.search(last[-_LONGEST_WORD:])):
        return not is_small(following)
    word, before = found[0], before[: -len(found[0])]
    if word[0].isdigit() or _ROMAN.fullmatch(word):
        return _ends_after_number(before, word, following, habits)
    if len(word) == 1 and word.isupper():
        return _ends_after_initial(before, following, habits)
    is_suffix = before[-1:] in ("-", "'", "’") and before[-2:-1].isalnum() and word.islower()
    if not is_suffix and (word in abbreviations.ALL or len(word) == 1 or _DOTTED.fullmatch(word)):
        return _ends_after_abbreviation(before, word, following, habits)
    return _ends_after_word(word, following, habits)


def _ends_after_word(word: str, following: str, habits: Habits) -> bool:
    if not is_small(following):
        return True
    # Before a small letter, a word that the language does not know is most likely an abbreviation.
    word = word.lower()
    return word in habits.sure_closers or (len(word) > 3 and word in habits.common and following in habits.openers)


def _ends_after_number(before: str, number: str, following: str, habits: Habits) -> bool:
    if is_small(following) or (number == "1" and before.endswith(": ")):
        return False
    is_ordinal = _ROMAN.fullmatch(number) or (number.isdigit() and len(number) <= 3)
    if not habits.dotted_ordinals or not is_ordinal or _COUNTER.search(before[-10:]):
        return True
    return is_capitalised(following, habits.openers if _ARTICLE.search(before[-10:]) else habits.common)


def _ends_after_initial(before: str, following: str, habits: Habits) -> bool:
    if not following[0].isupper() or following.endswith(".") or not before:
        return False
    if _LABEL.search(before[-14:]):
        return True
    return is_capitalised(following, habits.openers if before.rstrip().endswith(".") else habits.common)


def _ends_after_abbreviation(before: str, word: str, following: str, habits: Habits) -> bool:
    if word in abbreviations.BEFORE_NAMES or is_small(following):
        return False
    if word in abbreviations.BEFORE_NUMBERS:
        return not following[0].isdigit()
    if word in abbreviations.CLOSING or _QUANTITY.search(before[-8:]):
        return _ends_after_quantity(before, word, following, habits)
    is_before_name = word in abbreviations.OFTEN_BEFORE_NAMES or word not in abbreviations.OTHERS
    return is_capitalised(following, habits.openers if is_before_name else habits.common)


def _ends_after_quantity(before: str, unit: str, following: str, habits: Habits) -> bool:
    if following[0].isdigit() or _TIMES.fullmatch(following) or (before and _OPENING_PHRASE.fullmatch(before)):
        return False
    # German nouns have capitals, and Kazakh puts a date in the middle of its sentence.
    if habits.dotted_ordinals or unit in ("ж", "жж", "ғ", "ғғ", "т.б"):
        return is_capitalised(following, habits.common)
    return True
