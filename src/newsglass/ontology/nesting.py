"""Refuses what would overflow the RDF parser's stack, which ends the whole process."""

from collections.abc import Iterable, Iterator
from typing import Any

from newsglass.ontology.concepts import OntologyError

MAX_DEPTH = 100
# Of the things that may each hold the next: the terms of a context that others are defined by, and triple terms.
_MAX_CHAINED = 500


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise OntologyError(f"is nested more than {MAX_DEPTH} deep. Save it as N-Triples.")


def checked_turtle(blocks: Iterable[str]) -> Iterator[str]:
    count, tail = 0, ""
    for block in blocks:
        count, tail = count + (tail + block).count("<<("), (tail + block)[-2:]
        _check_chained(count, "triple terms")
        yield block


def check_json(value: Any, depth: int = 1) -> None:
    check_depth(depth)
    if isinstance(value, dict) and (context := value.get("@context")):
        for terms in context if isinstance(context, list) else [context]:
            _check_chained(len(_relied_on(terms)) if isinstance(terms, dict) else 0, "prefixes")
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(part, (dict, list)):
            check_json(part, depth + 1)


def _relied_on(terms: dict[str, Any]) -> set[str]:
    """Those that define another and are themselves defined by one."""
    uses = {}
    for term, definition in terms.items():
        parts = (term, *(definition.values() if isinstance(definition, dict) else [definition]))
        names = {name for part in parts if isinstance(part, str) for name in (part, part.partition(":")[0])}
        uses[term] = {name for name in names if name in terms and name != term}
    return {name for names in uses.values() for name in names if uses[name]}


def _check_chained(count: int, things: str) -> None:
    if count > _MAX_CHAINED:
        raise OntologyError(f"has more than {_MAX_CHAINED} {things} that may depend on each other, the limit.")
