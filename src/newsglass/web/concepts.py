"""An ontology's tree as a page shows it: as many levels as fit, and a treemap of the top two."""

from dataclasses import replace
from typing import Any

import polars as pl

from newsglass.web.charts import Chart, Point
from newsglass.web.formatting import counted, percent
from newsglass.web.page import Page

_ROWS = 300
_TILES = 40


def listed_concepts(tree: pl.DataFrame) -> list[dict[str, Any]]:
    """Each row tells how many of its children are `hidden`. Of too wide a top, the most covered are shown."""
    rows = tree.with_row_index().sort("depth", "branch_documents", descending=[False, True], maintain_order=True)
    depth = rows["depth"][_ROWS] if len(rows) > _ROWS else len(rows)
    shown = (rows.filter(pl.col("depth") < depth) if depth > 1 else rows.head(_ROWS)).sort("index")
    hidden = dict(tree.join(shown, on="iri", how="anti")["parent"].value_counts().iter_rows())
    return [
        row | {"hidden": hidden.get(row["iri"], 0), "indent": range(min(row["depth"], 12))} for row in shown.to_dicts()
    ]


def coverage_chart(page: Page, tree: pl.DataFrame) -> Chart:
    found = tree.filter(pl.col("branch_documents") > 0).sort("branch_documents", descending=True, maintain_order=True)
    groups = found.filter(depth=0)
    while len(groups) == 1 and len(below := found.filter(parent=groups["iri"][0])):
        groups = below
    points = []
    for group in groups.head(_TILES).iter_rows(named=True):
        children = found.filter(parent=group["iri"]).head(_TILES).to_dicts()
        points.append(_tile(page, group))
        points += [_tile(page, child, group["iri"]) for child in children]
        if children and group["documents"]:
            tip = group["label"], f"{counted(group['documents'])} with the term itself"
            own = Point(group["label"], group["documents"], points[-len(children) - 1].link, tip)
            points.append(replace(own, id=f"{group['iri']} itself", parent=group["iri"]))
    caption = "A tile’s area is its number of documents. A document counts for each concept that it has"
    return Chart("coverage", "treemap", "Coverage by concept", caption, [("Concepts", points)], tree)


def _tile(page: Page, row: dict[str, Any], parent: str = "") -> Point:
    tip = row["label"], f"{counted(row['branch_documents'])}, {percent(row['share'])}"
    link = page.link("search", concept=row["iri"])
    return Point(row["label"], row["branch_documents"], link, tip, id=row["iri"], parent=parent)
