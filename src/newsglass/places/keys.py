"""A name's key: a hash of its words, which can be extended by a word at a time.

Every word but the last is cut to its stem, so that «Нижнем Новгород» and «Нижний Новгород» have one key. The cases of
the last word are too easily confused for that (Нигера, Нигерии), and are undone by `inflection`.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from newsglass.text import japanese
from newsglass.text.spelling import INVISIBLE

Keys = NDArray[np.uint64]

UNSPACED = f"[{japanese.LETTERS}]"
# Marks that may stand between the words of a name, or not.
JOINERS = r"\s.\-‐‑'’‘ʼʻ`・="
MOST_WORDS = 7

_BASE = np.uint64(0x9E3779B97F4A7C15)
_LONGEST = 200
# Each byte takes some forty while it is hashed, and this many strings stay in the processor's cache.
_AT_ONCE = 1000
_POWERS = np.cumprod(np.concatenate([np.ones(1, np.uint64), np.full(4 * _LONGEST, _BASE)]))
# Kazakh names are also written in the Russian alphabet, and some Latin letters do not decompose.
_LETTERS = dict(zip("қғұүөәңіһøłđıヶ", "кгууоанихoldiケ", strict=True)) | {"ß": "ss", "æ": "ae", "&": "and"}
_ENDING = r"([а-я]{3})(?:[аеиоуыьюя]|[аеиоыя]м|[аиыя]х)*(?:[ео]го)? "
_SHORT = {"saint ": "st ", "sankt ": "st ", "mount ": "mt ", "fort ": "ft "}


@dataclass(frozen=True)
class Pieces:
    """Strings as hashes, with the factor by which each moves whatever comes before it."""

    hashes: Keys
    shifts: Keys

    @classmethod
    def of(cls, strings: pl.Series) -> "Pieces":
        column = strings.str.head(_LONGEST).to_arrow().cast(pa.large_string())
        bounds = np.frombuffer(column.buffers()[1], np.int64)[column.offset :][: len(column) + 1]
        lengths = np.diff(bounds)
        if not lengths.any():
            return cls(np.zeros(len(lengths), np.uint64), _POWERS[lengths])
        content = np.frombuffer(column.buffers()[2], np.uint8)
        hashes = [_hashes(content, bounds[at : at + _AT_ONCE + 1]) for at in range(0, len(lengths), _AT_ONCE)]
        return cls(np.concatenate(hashes), _POWERS[lengths])

    def after(self, keys: Keys, pieces: NDArray[np.integer]) -> Keys:
        """Each key, extended by one of the pieces."""
        return np.asarray(keys * self.shifts[pieces] + self.hashes[pieces])


def _hashes(content: NDArray[np.uint8], bounds: NDArray[np.int64]) -> Keys:
    following = np.repeat(bounds[1:], np.diff(bounds)) - np.arange(bounds[0] + 1, bounds[-1] + 1)
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(content[bounds[0] : bounds[-1]] * _POWERS[following])])
    hashes: Keys = np.diff(sums[bounds - bounds[0]])
    return hashes


def spelled(names: pl.Series) -> pl.Series:
    """Without case, accents or joiners, and with a space after each word of a spaced script."""
    plain = names.str.to_lowercase().str.normalize("NFKD").str.replace_all(f"[\u0300-\u036f{INVISIBLE}]", "")
    words = (plain.str.replace_many(_LETTERS) + " ").str.replace_all(f"[{JOINERS}]+", " ").str.strip_chars_start()
    return words.str.replace_all(f"([{japanese.LETTERS}\u3099\u309a]) ", "$1")


def stems(words: pl.Series) -> pl.Series:
    """What `spelled` words become when more of the name follows."""
    return words.str.replace_all(_ENDING, "$1 ").replace(_SHORT)


def name_keys(names: pl.Series) -> tuple[Keys, Keys]:
    """The key of each name, and the keys of all their beginnings."""
    # Sudachi may cut an unspaced name anywhere, so each of its characters counts as a word.
    words = spelled(names).str.extract_all(f"{UNSPACED}[\u3099\u309a]?|[^ {japanese.LETTERS}]+ ?")
    counts = words.list.len().to_numpy().astype(np.int64)
    flat = words.explode(empty_as_null=False)
    distinct = flat.unique()
    codes = flat.replace_strict(distinct, np.arange(len(distinct)), return_dtype=pl.Int64).to_numpy()
    inner, final = Pieces.of(stems(distinct)), Pieces.of(distinct)
    firsts = np.cumsum(counts) - counts
    keys, beginnings = np.zeros(len(names), np.uint64), [np.empty(0, np.uint64)]
    for word in range(counts.max(initial=0)):
        going, ending = np.flatnonzero(counts > word + 1), np.flatnonzero(counts == word + 1)
        keys[going] = inner.after(keys[going], codes[firsts[going] + word])
        keys[ending] = final.after(keys[ending], codes[firsts[ending] + word])
        beginnings.append(np.unique(keys[going]))
    return keys, np.concatenate(beginnings)
