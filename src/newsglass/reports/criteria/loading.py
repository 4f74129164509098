"""Checks the rows of a sheet against a corpus. A bad row is reported and the others count."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from newsglass.collect.files import sheets
from newsglass.collect.files.results import Rejection
from newsglass.collect.files.sheets import Line
from newsglass.errors import InputError, NotFoundError
from newsglass.reports.scope import Scope
from newsglass.store.records.criteria import check_entry, one_line
from newsglass.store.records.ratings import Rating, expert_name
from newsglass.store.snapshot import Snapshot

# Whose values these are when neither the sheet nor its loader names an expert.
ANONYMOUS = "anonymous"

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Loaded:
    count: int
    rejections: tuple[Rejection, ...]


@dataclass(frozen=True)
class Sheet:
    path: Path
    encoding: str | None
    # The lowest value on the criterion's scale.
    least: float

    def ratings(self, scope: Scope, criterion: str) -> tuple[list[Rating], Loaded]:
        if not scope.topics:
            raise InputError("This corpus has no topics to rate yet. Import documents and run `newsglass analyze`.")
        lines = _of_criterion(sheets.read_sheet(self.path, sheets.RATINGS, self.encoding), criterion)
        found, loaded = self._values(lines, lambda line: _expert_and_id(line, scope, "topic", scope.topics))
        return [
            Rating(expert, topic, line.value, line.cells.get("provisional", "").lower() == "true")
            for (expert, topic), line in found.items()
        ], loaded

    def labels(self, scope: Scope) -> tuple[dict[str, dict[int, float | None]], Loaded]:
        known = set(scope.snapshot.ids.tolist())
        lines = sheets.read_sheet(self.path, sheets.LABELS, self.encoding)
        found, loaded = self._values(lines, lambda line: _expert_and_id(line, scope, "document", known))
        labels: dict[str, dict[int, float | None]] = defaultdict(dict)
        for (expert, document), line in found.items():
            labels[expert][document] = line.value
        return labels, loaded

    def words(self) -> tuple[dict[str, float], Loaded]:
        """A list without weights gives each word 1. Weights past ±1, as in lists from -5 to 5, are scaled down."""
        lines = [
            replace(line, cells={"value": "1", **line.cells}) if isinstance(line, Line) else line
            for line in sheets.read_sheet(self.path, sheets.WORDS, self.encoding)
        ]
        found, loaded = self._values(lines, lambda line: check_entry(one_line(line.subject)), bounded=False)
        largest = max(1, *(abs(line.value or 0) for line in found.values()))
        return {entry: (line.value or 0) / largest for entry, line in found.items()}, loaded

    def _values(
        self, lines: Iterable[Line | Rejection], key: Callable[[Line], Key], bounded: bool = True
    ) -> tuple[dict[Key, Line], Loaded]:
        rejections = []
        grouped: dict[Key, list[Line]] = defaultdict(list)
        for line in lines:
            if isinstance(line, Rejection):
                rejections.append(line)
            elif line.value is not None:
                if bounded:
                    self._check_scale(line, line.value)
                try:
                    grouped[key(line)].append(line)
                except InputError as error:
                    rejections.append(line.rejected("unknown", str(error)))
            elif cell := line.cells.get("value"):
                rejections.append(line.rejected("not a number", f"“{cell[:40]}” is not a number."))
        found = {key: same[0] for key, same in grouped.items() if len({line.value for line in same}) == 1}
        for line in (line for key, same in grouped.items() if key not in found for line in same):
            rejections.append(line.rejected("given twice", f"“{line.subject}” has another value in another row."))
        if not found:
            cause = f"{rejections[0].place}: {rejections[0].detail}" if rejections else "It needs a column named value."
            raise InputError(f"{self.path.name} has no row that can be used. {cause}")
        return found, Loaded(len(found), tuple(rejections))

    def _check_scale(self, line: Line, value: float) -> None:
        # The sheet is on another scale, so the values that happen to fit mean something else as well.
        if not self.least <= value <= 1:
            raise InputError(
                f"{line.place}: {value:g} is outside the scale from {self.least:g} to 1, so nothing was loaded. "
                "Convert the values to that scale."
            )


def check_documents(snapshot: Snapshot, documents: Iterable[int]) -> None:
    for document in documents:
        if not 0 < document < 2**63 or snapshot.rows_of(np.array([document]))[0] < 0:
            raise NotFoundError(f"There is no analysed document {document} in this corpus.")


def _expert_and_id(line: Line, scope: Scope, noun: str, known: Collection[int]) -> tuple[str, int]:
    digits = line.subject.removesuffix(".0")
    if not (digits.isdecimal() and len(digits) < 19 and int(digits) in known):
        raise InputError(f"There is no {noun} “{line.subject[:40]}”. Use the ids of `newsglass export {noun}s`.")
    return expert_name(line.cells.get("expert") or scope.expert or ANONYMOUS), int(digits)


def _of_criterion(lines: list[Line | Rejection], name: str) -> list[Line | Rejection]:
    """An export of ratings holds those of every criterion."""
    owners = [line.cells.get("criterion", "").casefold() if isinstance(line, Line) else "" for line in lines]
    if len(set(owners) - {""}) < 2:
        return lines
    if name.casefold() not in owners:
        raise InputError(f"The file holds ratings of several criteria, and none of “{name}”.")
    return [line for line, owner in zip(lines, owners, strict=True) if owner in ("", name.casefold())]
