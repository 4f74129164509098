"""The registry of the kinds of section. A feature adds its charts and tables to reports with `@section`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Literal
from urllib.parse import urlencode

from newsglass.errors import InputError
from newsglass.reports.clips import Clip
from newsglass.reports.composed import sections
from newsglass.reports.composed.content import Block
from newsglass.reports.composed.period import Period
from newsglass.reports.filters import Filters, several
from newsglass.reports.scope import Scope
from newsglass.reports.selection import Selection
from newsglass.reports.stored_selections import Layered
from newsglass.store.accounts.roles import Permission
from newsglass.store.once import once
from newsglass.store.snapshot import Snapshot

MOST_ROWS = 200
_LONGEST_TEXT = 10_000

Choices = Mapping[str, str]


@dataclass(frozen=True)
class Option:
    """A setting of a section. `choices` map values to labels, and may depend on the corpus and on who is asking."""

    name: str
    label: str
    form: Literal["choice", "choices", "number", "line", "text"] = "choice"
    choices: Choices | Callable[[Scope], Choices] | None = None
    default: str | int = ""

    def offered(self, scope: Scope) -> Choices:
        return self.choices(scope) if callable(self.choices) else self.choices or {}

    def read(self, given: Any, scope: Scope) -> str | int | list[str]:
        """A choice is given by its value or its label, and is by default the first."""
        if self.form == "choices":
            return [self._chosen(value, scope) for value in several(given, str)]
        text = str(self.default if given is None or given == "" else given).strip()
        if self.form == "choice":
            return self._chosen(text or next(iter(self.offered(scope)), ""), scope)
        if self.form == "number":
            if not (text.isascii() and text.isdigit() and len(text) < 9 and 0 < int(text) <= MOST_ROWS):
                raise InputError(f"The option {self.name} is a whole number from 1 to {MOST_ROWS}.")
            return int(text)
        if not 0 < len(text) <= _LONGEST_TEXT:
            raise InputError(f"The option {self.name} needs a text of 1 to {_LONGEST_TEXT:,} characters.")
        return text

    def _chosen(self, given: str, scope: Scope) -> str:
        offered = self.offered(scope)
        found = [given] if given in offered else [v for v in offered if offered[v].casefold() == given.casefold()]
        if not offered:
            raise InputError(f"This corpus has no {self.label.lower()} to choose yet.")
        if not found:
            names = ", ".join(label if value.isdigit() else value for value, label in offered.items())
            raise InputError(f"The option {self.name} cannot be {given!r}. Choose from {names}.")
        return found[0]


@dataclass(frozen=True)
class Subject:
    """The documents that a section is about, as its reader may see them."""

    snapshot: Snapshot
    reader: str | None
    # Without the period.
    layers: Sequence[Filters]
    period: Period
    # The same documents as parameters of a page, or None if no address can name them.
    parameters: Mapping[str, object] | None
    clips: Callable[[], list[Clip]]

    @once
    def scope(self) -> Scope:
        return self.during(self.period.since, self.period.until)

    @once
    def selection(self) -> Selection:
        return Selection(self.scope)

    def during(self, since: Any, until: Any) -> Scope:
        return Layered(self.snapshot, [*self.layers, Filters(since=since, until=until)], self.reader)

    def over_time(self) -> "Subject":
        """With enough days for a chart to show a course."""
        return replace(self, period=self.period.at_least(14))

    def link(self, path: str, **changes: object) -> str:
        """A page of the web app under the section's filters, where an address can name them."""
        given = {"since": self.period.since, "until": self.period.until, **(self.parameters or {})}
        for name, value in changes.items():
            required = given.get(name)
            given[name] = [*required, value] if isinstance(required, list) else value
        return "" if self.parameters is None else address(self.snapshot, path, **given)


def address(snapshot: Snapshot, path: str, **parameters: object) -> str:
    given = {"corpus": snapshot.corpus.name} | {name: value for name, value in parameters.items() if value}
    return f"{path}?{urlencode(given, doseq=True)}"


@dataclass(frozen=True)
class Kind:
    name: str
    label: str
    build: Callable[..., Block]
    options: tuple[Option, ...]
    permission: Permission
    stored: bool
    optional: bool

    def read(self, given: Mapping[str, Any], scope: Scope) -> dict[str, Any]:
        names = [option.name for option in self.options]
        if unknown := sorted(given.keys() - set(names)):
            raise InputError(
                f"A section “{self.name}” has no option {unknown[0]}. It has: {', '.join(names) or 'none'}."
            )
        return {option.name: option.read(given.get(option.name), scope) for option in self.options}


_KINDS: dict[str, Kind] = {}
Build = Callable[..., Block]


def section(
    name: str,
    label: str,
    *options: Option,
    needs: Permission = Permission.READ,
    stored: bool = True,
    optional: bool = False,
) -> Callable[[Build], Build]:
    """Register `build(subject, **options)`, from any module in `sections`.

    A reader without the permission `needs` is never shown it. Say `stored=False` if it reads records that
    `prepared.state` does not cover, and it will be computed afresh each time. An `optional` one is left out
    without a notice when there is nothing in it for the reader.
    """

    def register(build: Build) -> Build:
        _KINDS[name] = Kind(name, label, build, options, needs, stored, optional)
        return build

    return register


def all_kinds() -> Iterable[Kind]:
    _load()
    return sorted(_KINDS.values(), key=lambda kind: kind.label)


def kind_named(name: str) -> Kind:
    _load()
    if name not in _KINDS:
        raise InputError(f"There is no kind of section {name!r}. Choose from {', '.join(sorted(_KINDS))}.")
    return _KINDS[name]


@cache
def _load() -> None:
    for module in iter_modules(sections.__path__):
        import_module(f"{sections.__name__}.{module.name}")
