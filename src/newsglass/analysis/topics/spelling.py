"""How terms are shown to people."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.entities.russian_names import in_nominative, is_given_name, person_in_nominative
from newsglass.analysis.entities.russian_readings import known_parses
from newsglass.analysis.passages import Passages
from newsglass.analysis.topics.terms import TermStream
from newsglass.text.lexicon import describe_form, fold

_EXAMPLES_PER_TERM = 200
_TELLING_WEIGHT = 20
_UNSPACED = re.compile(r"(?<=[\u3005-\u30ff\u3400-\u9fff]) | (?=[\u3005-\u30ff\u3400-\u9fff])")
_CYRILLIC = re.compile(r"[\u0400-\u04ff]")
_KAZAKH = re.compile("[әғқңөұүһ]")
_NOMINATIVE_ADJECTIVE = re.compile(r"(?:[ыи][йе]|[ая]я|[ое]е)$")


@dataclass(frozen=True)
class Spelling:
    text: str
    parts: frozenset[str]
    """The lexicon's terms for its words."""
    nominal: bool
    """Whether it names a thing, as a topic's name should."""


class _Form(NamedTuple):
    form: str
    word: str
    term: str
    lemma: str
    kind: str


_Variants = Counter[tuple[_Form, ...]]


def spell(passages: Passages, stream: TermStream, terms: NDArray[np.int64]) -> list[Spelling]:
    """Choose each term's spelling from the ways that the documents write it."""
    examples = _examples(passages, stream, terms)
    used = np.setdiff1d(examples.drop("term", "weight").to_numpy(), [-1])
    rows = passages.lexicon[used, _Form._fields].with_columns(pl.col(pl.String).fill_null("")).rows()
    forms = dict(zip(used.tolist(), map(_Form._make, rows), strict=True))
    written: dict[int, _Variants] = defaultdict(Counter)
    for term, *ids, weight in examples.iter_rows():
        written[term][tuple(forms[i] for i in ids if i >= 0)] = weight
    return [_choose(written[term]) for term in terms.tolist()]


def _examples(passages: Passages, stream: TermStream, terms: NDArray[np.int64]) -> pl.DataFrame:
    """A row for each way that a term is written in a sample of its uses: the term, its tokens or -1, and a weight."""
    uses = np.bincount(stream.terms)
    rate = np.zeros(len(uses), np.float32)
    rate[terms] = _EXAMPLES_PER_TERM / uses[terms]
    places = np.flatnonzero(np.random.default_rng(0).random(len(stream.terms), np.float32) < rate[stream.terms])
    starts, ends = stream.starts[places], stream.ends[places]
    passage = np.searchsorted(passages.offsets, starts, side="right") - 1
    after_mark = (passages.lexicon["kind"] == "punctuation").to_numpy()[passages.ids[starts - 1]]
    # Capitals mean little in a title or where a sentence may start.
    telling = (passage % 2 == 1) & (starts > passages.offsets[passage]) & ~after_mark
    tokens = {
        f"token{i}": np.where(starts + i < ends, passages.ids.take(starts + i, mode="clip").astype(np.int64), -1)
        for i in range((ends - starts).max())
    }
    examples = pl.DataFrame({"term": stream.terms[places], "weight": np.where(telling, _TELLING_WEIGHT, 1), **tokens})
    return examples.group_by("term", *tokens, maintain_order=True).sum()


def _choose(variants: _Variants) -> Spelling:
    usual = variants.most_common(1)[0][0]
    if len(usual) > 1:
        text = _UNSPACED.sub("", _phrase(variants)).replace(" - ", "-")
        if all(_is_russian(form) for form in usual if _CYRILLIC.match(form.word)):
            text = _undeclined(text)
    else:
        text = _word(usual[0], Counter({forms[0]: weight for forms, weight in variants.items()}))
    nominal = usual[-1].kind not in ("verb", "adjective")
    return Spelling(text, frozenset(form.term for form in usual if form.term), nominal)


def _phrase(variants: _Variants) -> str:
    """The usual wording or, where words decline, the one nearest to the dictionary forms: the nominative."""

    def rank(forms: tuple[_Form, ...]) -> tuple[bool, float, int]:
        # The first word in its dictionary form is the head; those after it depend on it and keep their case.
        plain = [i for i, form in enumerate(forms) if _CYRILLIC.match(form.word) and form.word == fold(form.lemma)]
        agrees = forms[0].kind == "adjective" and bool(_NOMINATIVE_ADJECTIVE.search(forms[0].word))
        return agrees, -min(plain, default=math.inf), variants[forms]

    if any(_KAZAKH.search(form.word) for forms in variants for form in forms):
        # Kazakh only ever adds suffixes.
        return min((" ".join(form.form for form in forms) for forms, _ in variants.most_common()), key=len)
    return " ".join(form.form for form in max(variants, key=rank))


def _is_russian(form: _Form) -> bool:
    """Whether it was read as Russian would be. Kazakh даму is not a case of дама."""
    return describe_form(form.form, "ru")[1:3] == (form.term, form.lemma)


def _undeclined(phrase: str) -> str:
    """A small corpus may never write a phrase in the nominative. What can be one stays: права человека."""
    first, *others = phrase.lower().split(" ")
    readings = known_parses(first) if _CYRILLIC.match(first) else []
    if not readings or any((reading.part, reading.case) == ("NOUN", "nomn") for reading in readings):
        return phrase
    is_person = others and phrase.istitle() and is_given_name(first)
    return person_in_nominative(phrase, "") if is_person else in_nominative(phrase)


def _word(usual: _Form, forms: Counter[_Form]) -> str:
    """The dictionary form, with the capitals that the corpus gives it."""
    capitals = sum(weight for form, weight in forms.items() if not form.form.islower()) > 0.5 * forms.total()
    base = Counter({f: n for f, n in forms.items() if f.word == fold(f.lemma) and f.form.islower() != capitals})
    if _CYRILLIC.match(usual.word) and not base:
        return usual.lemma[:1].upper() + usual.lemma[1:] if capitals else usual.lemma.lower()
    if _CYRILLIC.match(usual.word) or base.total() > 0.1 * forms.total():
        return base.most_common(1)[0][0].form
    # Sanders is not a sander: without cases, a dictionary form that is hardly ever written is not the word's own.
    return usual.lemma if usual.lemma == f"{usual.form}." else usual.form
