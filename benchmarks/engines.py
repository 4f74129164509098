"""How fast are topic shares and a criterion's score by week, beside OpenSearch aggregations?

    python benchmarks/engines.py HOME SERVER_URL [--query QUERY ...] [--rounds 10] [--shards 2] [--keep]

HOME was analysed without search_url and has dated documents. Each document goes into an index on the server, with its
day, week, topics and score as fields. Of its text only the words of the queries are sent, which leaves their posting
lists as they would be, and makes the index quick to load and no slower to ask. It is merged into one segment for each
shard. With `--keep` it stays, and the next run on the same state and queries only measures.

The peer is one request, in the quickest of three shapes, and is not made to read the query or to compute intervals.
Newsglass does both, through its Python interface, with the corpus loaded as `serve` loads it. The answers are compared.
Neither side caches a result or a match set, and both have their data in memory.
Give the server a heap of 2 GB and its optimising compiler.
"""

import argparse
import io
import time
from functools import partial

import numpy as np
import polars as pl

import newsglass

CRITERION = "Benchmark of engines"
WORDS = {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": False}
LABEL = {"type": "keyword", "index": False, "eager_global_ordinals": True}
FIELDS = {
    "title_words": WORDS,
    "text_words": WORDS,
    "day": {"type": "date"},
    "week": LABEL,
    "topics": LABEL,
    "score": {"type": "float", "index": False},
}
TOPICS = {"terms": {"field": "topics", "size": 10_000}}
WEEKS = {"terms": {"field": "week", "size": 10_000}}
HISTOGRAM = {"date_histogram": {"field": "day", "calendar_interval": "week", "format": "yyyy-MM-dd"}}
SCORE = {"score": {"avg": {"field": "score"}}}
SHAPES = {
    "date histogram, then topics": {"weeks": HISTOGRAM | {"aggs": SCORE | {"topics": TOPICS}}},
    "stored weeks, then topics": {"weeks": WEEKS | {"aggs": SCORE | {"topics": TOPICS}}},
    "topics, then stored weeks": {"weeks": WEEKS | {"aggs": SCORE}, "topics": TOPICS | {"aggs": {"weeks": WEEKS}}},
}


def fill(server, name, shards, snapshot, scores, words):
    from newsglass.store.columns.tokens import TokenRuns

    topics = snapshot.about.group_by("row").agg(topics=pl.col("topic").cast(pl.String))
    fields = snapshot.documents.select("day", week=pl.col("day").dt.truncate("1w").cast(pl.String))
    fields = fields.with_columns(score=pl.Series(scores).fill_nan(None)).with_row_index("row")
    fields = fields.join(topics, "row", "left", maintain_order="left").drop("row")
    settings = {"number_of_shards": shards, "number_of_replicas": 0, "refresh_interval": "-1"}
    settings |= {"queries.cache.enabled": False, "requests.cache.enable": False, "translog.durability": "async"}
    mappings = {"_source": {"enabled": False}, "properties": FIELDS}
    server.write("PUT", f"/{name}", {"settings": settings, "mappings": mappings})
    for segment, start in zip(snapshot.manifest.segments, snapshot.parts.starts.tolist(), strict=False):
        spellings = segment.read("words", "lexicon", ["word"])["word"]
        runs = TokenRuns.read(segment).keep(spellings.is_in(words).fill_null(False).to_numpy())
        parts = pl.Series(runs.spelled(spellings.fill_null("")))
        table = fields.slice(start, segment.size).with_columns(title_words=parts[::2], text_words=parts[1::2])
        lines = table.select(action=pl.lit('{"index":{}}'), document=pl.struct(pl.all()).struct.json_encode())
        lines.write_csv(body := io.BytesIO(), include_header=False, separator="\n", quote_style="never")
        assert not server.write("POST", f"/{name}/_bulk", body.getvalue(), filter_path="errors")["errors"]
    server.write("POST", f"/{name}/_forcemerge", max_num_segments="1")
    server.write("POST", f"/{name}/_refresh")


def from_columns(news, query, topics):
    snapshot = news._scope().snapshot
    snapshot.matches.cache_clear()
    snapshot.searcher.matches.cache_clear()
    selection = news.select(query)
    return selection.topic_timeline(topics, "week"), selection.scores(CRITERION).timeline("week")


def from_aggregations(server, name, query, shape):
    body = {"size": 0, "track_total_hits": False, "query": {"bool": {"filter": query}}, "aggs": shape}
    return server.search(name, body)["aggregations"]


def compare(ours, answer):
    shares, scores = (table.with_columns(pl.col("period").cast(pl.String)) for table in ours)
    weeks = {bucket.get("key_as_string", bucket["key"]): bucket for bucket in answer["weeks"]["buckets"]}
    if "topics" in answer:
        cells = [(w["key"], t["key"], w) for t in answer["topics"]["buckets"] for w in t["weeks"]["buckets"]]
    else:
        cells = [(week, t["key"], t) for week, bucket in weeks.items() for t in bucket["topics"]["buckets"]]
    theirs = {(week, int(topic)): cell["doc_count"] / weeks[week]["doc_count"] for week, topic, cell in cells}
    found = {(row["period"], row["id"]): row["share"] for row in shares.iter_rows(named=True) if row["documents"]}
    means = {week: bucket["score"]["value"] for week, bucket in weeks.items() if bucket["score"]["value"] is not None}
    own_means = dict(scores.select("period", "score").drop_nulls().rows())
    # Scores are rounded to four places.
    for one, other, tolerance in ((found, theirs, 1e-9), (own_means, means, 1e-4)):
        assert one, "no document has a date, a topic and a score"
        assert one.keys() == other.keys(), "the answers have different weeks or topics"
        assert max(abs(one[key] - other[key]) for key in one) < tolerance, "the answers differ"


def milliseconds(server, task, rounds):
    """The median of the wall time, and the mean CPU time here and on the server. As many rounds before warm up."""

    def cpu():
        nodes = server.read("/_nodes/stats/process")["nodes"].values()
        return 1000 * time.process_time() + sum(node["process"]["cpu"]["total_in_millis"] for node in nodes)

    def wall():
        start = time.perf_counter()
        task()
        return 1000 * (time.perf_counter() - start)

    for _ in range(rounds):
        task()
    before = cpu()
    return np.median([wall() for _ in range(rounds)]), (cpu() - before) / rounds


def broad_queries(snapshot):
    """The commonest noun, and any of the five commonest."""
    from newsglass.store.columns.tokens import TokenRuns

    segment = snapshot.manifest.segments[0]
    words = segment.read("words", "lexicon", ["term", "kind"])[TokenRuns.read(segment).ids]
    nouns = words.filter(kind="noun")["term"].value_counts().sort("count", "term", descending=True)["term"]
    return [nouns[0], " OR ".join(nouns[:5])]


def measure(news, server, options):
    from newsglass.store.columns.files import digest
    from newsglass.store.match_sets import state_of
    from newsglass.store.search.opensearch_engine import delete_index, list_indexes
    from newsglass.store.search.opensearch_queries import matching
    from newsglass.store.search.query import all_phrases

    topics = news.select().topics()["id"].to_list()
    news.criteria.rate(CRITERION, {topic: topic % 5 / 2 - 1 for topic in topics})
    scope = news._scope()
    snapshot = scope.snapshot
    snapshot.index_common_words()
    queries = {text: snapshot.parse(text) for text in options.query or broad_queries(snapshot)}
    phrases = [phrase for query in queries.values() for phrase in all_phrases(query)]
    assert all(len(one.slots) == 1 and one.slots[0].words for one in phrases), "a query may have only whole words"
    words = sorted({word for phrase in phrases for word in phrase.slots[0].words})
    name = f"benchmark-{digest(state_of(snapshot.manifest), words, options.shards)}"
    try:
        if name not in list_indexes(server, "benchmark"):
            fill(server, name, options.shards, snapshot, scope.scores(CRITERION), words)
        for text, query in queries.items():
            print(f"\n{text}: {news.select(text).count():,} of {snapshot.size:,} documents, {len(topics)} topics\n")
            print("| | Median ms | CPU ms | Newsglass is faster by |\n|---|---|---|---|")
            ours = partial(from_columns, news, text, topics)
            own, cpu = milliseconds(server, ours, options.rounds)
            print(f"| Newsglass | {own:.0f} | {cpu:.0f} | |", flush=True)
            for label, shape in SHAPES.items():
                theirs = partial(from_aggregations, server, name, matching(query), shape)
                compare(ours(), theirs())
                median, cpu = milliseconds(server, theirs, options.rounds)
                print(f"| OpenSearch: {label} | {median:.0f} | {cpu:.0f} | {median / own:.1f} |", flush=True)
    finally:
        if not options.keep:
            delete_index(server, name)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home")
    parser.add_argument("server_url")
    parser.add_argument("--query", nargs="+", help="by default, the commonest noun and any of the five commonest")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--shards", type=int, default=2, help="one for each core lets a request use them all")
    parser.add_argument("--keep", action="store_true")
    options = parser.parse_args()
    with newsglass.open(options.home) as news:
        from newsglass.store.search.opensearch_server import Server

        news.criteria.create(CRITERION)
        try:
            measure(news, Server(options.server_url), options)
        finally:
            news.criteria.delete(CRITERION)


if __name__ == "__main__":
    main()
