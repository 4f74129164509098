"""How well a small language's topics agree with its publisher's sections, alone and mixed into a large corpus.

python benchmarks/mixed_topics.py DATA
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl
from sklearn.metrics import normalized_mutual_info_score

import newsglass

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("data", type=Path, help="the folder that holds news/SET.jsonl.gz")
folder = parser.parse_args().data / "news"
schema = dict.fromkeys(["id", "title", "text", "published", "source", "url", "label"], pl.String)
german, russian = (
    pl.read_ndjson(folder / f"{name}.jsonl.gz", schema=schema) for name in ("de_10kgnad_test", "ru_fontanka")
)
sections = dict(german.select("id", "label").iter_rows())

for name, rows in {
    "alone": german,
    "mixed": pl.concat([russian, german]).sample(fraction=1, shuffle=True, seed=0),
}.items():
    with tempfile.TemporaryDirectory() as scratch, newsglass.open(scratch) as news:
        rows.drop("label").write_parquet(Path(scratch, "news.parquet"))
        news.import_files(Path(scratch, "news.parquet"))
        news.analyze(topics=100)
        found = [document for document in news.select().documents() if document["external_id"] in sections]
        pairs = [(sections[document["external_id"]], document["topics"][0]["id"]) for document in found]
        print(
            f"{name}: {len(pairs)} German documents, NMI {normalized_mutual_info_score(*zip(*pairs, strict=True)):.3f}"
        )
