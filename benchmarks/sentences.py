"""Speed and quality of sentence splitting, beside spaCy's parser and the rule-based splitters.

python benchmarks/sentences.py DATA [--spacy en_core_web_sm] [--sample 0.5]

Each tool runs in one process and turns paragraphs into lines. Newsglass is timed as a whole command, start-up and
files included, on all the English and Russian news in DATA. The others are timed once loaded, and the slow ones on
an even sample. Needs the extra `benchmarks` and an English spaCy pipeline.
"""

import argparse
import gzip
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import newsglass

NEWS = {"en": ["en_allsides", "en_reuters21578"], "ru": ["ru_fontanka"]}
GOLD = {"en": "en_gum-test", "ru": "ru_wmt18"}


def read(path):
    with gzip.open(f"{path}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def paragraphs(data, language):
    texts = (row["text"] or "" for name in NEWS[language] for row in read(data / "news" / name))
    return [" ".join(part.split()) for text in texts for part in text.split("\n\n") if part.strip()]


def megabytes(texts):
    return sum(len(text.encode()) + 1 for text in texts) / 1e6


def peers(language, model):
    """Each peer's name, whether it is slow, and a function from paragraphs to their sentences."""
    import pysbd
    import razdel
    import sentencex
    import spacy

    if language == "en":
        parser = spacy.load(model, enable=["tok2vec", "parser"])
        yield "spaCy parser", True, lambda texts: [[s.text for s in doc.sents] for doc in parser.pipe(texts)]
    else:
        yield "razdel", False, lambda texts: [[s.text for s in razdel.sentenize(text)] for text in texts]
    segmenter = pysbd.Segmenter(language=language, clean=False)
    yield "pySBD", True, lambda texts: list(map(segmenter.segment, texts))
    yield "sentencex", False, lambda texts: [list(sentencex.segment(language, text)) for text in texts]


def boundary_f1(rows, found):
    def boundaries(sentences):
        return set(list(itertools.accumulate(len("".join(sentence.split())) for sentence in sentences))[:-1])

    pairs = [(boundaries(row["sentences"]), boundaries(own)) for row, own in zip(rows, found, strict=True)]
    return 2 * sum(len(gold & own) for gold, own in pairs) / sum(len(gold) + len(own) for gold, own in pairs)


def time_command(texts, language, workers):
    """Seconds of CPU in one process, or seconds on the clock in several."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in.txt").write_text("\n".join(texts), encoding="utf-8")
        line = [sys.executable, "-m", "newsglass", "sentences", "in.txt", "out.txt", "--language", language]
        clock = time.perf_counter if workers > 1 else lambda: sum(psutil.Process().cpu_times()[2:4])
        began = clock()
        settings = os.environ | {"NEWSGLASS_WORKERS": str(workers)}
        subprocess.run(line, cwd=folder, env=settings, check=True, capture_output=True)
        return clock() - began


def report(language, tool, size, seconds, f1):
    print(f"| {language} | {tool} | {size:.1f} | {seconds:.2f} | {size / seconds:.3f} | {f1:.3f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--spacy", default="en_core_web_sm")
    parser.add_argument("--sample", type=float, default=0.5, help="MB for the slow tools")
    arguments = parser.parse_args()
    print("| Language | Tool | MB | Seconds | MB/s | F1 |\n|---|---|---|---|---|---|")
    for language in NEWS:
        texts, gold = paragraphs(arguments.data, language), read(arguments.data / "sentences" / GOLD[language])
        size = megabytes(texts)
        f1 = boundary_f1(gold, [[s.text for s in newsglass.split_sentences(row["text"], language)] for row in gold])
        for workers in (1, os.cpu_count()):
            report(language, f"Newsglass, workers: {workers}", size, time_command(texts, language, workers), f1)
        for name, is_slow, split in peers(language, arguments.spacy):
            f1 = boundary_f1(gold, split([row["text"] for row in gold]))
            chosen = texts[:: max(1, round(size / arguments.sample))] if is_slow else texts
            began = time.process_time()
            split(chosen)
            report(language, name, megabytes(chosen), time.process_time() - began, f1)
