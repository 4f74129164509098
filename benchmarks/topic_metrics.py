"""Quality figures for a topic model, the same for ours and for its peers."""

import numpy as np
from sklearn.metrics import normalized_mutual_info_score


def top_terms(phi):
    """The ten strongest terms of each column of `phi` (terms by topics)."""
    return np.argsort(-phi.T, axis=1, kind="stable")[:, :10]


def npmi(counts, tops):
    """Mean NPMI of the pairs among each topic's top terms, by co-occurrence in documents. Never together is -1."""
    present = (counts > 0).astype(np.float64).tocsc()
    scores = []
    for terms in tops:
        columns = present[:, terms]
        shares = (columns.T @ columns).toarray() / counts.shape[0]
        first, second = np.triu_indices(len(terms), 1)
        both, apart = shares[first, second], shares[first, first] * shares[second, second]
        with np.errstate(divide="ignore", invalid="ignore"):
            scores.append(np.where(both > 0, np.log(both / apart) / -np.log(both), -1).mean())
    return float(np.mean(scores))


def diversity(tops):
    """The share of the top terms that are distinct."""
    return len(np.unique(tops)) / tops.size


def nmi(theta, labels):
    """Agreement of each labelled document's main topic with its label, normalised by the mean of the entropies."""
    labelled = [i for i, label in enumerate(labels) if label]
    return normalized_mutual_info_score([labels[i] for i in labelled], theta[labelled].argmax(axis=1))
