"""The made-up corpus, files and sites that the manual's examples name."""

import gzip
import shutil
import zipfile

import polars as pl

from tests.corpus import SOURCES, articles, named_articles, page_of, write_jsonl
from tests.manual.pages import ROOT, examples
from tests.site import listing, page, rss

BIATHLON = "The biathlon sprint and the pursuit were decided at the shooting range in Oslo. The relay race comes next."
TEXTS = [
    "Паводок в Уральске. Касым-Жомарт Токаев поблагодарил спасателей. Токаева встретили в Уральске.",
    "Critics say that the central bank ignored inflation. A wiretap was found in Paris, France.",
    "A terrible flood killed two people and destroyed homes in Paris, France.",
    BIATHLON,
]


def corpus():
    """Some eighty documents of March and April 2024."""
    rows = articles(80) + named_articles()
    for number, row in enumerate(rows):
        row["published"] = f"2024-{3 + number // 60:02}-{1 + number % 60 // 2:02}"
    return rows + [
        {"title": text.partition(".")[0], "text": text, "source": SOURCES[0], "published": "2024-04-12"}
        for text in TEXTS
    ]


def _table(rows):
    sources = [SOURCES[number % len(SOURCES)] for number in range(len(rows))]
    return pl.DataFrame(rows).select("title", "text", "published", source=pl.Series(sources))


def write_files(folder):
    """Everything that an example reads from the working folder."""
    _table(articles(40, start=400)).write_excel(folder / "articles.xlsx")
    _table(corpus()[40:]).rename({"text": "body"}).write_csv(folder / "articles.csv")
    _table(articles(3, start=500)).write_csv(folder / "new.csv")
    with zipfile.ZipFile(folder / "archive.zip", "w") as archive:
        archive.write(folder / "new.csv", "new.csv")

    labelled = pl.DataFrame(articles(24, start=200, subjects=["football", "floods"]))
    sections = pl.col("subject").replace({"football": "Sport", "floods": "Weather"})
    labelled.select("title", "text", section=sections).write_csv(folder / "labelled.csv")
    for name, subject in (("pages/games", "football"), ("pages/shopping", "banks"), ("saved-pages", "space")):
        (folder / name).mkdir(parents=True)
        for row in articles(6, start=300, subjects=[subject]):
            (folder / name / f"{row['id']}.html").write_text(page_of(row), encoding="utf-8")
    shutil.copy(folder / "saved-pages/en-300.html", folder / "story.html")

    (folder / "articles").mkdir()
    for name in ("news.txt", "articles/news.txt"):
        (folder / name).write_text("\n".join(TEXTS), encoding="utf-8")
    (folder / "news.txt.gz").write_bytes(gzip.compress((folder / "news.txt").read_bytes()))
    write_jsonl(folder / "texts.jsonl", [{"text": "Балалар мектептерде оқиды."}])

    pl.DataFrame({"topic": range(1, 6), "value": [1.0, 0.5, 0.0, 1.0, 0.75]}).write_excel(folder / "rated.xlsx")
    pl.DataFrame({"document": range(1, 25), "value": [1, 0, 0, 0] * 6}).write_csv(folder / "labels.csv")
    (folder / "words.csv").write_text("word,weight\nevacuation,1\ntrophy,0.2\n", encoding="utf-8")
    (folder / "villages.csv").write_text("name,lat,lon\nEastwick,51.2,51.4\n", encoding="utf-8")
    (folder / "biathlon.txt").write_text(examples("ontologies")[0].text, encoding="utf-8")
    (folder / "energy.txt").write_text("energy\n  dam\n  pump\n", encoding="utf-8")
    shutil.copytree(ROOT / "examples/verse", folder / "examples/verse")


def write_sample(home):
    """In the place of the demo's sample, which is then not downloaded."""
    (home / "sample").mkdir()
    with zipfile.ZipFile(home / "sample/NewsArticles.zip", "w") as sample:
        sample.writestr("NewsArticles.csv", _table(corpus()[-16:-8] + corpus()[-3:]).write_csv())


def fill(site):
    """A front page with a feed of three articles, a section on sport, and two single pages."""
    date = {"pubDate": "Tue, 05 Mar 2024 16:57 GMT"}
    first = int(site.url.rpartition(":")[2])
    site["/feed"] = rss(*(site.publish(first + number) | date for number in range(3)))
    site["/"] = listing({}, head='<link rel="alternate" type="application/rss+xml" href="/feed">')
    site["/sport"] = listing({"/sport/sprint": "The biathlon sprint and the pursuit"})
    site["/sport/sprint"] = page("The biathlon sprint", f"{BIATHLON}\n{BIATHLON.upper()}")
    site.publish(1, "/page")
    site.publish(2, "/news/a-story")
    return site


def write_opml(folder, site):
    feed = f'<outline type="rss" text="News" xmlUrl="{site.url}/feed"/>'
    (folder / "feeds.opml").write_text(f'<opml version="2.0"><body>{feed}</body></opml>', encoding="utf-8")
