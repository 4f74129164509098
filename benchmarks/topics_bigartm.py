"""Fit BigARTM for topics.py. It runs in BigARTM's own environment, which cannot hold Newsglass.

Usage: topics_bigartm.py FOLDER TOPICS CORES SEED. Reads FOLDER/bag.txt and writes FOLDER/result.npz.
"""

import sys
import time
from pathlib import Path

import artm
import numpy as np


def main(folder, topics, cores, seed):
    batches = artm.BatchVectorizer(
        data_path=str(folder / "bag.txt"), data_format="vowpal_wabbit", target_folder=str(folder / "batches")
    )
    model = artm.ARTM(
        num_topics=topics,
        num_processors=cores,
        seed=seed,
        dictionary=batches.dictionary,
        cache_theta=True,
        theta_columns_naming="title",
    )
    start = time.perf_counter()
    model.fit_offline(batches, num_collection_passes=10)
    seconds = time.perf_counter() - start
    phi, theta = model.get_phi(), model.get_theta().T
    np.savez(
        folder / "result.npz",
        seconds=seconds,
        terms=[int(key[-1] if isinstance(key, tuple) else key) for key in phi.index],
        phi=phi.to_numpy(),
        documents=[int(title) for title in theta.index],
        theta=theta.to_numpy(),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
