"""Does retraining keep the experts' work, and still find a new subject?

python benchmarks/retraining.py DATA SET [--since DATE] [--topics N] [--planted N] [--home DIR]

Topics are trained on the documents before a date, by default on the first three quarters of the months. A simulated
expert rates each topic, for each of the four largest sections, by the share of its ten strongest documents that are
in the section. The rest is then added, with some made-up documents on beekeeping, and the topics are retrained.
Half of each made-up document is real text, taken at random from the new months.
"""

import argparse
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import normalized_mutual_info_score, roc_auc_score

import newsglass

PLANTED = {
    "ru": "пчела улей пасека мёд пчеловод рой соты воск нектар пыльца трутень прополис медонос опыление клевер липа "
    "гречиха личинка дымарь медогонка жало зимовка клещ рамка пестицид луг цветение сироп кочёвка расплод",
    "en": "bee hive apiary honey beekeeper swarm comb wax nectar pollen drone propolis forage pollination clover "
    "linden buckwheat larva smoker extractor sting wintering mite frame pesticide meadow blossom syrup queen brood",
}


def planted(later, count):
    chance, words = random.Random(0), PLANTED[later["language"][0]].split()
    for number, row in enumerate(later.sample(count, seed=0).to_dicts()):
        real = row["text"].split()[:60]
        made_up = chance.choices(words, [1 / (rank + 3) for rank in range(len(words))], k=len(real) + 5)
        title, text = " ".join(made_up[:5]), " ".join(real) + ". " + ", ".join(made_up[5:])
        yield row | {"id": f"planted-{number}", "title": title, "text": text, "url": None, "label": None}


def add(news, rows):
    with tempfile.TemporaryDirectory() as scratch:
        rows.drop("label").write_parquet(Path(scratch) / "news.parquet")
        news.import_files(Path(scratch) / "news.parquet")


def exported(news, rows):
    found = [
        {"id": d["external_id"], "topics": d["topics"], "main": d["topics"][0]["id"], **d["scores"]}
        for d in news.select().documents()
        if d["topics"]
    ]
    return pl.DataFrame(found, infer_schema_length=None).join(rows.select("id", "label"), on="id")


def rate(news, documents, sections):
    weights = documents.select("label", "topics").explode("topics").unnest("topics")
    for section in sections:
        shown = pl.col("label").eq_missing(section).top_k_by("weight", 10)
        ratings = weights.group_by("id").agg((4 * shown.mean()).round() / 4)
        news.criteria.create(section, scale="one-sided")
        news.criteria.rate(section, dict(ratings.iter_rows()))


def report(before, after, sections):
    topics, now = (set(documents["topics"].explode().struct.field("id")) for documents in (before, after))
    print(f"{len(topics & now)} of {len(topics)} topics kept their id")
    both = before.join(after, on="id", suffix=" after")
    for section in sections:
        scored = both.drop_nulls([section, f"{section} after"])
        truth = scored["label"].eq_missing(section)
        old, new = scored[section], scored[f"{section} after"]
        print(
            f"{section}: old documents' scores correlate at {np.corrcoef(old, new)[0, 1]:.3f}; "
            f"{len(scored) / len(both):.1%} still have one; "
            f"AUC {roc_auc_score(truth, old):.3f} → {roc_auc_score(truth, new):.3f}"
        )
    labelled = both.drop_nulls("label")
    agreement = [normalized_mutual_info_score(labelled["label"], labelled[main]) for main in ("main", "main after")]
    print("NMI with the sections: {:.3f} → {:.3f}".format(*agreement))
    mains = after.filter(pl.col("id").str.starts_with("planted-"))["main"]
    topic, count = Counter(mains).most_common(1)[0]
    print(
        f"{count} of {len(mains)} planted documents are in {'an old' if topic in topics else 'a new'} topic, "
        f"which has {(after['main'] == topic).sum()} documents"
    )


def timed(name, work):
    wall, cpu = time.perf_counter(), time.process_time()
    print(work())
    print(f"{name}: {time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} CPU s")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds news/SET.jsonl.gz")
    parser.add_argument("set")
    parser.add_argument("--since", help="the first day of the new documents")
    parser.add_argument("--topics", type=int, help="default: as the corpus's size suggests")
    parser.add_argument("--planted", type=int, default=60)
    parser.add_argument("--home", type=Path, help="a new folder, which keeps the corpus")
    asked = parser.parse_args()
    schema = dict.fromkeys(["id", "title", "text", "published", "source", "url", "language", "label"], pl.String)
    rows = pl.read_ndjson(asked.data / "news" / f"{asked.set}.jsonl.gz", schema=schema)
    months = rows["published"].str.head(7).unique().sort()
    is_new = pl.col("published") >= (asked.since or months[len(months) * 3 // 4])
    earlier, later = rows.filter(~is_new), rows.filter(is_new)
    later = pl.concat([later, pl.DataFrame(planted(later, asked.planted), schema)])
    sections = earlier["label"].drop_nulls().value_counts(sort=True)["label"].head(4).to_list()
    with tempfile.TemporaryDirectory() as scratch, newsglass.open(asked.home or scratch) as news:
        add(news, earlier)
        print(news.analyze(topics=asked.topics))
        rate(news, exported(news, earlier), sections)
        before = exported(news, earlier)
        add(news, later)
        news.analyze()
        timed("Retraining", lambda: news.analyze(retrain=True))
        report(before, exported(news, pl.concat([earlier, later])), sections)
        timed("Rollback", news.models.roll_back)
        print("The rollback restored the old documents' topics and scores:", exported(news, earlier).equals(before))


if __name__ == "__main__":
    main()
