"""How terms are shown to people."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages
from newsglass.analysis.topics.terms import TermStream

_EXAMPLES_PER_TERM = 60
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_CYRILLIC = re.compile(r"[\u0400-\u04ff]")


@dataclass(frozen=True)
class Spelling:
    text: str
    parts: frozenset[str]
    """The lexicon's terms for its words."""
    nominal: bool
    """Whether it names a thing, as a topic's name should."""


@dataclass(frozen=True)
class _Form:
    form: str
    word: str
    term: str
    lemma: str
    kind: str


def spell(passages: Passages, stream: TermStream, terms: NDArray[np.int64]) -> dict[int, Spelling]:
    """Choose each term's spelling from the ways that the documents write it."""
    uses = np.bincount(stream.terms)
    rate = np.zeros(len(uses), np.float32)
    rate[terms] = _EXAMPLES_PER_TERM / uses[terms]
    places = np.flatnonzero(np.random.default_rng(0).random(len(stream.terms), np.float32) < rate[stream.terms])
    starts, ends = stream.starts[places], stream.ends[places]
    passage = np.searchsorted(passages.offsets, starts, side="right") - 1
    after_mark = (passages.lexicon["kind"] == "punctuation").to_numpy()[passages.ids[np.maximum(starts - 1, 0)]]
    # Capitals mean little in a title or where a sentence may start.
    telling = (passage % 2 == 1) & (starts > passages.offsets[passage]) & ~after_mark
    longest = int((ends - starts).max())
    tokens = {
        f"token{i}": np.where(starts + i < ends, passages.ids[np.minimum(starts + i, ends - 1)].astype(np.int64), -1)
        for i in range(longest)
    }
    examples = pl.DataFrame({"term": stream.terms[places], "weight": np.where(telling, 10, 1), **tokens})
    examples = examples.group_by("term", *tokens, maintain_order=True).sum()
    used = np.setdiff1d(examples.select(*tokens).to_numpy(), [-1])
    rows = passages.lexicon[used].select("form", "word", "term", "lemma", "kind").rows()
    forms = {index: _Form(*row) for index, row in zip(used.tolist(), rows, strict=True)}
    written: dict[int, Counter[tuple[_Form, ...]]] = defaultdict(Counter)
    for term, *ids, weight in examples.iter_rows():
        written[term][tuple(forms[i] for i in ids if i >= 0)] = weight
    return {term: _choose(variants) for term, variants in written.items()}


def _choose(variants: Counter[tuple[_Form, ...]]) -> Spelling:
    usual = variants.most_common(1)[0][0]
    text = " ".join(form.form for form in usual)
    if len(usual) == 1:
        text = usual[0].lemma
    if _UNSPACED.search(text):
        text = text.replace(" ", "")
    return Spelling(text, frozenset(form.term for form in usual), usual[-1].kind not in ("verb", "adjective"))
