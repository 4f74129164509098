"""Russian lemmas from the pymorphy3 dictionary, and one stem for all the cases of a word that it lacks."""

import re

from newsglass.text import russian_dictionary as dictionary
from newsglass.text.reading import Kind, Reading, literal_reading
from newsglass.text.russian_dictionary import Entry

SCRIPT = re.compile("[а-я]+$")

# Stripping goes on until nothing looks like an ending, or Инстаграм and Инстаграма would part.
_STEM = re.compile("(.{3,}?)(?:[аеийоуыьюя]|[аеиоыя]м|[аиыя]х)*(?:[ео]го)?")
_SURNAME = re.compile("(.{2,}(?:[ео]в|[иы]н))(?:[аеуы]|ой|ы[мх]|ыми)?")
_GENITIVE_PLURAL = ("ов", "ев")
_PLAUSIBLE = 0.03

# People in the news whose names the dictionary knows only as forms of something else.
_SHADOWED_NAMES = frozenset({"токаев", "маск"})
# Lemmas that the dictionary ranks above their everyday rivals: нашли, парка, ИИ.
_RARE_IN_NEWS = frozenset({"наслать", "парка", "ия"})
# Lemmas that nobody would recognise as the word that they read.
_SHOWN_AS = {"деньга": "деньги", "вица": "вице", "тенг": "тенге"}
_FUNCTION_WORDS = frozenset(
    """
    быть есть нет это еще уже также очень более менее больше меньше только даже около однако впрочем например именно
    почти лишь поэтому здесь вместе позже ли
    """.split()  # noqa: SIM905
)
_FILLER = frozenset(
    """
    сообщить сообщать сообщаться заявить заявлять сказать говорить говориться рассказать рассказывать отметить отмечать
    отмечаться добавить уточнить уточнять уточняться пояснить подчеркнуть напомнить передавать писать написать
    мочь смочь стать являться иметь находиться должный можно нужно надо нельзя год месяц день время раз
    сегодня вчера завтра ранее сейчас теперь пока затем снова кстати якобы просто
    один два три четыре пять шесть семь восемь девять десять оба несколько много тысяча тыс млн млрд
    январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь
    понедельник вторник четверг пятница суббота воскресенье
    """.split()  # noqa: SIM905
)


def read(form: str, word: str) -> Reading:
    if len(word) == 1:
        return literal_reading(form, word, "stop")
    entries = dictionary.look_up(form.lower()) or dictionary.look_up(word)
    if not entries or _is_shadowed_name(form, word):
        return _read_unknown(form, word)
    return _read_known(form, word, entries)


def _is_shadowed_name(form: str, word: str) -> bool:
    return word in _SHADOWED_NAMES or (form.istitle() and word[-1] in "аеу" and word[:-1] in _SHADOWED_NAMES)


def _read_known(form: str, word: str, entries: list[Entry]) -> Reading:
    best = _choose(form, word, entries)
    term = _term(best)
    if best.kind == "stop" or term in _FUNCTION_WORDS or word in _FUNCTION_WORDS:
        return Reading(word, best.lemma, (word,), "stop")
    keys = [term, *(_term(entry) for entry in entries if _is_plausible(entry, best, form))]
    if best.name or form.istitle() or word.endswith(_GENITIVE_PLURAL):
        keys += _as_unknown_name(word)
    lemma = _SHOWN_AS.get(best.lemma, best.lemma)
    if best.name:
        lemma = form if form.isupper() and term == word else lemma.capitalize()
    elif form.istitle() and best.kind == "noun" and word.endswith(_GENITIVE_PLURAL) and term != word:
        # Шнуров is probably a surname, but a sentence may start with a genitive plural, so the noun's keys stay.
        return Reading(word, form, tuple(dict.fromkeys([word, *keys])), "name")
    return Reading(term, lemma, tuple(dict.fromkeys(keys)), "stop" if term in _FILLER else best.kind)


def _choose(form: str, word: str, entries: list[Entry]) -> Entry:
    """The most frequent reading, unless a capital letter points to a surname."""
    if form.istitle() and _SURNAME.fullmatch(word):
        return next((entry for entry in entries if entry.name == "Surn"), entries[0])
    return next((entry for entry in entries if entry.lemma not in _RARE_IN_NEWS), entries[0])


def _term(entry: Entry) -> str:
    """The lemma, or for a place such as Суровикино its stem, since the cases it shares with a surname are unknown."""
    lemma = _without_yo(entry.lemma)
    is_like_surname = entry.name == "Geox" and lemma.endswith("о") and _SURNAME.fullmatch(lemma[:-1])
    return lemma[:-1] if is_like_surname and not dictionary.look_up(lemma[:-1]) else lemma


def _is_plausible(entry: Entry, best: Entry, form: str) -> bool:
    """Астане is not also the man Астан, while Александра is both Александр and herself."""
    if best.name and (entry.name or not form.islower()):
        return entry.name == best.name
    # A noun needs all its cases, however rare: стали is nearly always a verb, but сталь must find it.
    return (entry.kind == "noun" and entry.declines) or (entry.share >= _PLAUSIBLE and entry.kind != "stop")


def _as_unknown_name(word: str) -> list[str]:
    """The key that the other cases would have, if this capitalised word were a name that the dictionary lacks."""
    stem = _stem(word)
    is_case = word.removeprefix(stem) in ("а", "у", "е", "ом") and not dictionary.look_up(stem)
    return [stem] if is_case or _SURNAME.fullmatch(word) else []


def _read_unknown(form: str, word: str) -> Reading:
    stem = _stem(word)
    kind: Kind
    if not form.islower() and (surname := _SURNAME.fullmatch(word)):
        lemma, kind = form.lower()[: surname.end(1)], "name"
    elif form.isupper() or (word == stem and not form.islower()):
        lemma, kind = form.lower(), "name"
    else:
        lemma, kind = dictionary.guess(form.lower())
    keys = [stem]
    if form.islower() and len(word) > 4 and word.endswith(_GENITIVE_PLURAL):
        # Either a surname typed in lower case or the genitive plural of a new word, such as дронов.
        is_plural = kind == "noun" and _without_yo(lemma) != word and word not in _SHADOWED_NAMES
        keys.insert(0 if is_plural else 1, _stem(word[:-2]))
    keys = [_apart_from_nouns(key) for key in keys]
    if not form.islower():
        lemma, kind = form if form.isupper() else lemma.capitalize(), "name"
    return Reading(keys[0], _SHOWN_AS.get(lemma, lemma), tuple(keys), kind)


def _apart_from_nouns(stem: str) -> str:
    """The dictionary has every case of its own nouns, so the unknown Парко is not a form of парк."""
    taken = any(entry.lemma == stem and entry.declines and not entry.name for entry in dictionary.look_up(stem))
    return f"{stem}-" if taken else stem


def _stem(word: str) -> str:
    match = _STEM.fullmatch(word)
    return match[1] if match else word


def _without_yo(lemma: str) -> str:
    return lemma.replace("ё", "е")
