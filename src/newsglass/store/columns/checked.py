"""Reads from folders that are too large for their checksum, so that damage is an error and cannot end the process."""

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray

from newsglass.store.columns.files import DamagedError, map_table
from newsglass.store.columns.manifest import Segment
from newsglass.store.columns.tokens import TokenRuns


def read_checked(segment: Segment, step: str, name: str, columns: list[str] | None = None) -> pl.DataFrame:
    """Each string lies within the file."""
    folder = segment.folder / segment.outputs[step]
    try:
        table = map_table(folder, name)
        table = table.select(columns) if columns else table
        table.validate(full=True)
    except (pa.ArrowException, KeyError, UnicodeError) as error:
        raise DamagedError(folder) from error
    return pl.DataFrame(table)


def read_words(segment: Segment, rows: NDArray[np.integer], columns: list[str]) -> tuple[TokenRuns, pl.DataFrame]:
    """The tokens of one or more rows, and these columns of the forms that they number."""
    whole, forms = TokenRuns.read(segment), read_checked(segment, "words", "lexicon", columns)
    bounds = np.stack([whole.offsets[2 * rows + step] for step in range(3)], axis=1)
    ids = np.concatenate([whole.ids[start:end] for start, end in zip(*bounds.T[::2].tolist(), strict=True)])
    lengths = np.diff(bounds).ravel()
    if lengths.min() < 0 or lengths.sum() != len(ids) or (len(ids) and ids.max() >= len(forms)):
        raise DamagedError(segment.folder / segment.outputs["tokens"])
    return TokenRuns(ids, np.concatenate([[0], lengths.cumsum()])), forms
