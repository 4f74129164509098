"""How relevant a text is to an ontology, judged alone, with no corpus to tell which words are rare."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from newsglass.ontology import scoring
from newsglass.ontology.interest import Interest
from newsglass.ontology.matching import Matcher
from newsglass.text.lexicon import describe_forms
from newsglass.text.tokens import tokenize

_USUAL_TOKENS = 400
# The BM25 score, without rarity, at which a text is half relevant. A small ontology has less to offer, and needs less.
_HALF_SCORE = 3
_SMALLNESS = 0.35
# The same for a few words, such as a link's text.
_HALF_SCORE_OF_SNIPPET = 0.7
_REMEMBERED_FORMS = 300_000


@dataclass(frozen=True, slots=True)
class Verdict:
    # From 0 to 1.
    relevance: float
    # Labels, those that count most first.
    concepts: tuple[str, ...]
    snippets: tuple[float, ...]


class Judge:
    def __init__(self, interest: Interest) -> None:
        self.ontology, self._weights = interest.ontology, interest.weights * interest.is_on
        self._half = min(_HALF_SCORE, float(self._weights.sum()) ** _SMALLNESS) or 1
        self._readers: dict[str, _Reader] = {}

    def judge(self, title: str, text: str, snippets: Sequence[str], language: str) -> Verdict:
        """Of a document, and of short texts that come with it, each by itself."""
        if language not in self._readers:
            self._readers[language] = _Reader(Matcher(self.ontology, [language]), language)
        counts, lengths = self._readers[language].count([title, text, *snippets])
        length = np.array([max(lengths[:2].sum() / _USUAL_TOKENS, 0.25)])
        parts = scoring.bm25(scoring.by_document(counts[:2]), length, self._weights)
        found = parts.indices[np.argsort(-parts.data, kind="stable")].tolist()
        labels = (self.ontology.concepts[at].label(language) for at in found if self._weights[at])
        scores = scoring.bm25(counts[2:], np.ones(len(snippets)), self._weights).sum(axis=1)
        half = min(_HALF_SCORE_OF_SNIPPET, self._half)
        return Verdict(float(parts.sum() / (parts.sum() + self._half)), tuple(labels), tuple(scores / (scores + half)))


class _Reader:
    """Counts concepts in the texts of one language, and remembers what it has learnt of each written form."""

    def __init__(self, matcher: Matcher, language: str) -> None:
        self._matcher, self._language = matcher, language
        self._slots: dict[str, list[tuple[int, bool]]] = {}
        for key, slot, is_stop in matcher.keys.select("key", "slot", "is_stop").iter_rows():
            self._slots.setdefault(key, []).append((slot, is_stop))
        # None for punctuation.
        self._filled: dict[str, tuple[int, ...] | None] = {}

    def count(self, texts: Sequence[str]) -> tuple[csr_array, np.ndarray]:
        """The counts and the number of tokens of each text."""
        tokens = tokenize(texts, self._language)
        filled = self._read(tokens.forms.to_list())
        rows = [(form, slot, 1) for form, slots in enumerate(filled) for slot in slots or ()]
        is_word = np.array([slots is not None for slots in filled], np.bool_)
        counts, _ = self._matcher.count(tokens.ids, tokens.offsets, np.array(rows, np.int64).reshape(-1, 3), is_word)
        return counts, np.diff(tokens.offsets)

    def _read(self, forms: list[str]) -> list[tuple[int, ...] | None]:
        if len(self._filled) > _REMEMBERED_FORMS:
            self._filled.clear()
        new = describe_forms([form for form in forms if form not in self._filled], self._language)
        for form, keys, kind in new.select("form", "keys", "kind").iter_rows():
            slots = {slot for key in keys for slot, is_stop in self._slots.get(key, ()) if is_stop or kind != "stop"}
            self._filled[form] = None if kind == "punctuation" else tuple(slots)
        return [self._filled[form] for form in forms]
