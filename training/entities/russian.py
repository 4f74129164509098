"""Brings the Russian labels of people and of the teacher to one idea of a name."""

from functools import cache

from pymorphy3 import MorphAnalyzer

_analyzer = cache(MorphAnalyzer)


def grammemes(word: str) -> list[frozenset[str]]:
    """The dictionary's readings of a word, the likeliest first."""
    word = word.lower()
    return [parse.tag.grammemes for parse in _analyzer().parse(word)] if _analyzer().word_is_known(word) else []


def names_only(rows: list[dict]) -> list[dict]:
    """NEREL also marks «российский» as a place and «полиция» as an organisation, but neither names one."""
    common = {text for row in rows for entity in row["entities"] if (text := _written(row, entity)).islower()}

    def is_name(row: dict, entity: dict) -> bool:
        text = _written(row, entity)
        opens_sentence = row["text"][: entity["start"]].rstrip(" ")[-1:] in ".!?\n"
        if text.islower() or (opens_sentence and text[0].lower() + text[1:] in common):
            return False
        return entity["type"] != "LOC" or " " in text or "ADJF" not in next(iter(grammemes(text)), ())

    return [row | {"entities": [entity for entity in row["entities"] if is_name(row, entity)]} for row in rows]


def joined_with_owners(row: dict) -> dict:
    """The teacher reads «МИД России» as two names. It is one, and another body than «МИД Казахстана»."""
    entities: list[dict] = []
    for entity in row["entities"]:
        last = entities[-1] if entities else {"type": None}
        if last["type"] == "ORG" and entity["type"] != "PER" and row["text"][last["end"] : entity["start"]] == " ":
            readings = grammemes(_written(row, entity).split()[0])
            if not readings or any("gent" in reading for reading in readings):
                entities[-1] = last | {"end": entity["end"]}
                continue
        entities.append(entity)
    return row | {"entities": entities}


def _written(row: dict, entity: dict) -> str:
    return row["text"][entity["start"] : entity["end"]]
