"""Rebuilds the extraction model from wcxb-dev and fundus, and prints its scores in cross-validation by site.

pip install ".[training]"
python training/pages/train.py DATA
"""

import argparse
from pathlib import Path

import numpy as np
from learner import learn

from examples import overlap, read_examples, with_variants
from newsglass.pages.blocks import content_text
from newsglass.pages.model import WEIGHTS


def f1(examples, verdicts):
    texts = (content_text(example.layout, found.content) for example, found in zip(examples, verdicts, strict=True))
    precision, recall = np.nanmean([overlap(e.gold["text"], text) for e, text in zip(examples, texts, strict=True)], 0)
    return f"precision {precision:.4f}, recall {recall:.4f}, F1 {2 * precision * recall / (precision + recall):.4f}"


def report(examples, verdicts, kinds):
    groups = np.array([e.variant or e.gold.get("page_type", "fundus") for e in examples])
    for group in dict.fromkeys(groups):
        rows = np.flatnonzero(groups == group)
        scores = (
            f1([examples[at] for at in rows], [verdicts[at] for at in rows])
            if group in ("article", "fundus", "listing")
            else ""
        )
        print(f"{group}: {len(rows)} pages, {np.mean(kinds[rows] == 'listing'):.3f} called listings. {scores}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    examples = with_variants(list(read_examples(arguments.data)))
    model, verdicts, kinds = learn(examples)
    report(examples, verdicts, kinds)
    model.save(arguments.output)


if __name__ == "__main__":
    main()
