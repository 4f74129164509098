"""Classifying a page's content against classifying the whole page, and the time of a verdict on real pages.

Labelled articles are set into real pages in place of their own, and other articles become the teasers. Training uses
Fundus's pages and testing those of Scrapinghub's benchmark, which neither the classifier nor the extractor has seen.

python -m benchmarks.page_classes DATA [SET…]
"""

import argparse
import gzip
import html
import random
import re
import statistics
import tempfile
import time
import zlib
from pathlib import Path
from unittest import mock

import polars as pl
from selectolax.lexbor import LexborHTMLParser

import newsglass

SLOT = re.compile("§(title|body|link|lead)(\\d*)§")
TRAINED, TESTED, CLASSES = 800, 400, 10


def real_pages(folder):
    for name, text in pl.read_ndjson(folder / "gold.jsonl.gz").select("id", "text").iter_rows():
        yield gzip.decompress((folder / f"html/{name}.html.gz").read_bytes()), " ".join(text.split())


def template(page, gold):
    """The page with slots for its headline, paragraphs and teasers, found by the set's gold text. The rest stays."""
    tree = LexborHTMLParser(page.decode(errors="replace"))
    tree.strip_tags(["script", "style", "noscript", "svg", "meta"])
    paragraphs = [p for p in tree.css("p") if len(text := " ".join(p.text().split())) > 40 and text[:40] in gold]
    slots = [(node, "§body§") for node in paragraphs] + [(node, "§title§") for node in tree.css("title, h1")]
    for node, slot in slots:
        for part in [part for part in node.traverse(include_text=True) if part.is_text_node]:
            part.replace_with(slot)
            slot = " "
    for node in [node for node in tree.body.traverse(include_text=True) if node.is_text_node]:
        text, parent = " ".join(node.text_content.split()), node.parent
        if len(text) > 20 and text in gold:
            node.replace_with(" ")
        elif len(text) >= 25 and any(a and a.tag == "a" for a in (parent, parent.parent, parent.parent.parent)):
            node.replace_with("§link§")
        elif len(text) >= 80:
            node.replace_with(f"§lead{min(len(text), 300)}§")
    made = tree.html
    return made if made.count("§body§") >= 3 and made.count("§link§") >= 5 and made.count("§title§") >= 2 else None


def filled(made, article, others, chance):
    sentences = re.findall(r"[^.!?。\n]+[.!?。\n]*", article["text"])
    size = max(2, -(-len(sentences) // made.count("§body§")))
    paragraphs = ("".join(sentences[at : at + size]) for at in range(0, len(sentences), size))

    def text(slot):
        other = chance.choice(others)
        if slot[1] == "body":
            return next(paragraphs, "")
        return (
            other["text"][: int(slot[2])] if slot[1] == "lead" else (other if slot[1] == "link" else article)["title"]
        )

    return SLOT.sub(lambda slot: html.escape(text(slot)), made)


def views(page, article):
    parsed, tree = newsglass.parse_page(page), LexborHTMLParser(page)
    return {
        "whole page": {"title": article["title"], "text": tree.body.text(separator=" ")},
        "content blocks": {"title": parsed.title, "text": parsed.text},
        "article alone": {"title": article["title"], "text": article["text"]},
    }


def compare(news, file, templates, folder):
    rows = pl.read_ndjson(file).drop_nulls("label").unique("text", keep="first", maintain_order=True)
    commonest = rows["label"].value_counts(sort=True)["label"].head(CLASSES)
    rows = rows.filter(pl.col("label").is_in(commonest.implode())).sample(fraction=1, shuffle=True, seed=0)
    rows = rows.with_columns(title=pl.coalesce(pl.col("title").cast(pl.String), pl.col("text").str.head(80))).to_dicts()
    is_tested = [zlib.crc32(row["text"].encode()) % 5 == 0 for row in rows]
    chance, parts = random.Random(0), []
    for tested, size in ((False, TRAINED), (True, TESTED)):
        pool = [row for row, flag in zip(rows, is_tested, strict=True) if flag == tested]
        pages = [(filled(chance.choice(templates[tested]), row, pool, chance), row) for row in pool[:size]]
        parts.append([(views(page, row), row["label"]) for page, row in pages])
    errors = {}
    for view in ("whole page", "article alone", "content blocks"):
        for name, part in zip(("train", "test"), parts, strict=True):
            table = pl.DataFrame([seen[view] | {"label": label, "language": file.name[:2]} for seen, label in part])
            table.with_columns(
                pl.col("text").str.replace_all(r"[ \t]+", " ").str.replace_all(r"\s*\n\s*", "\n")
            ).write_ndjson(folder / f"{name}.jsonl")
        # The whole page is read to its end, or a long menu would hide the article.
        limits = {"MAX_TOKENS": 10**6, "_MAX_CHARS": 10**7} if view == "whole page" else {"MAX_TOKENS": 2000}
        with mock.patch.multiple("newsglass.analysis.classifiers.lemmas", **limits):
            news.classifiers.train("c", folder / "train.jsonl", label="label", seconds=3)
            found = news.classifiers.predict("c", folder / "test.jsonl")
            errors[view] = sum(row["label"] != label for row, (_, label) in zip(found, parts[1], strict=True))
    print(
        file.name, f"errors in {len(parts[1])}:", errors, f"ratio {errors['content blocks'] / errors['whole page']:.2f}"
    )


def time_verdicts(classifier, pages):
    for name in ("new words", "known words"):
        wall, processor = [], []
        for page in pages:
            started = time.perf_counter(), time.thread_time()
            classifier.classify_page(page)
            wall.append(time.perf_counter() - started[0])
            processor.append(time.thread_time() - started[1])
        medians = (f"{1000 * statistics.median(times):.1f}" for times in (wall, processor))
        print("A verdict on {} real pages, {}: median {} ms, {} ms of CPU".format(len(pages), name, *medians))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["en_allsides", "ru_fontanka", "de_10kgnad_test", "ja_livedoor"])
    asked = parser.parse_args()
    sources = [list(real_pages(asked.data / "pages" / name)) for name in ("fundus", "scrapinghub")]
    made = [list(filter(None, (template(*page) for page in pages))) for pages in sources]
    print("Templates for training and for testing:", *map(len, made))
    with tempfile.TemporaryDirectory() as scratch, newsglass.open(Path(scratch, "home")) as workspace:
        for name in asked.sets:
            compare(workspace, asked.data / f"news/{name}.jsonl.gz", made, Path(scratch))
            if name.startswith("en"):
                time_verdicts(workspace.classifiers.load("c"), [page for page, _ in sources[1]])
