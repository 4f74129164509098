"""What did plug-ins say of these documents?"""

from typing import Any

import numpy as np

from newsglass.store.snapshot import Rows, Snapshot


def fields_by_row(snapshot: Snapshot, rows: Rows) -> list[dict[str, Any]]:
    table = snapshot.plugged
    ends = (np.searchsorted(table["row"].to_numpy(), rows.astype(np.uint32), side) for side in ("left", "right"))
    spans = list(zip(*ends, strict=True))
    owners = [owner for owner, (start, end) in enumerate(spans) for _ in range(start, end)]
    chosen = table[[at for start, end in spans for at in range(start, end)]]
    found: list[dict[str, Any]] = [{} for _ in rows]
    for owner, (_, name, label, number, listed) in zip(owners, chosen.iter_rows(), strict=True):
        if listed and isinstance(labels := found[owner].setdefault(name, []), list):
            labels.append(label)
        else:
            found[owner][name] = label or (int(number) if number.is_integer() and abs(number) < 2**53 else number)
    return found
