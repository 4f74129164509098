"""Scores and times extraction beside trafilatura's, with metadata, in one process on one core.

    python benchmarks/extraction.py DATA [SET...]

Each starts from the page's bytes and is not told its address. Time is CPU time, after a first page that loads each.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

import newsglass

WORD = re.compile(r"\w+")
COLUMNS = ("F1", "Snippet F1", "Dates", "Titles", "Authors", "Listings", "Pages a second", "Median ms")


def ours(body):
    found = newsglass.extract(body)
    day = found.published.isoformat()[:10] if found.published else None
    return {"text": found.text, "title": found.title, "day": day, "authors": found.authors, "kind": found.kind}


def peer(body):
    import trafilatura

    found = trafilatura.bare_extraction(body, with_metadata=True, include_comments=False)
    if not found:
        return {"text": "", "title": "", "day": None, "authors": ()}
    return {"text": found.text or "", "title": found.title or "", "day": found.date, "authors": [found.author or ""]}


def shingles(text):
    words = WORD.findall(text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(1, len(words) - 3)) if words)


def scores(pairs):
    """F1 is that of scrapinghub/article-extraction-benchmark, and snippet F1 that of trafilatura's evaluation."""
    precisions, recalls, hits, snippets, right = [], [], 0, 0, {name: [] for name in COLUMNS[2:6]}
    for gold, found in pairs:
        if gold.get("text"):
            wanted, got = shingles(gold["text"]), shingles(found["text"])
            recalls.append((wanted & got).total() / wanted.total())
            precisions += [(wanted & got).total() / got.total()] if got else []
        elif gold.get("with"):
            flat = " ".join(found["text"].split())
            seen = {part for part in gold["with"] + gold["without"] if " ".join(part.split()) in flat}
            hits, snippets = hits + len(seen & set(gold["with"])), snippets + len(seen) + len(set(gold["with"]))
        if gold.get("published"):
            right["Dates"].append(found["day"] == gold["published"][:10])
        if gold.get("title"):
            right["Titles"].append(WORD.findall(found["title"]) == WORD.findall(gold["title"]))
        if gold.get("authors"):
            wanted, got = (set(WORD.findall(" ".join(row["authors"]).lower())) for row in (gold, found))
            right["Authors"].append(wanted == got)
        if "kind" in found:
            right["Listings"].append(found["kind"] == "listing")
    figures = {name: mean(values) for name, values in right.items() if values}
    if recalls:
        figures["F1"] = 2 / (1 / mean(precisions) + 1 / mean(recalls))
    return figures | ({"Snippet F1": 2 * hits / snippets} if snippets else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["scrapinghub", "trafilatura", "htmldate-mediacloud"])
    parser.add_argument("--alone", action="store_true", help="leave trafilatura out")
    arguments = parser.parse_args()
    print(f"| Set | | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 2)}|")
    for name in arguments.sets:
        folder = arguments.data / "pages" / name
        golds = list(map(json.loads, gzip.decompress((folder / "gold.jsonl.gz").read_bytes()).splitlines()))
        bodies = [gzip.decompress((folder / "html" / f"{gold['id']}.html.gz").read_bytes()) for gold in golds]
        for label, extract in [("Newsglass", ours), ("trafilatura", peer)][: 2 - arguments.alone]:
            extract(b"<html><body><p>A first page, which names no language, on 5 March 2024.</p></body></html>")
            found, seconds = [], []
            for body in bodies:
                start = time.process_time()
                found.append(extract(body))
                seconds.append(time.process_time() - start)
            figures = scores(zip(golds, found, strict=True))
            cells = [f"{figures[column]:.3f}" if column in figures else "" for column in COLUMNS[:6]]
            print(
                f"| {name} | {label} | {' | '.join(cells)} | {1 / mean(seconds):.0f} | {1000 * median(seconds):.1f} |"
            )


if __name__ == "__main__":
    main()
