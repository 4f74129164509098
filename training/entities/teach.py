"""Have a larger model label news for the tagger to learn from. Finished pieces are skipped on a rerun.

python -m training.entities.teach DATA CACHE LANGUAGE [--pieces N]
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from training.entities import sets

Teacher = Callable[[list[str]], Iterator[list[tuple[int, int, str]]]]

_SOURCES = {
    "en": ["news/en_allsides", "news/en_newscluster_stories", "pages/wcxb-dev/gold", "pages/fundus/gold"],
    "ru": ["news/ru_fontanka", "news/ru_lenta_headlines", "news/ru_kz_tengri_zakon", "news/ru_rusentne_sentiment"],
    "ja": ["news/ja_livedoor", "pages/fundus/gold"],
}
_PIECES = {"en": 11, "ru": 20, "ja": 4}
_SENTENCES_PER_PIECE = 2_500
_BOUNDARY = re.compile(r"\n+|(?<=[a-zа-я”\"»)]{3}[.?!]) *(?=[A-ZА-Я“«])|(?<=。)(?!」)")
_NAME_LIKE = re.compile(r"(?<= )[«\"“]?[A-ZА-Я]\w+|[ァ-ヺー]{3,}|[一-鿿]{3,}")
_ENGLISH_WORD = re.compile(r"(?:[A-Z]\.)+|(?:Mrs?|Ms|Dr|St|Jr|Inc|Corp|Co|Sen|Rep|Gov)\.|\w+(?:[-&]\w+|'\w\w+)*|'s|\S")
_GINZA_TYPES = {"PERSON": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC"}
_OTHER_NAMES = ("FAC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW")


def sentences(data: Path, language: str) -> list[str]:
    """Sentences in a fixed random order, without those whose likely names have all been seen twice already."""
    rows = [row for name in _SOURCES[language] for row in sets.read(data / f"{name}.jsonl.gz")]
    rows = [row for row in rows if (row.get("language") or row.get("html_lang") or "").startswith(language)]
    texts = (row.get(field) or "" for row in rows for field in ("title", "text"))
    found = sorted({part.strip() for text in texts for part in _BOUNDARY.split(text) if 20 < len(part) < 400})
    random.Random(0).shuffle(found)
    seen, chosen = Counter(), []
    for sentence in found:
        names = _NAME_LIKE.findall(sentence)
        # Teachers are unreliable on headlines in Title Case, which training makes from labelled sentences instead.
        if language == "en" and 3 * len(names) > 2 * sentence.count(" "):
            continue
        if any(seen[name] < 2 for name in names):
            seen.update(names)
            chosen.append(sentence)
    random.Random(0).shuffle(chosen)
    return chosen


def bert() -> Teacher:
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("dslim/bert-base-NER")
    model = AutoModelForTokenClassification.from_pretrained("dslim/bert-base-NER", dtype=torch.bfloat16)

    def label(texts: list[str]) -> Iterator[list[tuple[int, int, str]]]:
        plain = str.maketrans("’‘“”—–", "''\"\"--")
        for at in range(0, len(texts), 32):
            words = [list(_ENGLISH_WORD.finditer(text.translate(plain))) for text in texts[at : at + 32]]
            forms = [[word[0] for word in row] for row in words]
            batch = tokenizer(forms, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt")
            with torch.inference_mode():
                best = model(**batch).logits.argmax(-1).tolist()
            for number, row in enumerate(words):
                first_pieces = dict(reversed(list(zip(batch.word_ids(number), best[number], strict=True))))
                yield _joined(row, [model.config.id2label[first_pieces.get(word, 0)] for word in range(len(row))])

    return label


def _joined(words: list[re.Match[str]], tags: list[str]) -> list[tuple[int, int, str]]:
    found, previous = [], "O"
    for word, tag in zip(words, tags, strict=True):
        if tag != "O":
            start = found.pop()[0] if tag[0] == "I" and tag[2:] == previous[2:] else word.start()
            found.append((start, word.end(), tag[2:].replace("MISC", "OTHER")))
        previous = tag
    return found


def slovnet() -> Teacher:
    from natasha import NewsEmbedding, NewsNERTagger

    tagger = NewsNERTagger(NewsEmbedding())
    return lambda texts: ([(span.start, span.stop, span.type) for span in row.spans] for row in tagger.map(texts))


def ginza() -> Teacher:
    import spacy
    from ginza import ENE_ONTONOTES_MAPPING

    pipeline = spacy.load("ja_ginza", exclude=["parser", "morphologizer", "compound_splitter", "bunsetu_recognizer"])
    types = _GINZA_TYPES | dict.fromkeys(_OTHER_NAMES, "OTHER")

    def label(texts: list[str]) -> Iterator[list[tuple[int, int, str]]]:
        for document in pipeline.pipe(texts):
            found = ((span, types.get(ENE_ONTONOTES_MAPPING.get(span.label_))) for span in document.ents)
            yield [(span.start_char, span.end_char, kind) for span, kind in found if kind]

    return label


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("language", choices=_SOURCES)
    parser.add_argument("--pieces", type=int, help="stop after this many new pieces")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    chosen = sentences(options.data, options.language)
    teacher = {"en": bert, "ru": slovnet, "ja": ginza}[options.language]()
    paths = [options.cache / f"{options.language}-{piece:02}.jsonl.gz" for piece in range(_PIECES[options.language])]
    for piece, path in [(piece, path) for piece, path in enumerate(paths) if not path.exists()][: options.pieces]:
        texts = sorted(chosen[piece * _SENTENCES_PER_PIECE :][:_SENTENCES_PER_PIECE], key=len)
        labelled = zip(texts, teacher(texts), strict=True)
        keys = ("start", "end", "type")
        rows = [
            {"text": text, "entities": [dict(zip(keys, s, strict=True)) for s in spans]} for text, spans in labelled
        ]
        sets.write(path, rows)
        print(f"{path.name}: {len(rows)} of {len(chosen)} sentences", flush=True)


if __name__ == "__main__":
    main()
