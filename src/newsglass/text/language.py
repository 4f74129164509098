"""The language of each text, from py3langid's model with the corpus as a prior."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from newsglass.text.kazakh.telling import kazakh_or_russian

# Characters read from each text: first a glance, then a longer look wherever the glance found something unusual.
_GLANCE, _LOOK = 96, 1200
_HEADLINE = 300
_WINDOWS = 3
_BYTES_AT_ONCE = 1 << 20
_FEW = 8
_CONFIDENT = 0.5
_USUAL_SHARE = 0.1
_PRIOR_WEIGHT = 0.5
# However large the corpus, a few sentences in another language must outweigh it.
_LARGEST_PRIOR = 30_000
_TEMPERED_BYTES = 150
# Documents imagined in every corpus, so that a few short texts lean towards the languages that have full support.
_EXPECTED = dict.fromkeys(["ru", "kk", "en", "de", "ja"], 10)
# Varieties that the model tells apart but that share one written standard, and its codes that have a shorter one.
_CODES = {"wuu": "zh", "yue": "zh", "ary": "ar", "arz": "ar", "uzs": "uz", "pcm": "en", "hbo": "he"}
_CODES |= {"gug": "gn", "kik": "ki", "fuv": "ff"}
_LETTER = re.compile(r"[^\W\d_]")
_ADDRESS = re.compile(r"https?://[!-~]+")


@dataclass(frozen=True)
class _Model:
    """An automaton that finds byte n-grams, and the weight of each n-gram in each of the model's columns."""

    codes: list[str]
    weights: NDArray[np.float32]
    moves: NDArray[np.uint32]
    rows: NDArray[np.int32]
    features: NDArray[np.int32]


def detect_languages(texts: Sequence[str], known: Mapping[str, int] = MappingProxyType({})) -> list[str | None]:
    """The ISO 639 code of each text, or None for one without letters.

    `known` counts the corpus's documents by language. Together with the clear cases among `texts` it settles the
    doubtful ones, so a short Russian headline is not taken for Bulgarian. The order of the texts does not matter.
    """
    lettered = [text for text in texts if _LETTER.search(text)]
    if not lettered:
        return [None] * len(texts)
    codes = _model().codes
    earlier = np.array([known.get(code, 0) for code in codes])
    scores = _score([_sample(text, _GLANCE) for text in lettered])
    counts = earlier + _count_confident(scores)
    settled = _is_confident(scores) & (counts >= _USUAL_SHARE * counts.sum())[scores.argmax(axis=1)]
    if unsettled := [row for row in np.flatnonzero(~settled) if len(lettered[row]) > _GLANCE]:
        scores[unsettled] = _score([_sample(lettered[row], _LOOK) for row in unsettled])
    expected = np.array([_EXPECTED.get(code, 0) for code in codes])
    scores += _PRIOR_WEIGHT * np.log1p(np.minimum(expected + earlier + _count_confident(scores), _LARGEST_PRIOR))
    best = iter(scores.argmax(axis=1).tolist())
    return [_confirmed(codes[next(best)], text) if _LETTER.search(text) else None for text in texts]


def detect_each(texts: Sequence[str]) -> list[str | None]:
    """The code of each text judged alone, as it would be in a corpus of the languages that have full support."""
    if not texts:
        return []
    codes = _model().codes
    prior = _PRIOR_WEIGHT * np.log1p([_LARGEST_PRIOR * (code in _EXPECTED) for code in codes])
    best = (_score([_sample(text, _LOOK) or b" " for text in texts]) + prior).argmax(axis=1).tolist()
    return [_confirmed(codes[at], text) if _LETTER.search(text) else None for at, text in zip(best, texts, strict=True)]


def unload_model() -> None:
    """Free its 90 MB until it is needed again."""
    _model.cache_clear()


def _confirmed(code: str, text: str) -> str:
    return (kazakh_or_russian(text) or code) if code in ("kk", "ru") and len(text) <= _HEADLINE else code


def _is_confident(scores: NDArray[np.float32]) -> NDArray[np.bool_]:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds.sum(axis=1) < 1 / _CONFIDENT)


def _count_confident(scores: NDArray[np.float32]) -> NDArray[np.intp]:
    return np.bincount(scores.argmax(axis=1)[_is_confident(scores)], minlength=scores.shape[1])


def _sample(text: str, length: int) -> bytes:
    """Stretches from all over the text, so that one foreign quotation or footer does not decide."""
    if len(text) > length:
        step, width = len(text) // _WINDOWS, length // _WINDOWS
        text = " ".join([text[at : at + width] for at in range((step - width) // 2, step * _WINDOWS, step)])
    return unicodedata.normalize("NFKC", _ADDRESS.sub("", text).lower()).encode(errors="replace")


def _score(samples: list[bytes]) -> NDArray[np.float32]:
    """Log-likelihoods by language, tempered by length as in py3langid so that they compare with a prior."""
    step = _BYTES_AT_ONCE // max(1, *map(len, samples))
    scores = np.concatenate([_score_together(samples[at : at + step]) for at in range(0, len(samples), step)])
    scores /= np.sqrt(np.clip([len(sample) for sample in samples], 1, _TEMPERED_BYTES))[:, None]
    return scores


def _score_together(samples: list[bytes]) -> NDArray[np.float32]:
    """py3langid's own scoring, with all samples stepping through the automaton at once instead of byte by byte."""
    from scipy.sparse import csr_array

    model = _model()
    padded = np.array(samples).view(np.uint8).reshape(len(samples), -1)
    found = np.empty(padded.T.shape, np.int32)
    states = np.zeros(len(samples), np.uint32)
    if len(samples) <= _FEW:
        found[:] = np.transpose([_walk(model, row.tobytes()) for row in padded])
    else:
        for place, column in enumerate(padded.T):
            states = model.moves.take(model.rows.take(states) + column)
            found[place] = model.features.take(states)
    features = np.sort(np.where(padded > 0, found.T, -1), axis=1)
    real = features >= 0
    offsets = np.concatenate([[0], np.cumsum(real.sum(axis=1))])
    counts = csr_array((np.ones(offsets[-1], np.float32), features[real], offsets), (len(samples), len(model.weights)))
    counts.sum_duplicates()
    return np.asarray(counts.log1p() @ model.weights)


def _walk(model: _Model, sample: bytes) -> NDArray[np.int32]:
    """For a few samples, a step in Python costs less than one in NumPy."""
    moves, rows, state = model.moves.data, model.rows.data, 0
    return model.features.take([state := moves[rows[state] + byte] for byte in sample])


@cache
def _model() -> _Model:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    source = LanguageIdentifier.from_model_file(MODEL_FILE)
    # "zxx" stands for text in no language, but whatever has letters should be searchable as some language.
    columns = [column for column, code in enumerate(source.nb_classes) if code != "zxx"]
    return _Model(
        codes=[_CODES.get(source.nb_classes[column], source.nb_classes[column]) for column in columns],
        weights=source.nb_ptc.take(columns, axis=1).astype(np.float32),
        moves=np.asarray(source.tk_nextmove),
        rows=np.asarray(source.tk_row, np.int32) << 8,
        features=np.asarray(source.tk_output, np.int32),
    )
