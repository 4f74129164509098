"""The labelled sets, and the parts of them that training may not see."""

import gzip
import json
import zlib
from collections.abc import Iterable
from pathlib import Path

TRAINING = {
    "ru": "ru_nerel-train",
    "de": "de_germeval2014-train",
    "en": "en_wikigold-all",
    "kk": "kk_kaznerd-dev",
    "ja": "ja_stockmark-train",
}
_ONLY_SET = ("en", "kk", "ja")


def read(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write(path: Path, rows: list[dict]) -> None:
    partial = path.with_suffix(".partial")
    with gzip.open(partial, "wt", encoding="utf-8") as lines:
        lines.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    partial.replace(path)


def split(data: Path, language: str) -> tuple[list[dict], list[dict]]:
    """The rows to train on, and the fifth held aside where the language has no other set to be scored on."""
    rows = read(data / "entities" / f"{TRAINING[language]}.jsonl.gz")
    if language not in _ONLY_SET:
        return rows, []
    if language == "ja":
        held = [zlib.crc32(row["id"].split("-")[1].encode()) % 5 == 0 for row in rows]
    else:
        # Neighbouring sentences come from one article, or are rewordings of each other, so the fifth is one block.
        held = [5 * at >= 4 * len(rows) for at in range(len(rows))]
    aside = [row for row, is_held in zip(rows, held, strict=True) if is_held]
    texts = {row["text"] for row in aside}
    return [row for row in rows if row["text"] not in texts], aside


def outermost(row: dict) -> list[tuple[int, int, str]]:
    return [
        (entity.get("name_start", entity["start"]), entity.get("name_end", entity["end"]), entity["type"])
        for entity in row["entities"]
        if not entity.get("nested")
    ]


def f1(rows: list[dict], found: Iterable[Iterable[tuple[int, int, str]]]) -> float:
    """F1 of exact spans and types, given each row's found spans."""
    ours = {(at, *span) for at, spans in enumerate(found) for span in spans}
    gold = {(at, *span) for at, row in enumerate(rows) for span in outermost(row) if span[2] != "OTHER"}
    return 2 * len(ours & gold) / (len(ours) + len(gold))
