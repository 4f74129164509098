"""Time our topic kernel against BigARTM, tomotopy and scikit-learn's NMF on one bag of words.

    python benchmarks/topics.py DATA --bigartm-python /path/to/its/python

The bag holds the lemmas that occur in at least 10 and under 30% of the documents. Every model uses all cores and is
timed until it has both the topics and the documents' weights. Loading the bag into a peer's own format is not timed;
our weighting and k-means start are. Our kernels are compiled beforehand, as they are from the second run on.
BigARTM needs a Python 3.11 environment of its own: bigartm10, protobuf<3.21, numpy<2, pandas, six and tqdm.
"""

import argparse
import os
import subprocess
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import tomotopy
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from topic_metrics import diversity, nmi, npmi, top_terms

from newsglass.analysis.topics.artm import fit
from newsglass.analysis.topics.terms import USABLE, weigh
from newsglass.analysis.topics.vocabulary import inverse_frequency
from newsglass.text.lexicon import describe_forms
from newsglass.text.tokens import tokenize

CORES = os.cpu_count()


def read_bag(path, limit):
    """Counts (documents by lemmas) and labels of the documents that have any of the lemmas."""
    rows = pl.read_ndjson(path, n_rows=limit, schema=dict.fromkeys(["title", "text", "label"], pl.String))
    language = path.name[:2]
    texts = rows.select(pl.concat_str("title", "text", separator="\n", ignore_nulls=True)).to_series()
    tokens = tokenize(texts.to_list(), language)
    numbered = pl.when(USABLE).then(pl.col("term").rank("dense")).otherwise(0)
    terms = describe_forms(tokens.forms, language).select(numbered).to_series().to_numpy()[tokens.ids]
    counts = csr_array((np.ones(len(terms), np.float32), terms.astype(np.int32), tokens.offsets.astype(np.int32)))
    counts = counts[:, 1:]
    counts.sum_duplicates()
    frequency = np.bincount(counts.indices)
    counts = counts[:, np.flatnonzero((frequency >= 10) & (frequency < 0.3 * len(rows)))]
    kept = np.flatnonzero(np.diff(counts.indptr))
    return counts[kept], rows["label"].gather(kept).to_list()


def documents_of(counts):
    for first, last in zip(counts.indptr, counts.indptr[1:], strict=False):
        yield counts.indices[first:last], counts.data[first:last].astype(int)


def ours(counts, topics, seed):
    start = time.perf_counter()
    bag = weigh(counts, inverse_frequency(np.bincount(counts.indices, minlength=counts.shape[1]), counts.shape[0]))
    phi, theta = fit(bag, topics, seed)
    return time.perf_counter() - start, phi, theta


def nmf(counts, topics, seed):
    weighted = TfidfTransformer(sublinear_tf=True).fit_transform(counts)
    model = NMF(topics, init="nndsvd", max_iter=60, random_state=seed)
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theta = model.fit_transform(weighted)
    return time.perf_counter() - start, model.components_.T, theta


def lda(counts, topics, seed):
    model = tomotopy.LDAModel(k=topics, seed=seed)
    for terms, times in documents_of(counts):
        model.add_doc([str(term) for term in terms.repeat(times)])
    start = time.perf_counter()
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        model.train(200, workers=CORES)
    seconds = time.perf_counter() - start
    phi = np.zeros((counts.shape[1], topics))
    phi[[int(term) for term in model.used_vocabs]] = np.array([model.get_topic_word_dist(t) for t in range(topics)]).T
    return seconds, phi, np.array([document.get_topic_dist() for document in model.docs])


def bigartm(python, counts, topics, seed):
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "bag.txt").open("w") as bag:
            for document, (terms, times) in enumerate(documents_of(counts)):
                print(document, *(f"{term}:{n}" for term, n in zip(terms, times, strict=True)), file=bag)
        script = Path(__file__).resolve().with_name("topics_bigartm.py")
        subprocess.run([python.absolute(), script, folder, *map(str, (topics, CORES, seed))], cwd=folder, check=True)
        with np.load(Path(folder, "result.npz")) as result:
            phi, theta = np.zeros((counts.shape[1], topics)), np.zeros((counts.shape[0], topics))
            phi[result["terms"]], theta[result["documents"]] = result["phi"], result["theta"]
            return float(result["seconds"]), phi, theta


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds news/SET.jsonl.gz")
    parser.add_argument("--set", default="ru_fontanka")
    parser.add_argument("--topics", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=int, help="use only the first documents")
    parser.add_argument("--bigartm-python", type=Path, help="without it, BigARTM is left out")
    options = parser.parse_args()
    counts, labels = read_bag(options.data / "news" / f"{options.set}.jsonl.gz", options.limit)
    models = {"Newsglass": ours, "scikit-learn NMF, 60 iterations": nmf, "tomotopy LDA, 200 iterations": lda}
    if options.bigartm_python:
        models["BigARTM, 10 passes"] = partial(bigartm, options.bigartm_python)
    ours(counts[:100], 2, 0)

    print(f"{options.set}: {counts.shape[0]:,} documents, {counts.shape[1]:,} terms, {options.topics} topics, ", end="")
    print(f"{CORES} cores\n\n| | Wall s | Times ours | NPMI | Diversity | NMI |\n|---|---|---|---|---|---|")
    seconds = {}
    for name, model in models.items():
        seconds[name], phi, theta = model(counts, options.topics, options.seed)
        tops = top_terms(phi)
        speed = f"{seconds[name]:.2f} | {seconds[name] / seconds['Newsglass']:.1f}"
        quality = f"{npmi(counts, tops):.3f} | {diversity(tops):.3f} | {nmi(theta, labels):.3f}"
        print(f"| {name} | {speed} | {quality} |", flush=True)


if __name__ == "__main__":
    main()
