"""The figures for places: quality on labelled sets, agreement between translations, and speed.

python benchmarks/places.py DATA quality|translations|speed
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median
from unittest import mock

import numpy as np

import newsglass
from newsglass.places.finding import find_places
from newsglass.places.gazetteer import in_space, shipped
from newsglass.text.entities.finding import tag_texts

# The rules were developed on the even articles of en_lgl, counted from 0, and on ru_nerel-train.
SETS = {
    "en_lgl": slice(None),
    "en_lgl even": slice(0, None, 2),
    "en_lgl odd": slice(1, None, 2),
    "ru_nerel-dev": slice(None),
}
NEAR_KM = 161
OPENING = """
import time
from newsglass.places.gazetteer import shipped
start = time.perf_counter()
shipped()
print(time.perf_counter() - start)
"""


def read(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def overlaps(one, other):
    common = min(one["end"], other["end"]) - max(one["start"], other["start"])
    return 2 * common >= max(one["end"], other["end"]) - min(one["start"], other["start"])


def is_right(found, gold):
    one, other = in_space(*(np.array([found[axis], gold[axis]]) for axis in ("lat", "lon")))
    return (gold["geonames_id"] or -1) == found["geonames_id"] or np.linalg.norm(one - other) <= NEAR_KM


def quality(data):
    """Span F1 matches mentions one to one; accuracy is over the matched ones that have coordinates."""
    for name, part in SETS.items():
        rows = read(data / "places" / f"{name.split()[0]}.jsonl.gz")[part]
        found = find_places(tag_texts([row["text"] for row in rows], name[:2]), name[:2], shipped())
        given, wanted, pairs = sum(map(len, found)), sum(len(row["places"]) for row in rows), []
        for row, mentions in zip(rows, found, strict=True):
            for gold in row["places"]:
                if match := next((mention for mention in mentions if overlaps(mention, gold)), None):
                    mentions.remove(match)
                    pairs.append((match, gold))
        accuracy = mean(bool(is_right(match, gold)) for match, gold in pairs if gold["lat"] is not None)
        print(
            f"{name:<13} accuracy {accuracy:.3f}  span F1 {2 * len(pairs) / (given + wanted):.3f}"
            f"  precision {len(pairs) / given:.3f}  recall {len(pairs) / wanted:.3f}"
        )


def translations(data):
    """How often a translation has the main country of its English original, or like it has none."""
    with tempfile.TemporaryDirectory() as home, newsglass.open(home) as news:
        news.import_files(data / "news" / "multi_ntrex.jsonl.gz")
        news.analyze()
        countries = defaultdict(dict)
        for document in news.select().documents():
            main = next((place["country"] for place in document["places"] if place["main"]), None)
            countries[document["language"]][document["fields"]["story"]] = main
    originals = countries.pop("en")
    stories = sorted(originals)
    # The Kazakh rules were developed on the even stories.
    parts = [("all", stories), ("odd", stories[1::2]), ("with a main country", [s for s in stories if originals[s]])]
    for language, own in sorted(countries.items()):
        shares = (f"{name} {mean(own[s] == originals[s] for s in part):.3f} of {len(part)}" for name, part in parts)
        print(f"{language}:", "; ".join(shares))


def speed(data):
    opening = [float(subprocess.check_output([sys.executable, "-c", OPENING])) for _ in range(3)]
    print(f"opening the gazetteer: {median(opening):.3f} s")
    with tempfile.TemporaryDirectory() as home, newsglass.open(home) as news:
        news.import_files(data / "news" / "ru_fontanka.jsonl.gz")
        time_analysis(news)
        time_map(news)


def time_analysis(news):
    from newsglass.pipeline.step import Planned
    from newsglass.pipeline.steps import places

    spent = {}

    def timed(planned, run):
        start = time.perf_counter()
        planned.step(run)
        spent[planned.step] = time.perf_counter() - start

    with mock.patch.object(Planned, "__call__", timed):
        news.analyze()
    own = sum(spent[step] for step in (places.open_gazetteer, places.TOPONYMS, places.learn_homes, places.PLACES))
    others = sum(spent.values()) - own
    print(f"analyze: {others:.1f} s without places, and {own:.2f} s or {own / others:.1%} more with them")


def time_map(news):
    from django.test import Client

    from newsglass.store.accounts.users import first_administrator
    from newsglass.web.application import create_application

    create_application(news, ["testserver"])
    client = Client()
    client.force_login(first_administrator())
    for query in ("", "level=region&measure=growth", "counted=place", "q=пожар&level=country", "place=Петербург"):
        seconds = []
        for _ in range(6):
            start = time.perf_counter()
            assert client.get(f"/map?{query}").status_code == 200
            seconds.append(time.perf_counter() - start)
        print(f"/map?{query}: {1000 * seconds[0]:.0f} ms at first, then {1000 * median(seconds[1:]):.0f} ms")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (quality, translations, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    arguments = parser.parse_args()
    parts[arguments.part](arguments.data)
