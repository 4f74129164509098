"""What has been read or worked out of each segment of a state. The next state inherits it for those that stay."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
import polars as pl

from newsglass.store.columns.checked import read_checked
from newsglass.store.columns.files import DamagedError, verify_tables
from newsglass.store.columns.manifest import Manifest, Segment
from newsglass.store.columns.schemas import schema_of
from newsglass.store.columns.superseded import reading
from newsglass.store.columns.wording import Wording
from newsglass.store.once import Kept

Value = TypeVar("Value")


class Parts:
    def __init__(self, manifest: Manifest, earlier: "Parts | None" = None) -> None:
        self._manifest, self.segments = manifest, manifest.segments
        # The first row of each segment, and then the number of rows.
        self.starts = np.cumsum([0, *(segment.size for segment in manifest.segments)])
        known = earlier._kept if earlier else {}
        self._kept: dict[Hashable, Kept] = {key: known.get(key) or Kept() for key in map(_key, manifest.segments)}

    def each(self, slot: Hashable, compute: Callable[[Segment], Value], version: object = None) -> list[Value]:
        """A result for each segment, which may depend on nothing but the segment and the `version`."""
        return [self.one(segment, slot, partial(compute, segment), version) for segment in self.segments]

    def one(self, segment: Segment, slot: Hashable, compute: Callable[[], Value], version: object = None) -> Value:
        return self._kept[_key(segment)](slot, version, compute)

    def read(self, segment: Segment, step: str, name: str) -> pl.DataFrame:
        """One of TABLES, mapped and not copied."""
        return self.one(segment, (step, name), partial(self._checked, segment, step, name))

    def wording(self, segment: Segment) -> Wording:
        return self.one(segment, "wording", reading(self._manifest)(partial(Wording, segment)))

    def table(self, step: str, name: str) -> pl.DataFrame:
        return self.joined([self.read(one, step, name) for one in self.segments], _empty(step, name))

    def derived(
        self,
        slot: Hashable,
        step: str,
        name: str,
        derive: Callable[[pl.DataFrame], pl.DataFrame],
        version: object = None,
    ) -> pl.DataFrame:
        """What `derive` makes of a table, a segment at a time."""
        tables = self.each(slot, lambda segment: derive(self.read(segment, step, name)), version)
        return self.joined(tables, derive(_empty(step, name)))

    def joined(self, tables: Sequence[pl.DataFrame], empty: pl.DataFrame) -> pl.DataFrame:
        """A table of each segment, copied end to end, with its `row` counted from the first segment."""
        whole = pl.concat([empty, *tables], rechunk=False)
        if "row" not in whole:
            return whole.rechunk()
        rows, ends = np.empty(len(whole), np.uint32), np.cumsum([len(table) for table in tables])
        for table, first, end in zip(tables, self.starts.tolist(), ends, strict=False):
            np.add(table["row"].to_numpy(), first, out=rows[end - len(table) : end])
        return pl.DataFrame({one.name: rows if one.name == "row" else one.rechunk() for one in whole})

    def _checked(self, segment: Segment, step: str, name: str) -> pl.DataFrame:
        """Compiled code trusts what it is given, so a damaged number or string could end the process."""
        # An earlier version did not have this step. The next analysis will add it.
        if step not in segment.outputs:
            return _empty(step, name)
        folder = segment.folder / segment.outputs[step]
        with reading(self._manifest):
            # The checksum of the tokens covers all the text, of which nothing is read here.
            if step == "tokens":
                return read_checked(segment, step, name)
            try:
                self.one(segment, ("verified", step), partial(verify_tables, folder))
            except OSError as error:
                raise DamagedError(folder) from error
            return segment.read(step, name)


def _key(segment: Segment) -> Hashable:
    return segment.id, segment.token, *sorted(segment.outputs.values())


def _empty(step: str, name: str) -> pl.DataFrame:
    return pl.DataFrame(schema=schema_of(step, name))
