"""Seconds from a changed rating to the page with every chart of its criterion, on generated columns.

python benchmarks/criteria_speed.py [--documents N]

The columns have 200 topics in 20 themes, 300 outlets and three years. A document has 11 topics, as real news has, 8 of
20,000 names and 2 of 3,000 towns. Two simulated experts have rated every topic. Requests go through the whole web
app, without a browser.
"""

import argparse
import statistics
import tempfile
import time

import numpy as np
import polars as pl

import newsglass

TOPICS, THEMES, PER_DOCUMENT, OUTLETS, SEGMENT = 200, 20, 11, 300, 20_000
NAMES, NAMES_PER_DOCUMENT, TOWNS = 20_000, 8, 3000
TYPES = ("PER", "ORG", "LOC")


def skewed(rng, values, count):
    """A few values are far more frequent than the rest."""
    return np.array(values)[(rng.random(count) ** 3 * len(values)).astype(int)]


def segment_tables(rng, first, size, topics, sources, names, towns):
    from newsglass.store.columns.schemas import TABLES

    # An odd step, which is no multiple of five, gives each document distinct topics.
    steps = rng.choice([1, 3, 7, 9, 11, 13], size)[:, None] * np.arange(PER_DOCUMENT)
    weights = -np.sort(-rng.dirichlet([0.4] * PER_DOCUMENT, size))
    moments = np.datetime64("2022-01-01", "us") + rng.integers(0, 3 * 365 * 86400, size) * 1_000_000
    columns = {
        ("facts", "documents"): [
            np.arange(first, first + size) + 1,
            skewed(rng, sources, size),
            moments,
            [None] * size,
        ],
        ("tokens", "languages"): [["en"] * size],
        ("entities", "documents"): [
            np.arange(size).repeat(NAMES_PER_DOCUMENT),
            skewed(rng, names, size * NAMES_PER_DOCUMENT),
            np.ones(size * NAMES_PER_DOCUMENT, int),
        ],
        ("entities", "counts"): [
            [1] * NAMES,
            [0] * NAMES,
            [TYPES[n % 3] for n in range(NAMES)],
            [False] * NAMES,
            names,
        ],
        ("places", "documents"): [
            np.arange(size).repeat(2),
            skewed(rng, towns, 2 * size),
            np.ones(2 * size, int),
            np.ones(2 * size),
            [True, False] * size,
        ],
        ("topics", "weights"): [
            np.arange(size).repeat(PER_DOCUMENT),
            np.array(topics)[(rng.integers(0, TOPICS, size)[:, None] + steps).ravel() % TOPICS],
            weights.ravel(),
        ],
    }
    for key, schema in TABLES.items():
        yield key, pl.DataFrame(dict(zip(schema, columns[key], strict=True)) if key in columns else None, schema)


def generate(news, documents):
    from newsglass.places.gazetteer import Kind, shipped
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
    records = [
        models.Entity(corpus_id=corpus, key=f"name{n}|{TYPES[n % 3]}|en|", name=f"Name {n}", support=1)
        for n in range(NAMES)
    ]
    names = [record.id for record in models.Entity.objects.bulk_create(records)]
    towns = rng.choice(shipped().column("id")[shipped().column("kind") == Kind.TOWN], TOWNS, replace=False)
    folder, segments = news._corpus.folder, []
    for first in range(0, documents, SEGMENT):
        size, steps = min(SEGMENT, documents - first), {}
        for (step, name), table in segment_tables(rng, first, size, ids[THEMES:], sources, names, towns):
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
        views = ("", "?since=2024-01-01", "/names", f"/rate?item={topics[0]}")
        for address in (*(page + view for view in views), "/search?sort=lowest:mood"):
            seconds, cpu, means = [], [], set()
            for value in (1, -1) * 3:
                start, spent = time.perf_counter(), time.process_time()
                client.post(f"{page}/rate", {"item": topics[0], "value": value})
                response = client.get(address)
                seconds.append(time.perf_counter() - start)
                cpu.append(time.process_time() - spent)
                means.add(news.select().scores("mood").overall()["score"][0])
                if response.status_code != 200:
                    raise SystemExit(f"{address} answered {response.status_code}")
            if len(means) != 2:
                raise SystemExit("The scores did not follow the rating.")
            for clock, (first, *later) in (("wall", seconds), ("CPU", cpu)):
                print(
                    f"{address}, {clock} s: first {first:.2f}, then {statistics.median(later):.2f} to {max(later):.2f}"
                )


if __name__ == "__main__":
    main()
