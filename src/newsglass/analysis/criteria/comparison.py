"""Do new scores agree with the same labels less well than the old ones did?"""

import numpy as np

from newsglass.analysis.criteria.panel import Table
from newsglass.analysis.criteria.validation import Accuracy, accuracy

_RESAMPLES = 200
# A smaller fall is of no consequence, however sure it is. A larger one is not risked, however few the labels are.
_NEGLIGIBLE, _GRAVE = 0.005, 0.05


def compare_scores(old: Table, new: Table, labels: Table) -> tuple[Accuracy, float, bool] | None:
    """The old accuracy, the new one's value, and whether that is worse. None if the old cannot be measured."""
    if not np.isfinite(old).any() or not (before := accuracy(_filled(old), labels)):
        return None
    old, new = _filled(old), _filled(new)
    after = accuracy(new, labels)
    value = after.value if after else 0.0
    fall = before.value - value
    return before, value, fall > _GRAVE or (fall > _NEGLIGIBLE and _is_sure(old, new, labels))


def _filled(scores: Table) -> Table:
    """A document without a score counts as an average one, so that losing scores cannot pass for a gain."""
    known = np.isfinite(scores)
    return np.where(known, scores, scores[known].mean() if known.any() else 0)


def _is_sure(old: Table, new: Table, labels: Table) -> bool:
    """Whether the new scores lose in 95% of resamples."""
    draws = np.random.default_rng(0).integers(len(labels), size=(_RESAMPLES, len(labels)))
    pairs = ((accuracy(old[rows], labels[rows]), accuracy(new[rows], labels[rows])) for rows in draws)
    losses = [after.value < before.value for before, after in pairs if before and after]
    return sum(losses) >= 0.95 * len(losses)
