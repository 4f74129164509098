"""Speed and quality of entity tagging, beside slovnet and spaCy's small pipelines.

PYTHONPATH=. python benchmarks/entities.py DATA [--sample 100000]

Every tool is timed once loaded, in CPU seconds of one process with one BLAS thread, from plain text to spans with
offsets. Newsglass reads all the news, in batches of the pipeline's size. The peers read an even sample of it, spaCy
with nothing but its entity recogniser. Words are counted between spaces. F1 is on labelled text that Newsglass was not
trained on. Needs natasha, the extra `benchmarks`, and spaCy's en_core_web_sm, de_core_news_sm and xx_ent_wiki_sm.
"""

import argparse
import re
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from newsglass.text.entities.finding import find_entities
from training.entities import sets
from training.entities.teach import slovnet

NEWS = {"en": ["en_allsides", "en_reuters21578"], "ru": ["ru_fontanka"]}
SPACY = {"en": ["en_core_web_sm", "xx_ent_wiki_sm"], "ru": ["xx_ent_wiki_sm"], "de": ["de_core_news_sm"]}
SPACY_TYPES = {"PER": "PER", "PERSON": "PER", "ORG": "ORG", "LOC": "LOC", "GPE": "LOC"}
BATCH = 20_000


def passages(text):
    words = re.findall(r"\w+", text.lower())
    return {" ".join(words[at : at + 8]) for at in range(len(words) - 7)}


def labelled_sets(data):
    # These two draw on the same Wikinews articles as the Russian sets that are scored.
    trained = (
        sets.read(data / f"{name}.jsonl.gz") for name in ("entities/ru_nerel-train", "news/ru_rusentne_sentiment")
    )
    seen = set().union(*(passages(row["text"]) for rows in trained for row in rows))
    for name in ("ru_nerel-dev", "ru_factrueval-dev"):
        rows = [row for row in sets.read(data / "entities" / f"{name}.jsonl.gz") if not passages(row["text"]) & seen]
        yield f"{name}, {len(rows)} unseen documents", rows
    yield "de_germeval2014-dev", sets.read(data / "entities/de_germeval2014-dev.jsonl.gz")
    for language in ("en", "kk", "ja"):
        yield f"{sets.TRAINING[language]}, the fifth held aside", sets.split(data, language)[1]


def ours(language):
    def find(texts):
        for at in range(0, len(texts), BATCH):
            for mentions in find_entities(texts[at : at + BATCH], language):
                yield [(mention.start, mention.end, mention.type) for mention in mentions]

    return find


def with_spacy(model):
    import spacy

    pipeline = spacy.load(model, enable=["ner"])
    return lambda texts: (
        [
            (span.start_char, span.end_char, SPACY_TYPES[span.label_])
            for span in found.ents
            if span.label_ in SPACY_TYPES
        ]
        for found in pipeline.pipe(texts, batch_size=32)
    )


def tools(language):
    found = {"Newsglass": ours(language)} | {f"spaCy {model}": with_spacy(model) for model in SPACY.get(language, [])}
    return found | ({"slovnet": slovnet()} if language == "ru" else {})


def count_words(texts):
    return sum(len(text.split()) for text in texts)


def report_speed(language, finders, texts, sample):
    for name, find in finders.items():
        chosen = texts if name == "Newsglass" else texts[:: max(1, count_words(texts) // sample)]
        list(find(chosen[:3]))
        began = time.process_time()
        mentions = sum(map(len, find(chosen)))
        seconds, words = time.process_time() - began, count_words(chosen)
        size = sum(len(text.encode()) for text in chosen) / 1e6
        print(
            f"| {language} | {name} | {size:.1f} | {words:,} | {mentions:,} | {seconds:.1f} | {words / seconds:,.0f} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, default=100_000, help="words for each peer")
    arguments = parser.parse_args()
    finders = {language: tools(language) for language in sets.TRAINING}
    threadpool_limits(1)
    print("| Language | Tool | MB | Words | Mentions | CPU s | Words/s |\n|---|---|---|---|---|---|---|")
    for language, names in NEWS.items():
        rows = [row for name in names for row in sets.read(arguments.data / "news" / f"{name}.jsonl.gz")]
        report_speed(language, finders[language], [row["text"] for row in rows if row["text"]], arguments.sample)
    print("\n| Set | Tool | F1 |\n|---|---|---|")
    for title, rows in labelled_sets(arguments.data):
        for name, find in finders[title[:2]].items():
            print(f"| {title} | {name} | {sets.f1(rows, find([row['text'] for row in rows])):.3f} |")
