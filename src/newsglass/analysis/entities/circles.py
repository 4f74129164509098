"""Cuts families into circles: the names that have a bearing on each other's links.

In a large corpus a day's news touches the families of a third of all names, and only a few of their circles. A circle
is the names with one `kin`, and those of any other kin that a `tie` leads to. Both are hashes, and a collision only
makes a circle larger.
"""

import zlib
from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from newsglass.analysis.entities import linking
from newsglass.analysis.entities.equivalents import known_as, without_country
from newsglass.analysis.entities.names import ADJECTIVE, PERSON, PLACE, Name, acronym
from newsglass.analysis.entities.sounds import outline, sound

BONDS = pl.Schema(dict.fromkeys(["kin", "tie", "side"], pl.UInt32))


def bonds_of(names: Sequence[Name], families: Sequence[str], abbreviated: Sequence[int]) -> pl.DataFrame:
    """A tie holds if it is another name's kin, or if names on more than one `side` have it."""
    rows = [
        (_hash(family, _kin(name)), _hashed_tie(name, family, short), _hash(name.language))
        for name, family, short in zip(names, families, abbreviated, strict=True)
    ]
    return pl.DataFrame(rows, BONDS, orient="row")


def circles_of(bonds: pl.DataFrame) -> NDArray[np.uint32]:
    """For each row, a number that its whole circle shares. A name may have several rows."""
    ties = bonds.select(BONDS.names()).drop_nulls().unique()
    holds = (pl.min("side").over("tie") < pl.max("side").over("tie")) | pl.col("tie").is_in(bonds["kin"].implode())
    ends, edges = np.unique(ties.filter(holds).select("kin", "tie").to_numpy().ravel(), return_inverse=True)
    lowest, edges = ends.copy(), edges.reshape(-1, 2)
    while (lowest[edges[:, 0]] != lowest[edges[:, 1]]).any():
        np.minimum.at(lowest, edges, lowest[edges[:, ::-1]])
    return bonds["kin"].replace(ends, lowest).to_numpy()


def _kin(name: Name) -> str:
    if name.type == PERSON:
        return sound(name.words[-1], name.language)
    bare = found[0] if (found := without_country(name)) else name
    if code := known_as(bare):
        return code
    return _beginning(name) if name.gender == ADJECTIVE else " ".join([sound(w, name.language) for w in bare.words])


def _hashed_tie(name: Name, own_family: str, abbreviated: int) -> int | None:
    if "-" in name.words[-1] and name.is_full:
        # Without its hyphen the name ends in another word, and so is in another family.
        return _hash(linking.family(parted := linking.parted(name)), _kin(parted))
    return _hash(own_family, tie) if (tie := _tie(name, abbreviated)) else None


def _tie(name: Name, abbreviated: int) -> str | None:
    """To the same person in another language, to a name's acronym, or to a place's adjectives."""
    if name.type == PERSON:
        return "=" + " ".join([outline(word, name.language) for word in name.words]) if name.is_full else None
    if abbreviated and (letters := acronym(name)):
        return _kin(letters)
    return _beginning(name) if name.type == PLACE and name.language == "ru" else None


def _beginning(name: Name) -> str:
    return f"{name.words[0][:2]}…"


def _hash(*parts: str) -> int:
    return zlib.crc32("|".join(parts).encode())
