"""Writes a small home that holds some of everything: `python -m tests.homes.writing tests/homes/NAME.tar.xz`.

Each release that changes a stored format adds one, and none is ever written again. The archive has the `home`, its
`backup.zip`, and in `seen.json` what the version that wrote it showed of it.
"""

import dataclasses
import json
import os
import shutil
import sys
import tarfile
import tempfile
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

import newsglass
from tests.corpus import articles, named_articles, page_of, placed_articles, toned_articles, write_jsonl
from tests.events import events
from tests.receivers import Hook
from tests.site import Site, listing, rss

PASSWORD = "a long walk by the river"
QUERIES = ("flood", '"old town"', "паводком OR Седова", "rock* -moon")
OUTLINE = "space\n  rocket\n  orbit\n  satellite\nwater\n  flood\n  river\n"


def fill(news, site, hook):
    """Returns the secret of an API token."""
    token = _add_people(news)
    _add_documents(news, site)
    _correct(news)
    _rate(news)
    _watch(news, hook)
    _add_second_corpus(news.switch("архив"), site)
    news.import_files(write_jsonl(Path("waiting.jsonl"), articles(2, start=300)))
    return token


def _add_people(news):
    from newsglass.store.accounts.credentials import issue_token
    from newsglass.store.accounts.users import find_user

    for name, role in {"ann": "administrator", "bob": "analyst", "eve": "viewer"}.items():
        news.users.invite(name, role)
    news.users.deactivate("eve")
    ann = find_user("ann")
    ann.set_password(PASSWORD)
    ann.save()
    return issue_token(ann, "scripts")


def _add_documents(news, site):
    rows = articles(48) + named_articles() + placed_articles() + toned_articles()[:7] + events()
    rows.append({"title": "Pit Nine reopens", "text": "Work has resumed at Pit Nine.", "language": "en"})
    news.import_files(write_jsonl(Path("articles.jsonl"), rows))
    site["/feed"] = rss(*(site.publish(number) for number in range(100, 103)))
    news.follow(f"{site.url}/feed", name="Wire", group="agencies", exclude="/sport/")
    news.crawl()
    news.group_source("north.example", ["regional"])
    Path("mines.csv").write_text("name,lat,lon,aliases\nPit Nine,49.8,73.1,Ninth Pit\n", encoding="utf-8")
    news.analyze(topics=3)
    news.load_places("mines.csv")
    news.delete.documents([48])
    news.analyze(topics=4)
    news.rename_topic(news.select("flood").topics()["id"][0], "Вода и плотины")
    news.models.refine("Water", news.select("flood OR river OR rocket"), topics=2)
    news.models.set_schedule("monthly")


def _correct(news):
    mayor = news.entities.merge("Анна Ветрова", "Анна Громова").id
    news.entities.add_alias(mayor, "Анна Соколова")
    news.entities.rename(mayor, "Мэр Анна Ветрова")
    news.entities.hide("Mary Stone")
    news.places.correct("Paris, France", "Paris, Tennessee", source="world")
    news.criteria.label("tone", {1: -1, 2: 0.5})


def _rate(news):
    criteria, topics = news.criteria, news.select().topics()["id"].to_list()
    criteria.create("risk", "Is someone in danger?", low="calm", high="alarming")
    criteria.invite("risk", "bob")
    for name, values in {"ann": (1, -1, 0.5, 0), "bob": (0.5, -1, 1, None)}.items():
        news.as_expert(name).criteria.rate("risk", dict(zip(topics, values, strict=False)))
    news.as_expert("ann").criteria.finish("risk")
    criteria.set_words("risk", {"evacuation": 1, "trophy": -0.5})
    criteria.label("risk", {number: 1 if number % 4 == 1 else -1 for number in range(1, 41)}, "training")
    criteria.label("risk", {41: 1, 42: -1}, "validation")
    criteria.train("risk")
    criteria.create("index", parts={"risk": 2, "tone": -1})


def _watch(news, hook):
    ann = news.as_expert("ann")
    ann.selections.save("Floods", ann.select("flood OR паводок", since="2024-03-02", language=["en", "ru"]), True)
    ann.selections.mark_irrelevant("Floods", 5)
    ann.selections.save("Mayor", ann.select(entity="Мэр Анна Ветрова"))
    ann.clips.set(9, starred=True, note="Ask about the dam", picked=True)
    ann.channels.add("desk", hook.address, shared=True, language="ru")
    ann.alerts.add_rule("Each flood", saved="Floods", kinds="match", channels=["desk"])
    ann.alerts.check()
    later = [row | {"published": datetime.now(UTC).isoformat()} for row in articles(4, start=120)]
    news.import_files(write_jsonl(Path("later.jsonl"), later))
    news.analyze()
    ann.alerts.check()
    ann.reports.create("Weekly", "Floods", days=0, shared=True)
    ann.reports.add("Weekly", "documents", title="In Kazakhstan", filters=ann.select(place="Kazakhstan"))
    ann.reports.schedule("Weekly", "desk", every="week")
    ann.reports.prepare("Weekly")
    ann.reports.send("Weekly", "desk", "html")


def _add_second_corpus(news, site):
    labelled = write_jsonl(Path("labelled.jsonl"), articles(40, "ru") + articles(40))
    news.import_files(write_jsonl(Path("archive.jsonl"), articles(40, "ru")))
    news.ontologies.write("nature", OUTLINE)
    news.ontologies.weigh("nature", "rocket", 0.3)
    news.ontologies.switch("nature", "river", on=False)
    news.ontologies.accept("nature", "ракета", "space")
    site["/"], site["/rockets"] = listing({"/rockets": "A rocket in orbit"}), page_of(articles(1, start=203)[0])
    news.focus.run(news.focus.start("nature", site.url, threshold=0.01).id)
    news.analyze(topics=4)
    news.classifiers.train("subjects", labelled, label="subject", seconds=0)
    news.classifiers.change("subjects", applied=True)
    news.policy.use("subjects")
    news.policy.set_group("pupils", ["kim", "10.1.0.0/16"], {"football": "deny"})
    news.policy.add_addresses("allow", "south.example", "pupils")
    news.policy.decide("https://south.example/", user="kim", log=True)
    news.delete.retain(36_000)


def made(news):
    """What people put into a home, which no analysis changes."""
    ann, archive = news.as_expert("ann"), news.switch("архив")
    given = "id", "external_id", "title", "text", "url", "source", "authors", "tags", "published", "fields"
    seen = {
        "documents": {
            f"{name} {row['id']}": {key: row[key] for key in given}
            for name in news.corpora()
            for row in news.switch(name).select().documents()
        },
        "users": news.users.all(),
        "followed": [(s.id, s.name, s.url, s.exclude, s.groups) for s in news.sources() if s.url or s.groups],
        "page": news.kept_page(next(news.select(source="Wire").documents())["id"]).article.title,
        "topics": sorted(news.select().topics().select("id", "name", "parent").rows()),
        "models": [version.id for version in (*news.models.history(), *news.models.finer())],
        "entities": [(e.id, e.name, e.hidden) for e in map(news.entities.get, ("Анна Громова", "Mary Stone"))],
        "places": [news.places.corrections(), news.places.loaded(), news.places.get("Ninth Pit")["name"]],
        "criteria": [(c.id, c.name, c.instructions, c.scale, c.low, c.high) for c in news.criteria.all()],
        "ratings": [news.as_expert(name).criteria.ratings("risk") for name in ("ann", "bob")],
        "words and grants": [news.criteria.words("risk"), news.criteria.granted("risk")],
        "corrected tones": [news.document(number)["scores"]["tone"] for number in (1, 2)],
        "selections": [ann.selections.all(), ann.selections.irrelevant("Floods")],
        "clips": ann.clips.all(),
        "channels": ann.channels.all(),
        "rules": ann.alerts.rules(),
        "alerts": ann.alerts.raised(),
        "reports": ann.reports.all(),
        "schedules": news.schedules.all() + archive.schedules.all(),
        "retention": archive.delete.retention,
        "ontologies": [archive.ontologies.all(), archive.select(ontology="nature").concepts()["label", "weight", "on"]],
        "focused crawls": [archive.focus.all(), archive.focus.results(1)],
        "classifiers": [(card.id, card.name, card.applied) for card in archive.classifiers.all()],
        "policy": [archive.policy.classifier, archive.policy.groups(), archive.policy.addresses("pupils")],
    }
    return _plain(seen)


def derived(news):
    """What the stored index, columns and models answer."""
    ann, archive = news.as_expert("ann"), news.switch("архив")
    found = "id", "language", "topics", "entities", "places", "story", "scores", "categories"
    seen = {
        "hits": {query: sorted(hit.id for hit in news.select(query).hits(200)) for query in QUERIES},
        "saved": {name: sorted(hit.id for hit in ann.select(saved=name).hits(200)) for name in ("Floods", "Mayor")},
        "documents": [
            {key: row[key] for key in found} for each in (news, archive) for row in each.select().documents()
        ],
        "finer": news.select().finer_topics()["id", "documents"],
        "by ontology": [hit.id for hit in archive.select(ontology="nature").hits(200)],
        "decision": archive.policy.decide(html=page_of(articles(1, start=401)[0]), user="kim").action,
    }
    return _plain(seen)


def _plain(value):
    def convert(thing):
        if isinstance(thing, pl.DataFrame):
            return thing.to_dicts()
        if dataclasses.is_dataclass(thing):
            return {field.name: getattr(thing, field.name) for field in dataclasses.fields(thing)}
        return sorted(thing) if isinstance(thing, set | frozenset) else str(thing)

    return json.loads(json.dumps(value, default=convert))


def _anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def write(archive):
    os.environ.update(NEWSGLASS_PRIVATE_NETWORKS="127.0.0.0/8", NEWSGLASS_CRAWL_DELAY="0", NEWSGLASS_WORKERS="1")
    with tempfile.TemporaryDirectory() as folder, chdir(folder), Hook() as hook:
        Path("home").mkdir()
        Path("home/newsglass.toml").write_text('time_zone = "Asia/Almaty"\n', encoding="utf-8")
        with newsglass.open("home") as news:
            token = fill(news, Site("127.0.0.1"), hook)
            seen = {"token": token, "made": made(news), "derived": derived(news)}
            news.backup("backup.zip")
        Path("seen.json").write_text(json.dumps(seen, ensure_ascii=False), encoding="utf-8")
        # The compiled gazetteer has tens of megabytes, and is made again when it is needed.
        shutil.rmtree("home/derived/gazetteer")
        with tarfile.open(archive, "x:xz") as packed:
            for name in ("home", "backup.zip", "seen.json"):
                packed.add(name, filter=_anonymous)


if __name__ == "__main__":
    write(Path(sys.argv[1]).resolve())
