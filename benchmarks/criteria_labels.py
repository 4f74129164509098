"""ROC AUC against the number of labels, for topic ratings, document labels and both, with a simulated expert.

python benchmarks/criteria_labels.py DATA SET [--sections NAME…] [--home DIR] [--chart FILE.html]

The simulated expert reads the publisher's section off a document, and rates a topic by the share of its ten strongest
documents that are in the section. A rating and a document's label each cost one label. A third of the documents, less
those that the expert has seen, is kept for the test. The peer is logistic regression on TF-IDF of the same lemmas.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import newsglass

BUDGETS = (50, 100, 200, 400, 800, 1600)
TOPICS = 100
# With both, a model needs 20 documents; the rest goes to topics until all are rated.
LEAST_DOCUMENTS = 20


def analysed(news, rows, scratch):
    rows.drop("label").write_parquet(scratch / "news.parquet")
    if not news.status().documents:
        news.import_files(scratch / "news.parquet")
    news.analyze(topics=TOPICS)
    return pl.DataFrame([(d["id"], d["external_id"]) for d in news.select().documents()], ["row", "id"], orient="row")


def lemma_vectors(snapshot):
    from newsglass.reports.criteria.texts import passages_at

    passages = passages_at(snapshot, np.arange(snapshot.size))
    terms = passages.lexicon["term"].fill_null("").to_numpy()
    bags = (terms[ids] for ids in np.split(passages.ids, passages.offsets[2:-1:2]))
    return TfidfVectorizer(analyzer=lambda bag: bag[bag != ""], sublinear_tf=True, min_df=2).fit_transform(bags)


def scores(news, ratings, topics, labels):
    """Rates as many topics as given, in the order of the rating screen, and trains on the labels."""
    criteria = news.criteria
    name = criteria.create("benchmark", scale="one-sided").name
    criteria.rate(name, dict(list(ratings.items())[:topics]))
    used = False
    if labels:
        criteria.label(name, labels, "training")
        used = criteria.train(name).in_use
    values = news._scope().scores(name)
    criteria.delete(name)
    return np.nan_to_num(values), used


def screen_order(news):
    criteria = news.criteria
    criteria.create("order")
    while waiting := criteria.queue("order").topics:
        criteria.rate("order", {waiting[0]: 0})
    order = list(criteria.queue("order").given)
    criteria.delete("order")
    return order


def measure(news, sections, wanted, seeds):
    snapshot = news._scope().snapshot
    ids, words = snapshot.ids, lemma_vectors(snapshot)
    weights = snapshot.parts.table("topics", "weights")
    strongest = dict(weights.group_by("topic").agg(pl.col("row").top_k_by(["weight", "row"], 10)).iter_rows())
    order = screen_order(news)
    shuffled = np.random.default_rng(0).permutation(len(ids))
    unseen = np.setdiff1d(shuffled, np.concatenate(list(strongest.values())))
    test = np.intersect1d(shuffled[: len(ids) // 3], unseen)
    for section in wanted:
        truth = np.array([sections[document] == section for document in ids])
        ratings = {topic: round(4 * truth[strongest[topic]].mean()) / 4 for topic in order}
        inherited = scores(news, ratings, TOPICS, {})[0]
        print(
            f"{section}, every topic rated, all unseen documents: {roc_auc_score(truth[unseen], inherited[unseen]):.3f}"
        )
        for seed in range(seeds):
            drawn = np.random.default_rng(seed).permutation(shuffled[len(ids) // 3 :])
            for budget in BUDGETS:
                labels = [(int(ids[row]), float(truth[row])) for row in drawn[:budget]]
                topics = min(TOPICS, budget - LEAST_DOCUMENTS)
                found = {
                    "topic ratings": scores(news, ratings, budget, {}),
                    "document labels": scores(news, ratings, 0, dict(labels)),
                    "both": scores(news, ratings, topics, dict(labels[: budget - topics])),
                    "peer on document labels": (np.zeros(len(ids)), True),
                }
                if truth[drawn[:budget]].any():
                    peer = LogisticRegression(C=10).fit(words[drawn[:budget]], truth[drawn[:budget]])
                    found["peer on document labels"] = peer.decision_function(words), True
                for method, (values, used) in found.items():
                    yield section, budget, method, roc_auc_score(truth[test], values[test]), used


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds news/SET.jsonl.gz")
    parser.add_argument("set")
    parser.add_argument("--sections", nargs="+", help="default: the four largest")
    parser.add_argument("--seeds", type=int, default=1, help="how many draws of documents")
    parser.add_argument("--home", type=Path, help="keeps the analysed corpus for the next run")
    parser.add_argument("--chart", type=Path, default=Path("criteria-labels.html"))
    asked = parser.parse_args()
    schema = dict.fromkeys(["id", "title", "text", "published", "source", "url", "label"], pl.String)
    rows = pl.read_ndjson(asked.data / "news" / f"{asked.set}.jsonl.gz", schema=schema)
    wanted = asked.sections or rows["label"].drop_nulls().value_counts(sort=True)["label"].head(4).to_list()
    with tempfile.TemporaryDirectory() as scratch, newsglass.open(asked.home or scratch, asked.set) as news:
        sections = dict(analysed(news, rows, Path(scratch)).join(rows, on="id").select("row", "label").iter_rows())
        found = list(measure(news, sections, wanted, asked.seeds))
    table = pl.DataFrame(found, ["section", "labels", "method", "auc", "used"], orient="row")
    means = table.pivot("method", index="labels", values="auc", aggregate_function="mean")
    used = table.filter(method="both").group_by("labels").agg(pl.mean("used").alias("model used with both"))
    with pl.Config(float_precision=3, tbl_formatting="MARKDOWN", tbl_hide_column_data_types=True):
        print(means.join(used, on="labels", maintain_order="left"))
    lines = [go.Scatter(x=BUDGETS, y=means[method].to_list(), name=method) for method in means.columns[1:]]
    axes = {"xaxis": {"type": "log", "title": "Labels", "tickvals": BUDGETS}, "yaxis": {"title": "Mean ROC AUC"}}
    go.Figure(lines, {"title": f"{asked.set}, with a simulated expert", **axes}).write_html(asked.chart)


if __name__ == "__main__":
    main()
