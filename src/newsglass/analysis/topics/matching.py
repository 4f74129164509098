"""Recognising an older model's topics and themes in a newer one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from newsglass.analysis.topics.kmeans import unit_rows
from newsglass.analysis.topics.model import Label, TopicModel, spell_out

# Cosines of word weights. Themes are broad, so even different ones have much in common.
_SAME_TOPIC = 0.55
_SAME_THEME = 0.65


@dataclass(frozen=True)
class Matches:
    """From an index in the new model to the index of the same subject in the old one."""

    topics: dict[int, int]
    themes: dict[int, int]


def match(old: TopicModel, new: TopicModel) -> Matches:
    """Pair topics, and themes, one to one where they are recognisably the same subject."""
    before, after = topic_words(old, new)
    return Matches(_pair(before, after, _SAME_TOPIC), _pair(_themes(old) @ before, _themes(new) @ after, _SAME_THEME))


def match_words(old: Sequence[Label], new: Sequence[Label]) -> dict[int, int]:
    """The same by the strongest words alone, which is all that is left of a model whose file is lost."""
    columns = {word: column for column, word in enumerate({word: 0 for label in (*old, *new) for word in label.words})}

    def strongest(labels: Sequence[Label]) -> csr_array:
        cells = [(row, columns[word]) for row, label in enumerate(labels) for word in label.words]
        weights = [weight for label in labels for weight in label.weights]
        return csr_array((weights, tuple(zip(*cells, strict=True))), shape=(len(labels), len(columns)))

    return _pair(strongest(old), strongest(new), _SAME_THEME)


def topic_words(old: TopicModel, new: TopicModel) -> tuple[csr_array, csr_array]:
    """Both models' topics over the same words."""
    columns = {word: column for column, word in enumerate(dict.fromkeys(old.words + new.words))}
    return over_words(old, columns), over_words(new, columns)


def over_words(model: TopicModel, columns: dict[str, int]) -> csr_array:
    """Topics by words. Phrases are taken apart, because two models seldom find the same ones."""
    parts = spell_out(model.words, model.phrases)
    bounds = np.cumsum([0, *map(len, parts)])
    words = [columns[word] for part in parts for word in part]
    return model.phi.T @ csr_array((np.ones(len(words)), words, bounds), shape=(len(parts), len(columns)))


def _themes(model: TopicModel) -> csr_array:
    return csr_array((model.shares, (model.parents, range(len(model.topics)))))


def _pair(before: csr_array, after: csr_array, least: float) -> dict[int, int]:
    # Slow to import, and a first model is matched with none.
    from scipy.optimize import linear_sum_assignment

    likeness = (unit_rows(after.tocsr()) @ unit_rows(before.tocsr()).T).toarray()
    # Unlike pairs count for nothing, so two of them never outbid one true match.
    new, old = linear_sum_assignment(np.maximum(likeness - least, 0), maximize=True)
    return {int(i): int(j) for i, j in zip(new, old, strict=True) if likeness[i, j] > least}
