"""Which document of a stream belongs to which series."""

import numpy as np
from scipy.sparse import csc_array, csr_array

from newsglass.analysis.alerts.window import Ints
from newsglass.compiling import kernel


class Marks:
    """A matrix of documents by series, for one thread that goes from each window to the next."""

    def __init__(self, matrix: csr_array) -> None:
        self.matrix = matrix
        self._by_series: csc_array | None = None
        self._counted, self._counts = np.zeros(matrix.shape[0], np.bool_), np.zeros(matrix.shape[1], np.int64)

    def count(self, documents: Ints) -> Ints:
        """How many of them each series has."""
        counts = np.zeros_like(self._counts)
        _add(self.matrix.indptr, self.matrix.indices, documents, 1, counts)
        return counts

    def count_history(self, documents: Ints | slice) -> Ints:
        """The same, from the difference to the documents of the last call."""
        wanted = np.zeros_like(self._counted)
        wanted[documents] = True
        added, dropped = np.flatnonzero(wanted > self._counted), np.flatnonzero(wanted < self._counted)
        self._counted, self._counts = wanted, self._counts.copy()
        for changed, step in ((added, 1), (dropped, -1)):
            _add(self.matrix.indptr, self.matrix.indices, changed, step, self._counts)
        return self._counts

    def pairs(self, documents: Ints, series: Ints) -> tuple[Ints, Ints]:
        """A place in `documents` and one in `series`, for each mark that they share."""
        if self._by_series is None:
            self._by_series = self.matrix.tocsc()
        places = np.full(self.matrix.shape[0], -1)
        places[documents] = np.arange(len(documents))
        chosen = self._by_series[:, series]
        found, columns = places[chosen.indices], np.repeat(np.arange(len(series)), np.diff(chosen.indptr))
        return found[found >= 0], columns[found >= 0]


@kernel(boundscheck=True)
def _add(starts: Ints, series: Ints, documents: Ints, step: int, counts: Ints) -> None:
    for document in documents:
        for at in range(starts[document], starts[document + 1]):
            counts[series[at]] += step
