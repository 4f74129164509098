"""Train one language's tagger, after `words` and, where it has a teacher, `teach`.

python -m training.entities.train DATA CACHE LANGUAGE [--tune]
"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch

from newsglass.text.entities.network import WEIGHTS, Network
from newsglass.text.entities.offsets import in_characters
from newsglass.text.entities.tagger import tag_with
from newsglass.text.tokens import tokenize
from training.entities import sets
from training.entities.examples import Examples
from training.entities.learner import Learner
from training.entities.russian import joined_with_owners, names_only

# Passes over people's labels, and over the teacher's in that time.
_PASSES = {"ru": (8, 2), "de": (12, 0), "en": (14, 5), "kk": (16, 1), "ja": (18, 5)}
_RUSSIAN_FOR_KAZAKH = 20_000


def taught_rows(cache: Path, language: str) -> list[dict]:
    if language == "kk":
        # Kazakh has no teacher, but learns from Russian news how foreign names and companies in quotes look.
        return taught_rows(cache, "ru")[:_RUSSIAN_FOR_KAZAKH]
    rows = [row for path in sorted(cache.glob(f"{language}-*.jsonl.gz")) for row in sets.read(path)]
    return [*map(joined_with_owners, rows)] if language == "ru" else rows


def train(labelled: list[dict], taught: list[dict], table: dict[str, np.ndarray], language: str) -> Network:
    torch.manual_seed(0)
    examples, chance = Examples.from_rows([labelled, taught], language), random.Random(0)
    (by_people, by_model), (passes, taught_passes) = examples.groups, _PASSES[language]
    by_model = [line for _ in range(taught_passes) for line in chance.sample(by_model, len(by_model))]
    share = len(by_model) // passes
    rounds = (by_people + by_model[at * share : (at + 1) * share] for at in range(passes))
    learner = Learner(examples, table)
    learner.fit([batch for lines in rounds for batch in examples.batches(lines, chance)])
    return learner.network()


def f1(network: Network, rows: list[dict], language: str) -> float:
    texts = [row["text"] for row in rows]
    tokens = tokenize(texts, language)
    mentions = in_characters(tag_with(network, tokens), texts, tokens)
    return sets.f1(rows, ([(each.start, each.end, each.type) for each in row] for row in mentions))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("language", choices=_PASSES)
    parser.add_argument("--tune", action="store_true", help="score on a slice of the training rows, and ship nothing")
    options = parser.parse_args()
    language = options.language
    labelled, taught = sets.split(options.data, language)[0], taught_rows(options.cache, language)
    if language == "ru":
        labelled = names_only(labelled)
    table = dict(np.load(options.cache / f"{language}-words.npz"))
    if options.tune:
        cut = len(labelled) * 5 // 6
        network = train(labelled[:cut], taught, table, language)
        network.save(options.cache / f"{language}-tuned.npz")
        print(f"{language}: F1 {f1(network, labelled[cut:], language):.3f} on the last sixth of the training rows")
    else:
        train(labelled, taught, table, language).save(WEIGHTS / f"{language}.npz")


if __name__ == "__main__":
    main()
