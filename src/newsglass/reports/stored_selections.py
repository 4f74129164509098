"""A selection as JSON, so that it can be applied to documents that come later."""

from dataclasses import asdict
from typing import Any

import numpy as np
import orjson

from newsglass.reports.filters import Condition, Filters, read_bound
from newsglass.reports.scope import Scope
from newsglass.store.snapshot import Mask, Snapshot


def stored(scope: Scope) -> dict[str, Any]:
    """`layers` are filters that must all hold, `expert` is whose scores they test, and `text` is for people."""
    layers = [{name: value for name, value in asdict(filters).items() if value} for filters in scope.layers]
    layers = orjson.loads(orjson.dumps(layers))
    parts = (f"{name}: {_shown(scope, name, value)}" for layer in layers for name, value in layer.items())
    return {"layers": layers, "expert": scope.expert, "text": "; ".join(dict.fromkeys(parts)) or "all documents"}


def selected_rows(snapshot: Snapshot, selection: dict[str, Any]) -> Mask:
    zone = snapshot.corpus.home.settings.time_zone
    mask = np.ones(snapshot.size, np.bool_)
    for layer in selection["layers"]:
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in layer.items()}
        values |= {end: read_bound(layer.get(end), zone, last=end == "until") for end in ("since", "until")}
        values["score"] = tuple(Condition(**condition) for condition in layer.get("score", ()))
        mask &= Scope(snapshot, Filters(**values), selection["expert"]).mask
    return mask


def _shown(scope: Scope, name: str, value: Any) -> str:
    if name == "score":
        return " and ".join("{criterion}{comparison}{value:g}".format(**condition) for condition in value)
    if name == "topic":
        return " or ".join(scope.topic(topic).name for topic in value)
    return " or ".join(map(str, value)) if isinstance(value, list) else str(value)
