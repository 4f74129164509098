"""Trains a language's tone model, and ships it.

python -m training.tone.train DATA CACHE LANGUAGE [--tune]

Run training.tone.vocabulary first. Needs torch, scikit-learn and vaderSentiment.
"""

import argparse
from pathlib import Path

import polars as pl
from sklearn.metrics import f1_score

from newsglass.analysis.tone.model import LANGUAGES, WEIGHTS
from newsglass.analysis.tone.names import name_tone
from training.tone import network, sets
from training.tone.valence import with_valence


def main(data: Path, cache: Path, language: str, tune: bool) -> None:
    words = with_valence(pl.read_parquet(cache / f"tone-{language}.parquet"), language)
    rows = sets.read_sentences(data, language)
    taught = rows.filter(~pl.col("fifth").is_in([sets.HELD_ASIDE, sets.CHOOSING] if tune else [sets.HELD_ASIDE]))
    model = network.train(words, *network.examples(taught, language, words["key"]))
    if tune:
        choosing = rows.filter(fifth=sets.CHOOSING)
        passages, targets = sets.with_targets(choosing, language)
        guesses = name_tone(passages, language, model, targets).argmax(axis=1)
        print(f"macro-F1 {f1_score(choosing['label'], guesses, average='macro'):.3f}")
    else:
        WEIGHTS.mkdir(exist_ok=True)
        model.save(WEIGHTS / f"{language}.npz")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("--tune", action="store_true", help="score on the choosing fifth, and ship nothing")
    main(**vars(parser.parse_args()))
