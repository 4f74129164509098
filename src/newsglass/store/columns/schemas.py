"""The tables that reports read across all segments, by step and name. `row` counts from the segment's start."""

import polars as pl

# Stands for the language of text without letters where a null would not do, as in a join's key.
UNDETERMINED = "und"

# The name of each step that a plug-in adds starts so.
PLUGIN = "plugin_"
FACETS = ("source", "author", "tag", "language", "group", "category")

_LABELS = pl.Schema({"row": pl.UInt32(), "value": pl.String()})

TABLES = {
    # A document has a `time`, or only a `day`, or neither.
    ("facts", "documents"): pl.Schema(
        {"id": pl.Int64(), "source": pl.Int64(), "time": pl.Datetime("us", "UTC"), "day": pl.Date()}
    ),
    ("facts", "authors"): _LABELS,
    ("facts", "tags"): _LABELS,
    ("facts", "numbers"): pl.Schema({"row": pl.UInt32(), "name": pl.String(), "value": pl.Float64()}),
    ("tokens", "languages"): pl.Schema({"language": pl.String()}),
    # `entity` is the id of a name's own record. Links and users' corrections are applied to it when reading.
    ("entities", "documents"): pl.Schema({"row": pl.UInt32(), "entity": pl.UInt32(), "mentions": pl.UInt32()}),
    ("entities", "counts"): pl.Schema(
        {
            "documents": pl.UInt32(),
            "abbreviated": pl.UInt32(),
            "type": pl.String(),
            "is_vague": pl.Boolean(),
            "entity": pl.UInt32(),
        }
    ),
    # `place` is an id in the gazetteer. Users' corrections are applied when reading.
    ("places", "documents"): pl.Schema(
        {
            "row": pl.UInt32(),
            "place": pl.Int64(),
            "mentions": pl.UInt32(),
            "salience": pl.Float32(),
            "main": pl.Boolean(),
        }
    ),
    # Only the documents in a language that has a ready tone.
    ("tone", "documents"): pl.Schema({"row": pl.UInt32(), "tone": pl.Float32()}),
    # `value` is a classifier's name, a colon, and a label or "unknown".
    ("categories", "documents"): pl.Schema({"row": pl.UInt32(), "value": pl.String(), "confidence": pl.Float32()}),
    # Each row has a `label` or a `number`. `listed` says that the label is one of a list.
    (PLUGIN, "values"): pl.Schema(
        {"row": pl.UInt32(), "name": pl.String(), "label": pl.String(), "number": pl.Float64(), "listed": pl.Boolean()}
    ),
    (PLUGIN, "errors"): pl.Schema({"document": pl.Int64(), "error": pl.String()}),
    ("finer", "weights"): pl.Schema(
        {"row": pl.UInt32(), "topic": pl.Int32(), "weight": pl.Float32(), "model": pl.Int32()}
    ),
    # `copies` is shared by a document and its reprints. Which of them came first is worked out when reading.
    ("stories", "documents"): pl.Schema({"story": pl.Int64(), "copies": pl.Int64()}),
    ("topics", "weights"): pl.Schema({"row": pl.UInt32(), "topic": pl.Int32(), "weight": pl.Float32()}),
}


def schema_of(step: str, name: str) -> pl.Schema:
    return TABLES[PLUGIN if step.startswith(PLUGIN) else step, name]
