"""Classifiers against scikit-learn's TF-IDF and linear SVM: trained on four fifths of a set, and tested on the rest.

python -m benchmarks.classifiers DATA [SET…] [--seconds N…]
"""

import argparse
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import newsglass


def timed(work, *arguments, **options):
    start = time.process_time()
    return work(*arguments, **options), time.process_time() - start


def peer(name, train, test):
    """Japanese has no spaces, so there it counts characters."""
    units = {"analyzer": "char", "ngram_range": (1, 3)} if name.startswith("ja") else {"ngram_range": (1, 2)}
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True, min_df=2, **units), LinearSVC())
    texts = [(part["title"].fill_null("") + "\n" + part["text"]).to_list() for part in (train, test)]
    _, training = timed(model.fit, texts[0], train["label"].to_list())
    found, predicting = timed(model.predict, texts[1])
    print(f"  peer: {np.mean(found == test['label'].to_numpy()):.3f}, CPU s {training:.1f} and {predicting:.1f}")


def ours(news, folder, truth, seconds):
    card, training = timed(news.classifiers.train, "c", folder / "train.jsonl", label="label", seconds=seconds)
    rows, predicting = timed(list, news.classifiers.predict("c", folder / "test.jsonl"))
    found = pl.DataFrame(rows).select("confidence", "unknown", right=pl.col("label") == truth)
    gaps = found.group_by((pl.col("confidence") * 10).floor().alias("band")).agg(
        (pl.col("confidence") - pl.col("right")).sum()
    )
    print(
        f"  {seconds:g} s budget: {found['right'].mean():.3f}, CPU s {training:.1f} and {predicting:.1f};",
        f"{card.evaluation.chosen}, cross-validated {card.evaluation.score:.3f}, {card.size / 1e6:.1f} MB,",
        f"{card.milliseconds} ms a text, calibration error {gaps['confidence'].abs().sum() / len(found):.3f},",
        f"unknown {found['unknown'].mean():.3f}, others right {found.filter(unknown=False)['right'].mean():.3f}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["de_10kgnad_test", "ja_livedoor", "ru_fontanka"])
    parser.add_argument("--seconds", nargs="*", type=float, default=[60, 0])
    asked = parser.parse_args()
    for name in asked.sets:
        rows = pl.read_ndjson(asked.data / f"news/{name}.jsonl.gz").filter(pl.col("label") != "")
        rows = rows.select(pl.col("title").cast(pl.String), "text", "label").unique(
            "text", keep="last", maintain_order=True
        )
        is_tested = pl.Series([zlib.crc32(text.encode()) % 5 == 0 for text in rows["text"]])
        train, test = rows.filter(~is_tested), rows.filter(is_tested)
        print(name, len(train), len(test))
        with tempfile.TemporaryDirectory() as scratch, newsglass.open(Path(scratch, "home")) as workspace:
            train.write_ndjson(Path(scratch, "train.jsonl"))
            test.drop("label").write_ndjson(Path(scratch, "test.jsonl"))
            for seconds in asked.seconds:
                ours(workspace, Path(scratch), test["label"], seconds)
        peer(name, train, test)
