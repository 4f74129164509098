"""Builds the Kazakh model: evidence for stems from raw text, and weights from the treebank's lemmas.

python training/kazakh.py DATA

A fifth of the treebank is held aside, and the accuracy on it is printed.
"""

import argparse
import gzip
import json
import math
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from newsglass.text.kazakh.cuts import cuts
from newsglass.text.kazakh.model import Model
from newsglass.text.spelling import tidy

HERE = Path(__file__).parent
OUTPUT = HERE.parent / "src/newsglass/text/kazakh/model.json.gz"
RAW = ["entities/kk_kaznerd-dev", "news/kk_informkz", "news/multi_ntrex", "news/multi_sib200"]
WORD = re.compile(r"(?<![\w-])[а-яёәғқңөұүһі]{2,}(?!\w)", re.IGNORECASE)
PARTS = {"NOUN": "noun", "PROPN": "noun", "ADJ": "noun", "VERB": "verb"}
ROUNDS, PENALTY, SMALLEST_WEIGHT = 3, 0.5, 0.02


def read(data, name):
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if row.get("language", "kk") == "kk"]


def count_words(data):
    """How often each word occurs, and by how much its capitals inside a sentence outnumber its small letters."""
    uses, as_name = Counter(), Counter()
    for text in (row["text"] for name in RAW for row in read(data, name)):
        text = re.sub(r"\w+", lambda word: tidy(word[0]), text)
        for found in WORD.finditer(text):
            uses[found[0].lower()] += 1
            as_name[found[0].lower()] += -1 if found[0].islower() else text[: found.start()][-2:-1] not in ".!?"
    return uses, as_name


def listed_stems():
    _, *sections = re.split(r"\[(\w+)\]", (HERE / "kazakh_stems.txt").read_text(encoding="utf-8"))
    listed = {
        f"{stem} {part}" for part, stems in zip(sections[::2], sections[1::2], strict=True) for stem in stems.split()
    }
    # Adjectives take the suffixes of nouns.
    return listed | {key.replace("adjective", "noun") for key in listed}


def labelled(rows):
    return [
        (tidy(form), tidy(lemma).lower(), PARTS[tag])
        for row in rows
        for form, lemma, tag in zip(row["forms"], row["lemmas"], row["upos"], strict=True)
        if tag in PARTS and form.isalpha()
    ]


def level(count):
    return min(6, int(math.log2(count + 1)))


def gather_evidence(uses, as_name, model):
    """For each stem: is it listed, how many suffixes and forms does it have, does it stand bare, is it a name."""
    suffixes, forms, names = defaultdict(set), Counter(), Counter()
    for word in uses:
        is_name = as_name[word] > 0
        for chance, cut in model.rank(word, is_name):
            if cut.chain:
                key = f"{cut.stem} {cut.part}"
                suffixes[key].add(word[len(cut.stem) :][:2])
                forms[key] += chance
                names[key] += chance * as_name[word]
    listed, stems = listed_stems(), {}
    for key in sorted({*forms, *listed, *(f"{word} noun" for word in uses)}):
        word = key.split()[0]
        is_name = names[key] + as_name[word] > 0
        evidence = [
            int(key in listed),
            level(len(suffixes[key])),
            level(forms[key] + 0.5),
            level(uses[word]),
            int(is_name),
        ]
        if evidence[0] or evidence[1] > 1 or evidence[2] or evidence[3]:
            stems[key] = evidence
    return stems | {key: [] for key in sorted(listed) if key.endswith("adjective")}


def fit_weights(examples, stems):
    """Maximise the probability of the cuts that give the treebank's lemma and part of speech."""
    model, columns, cells, starts, right, counts = Model(stems, {}), {}, [], [], [], []
    for (form, lemma, part), count in Counter(examples).items():
        found = cuts(form.lower())
        marks = [cut.stem == lemma and cut.part == part for cut in found]
        if any(marks := marks if any(marks) else [cut.stem == lemma for cut in found]):
            starts.append(len(right))
            counts.append(math.sqrt(count))
            for cut, mark in zip(found, marks, strict=True):
                cells += [
                    (len(right), columns.setdefault(f, len(columns))) for f in model.features(cut, form.istitle())
                ]
                right.append(mark)
    features = csr_array((np.ones(len(cells)), tuple(np.array(cells).T)))
    owner = np.repeat(np.arange(len(starts)), np.diff([*starts, len(right)]))
    counts, right = np.array(counts), np.array(right)

    def loss(weights):
        odds = np.exp(features @ weights)
        total, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = features.T @ (counts[owner] * odds * (1 / total[owner] - right / wanted[owner]))
        return counts @ np.log(total / wanted) + PENALTY * weights @ weights / 2, slope + PENALTY * weights

    weights = minimize(loss, np.zeros(len(columns)), jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    return {
        name: round(weight, 2) for name, weight in zip(columns, weights, strict=True) if abs(weight) > SMALLEST_WEIGHT
    }


def accuracy(model, examples):
    return np.mean([model.rank(form.lower(), form.istitle())[0][1].stem == lemma for form, lemma, _ in examples])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    treebank = read(data, "lemmas/kk_ktb-test")
    # Runs of fifty sentences, so that what is held aside is mostly about other things.
    aside = labelled(row for number, row in enumerate(treebank) if number // 50 % 5 == 2)
    kept = [row for number, row in enumerate(treebank) if number // 50 % 5 != 2]
    examples = labelled(kept + read(data, "lemmas/kk_ktb-train"))
    uses, as_name = count_words(data)
    model = Model({}, {})
    for _ in range(ROUNDS):
        stems = gather_evidence(uses, as_name, model)
        model = Model(stems, fit_weights(examples, stems))
        print(f"{len(stems)} stems, {len(model.weights)} weights, {accuracy(model, aside):.3f} on {len(aside)} words")
    content = json.dumps(vars(model), ensure_ascii=False, separators=(",", ":")).encode()
    OUTPUT.write_bytes(gzip.compress(content, mtime=0))
