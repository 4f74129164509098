"""A selection as JSON, so that it can be applied to documents that come later."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import orjson

from newsglass.errors import InputError
from newsglass.places.lookup import full_name
from newsglass.reports.entity_lookup import meant_entities
from newsglass.reports.filters import Condition, Filters, read_bound
from newsglass.reports.place_corrections import Places
from newsglass.reports.scope import Scope
from newsglass.reports.vanished import check_present
from newsglass.store.directory import current_directory
from newsglass.store.records.criteria import read_criteria
from newsglass.store.records.topics import standing_for
from newsglass.store.snapshot import Mask, Snapshot


class Layered(Scope):
    """The documents that pass several sets of filters. Ranking and shares go by the last value given for each."""

    def __init__(self, snapshot: Snapshot, layers: Sequence[Filters], expert: str | None) -> None:
        given = {name: value for layer in layers for name, value in vars(layer).items() if value}
        if any(layer.concept and layer.ontology not in ("", given.get("ontology")) for layer in layers):
            given["concept"] = next(layer.concept for layer in reversed(layers) if layer.ontology)
        super().__init__(snapshot, Filters(**given), expert)
        self.layers = list(dict.fromkeys(layers))

    def _filtered(self) -> Mask:
        mask = super()._filtered()
        for layer in self.layers:
            if any(value and value != getattr(self.filters, name) for name, value in vars(layer).items()):
                mask = mask & Scope(self.snapshot, layer, self.expert).mask
        return mask


def stored(scope: Scope, dates: bool = True) -> dict[str, Any]:
    """`layers` are filters that must all hold, `expert` is whose scores they test, and `text` is for people.

    `criteria` has the id behind each name that a condition uses.
    """
    if not all(isinstance(layer.ontology, str) for layer in scope.layers):
        raise InputError(
            "A selection that is kept needs a stored ontology. Add the file with `newsglass ontology add`."
        )
    kept = scope.layers if dates else [replace(layer, since=None, until=None) for layer in scope.layers]
    layers = [{name: value for name, value in asdict(filters).items() if value} for filters in kept]
    layers = orjson.loads(orjson.dumps(layers))
    told = [(name, value) for layer in layers for name, value in layer.items() if name != "relevant_to"]
    text = "; ".join(dict.fromkeys(f"{name}: {_shown(scope, name, value)}" for name, value in told)) or "all documents"
    criteria = {test.criterion: scope.criterion(test.criterion).id for filters in kept for test in filters.score}
    return {"layers": layers, "criteria": criteria, "expert": scope.expert, "text": text}


def read_layers(snapshot: Snapshot, selection: dict[str, Any]) -> list[Filters]:
    """A criterion that has been renamed is followed, and so is a topic that retraining has replaced."""
    zone = snapshot.corpus.home.settings.time_zone
    layers = []
    for layer in selection["layers"]:
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in layer.items()}
        values |= {end: read_bound(layer.get(end), zone, last=end == "until") for end in ("since", "until")}
        values["score"] = tuple(_renamed(snapshot, Condition(**test), selection) for test in layer.get("score", ()))
        if "topic" in layer:
            in_use = snapshot.topics()
            values["topic"] = tuple(id_ for topic in layer["topic"] for id_ in standing_for(topic, in_use) or [topic])
        layers.append(Filters(**values))
        check_present(snapshot, layers[-1])
    return layers


def _renamed(snapshot: Snapshot, condition: Condition, selection: dict[str, Any]) -> Condition:
    criterion = read_criteria(snapshot.corpus.id).get(selection["criteria"][condition.criterion])
    return replace(condition, criterion=criterion.name) if criterion else condition


def selected_rows(snapshot: Snapshot, selection: dict[str, Any]) -> Mask:
    return Layered(snapshot, read_layers(snapshot, selection), selection["expert"]).mask


def _shown(scope: Scope, name: str, value: Any) -> str:
    if name == "score":
        return " and ".join("{criterion}{comparison}{value:g}".format(**condition) for condition in value)
    if name == "topic":
        return " or ".join(scope.topic(topic).name for topic in value)
    if name == "entity":
        labels = current_directory(scope.snapshot).labels
        return " or ".join(
            labels(meant_entities(scope.snapshot, v))[0][0] if v.isascii() and v.isdigit() else v for v in value
        )
    if name in ("place", "about"):
        return " or ".join(full_name(Places(scope.snapshot.corpus).get(place)) for place in value)
    if name == "concept":
        is_sought = scope.concepts and tuple(value) == scope.filters.concept
        return " or ".join(map(scope.concepts.label, scope.concepts.tops) if scope.concepts and is_sought else value)
    if name == "originals":
        return "only"
    return " or ".join(map(str, value)) if isinstance(value, list) else str(value)
