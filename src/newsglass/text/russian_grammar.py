"""Russian parts of speech, gender, number and case: the dictionary's parses, narrowed by the words around."""

from collections.abc import Sequence

from newsglass.text import russian_dictionary as dictionary
from newsglass.text.reading import Grammar

_PARTS = {
    "NOUN": "noun",
    **dict.fromkeys(["ADJF", "ADJS", "COMP"], "adjective"),
    **dict.fromkeys(["VERB", "INFN", "PRTF", "PRTS", "GRND"], "verb"),
    **dict.fromkeys(["ADVB", "PRED"], "adverb"),
    "NUMR": "numeral",
    "NPRO": "pronoun",
    "PREP": "preposition",
    "CONJ": "conjunction",
    "PRCL": "particle",
    "INTJ": "interjection",
}
_GENDERS = {"masc": "masculine", "femn": "feminine", "neut": "neuter"}
_NUMBERS = {"sing": "singular", "plur": "plural"}
_CASES = {"nomn": "nominative", "datv": "dative", "ablt": "instrumental", "voct": "vocative"}
_CASES |= {"gent": "genitive", "gen2": "genitive", "accs": "accusative", "acc2": "accusative"}
_CASES |= {"loct": "prepositional", "loc2": "prepositional"}
_PREPOSITIONS = {
    "genitive": "без для до из изо от ото у с со около после против среди кроме вместо вокруг возле ради",
    "dative": "к ко по согласно благодаря вопреки",
    "accusative": "в во на за под через про сквозь",
    "instrumental": "с со за под над перед между",
    "prepositional": "в во на о об обо при",
}
_GOVERNED = {
    word: {case for case, words in _PREPOSITIONS.items() if word in words.split()}
    for word in " ".join(_PREPOSITIONS.values()).split()
}
_NOUNS = ("noun", "name")


def parses(form: str, lemma: str, is_name: bool) -> list[Grammar]:
    """The ways to parse a form as the given lemma, the most frequent first."""
    found = []
    for tag in dictionary.tags(form.lower(), lemma.lower()):
        part = "name" if is_name else _PARTS.get(tag.POS)
        traits = (
            names.get(value) for names, value in ((_GENDERS, tag.gender), (_NUMBERS, tag.number), (_CASES, tag.case))
        )
        found.append(Grammar(lemma, part, *traits))
    return list(dict.fromkeys(found))


def choose(tokens: Sequence[Sequence[Grammar]]) -> list[Grammar | None]:
    """One parse for each token, or None for punctuation, which has none."""
    narrowed: list[Sequence[Grammar]] = []
    for options in tokens:
        narrowed.append(_after(narrowed[-1], options) if narrowed and narrowed[-1] and len(options) > 1 else options)
    # The noun, which comes last, settles what its adjectives left open.
    for at in reversed(range(len(narrowed) - 1)):
        if len(narrowed[at]) > 1 and narrowed[at + 1] and _is_modifier(narrowed[at][0]):
            narrowed[at] = [one for one in narrowed[at] if _agree(one, narrowed[at + 1][0])] or narrowed[at]
    return [options[0] if options else None for options in narrowed]


def _after(previous: Sequence[Grammar], options: Sequence[Grammar]) -> Sequence[Grammar]:
    before = previous[0]
    if before.pos == "preposition":
        return [one for one in options if one.case in _GOVERNED.get(before.lemma, ())] or options
    if _is_modifier(before) or before.pos == options[0].pos == "name":
        return [one for one in options if any(_agree(one, other) for other in previous)] or options
    if before.pos in _NOUNS:
        return sorted(options, key=lambda one: one.case != "genitive")
    return options


def _is_modifier(parse: Grammar) -> bool:
    return parse.pos in ("adjective", "verb") and parse.case is not None


def _agree(one: Grammar, other: Grammar) -> bool:
    genders = {one.gender, other.gender} - {None}
    return (one.case, one.number) == (other.case, other.number) and (len(genders) < 2 or one.number == "plural")
