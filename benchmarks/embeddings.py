"""What embeddings add in each language: to a classifier on SIB-200, and to finding an article's translations in NTREX.

python -m benchmarks.embeddings DATA classes|stories
"""

import argparse
import os
import tempfile
import time
import zlib
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl

import newsglass

LANGUAGES = ("en", "ru", "de", "ja", "kk")


def classes(news, data, folder):
    """Trained on the set's own training part, and tested on its test part."""
    from newsglass.collect.document import Document
    from newsglass.pipeline.embedding import embed

    rows = pl.read_ndjson(data / "news/multi_sib200.jsonl.gz").select("text", "label", "language", "split")

    # Embedded once here, and not again for each classifier.
    texts = rows.filter(pl.col("split").is_in(["train", "test"]))["text"].to_list()
    vectors = dict(
        zip(texts, embed(news.settings.embedding_model, [""] * len(texts), texts, lambda *_: None), strict=True)
    )

    def trained(language, features):
        rows.filter(language=language, split="train").write_ndjson(folder / "train.jsonl")
        news.classifiers.train("c", folder / "train.jsonl", label="label", features=features, seconds=2)
        return news.classifiers.load("c")

    def accuracy(classifier, language):
        test = rows.filter(language=language, split="test")
        verdicts = classifier.classify_documents([Document(text=text, language=language) for text in test["text"]])
        return f"{(pl.Series([verdict.label for verdict in verdicts]) == test['label']).mean():.3f}"

    def cached(model, titles, texts, progress):
        return np.stack([vectors[text] for text in texts])

    with mock.patch("newsglass.pipeline.classifying.predicting.embed", cached):
        english = trained("en", ["embeddings"])
        print("language, words, words and embeddings, embeddings trained on English")
        for language in LANGUAGES:
            own = [accuracy(trained(language, features), language) for features in (["words"], ["words", "embeddings"])]
            print(language, *own, accuracy(english, language), flush=True)


def stories(news, data, folder):
    """A fifth of the translations are left out, so that some articles have nothing to find in a language."""
    rows = pl.read_ndjson(data / "news/multi_ntrex.jsonl.gz").select("id", "title", "text", "language", "story")
    rows = rows.filter([zlib.crc32(id_.encode()) % 5 > 0 for id_ in rows["id"]])
    rows.rename({"story": "original"}).write_ndjson(folder / "articles.jsonl")
    news.import_files(folder / "articles.jsonl")
    start = time.process_time()
    news.analyze(topics=5)
    print(f"{len(rows)} articles analysed in {time.process_time() - start:.1f} CPU s")
    for part in ("tuning", "test") if news.settings.embeddings else ("test",):
        judge(news, part)


def judge(news, part):
    from newsglass.reports.counterparts import linked
    from newsglass.store.snapshot import current_snapshot

    everything = [row | row["fields"] for row in news.select().documents()]
    snapshot, by_id = current_snapshot(news._corpus), {row["id"]: row for row in everything}
    asked = [row for row in everything if zlib.crc32(row["original"].encode()) % 2 == (part == "test")]
    print(f"{part} half: language, articles, translations among the 8 similar, precision/recall of links by threshold")
    for language in LANGUAGES:
        own, similar, links, wanted = [row for row in asked if row["language"] == language], 0, [], 0
        for row in own:
            same = [other for other in everything if other["original"] == row["original"] and other is not row]
            wanted += len(same)
            similar += sum(by_id[hit.id]["original"] == row["original"] for hit in news.similar(row["id"]))
            found = linked(snapshot, row["story"], 0) if news.settings.embeddings else {}
            links += [(cosine, story in {other["story"] for other in same}) for story, cosine in found.items()]
        kept = {least: [right for cosine, right in links if cosine >= least] for least in (0.5, 0.6, 0.7, 0.8)}
        figures = [f"{at}: {np.mean(right):.3f}/{sum(right) / wanted:.3f}" for at, right in kept.items() if right]
        print(language, len(own), f"{similar / wanted:.3f}", *figures, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("task", choices=["classes", "stories"])
    asked = parser.parse_args()
    for switch in ["true"] if asked.task == "classes" else ["false", "true"]:
        os.environ["NEWSGLASS_EMBEDDINGS"] = switch
        with tempfile.TemporaryDirectory() as scratch, newsglass.open(Path(scratch, "home")) as workspace:
            if asked.task == "classes":
                classes(workspace, asked.data, Path(scratch))
            else:
                print("embeddings:", switch)
                stories(workspace, asked.data, Path(scratch))
