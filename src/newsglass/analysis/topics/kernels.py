"""The hot loops, and the threads that run them.

A kernel writes only the rows that it is given and sums in a fixed order, so the number of threads never changes a
result. Threads come from a plain pool: Numba's own default is not safe inside a threaded web server.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from newsglass.compiling import kernel

Matrix = NDArray[np.float32]
_Indices = NDArray[np.int32]

_ENTRIES_PER_TASK = 100_000
_TINY = np.float32(1e-20)


def _over_rows(loop: Callable[..., None], sparse: csr_array, rows: Matrix, *arguments: Any) -> None:
    # One set of types, so that each kernel is compiled once.
    indptr, indices = sparse.indptr.astype(np.int32, copy=False), sparse.indices.astype(np.int32, copy=False)
    cuts = [0, *np.searchsorted(indptr, range(_ENTRIES_PER_TASK, sparse.nnz, _ENTRIES_PER_TASK)), len(rows)]

    def run(first: int, last: int) -> None:
        loop(indptr[first : last + 1], indices, sparse.data, rows[first:last], *arguments)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, len(cuts) - 1)) as pool:
        list(pool.map(run, cuts, cuts[1:]))


def product(sparse: csr_array, dense: Matrix) -> Matrix:
    """`sparse @ dense` on all cores."""
    result = np.zeros((sparse.shape[0], dense.shape[1]), np.float32)
    _over_rows(_product, sparse, result, np.ascontiguousarray(dense))
    return result


def refine(bag: csr_array, rows: Matrix, columns: Matrix, rounds: int, sparsing: float) -> None:
    """Run EM on `rows` in place, so that `rows @ columns.T` explains `bag` better. Each row ends as shares of 1.

    The model is symmetric: documents' weights are refined on the bag, terms' weights on its transpose. In each round
    every share loses `sparsing` times the row's largest.
    """
    _over_rows(_refine, bag, rows, columns, rounds, np.float32(sparsing))


@kernel(fastmath=True)
def _product(indptr: _Indices, indices: _Indices, data: Matrix, result: Matrix, dense: Matrix) -> None:
    for row in range(len(result)):
        for entry in range(indptr[row], indptr[row + 1]):
            column, value = np.uint32(indices[entry]), data[entry]
            for topic in range(dense.shape[1]):
                result[row, topic] += value * dense[column, topic]


@kernel(fastmath=True, error_model="numpy")
def _refine(
    indptr: _Indices, indices: _Indices, data: Matrix, rows: Matrix, columns: Matrix, rounds: int, sparsing: np.float32
) -> None:
    topics = rows.shape[1]
    gains = np.empty(topics, np.float32)
    for row in range(len(rows)):
        for _ in range(rounds):
            for topic in range(topics):
                gains[topic] = _TINY
            for entry in range(indptr[row], indptr[row + 1]):
                column = np.uint32(indices[entry])
                expected = _TINY
                for topic in range(topics):
                    expected += rows[row, topic] * columns[column, topic]
                ratio = data[entry] / expected
                for topic in range(topics):
                    gains[topic] += ratio * columns[column, topic]
            largest = np.float32(0)
            for topic in range(topics):
                gains[topic] *= rows[row, topic]
                largest = max(largest, gains[topic])
            total = _TINY
            for topic in range(topics):
                gains[topic] = max(gains[topic] - sparsing * largest, np.float32(0))
                total += gains[topic]
            for topic in range(topics):
                rows[row, topic] = gains[topic] / total
