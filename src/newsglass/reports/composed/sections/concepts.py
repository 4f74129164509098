"""The concepts of an ontology."""

from dataclasses import replace

import polars as pl

from newsglass.reports.composed.content import Block, Column
from newsglass.reports.composed.kinds import Choices, Option, Subject, section
from newsglass.reports.composed.tables import LIMIT, ranking, table_of
from newsglass.reports.filters import Filters
from newsglass.reports.scope import Scope
from newsglass.store.accounts.roles import Permission
from newsglass.store.records import models


def _ontologies(scope: Scope) -> Choices:
    stored = models.Ontology.objects.filter(corpus_id=scope.snapshot.corpus.id).order_by("name")
    names = {name: name for name in stored.values_list("name", flat=True)}
    return names and {"": "The selection’s own, or else the first"} | names


@section(
    "concepts",
    "Concepts of an ontology",
    Option("ontology", "Ontology", choices=_ontologies),
    LIMIT,
    needs=Permission.ONTOLOGIES,
)
def concepts(subject: Subject, ontology: str, limit: int) -> Block:
    own = [layer.ontology for layer in reversed(subject.layers) if isinstance(layer.ontology, str)]
    ontology = next(filter(None, [ontology, *own, *_ontologies(subject.scope)]), "")
    tree = replace(subject, layers=[*subject.layers, Filters(ontology=ontology)]).selection.concepts()
    found = tree.filter(pl.col("branch_documents") > 0).unique("iri", maintain_order=True)
    frame = found.sort("branch_documents", descending=True, maintain_order=True).head(limit)
    columns = {
        "label": Column("Concept"),
        "share": Column("Share", "share"),
        "branch_documents": Column("Documents", "count"),
    }
    table = table_of(frame, columns, lambda row: subject.link("/search", ontology=ontology, concept=row["iri"]))
    return ranking(f"Concepts of {ontology}", "Share of the documents that have each, or one below it", table)
