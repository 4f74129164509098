"""Counts which words open and close the sentences of each language's news. No labels are used.

python training/sentence_habits.py DATA
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "src/newsglass/text/sentences"
SOURCES = {
    "ru": ["news/ru_fontanka", "news/ru_kz_tengri_zakon"],
    "kk": ["entities/kk_kaznerd-dev", "news/kk_informkz", "news/multi_sib200"],
    "en": ["news/en_allsides", "news/en_newscluster_stories"],
    "de": ["entities/de_germeval2014-train", "news/de_10kgnad_test", "news/multi_sib200"],
}
MOST_WORDS = 40_000
# Only the clear cases are counted. A word inside a sentence follows a small letter or a comma, and is no initial.
INSIDE = re.compile(r"(?<=[^\W\d_A-ZА-Я]|,) ([^\W\d_]++)(?!(?<= \w)\.)")
FIRST = re.compile(r"(?:^|(?<=[^\W\d_]{5}\.) )[\"“„«]?([^\W\d_]++)(?!-)", re.MULTILINE)
LAST = re.compile(r" ([^\W\d_]{4,}+)[.!?]")
RUNNING = re.compile(r" ([^\W\d_]{4,}+)(?= \w)")


def read_texts(data: Path, names: list[str], language: str) -> Iterator[str]:
    for name in names:
        with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            rows = map(json.loads, lines)
            yield from (row["text"] for row in rows if row["text"] and row.get("language", language) == language)


def count(pattern: re.Pattern[str], texts: list[str]) -> Counter[str]:
    return Counter(word for text in texts for word in pattern.findall(text))


def opening_words(texts: list[str]) -> dict[str, list[str]]:
    inside, first = count(INSIDE, texts), count(FIRST, texts)
    often = first.total() / 20_000
    common, openers, sure_openers = [], [], []
    for word, small in inside.most_common():
        if not word.islower():
            continue
        as_name, as_opener = inside[word.capitalize()], first[word.capitalize()]
        # The chance that the word opens a sentence, given a capital. One use in fifty is taken to do so unseen.
        chance = (as_opener + small / 50) / (as_opener + small / 50 + as_name + 0.02)
        if chance > 0.6 and len(common) < MOST_WORDS:
            common.append(word)
        if chance > 0.75 and as_opener >= max(3, often):
            openers.append(word)
        if chance > 0.98 and as_opener >= max(8, often):
            sure_openers.append(word)
    return {"common": common, "openers": openers, "sure_openers": sure_openers}


def closing_words(texts: list[str], language: str) -> dict[str, list[str]]:
    last, running = count(LAST, texts), count(RUNNING, texts)
    closers = [word for word, times in last.items() if times >= 2 and times > running[word] and word.islower()]
    # Only Kazakh puts its verb last so reliably that the verb alone shows the end.
    sure = [word for word in closers if last[word] >= 3 and last[word] > 10 * running[word] and language == "kk"]
    return {"closers": closers, "sure_closers": sure}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for language, names in SOURCES.items():
        texts = list(read_texts(data, names, language))
        habits = {
            name: sorted(words) for name, words in (opening_words(texts) | closing_words(texts, language)).items()
        }
        content = json.dumps(habits, ensure_ascii=False, separators=(",", ":")).encode()
        (PACKAGE / f"{language}.json.gz").write_bytes(gzip.compress(content, mtime=0))
        print(language, {name: len(words) for name, words in habits.items()})
