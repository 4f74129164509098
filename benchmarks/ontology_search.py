"""Ranking by ontologies, term suggestions, and the speed of both.

    python benchmarks/ontology_search.py DATA cranfield|sections|speed [--homes FOLDER] [--tuning]

`--homes` keeps the analysed corpora between runs. `cranfield` needs bm25s and scikit-learn.
"""

import argparse
import gzip
import json
import re
import tempfile
import time
from pathlib import Path

import numpy as np
from commands import measure
from commands import newsglass as command

import newsglass

ONTOLOGIES = Path(__file__).parent / "ontologies"
ACCEPTED = 20


def read(data, name):
    with gzip.open(data / "news" / f"{name}.jsonl.gz") as file:
        return [json.loads(line) for line in file]


def analysed(data, homes, name):
    news = newsglass.open(homes / name)
    if not news.select().count():
        news.import_files(data / "news" / f"{name}.jsonl.gz")
        news.analyze(topics=10)
    return news


def ranked(selection, sort="relevance"):
    """The ids of all hits. Without their snippets, which would take most of the time."""
    from newsglass.reports.ranking import first_ranked

    return [id_ for id_, _ in first_ranked(selection._scope, sort, selection.count())]


def external_ids(news):
    from newsglass.store.records.models import Document

    return dict(Document.objects.values_list("id", "external_id"))


def ndcg(ranking, grades):
    """Cranfield's grades run from 1, the best, to 4. The result is graded, and then binary."""
    gains = {id_: 5 - grade for id_, grade in grades.items() if grade > 0}
    discount = 1 / np.log2(np.arange(2, 12))
    results = []
    for gain in (gains, dict.fromkeys(gains, 1)):
        found, ideal = [gain.get(id_, 0) for id_ in ranking[:10]], sorted(gain.values(), reverse=True)[:10]
        results.append(np.dot(found, discount[: len(found)]) / np.dot(ideal, discount[: len(ideal)]))
    return results


def cranfield(data, homes, _):
    import bm25s
    import Stemmer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

    documents, queries = read(data, "ir_cranfield"), read(data, "ir_cranfield.queries")
    texts, asked = [f"{d['title']} {d['text']}" for d in documents], [query["text"] for query in queries]
    ids, rankings = np.array([document["id"] for document in documents]), {}
    with analysed(data, homes, "ir_cranfield") as news, tempfile.TemporaryDirectory() as folder:
        external, file = external_ids(news), Path(folder) / "query.txt"
        for text in asked:
            words = [word for word in re.findall(r"\w+", text) if word not in ENGLISH_STOP_WORDS]
            file.write_text("\n".join(words))
            ours = {
                "Newsglass, BM25": ranked(news.select(ontology=file)),
                "Newsglass, TF-IDF cosine": ranked(news.select(ontology=file), "cosine"),
                "Newsglass, the words joined by OR": ranked(news.select(" OR ".join(words))),
            }
            for name, ranking in ours.items():
                rankings.setdefault(name, []).append([external[id_] for id_ in ranking[:10]])
    for name, stops in (("its stop list", "en"), ("the same stop list", list(ENGLISH_STOP_WORDS))):
        options = {"stopwords": stops, "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
        peer = bm25s.BM25()
        peer.index(bm25s.tokenize(texts, **options), show_progress=False)
        found = peer.retrieve(bm25s.tokenize(asked, **options), k=10, show_progress=False).documents
        rankings[f"bm25s with stemming and {name}"] = ids[found]
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit(texts)
    likeness = (vectors.transform(asked) @ vectors.transform(texts).T).toarray()
    rankings["scikit-learn, TF-IDF cosine"] = ids[np.argsort(-likeness)[:, :10]]
    print("| | nDCG@10 | With binary grades |\n|---|---|---|")
    for name, own in rankings.items():
        graded, binary = np.mean([ndcg(one, query["grades"]) for one, query in zip(own, queries, strict=True)], axis=0)
        print(f"| {name} | {graded:.3f} | {binary:.3f} |")


def precisions(ranking, relevant):
    """At 100, and on average over all the relevant documents."""
    hits = np.isin(ranking, relevant)
    return hits[:100].sum() / 100, (hits * hits.cumsum() / np.arange(1, len(hits) + 1)).sum() / len(relevant)


def sections(data, homes, tuning):
    print(f"| Section | P@100, OR | P@100 | AP, OR | AP | AP with {ACCEPTED} suggestions |\n|---|---|---|---|---|---|")
    for name in ("ru_fontanka", "en_allsides"):
        labels, rows = {row["id"]: row["label"] for row in read(data, name)}, []
        with analysed(data, homes, name) as news:
            external = external_ids(news)
            for file in sorted((ONTOLOGIES / ("tuning" if tuning else "reported") / name).glob("*.txt")):
                section = re.match(r"# Section: ([^.]+)", file.read_text(encoding="utf-8"))[1]
                relevant = [id_ for id_, own in external.items() if labels[own] == section]
                stored = news.ontologies.add(file).name
                concepts = news.ontologies.read(stored).ontology.concepts
                plain = news.select(" OR ".join(f'"{term}"' for concept in concepts for term in concept.terms()))
                either = precisions(ranked(plain), relevant)
                ours = precisions(ranked(news.select(ontology=stored)), relevant)
                news.ontologies.accept(stored, news.select(ontology=stored).suggestions(ACCEPTED)["term"])
                grown = precisions(ranked(news.select(ontology=stored)), relevant)
                news.ontologies.remove(stored)
                rows.append([either[0], ours[0], either[1], ours[1], grown[1]])
                print(f"| {section} | {' | '.join(f'{value:.3f}' for value in rows[-1])} |", flush=True)
        print(f"| Mean, {name} | {' | '.join(f'{value:.3f}' for value in np.mean(rows, axis=0))} |")


def timed(name, work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    print(f"| {name} | {time.perf_counter() - wall:.2f} | {time.process_time() - cpu:.2f} |", flush=True)


def speed(data, homes, _):
    iptc = data / "ontologies" / "iptc-mediatopic-2022.ttl"
    print("| | Wall s | CPU s |\n|---|---|---|")
    with analysed(data, homes, "en_allsides") as news:
        # As in a server that has answered a query.
        news.select("election").hits()
        timed("Load and store IPTC Media Topics", lambda: news.ontologies.add(iptc, "iptc"))
        timed("First page of hits", lambda: news.select(ontology="iptc").hits())
        timed("The same again", lambda: news.select(ontology="iptc").hits())
        timed("The tree with its counts", lambda: news.select(ontology="iptc").concepts())
        timed("Suggestions for a concept", lambda: news.select(ontology="iptc", concept="health").suggestions())
        news.ontologies.remove("iptc")
    for arguments in (["ontology", "terms", iptc], ["search", "--ontology", iptc], ["search", "election"]):
        seconds, _ = measure(command(homes / "en_allsides", *arguments))
        print(f"| The whole command `{' '.join(map(str, arguments[:2]))}` | {seconds:.2f} | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("what", choices=["cranfield", "sections", "speed"])
    parser.add_argument("--homes", type=Path)
    parser.add_argument("--tuning", action="store_true", help="use the sections that parameters were chosen on")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        globals()[arguments.what](arguments.data, arguments.homes or Path(folder), arguments.tuning)


if __name__ == "__main__":
    main()
