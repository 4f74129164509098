"""Stories and reprints against TF-IDF peers: quality, cost and growth.

python benchmarks/stories.py DATA [quality] [cost]
"""

import gzip
import json
import os
import random
import sys
import tempfile
import time
import zlib
from collections import Counter, defaultdict
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

import newsglass

FIELDS = ("id", "title", "text", "published", "source", "url")
THRESHOLDS = np.arange(0.05, 0.7, 0.01)
# Thresholds were chosen on the first of these halves.
HALVES = {"tuning half": (0,), "other half": (1,), "whole": (0, 1)}


def read(name):
    with gzip.open(Path(sys.argv[1]) / "news" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@contextmanager
def home():
    with tempfile.TemporaryDirectory() as folder, newsglass.open(Path(folder) / "home") as news:
        yield news


def analyse(news, rows):
    """Add rows. Returns the CPU seconds of each stage of the analysis that this process spent."""
    file = news.home.parent / "rows.jsonl"
    file.write_text("".join(json.dumps({key: row.get(key) for key in FIELDS}) + "\n" for row in rows), "utf-8")
    news.import_files(file)
    marks = [("", time.process_time())]
    news.analyze(progress=lambda stage, _: marks.append((stage, time.process_time())))
    spent = Counter()
    for (stage, start), (_, end) in zip(marks, [*marks[1:], ("", time.process_time())], strict=True):
        spent["stories" if "stories" in stage else "rest"] += end - start
    return spent


def found(*batches, field="story"):
    with home() as news:
        for rows in batches:
            analyse(news, rows)
        return {document["external_id"]: document[field] for document in news.select().documents()}


def cosines(rows):
    texts = [f"{row['title']} {row['text']}" for row in rows]
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english", dtype=np.float32).fit_transform(texts)
    return (vectors @ vectors.T).toarray()


def average_link(rows):
    """The clusters at each threshold."""
    tree = linkage(squareform(1 - cosines(rows).clip(max=1), checks=False), "average")
    ids = [row["id"] for row in rows]
    return [dict(zip(ids, fcluster(tree, 1 - least, "distance"), strict=True)) for least in THRESHOLDS]


def half(key):
    return zlib.crc32(key.encode()) % 2


def b_cubed(story, rows, halves=(0, 1)):
    pairs = [(story[row["id"]], row["story"]) for row in rows if half(row["story"]) in halves]
    both, sizes, gold = Counter(pairs), Counter(story.values()), Counter(label for _, label in pairs)
    precision = np.mean([both[pair] / sizes[pair[0]] for pair in pairs])
    recall = np.mean([both[pair] / gold[pair[1]] for pair in pairs])
    return 2 * precision * recall / (precision + recall)


def pair_f1(same, pairs, halves=(0, 1)):
    answers = [(bool(same(pair["a"], pair["b"])), pair["same"]) for pair in pairs if half(pair["a"]) in halves]
    return 2 * sum(said and true for said, true in answers) / sum(said + true for said, true in answers)


def shifted(rows, background):
    """Each story with its gaps kept and its middle document on a random day of the background."""
    days, stories, rng = sorted({row["published"][:10] for row in background}), defaultdict(list), random.Random(0)
    for row in rows:
        stories[row["story"]].append((datetime.fromisoformat(row["published"]), row))
    for members in stories.values():
        middle = sorted(moment.date() for moment, _ in members)[len(members) // 2]
        shift = date.fromisoformat(rng.choice(days)) - middle
        yield from (row | {"published": (moment + shift).isoformat()} for moment, row in members)


def copied(rows):
    """The rows, and for each a copy in another outlet: retitled, cut by up to a third, credited and lightly edited."""
    rng = random.Random(0)
    for row in rows:
        words = row["text"].split()
        kept = [word for word in words[: int(len(words) * rng.uniform(0.67, 1))] if rng.random() > 0.02]
        text = f"{' '.join(kept)} This was reported by {row['source']}."
        yield row
        yield row | {"id": f"{row['id']} copy", "source": "copier", "title": " ".join(words[:8]), "text": text}


def show(name, score):
    print(f"{name:<58}", "  ".join(f"{label} {score(halves):.3f}" for label, halves in HALVES.items()), flush=True)


def quality():
    rows, background = read("en_newscluster_stories"), read("en_allsides")
    mixed = sorted([*shifted(rows, background), *background], key=lambda row: row["published"])
    for name, corpus in (("en_newscluster_stories", rows), ("mixed into en_allsides", mixed)):
        ours, peer = found(corpus), max(average_link(corpus), key=lambda story: b_cubed(story, rows))
        show(f"{name}: Newsglass", lambda halves, ours=ours: b_cubed(ours, rows, halves))
        show(f"{name}: average link, best threshold", lambda halves, peer=peer: b_cubed(peer, rows, halves))
    in_order = sorted(rows, key=lambda row: row["published"])
    online = found(*(in_order[start : start + 10] for start in range(0, len(rows), 10)))
    show("en_newscluster_stories, ten at a time: Newsglass", lambda halves: b_cubed(online, rows, halves))

    rows, pairs = read("tg_story_pairs"), read("tg_story_pairs.pairs")
    story, cosine, at = found(rows), cosines(rows), {row["id"]: place for place, row in enumerate(rows)}
    rules = [lambda a, b, least=least: cosine[at[a], at[b]] >= least for least in THRESHOLDS]
    best = max(rules, key=lambda same: pair_f1(same, pairs))
    show("tg_story_pairs: Newsglass", lambda halves: pair_f1(lambda a, b: story[a] == story[b], pairs, halves))
    show("tg_story_pairs: cosine, best threshold", lambda halves: pair_f1(best, pairs, halves))

    rows = [row for row in read("ru_fontanka")[:600] if len(row["text"].split()) >= 40]
    original = found(list(copied(rows)), field="reprint_of")
    right = sum(original[f"{row['id']} copy"] == 2 * place + 1 for place, row in enumerate(rows))
    print(f"planted copies: {right} of {len(rows)} found, {sum(map(bool, original.values())) - right} other reprints")


def cost():
    rows = sorted(read("ru_fontanka"), key=lambda row: row["published"])
    found(rows[:50])
    start = time.process_time()
    average_link(rows[: len(rows) // 8])
    print(f"average link, {len(rows) // 8} documents: {time.process_time() - start:.1f} CPU s")
    for size in (len(rows) // 8, len(rows)):
        with home() as news:
            spent = analyse(news, rows[:size])
            print(f"{size} documents: {spent['stories']:.1f} CPU s, adding {spent['stories'] / spent['rest']:.1%}")
            later = date.fromisoformat(rows[size - 1]["published"][:10]) + timedelta(1)
            spent = analyse(news, [row | {"published": later.isoformat()} for row in rows[:3000]])
            print(f"  3,000 more: {spent['stories']:.1f} CPU s", flush=True)


if __name__ == "__main__":
    # In one process, whose CPU time is then all there is.
    os.environ["NEWSGLASS_WORKERS"] = "1"
    for part in sys.argv[2:] or ("quality", "cost"):
        {"quality": quality, "cost": cost}[part]()
