"""Reads and writes folders of Arrow tables. The libraries are imported late, since reading a manifest needs neither."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from newsglass.errors import NewsglassError
from newsglass.store.atomic import atomic_folder

if TYPE_CHECKING:
    import polars as pl
    import pyarrow as pa

Tables = Mapping[str, "pl.DataFrame"]

_CHECKSUM = "crc32"


class DamagedError(NewsglassError):
    def __init__(self, path: Path) -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return f"{self.args[0]} is missing or damaged. Run `newsglass rebuild` to make it again; no document is lost."


def digest(*parts: object) -> str:
    """A short name for whatever a piece of derived data depends on."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def write_tables(folder: Path, tables: Tables) -> None:
    with atomic_folder(folder) as partial:
        for name, table in tables.items():
            with (partial / f"{name}.arrow").open("wb") as file:
                # One uncompressed batch, so that readers use it in place.
                table.rechunk().write_ipc(file, compression="uncompressed", record_batch_size=max(1, len(table)))
        seal_tables(partial)


def seal_tables(folder: Path) -> None:
    (folder / _CHECKSUM).write_text(_checksum(folder), encoding="ascii")


def verify_tables(folder: Path) -> None:
    """Raise unless the folder holds exactly what was written to it."""
    recorded = folder / _CHECKSUM
    if not recorded.exists() or recorded.read_bytes() != _checksum(folder).encode():
        raise DamagedError(folder)


def _checksum(folder: Path) -> str:
    checksum = 0
    for path in sorted(folder.glob("*.arrow")):
        with path.open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


def map_table(folder: Path, name: str) -> pa.Table:
    import pyarrow as pa

    path = folder / f"{name}.arrow"
    try:
        with pa.memory_map(str(path)) as file:
            return pa.ipc.open_file(file).read_all()
    except (OSError, pa.ArrowException) as error:
        raise DamagedError(path) from error


def read_table(folder: Path, name: str, columns: list[str] | None = None) -> pl.DataFrame:
    import polars as pl

    table = map_table(folder, name)
    return pl.DataFrame(table.select(columns) if columns else table)
