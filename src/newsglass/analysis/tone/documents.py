"""Whether a document tells good or bad news, from its words, their negations, and what rises or falls."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.passages import Passages
from newsglass.analysis.tone.context import Places
from newsglass.analysis.tone.model import Floats, ToneModel
from newsglass.compiling import kernel
from newsglass.text.entities.tagger import Mentions
from newsglass.text.negation import BEFORE, NOT_NEGATIONS

_Flags = NDArray[np.bool_]

# How many words on, within a clause, a negation counts and a change finds its amount.
_NEGATION_REACH = 3
_CHANGE_REACH = 5
# "Not guilty" is less good than "guilty" is bad.
_NEGATED = -0.5
_CHANGED = 2.0
# News puts the gist first: the word at this place counts half as much as the first.
_LEAD = 60
# As if each text had this many more words of no tone, so that one word cannot decide a short one.
_PADDING = 10
_GAIN = 5


def document_tone(passages: Passages, language: str, model: ToneModel, names: Mentions) -> Floats:
    """From -1 to 1: the mean of the title's tone and the text's. NaN for a document without words.

    The names have no tone: Victory Square is not good news.
    """
    lexicon, words = passages.lexicon, model.words.drop("key")[model.rows(passages.lexicon)]
    is_word = (lexicon["kind"] != "punctuation").to_numpy()
    # Quotation marks and hyphens stand inside clauses, around and within names.
    ends_clause = lexicon["form"].str.contains("^[\n.,;:!?…()]$").to_numpy()
    # Each name's tokens become one more form, a word of no tone.
    ids = _replaced(passages.ids, names.starts, names.ends, len(lexicon))
    traits = (np.append(words[name].to_numpy(), np.float32(0)) for name in ("valence", "change", "wanted"))
    flags = np.append(is_word, True), np.append(ends_clause, False), _negations(passages, language)
    sums, sizes = _weigh(ids, passages.offsets, *flags, *traits)
    parts = np.tanh(_GAIN * sums / (sizes + _PADDING)).reshape(-1, 2).sum(axis=1)
    present = (sizes > 0).reshape(-1, 2).sum(axis=1)
    tone: Floats = np.divide(parts, present, out=np.full(len(parts), np.nan, np.float32), where=present > 0)
    return tone


def _negations(passages: Passages, language: str) -> _Flags:
    """Which tokens negate: "not" does, unless it begins "not only"."""
    word, ids = passages.lexicon["word"].fill_null(""), passages.ids
    negates: _Flags = word.str.contains(f"^(?:{BEFORE[language]})$").to_numpy()[ids]
    places = np.flatnonzero(negates[:-1])
    pairs = pl.Series(word.gather(ids[places]) + " " + word.gather(ids[places + 1]))
    negates[places[pairs.is_in(NOT_NEGATIONS[language]).to_numpy()]] = False
    return negates


@kernel()
def _replaced(ids: NDArray[np.uint32], starts: Places, ends: Places, form: int) -> NDArray[np.uint32]:
    ids = ids.copy()
    for name in range(len(starts)):
        for at in range(starts[name], ends[name]):
            ids[at] = form
    return ids


@kernel()
def _weigh(
    ids: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    is_word: _Flags,
    ends_clause: _Flags,
    negates: _Flags,
    valence: Floats,
    change: Floats,
    wanted: Floats,
) -> tuple[Floats, Floats]:
    """For each title and text, the sum of its words' values and their number, both weighted towards the start."""
    sums, sizes = np.zeros(len(offsets) - 1, np.float32), np.zeros(len(offsets) - 1, np.float32)
    for part in range(len(sums)):
        tokens, negating = ids[offsets[part] : offsets[part + 1]], negates[offsets[part] : offsets[part + 1]]
        values = valence[tokens]
        for at in range(len(tokens)):
            amount = _amount(tokens, at, is_word, ends_clause, wanted) if change[tokens[at]] else -1
            if amount >= 0:
                values[at], values[amount] = _CHANGED * change[tokens[at]] * wanted[tokens[amount]], 0
        words, negated_until = 0, 0
        for at in range(len(tokens)):
            if ends_clause[tokens[at]]:
                negated_until = 0
            elif is_word[tokens[at]]:
                weight = _LEAD / (_LEAD + words)
                sums[part] += weight * values[at] * (_NEGATED if words < negated_until else 1)
                sizes[part] += weight
                words += 1
                if negating[at]:
                    negated_until = words + _NEGATION_REACH
    return sums, sizes


@kernel()
def _amount(tokens: NDArray[np.uint32], change: int, is_word: _Flags, ends_clause: _Flags, wanted: Floats) -> int:
    """The place of the amount nearest to a change in its clause, or -1."""
    found, reach = -1, _CHANGE_REACH
    for step in (1, -1):
        at, words = change + step, 0
        while 0 <= at < len(tokens) and words < reach and not ends_clause[tokens[at]]:
            if wanted[tokens[at]]:
                found, reach = at, words
            words += is_word[tokens[at]]
            at += step
    return found
