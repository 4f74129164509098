"""Scores entity linking against the Wikidata ids in NEREL.

    python benchmarks/linking.py DATA [--set ru_nerel-dev] [--errors]

All the set's documents are linked as one corpus, with each first line as the title, and the score is B-cubed over
mentions, across documents: a mention's precision is the part of its entity's mentions that have its Wikidata id, and
its recall the part of that id's mentions that are in its entity. F1 is the harmonic mean of the two averages.

Gold spans: the linker is given every labelled span of type PER, ORG or LOC with its type, nested ones, adjectives and
common nouns included, and each that has an id is scored.
Our spans: the linker is given what the tagger finds. Scored are the mentions whose span is exactly that of a labelled
one with an id, whatever type the tagger gave. Missed and spurious mentions are not scored; `scored` shows how many are.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import polars as pl

from newsglass.analysis.entities.linking import family, link_family
from newsglass.analysis.entities.names import Name
from newsglass.analysis.entities.resolving import name_mentions
from newsglass.text.entities.finding import find_entities
from newsglass.text.entities.offsets import token_places
from newsglass.text.entities.tagger import TYPES
from newsglass.text.tokens import tokenize


def link(texts, spans):
    """The entity of each (row, start, end, type)."""
    tokens = tokenize(texts, "ru")
    starts, ends = token_places(texts, tokens)
    rows = []
    for row, start, end, kind in spans:
        low, high = tokens.offsets[row : row + 2]
        first = low + np.searchsorted(ends[low:high], start, side="right")
        last = max(first + 1, low + np.searchsorted(starts[low:high], end))
        rows.append((row, int(first), int(last), kind, "ru", "\n" not in texts[row][:start]))
    mentions = pl.DataFrame(rows, ["row", "start", "end", "type", "language", "in_title"], orient="row")
    named = name_mentions(mentions, tokens.forms, tokens.ids)
    families = defaultdict(list)
    for number, (key, *counts) in enumerate(named.names.select("key", "documents", "abbreviated").iter_rows()):
        families[family(Name.of(key))].append((number, key, *counts))
    links = {name: entity for members in families.values() for name, entity in link_family(members).items()}
    entities = [links.get(name, name) for name in named.of_mention.tolist()]
    return [f"{named.names['name'][entity]} #{entity}" for entity in entities]


def b_cubed(pairs):
    both, ours, theirs = Counter(pairs), Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
    precision = sum(count**2 / ours[entity] for (entity, _), count in both.items()) / len(pairs)
    recall = sum(count**2 / theirs[wanted] for (_, wanted), count in both.items()) / len(pairs)
    return f"P {precision:.3f}  R {recall:.3f}  F1 {2 * precision * recall / (precision + recall):.3f}"


def show_errors(pairs):
    for title, side in (("Split", 1), ("Mixed", 0)):
        groups = defaultdict(Counter)
        for pair in pairs:
            groups[pair[side]][pair[1 - side]] += 1
        loss = {key: parts.total() - sum(n**2 for n in parts.values()) / parts.total() for key, parts in groups.items()}
        for key in sorted(loss, key=loss.get, reverse=True)[:30]:
            print(f"{title} {loss[key]:.0f} {key}: {groups[key].most_common(7)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set", default="ru_nerel-dev")
    parser.add_argument("--errors", action="store_true", help="list the costliest errors on gold spans")
    options = parser.parse_args()
    with gzip.open(options.data / "entities" / f"{options.set}.jsonl.gz") as file:
        documents = [json.loads(line) for line in file]
    texts = [document["text"] for document in documents]
    labelled = [(row, e) for row, document in enumerate(documents) for e in document["entities"] if e["type"] in TYPES]
    wanted = {(row, e["start"], e["end"]): e["wikidata"] for row, e in labelled if e.get("wikidata")}
    gold = sorted({(row, e["start"], e["end"]): (row, e["start"], e["end"], e["type"]) for row, e in labelled}.values())
    found = [(row, m.start, m.end, m.type) for row, own in enumerate(find_entities(texts, "ru")) for m in own]
    for title, spans in (("gold spans", gold), ("our spans", found)):
        linked = [(span, entity) for span, entity in zip(spans, link(texts, spans), strict=True) if span[:3] in wanted]
        pairs = [(entity, wanted[span[:3]]) for span, entity in linked]
        print(f"{title:<11} {b_cubed(pairs)}  scored {len(pairs)} of {len(wanted)}")
        for kind in TYPES:
            print(f"  {kind:<9} {b_cubed([p for p, (span, _) in zip(pairs, linked, strict=True) if span[3] == kind])}")
        if options.errors and spans is gold:
            show_errors(pairs)


if __name__ == "__main__":
    main()
