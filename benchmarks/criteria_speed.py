"""Seconds from a changed rating to the page with every chart of its criterion, on generated columns.

python benchmarks/criteria_speed.py [--documents N]

The columns have 200 topics in 20 themes, 11 topics per document as real news has, 300 outlets and three years. Two
simulated experts have rated every topic. Requests go through the whole web app, without a browser.
"""

import argparse
import statistics
import tempfile
import time

import numpy as np
import polars as pl

import newsglass

TOPICS, THEMES, PER_DOCUMENT, OUTLETS, SEGMENT = 200, 20, 11, 300, 20_000


def segment_tables(rng, first, size, topics, sources):
    from newsglass.store.columns.schemas import TABLES

    # An odd step, which is no multiple of five, gives each document distinct topics.
    steps = rng.choice([1, 3, 7, 9, 11, 13], size)[:, None] * np.arange(PER_DOCUMENT)
    weights = -np.sort(-rng.dirichlet([0.4] * PER_DOCUMENT, size))
    moments = np.datetime64("2022-01-01", "us") + rng.integers(0, 3 * 365 * 86400, size) * 1_000_000
    columns = {
        ("facts", "documents"): [
            np.arange(first, first + size) + 1,
            np.array(sources)[(rng.random(size) ** 3 * OUTLETS).astype(int)],
            moments,
            [None] * size,
        ],
        ("tokens", "languages"): [["en"] * size],
        ("topics", "weights"): [
            np.arange(size).repeat(PER_DOCUMENT),
            np.array(topics)[(rng.integers(0, TOPICS, size)[:, None] + steps).ravel() % TOPICS],
            weights.ravel(),
        ],
    }
    for key, schema in TABLES.items():
        yield key, pl.DataFrame(dict(zip(schema, columns[key], strict=True)) if key in columns else None, schema)


def generate(news, documents):
    from newsglass.store.columns.files import write_tables
    from newsglass.store.columns.manifest import Manifest, Segment, publish
    from newsglass.store.records import models

    rng, corpus = np.random.default_rng(0), news._corpus.create()
    ids = [models.Topic.objects.create(corpus_id=corpus).id for _ in range(THEMES + TOPICS)]
    labels = [
        {"id": id_, "parent": ids[at % THEMES] if at >= THEMES else None, "name": f"#{id_}", "words": [], "weights": []}
        for at, id_ in enumerate(ids)
    ]
    model = models.TopicModel.objects.create(
        corpus_id=corpus, language="en", documents=documents, seed=0, themes=labels[:THEMES], topics=labels[THEMES:]
    )
    sources = [models.Source.objects.create(corpus_id=corpus, name=f"Outlet {n}").id for n in range(OUTLETS)]
    folder, segments = news._corpus.folder, []
    for first in range(0, documents, SEGMENT):
        size, steps = min(SEGMENT, documents - first), {}
        for (step, name), table in segment_tables(rng, first, size, ids[THEMES:], sources):
            steps.setdefault(step, {})[name] = table
        segments.append(Segment(first, size, folder, {step: step for step in steps}))
        for step, tables in steps.items():
            write_tables(segments[-1].folder / step, tables)
    publish(Manifest(folder, tuple(segments), models=(model.id,)))
    return ids[THEMES:]


def signed_in(news):
    from django.test import Client

    from newsglass.store.accounts.users import first_administrator
    from newsglass.web.application import create_application

    create_application(news, ["testserver"])
    client = Client()
    client.force_login(first_administrator())
    return client


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--documents", type=int, default=1_500_000)
    with tempfile.TemporaryDirectory() as home, newsglass.open(home) as news:
        topics, client = generate(news, parser.parse_args().documents), signed_in(news)
        criterion, rng = news.criteria.create("mood"), np.random.default_rng(1)
        for expert in (news.as_expert(name).criteria for name in ("admin", "second")):
            expert.rate("mood", dict(zip(topics, rng.choice(criterion.steps, TOPICS).tolist(), strict=True)))
            expert.finish("mood")
        page = f"/criteria/{criterion.id}"
        for address in (page, f"{page}?since=2024-01-01", f"{page}/rate?item={topics[0]}", "/search?sort=lowest:mood"):
            seconds, means = [], set()
            for value in (1, -1) * 4:
                start = time.perf_counter()
                client.post(f"{page}/rate", {"item": topics[0], "value": value})
                response = client.get(address)
                seconds.append(time.perf_counter() - start)
                means.add(news.select().scores("mood").overall()["score"][0])
                if response.status_code != 200:
                    raise SystemExit(f"{address} answered {response.status_code}")
            if len(means) != 2:
                raise SystemExit("The scores did not follow the rating.")
            first, *later = seconds
            print(f"{address}: first {first:.2f} s, then median {statistics.median(later):.2f}, most {max(later):.2f}")


if __name__ == "__main__":
    main()
