"""Checks the rows of a sheet against a corpus. A bad row is reported and the others count."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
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
from newsglass.store.records.labels import PURPOSES
from newsglass.store.records.ratings import Rating, expert_name
from newsglass.store.records.reading import read_columns
from newsglass.store.snapshot import Snapshot

# Whose values these are when neither the sheet nor its loader names an expert.
ANONYMOUS = "anonymous"

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Loaded:
    count: int
    rejections: tuple[Rejection, ...]
    # What else the loader should know.
    note: str = ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    encoding: str | None
    # The lowest value on the criterion's scale.
    least: float

    def ratings(self, scope: Scope, criterion: str, only: str | None = None) -> tuple[list[Rating], Loaded]:
        """With `only`, the rows of other experts are rejected."""
        if not scope.topics:
            raise InputError("This corpus has no topics to rate yet. Import documents and run `newsglass analyze`.")
        lines = _of_criterion(sheets.read_sheet(self.path, sheets.RATINGS, self.encoding), criterion)
        names = _unique((topic.name.casefold(), topic.id) for topic in scope.topics.values())

        def key(line: Line) -> tuple[str, int]:
            if only and _expert(line, scope) != only:
                raise InputError(f"This rating is by {_expert(line, scope)}. You can load only your own.")
            named = not _digits(line).isdecimal() and names.get(line.subject.casefold())
            return _expert(line, scope), named or _id(line, "topic", scope.topics)

        found, loaded = self._values(lines, key)
        return [
            Rating(expert, topic, line.value, line.cells.get("provisional", "").lower() == "true")
            for (expert, topic), line in found.items()
        ], loaded

    def labels(self, scope: Scope, criterion: str, purpose: str) -> tuple[dict[str, dict[int, float | None]], Loaded]:
        known = set(scope.snapshot.ids.tolist())
        lines = _of_criterion(sheets.read_sheet(self.path, sheets.LABELS, self.encoding), criterion)
        # An export holds the labels of every purpose, and one for validation must not come back as a correction.
        others = set(PURPOSES) - {purpose}
        lines = [line for line in lines if not isinstance(line, Line) or line.cells.get("purpose") not in others]
        if not lines:
            raise InputError(f"{self.path.name} has no labels for {purpose}. Choose their purpose with --for.")
        external = read_columns(["external_id", "id"], corpus_id=scope.snapshot.corpus.id, external_id__isnull=False)
        theirs = _unique(zip(*external.values(), strict=True))
        for line in lines:
            if isinstance(line, Line):
                _check_unambiguous(line, theirs)

        def key(line: Line) -> tuple[str, int]:
            if "document_id" in line.cells or "id" in line.cells or "external_id" not in line.cells:
                return _expert(line, scope), _id(line, "document", known)
            if (document := theirs.get(line.subject) or theirs.get(_digits(line))) is None or document not in known:
                raise InputError(f"No analysed document has the external id “{line.subject[:40]}”, or several do.")
            return _expert(line, scope), document

        found, loaded = self._values(lines, key)
        labels: dict[str, dict[int, float | None]] = defaultdict(dict)
        for (expert, document), line in found.items():
            labels[expert][document] = line.value
        return labels, loaded

    def words(self) -> tuple[dict[str, float], Loaded]:
        """A list without weights gives each word 1. Weights past ±1, as in lists from -5 to 5, are scaled down."""
        lines = [
            _weighted(line) if isinstance(line, Line) else line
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


def _weighted(line: Line) -> Line | Rejection:
    if line.cells.get("value") == "":
        return line.rejected("no weight", f"“{line.subject[:40]}” has no weight.")
    return replace(line, cells={"value": "1", **line.cells})


def _expert(line: Line, scope: Scope) -> str:
    return expert_name(line.cells.get("expert") or scope.expert or ANONYMOUS)


def _digits(line: Line) -> str:
    """An id as a spreadsheet may have formatted it: 1500.0 or 1,500."""
    whole = line.subject.removesuffix(".0")
    return re.sub(r"\D", "", whole) if re.fullmatch(r"\d{1,3}([\s,.']\d{3})+", whole) else whole


def _id(line: Line, noun: str, known: Collection[int]) -> int:
    digits = _digits(line)
    if not (digits.isdecimal() and len(digits) < 19 and int(digits) in known):
        raise InputError(f"There is no {noun} “{line.subject[:40]}”. Use the ids of `newsglass export {noun}s`.")
    return int(digits)


def _unique(pairs: Iterable[tuple[str, int]]) -> dict[str, int | None]:
    """The id that goes with each name, or None where several do."""
    found: dict[str, int | None] = {}
    for name, id_ in pairs:
        found[name] = None if name in found else id_
    return found


def _check_unambiguous(line: Line, theirs: Mapping[str, int | None]) -> None:
    """A column named id may as well come from the imported file as from an export."""
    bare = "id" in line.cells and not line.cells.keys() & {"document_id", "external_id"}
    if bare and str(theirs.get(_digits(line), _digits(line))) != _digits(line):
        raise InputError(
            f"{line.place}: {line.subject[:40]} is the id that a document had in the imported file, so nothing was "
            "loaded. Name the column external_id for such ids, or document for those of `newsglass export documents`."
        )


def _of_criterion(lines: list[Line | Rejection], name: str) -> list[Line | Rejection]:
    """An export holds the values of every criterion."""
    owners = [line.cells.get("criterion", "").casefold() if isinstance(line, Line) else "" for line in lines]
    if len(set(owners) - {""}) < 2:
        return lines
    if name.casefold() not in owners:
        raise InputError(f"The file holds values of several criteria, and none of “{name}”.")
    return [line for line, owner in zip(lines, owners, strict=True) if owner in ("", name.casefold())]
