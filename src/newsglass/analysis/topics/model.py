"""A trained topic model and its file.

The file is a NumPy `.npz` archive without pickle. Its member `header` is UTF-8 JSON with the version and everything
that is text; the other members are the numeric arrays. Terms are stored as text, so a model does not depend on the
lexicon that it was trained with.
"""

import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.errors import NewsglassError

VERSION = 1
_ARRAYS = ("phrases", "idf", "leanings", "shares", "footers", "formulas")


@dataclass(frozen=True)
class Label:
    """How a topic or theme is shown. `weights` are the words' probabilities in it, strongest first."""

    name: str
    words: tuple[str, ...]
    weights: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class TopicModel:
    """The topics of one language. Its terms are numbered: first `words`, then `phrases`."""

    topics: tuple[Label, ...]
    themes: tuple[Label, ...]
    parents: tuple[int, ...]
    """Each topic's theme."""
    words: tuple[str, ...]
    """Values of the lexicon's `term` column."""
    phrases: NDArray[np.int32]
    """One row per phrase: the two terms that it joins. Where two phrases overlap, the earlier row wins."""
    idf: NDArray[np.float32]
    """Each term's weight; 0 for one too rare or too common to be modelled."""
    phi: csr_array
    """Terms by topics: the probability of the term in the topic."""
    leanings: NDArray[np.int32]
    """For each term that is not modelled, the topic that its documents favour; otherwise -1."""
    shares: NDArray[np.float32]
    """Each topic's share of the training documents."""
    footers: NDArray[np.uint64]
    """Sorted hashes of the runs of words that some source puts in a great part of its documents."""
    formulas: NDArray[np.uint64]
    """The same for runs that a source repeats less often."""

    def save(self, file: BinaryIO) -> None:
        header = {
            "version": VERSION,
            "topics": [asdict(label) for label in self.topics],
            "themes": [asdict(label) for label in self.themes],
            "parents": self.parents,
            "words": self.words,
        }
        np.savez_compressed(
            file,
            allow_pickle=False,
            header=np.frombuffer(json.dumps(header, ensure_ascii=False).encode(), np.uint8),
            phi_data=self.phi.data,
            phi_indices=self.phi.indices,
            phi_indptr=self.phi.indptr,
            **{name: getattr(self, name) for name in _ARRAYS},
        )

    @classmethod
    def load(cls, path: Path | str) -> Self:
        try:
            with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as stored:
                header = json.loads(stored["header"].tobytes())
                if header["version"] > VERSION:
                    raise NewsglassError(f"The topic model {path} was made by a newer Newsglass. Upgrade to open it.")
                shape = len(stored["idf"]), len(header["topics"])
                return cls(
                    topics=_labels(header["topics"]),
                    themes=_labels(header["themes"]),
                    parents=tuple(header["parents"]),
                    words=tuple(header["words"]),
                    phi=csr_array((stored["phi_data"], stored["phi_indices"], stored["phi_indptr"]), shape=shape),
                    **{name: stored[name] for name in _ARRAYS},
                )
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise NewsglassError(f"The topic model {path} is damaged. Restore it from a backup.") from error


def spell_out(words: Sequence[str], phrases: NDArray[np.int32]) -> list[tuple[str, ...]]:
    """Each term as its words, which is how another model knows it."""
    terms: list[tuple[str, ...]] = [(word,) for word in words]
    for left, right in phrases.tolist():
        terms.append(terms[left] + terms[right])
    return terms


def _labels(stored: list[dict[str, Any]]) -> tuple[Label, ...]:
    return tuple(Label(label["name"], tuple(label["words"]), tuple(label["weights"])) for label in stored)
