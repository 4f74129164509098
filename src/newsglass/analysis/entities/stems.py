"""What all the cases of a word in a name share.

No dictionary has most names, and one that has some of a name's cases would set them apart from the rest. So endings
are stripped until nothing looks like one: a stem need not be a word, only the same for every case.
"""

import re

from newsglass.analysis.entities.memory import remembered

_RUSSIAN = re.compile("(.{3,}?)(?:[аеийоуыъьюя]|[аеиоыя]м|[аиыя]х)*(?:[ео]го)?")
_RUSSIAN_COUNTRY = re.compile("(.{2,}и)(?:[ияю]|ей)")
_FLEETING = re.compile("(?<=..[^аеиоуыэюя])[еоь](?=[клтц]$)")
_IRREGULAR = {"льв": "лев", "церков": "церкв", "любов": "любв"}
# A run of endings can be cut in many ways, and trying all those of an endless one would never finish.
_KAZAKH = re.compile(
    "(.{4,}?)(?:[ндт](?:ың|ің|[ыі]|[ае]н)|н?[дт][ае](?:ғы|гі)?|[ғқ]а|[гк]е|[мбп]ен|(?<=[ыі])н[ае]?|(?<=[ео]в)[ае])"
    "{0,12}"
)


@remembered()
def stem(word: str, language: str, is_place: bool, is_last: bool) -> str:
    """`word` is folded. Kazakh and German inflect only the last word of a name."""
    if language == "ru":
        return _russian(word, is_place)
    if language == "kk" and is_last and (match := _KAZAKH.fullmatch(word)):
        return match[1]
    if language == "de" and len(word) > 4:
        return word.rstrip("s") if is_last else re.sub("(?<=..[^aeiou])e[mnrs]?$", "e", word)
    return word


def _russian(word: str, is_place: bool) -> str:
    # Нигерия keeps its и, or it would be Нигер.
    if is_place and (country := _RUSSIAN_COUNTRY.fullmatch(word)):
        return country[1]
    match = _RUSSIAN.fullmatch(word)
    found = _FLEETING.sub("", match[1]) if match else word
    return _IRREGULAR.get(found, found)
