"""Reads files into a corpus's records."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.reader import Batch, ColumnMapping, Rejection, read_paths
from newsglass.errors import InputError
from newsglass.pipeline.progress import Progress
from newsglass.settings import Settings
from newsglass.store.corpus import Corpus
from newsglass.store.records.adding import add_documents

_EXAMPLES_PER_REASON = 10


@dataclass
class ImportSummary:
    added: int = 0
    known: int = 0
    # Of those added.
    undated: int = 0
    # How many rows, or whole files, were rejected for each reason, and the first few of each.
    reasons: Counter[str] = field(default_factory=Counter)
    examples: list[Rejection] = field(default_factory=list)
    # How the columns of each table were read.
    mappings: dict[str, ColumnMapping] = field(default_factory=dict)

    @property
    def rejected(self) -> int:
        return self.reasons.total()

    @property
    def handled(self) -> int:
        return self.added + self.known + self.rejected

    def __str__(self) -> str:
        undated = f" ({self.undated} undated)" if self.undated else ""
        counts = f"{self.added} added{undated}, {self.known} already known, {self.rejected} rejected"
        return "\n".join([counts, *self.explain_rejections()])

    def explain_rejections(self) -> list[str]:
        lines = []
        for reason, count in self.reasons.most_common():
            shown = [example for example in self.examples if example.reason == reason]
            lines.append(f"  {reason}: {count}")
            lines += [f"    {example.place}: {example.detail}".removesuffix(": ") for example in shown]
            lines += [f"    and {count - len(shown)} more"] if count > len(shown) else []
        return lines


def read_options(settings: Settings, columns: Mapping[str, str] | None = None, **chosen: Any) -> ReadOptions:
    fixed = settings.model_dump(include={"time_zone", "max_text_chars", "max_page_bytes"})
    return ReadOptions(columns=columns or {}, **fixed, **chosen)


def import_files(corpus: Corpus, paths: Sequence[Path], options: ReadOptions, progress: Progress) -> ImportSummary:
    """Each batch is stored as it is read, so an import that was stopped is finished by running it again."""
    summary = ImportSummary()
    progress("Importing", 0)
    for batch in read_paths(paths, options):
        _store(corpus, batch, summary)
        progress("Importing", batch.done)
    if not summary.added and not summary.known:
        raise InputError("\n".join(["Found no documents to import.", *summary.explain_rejections()]))
    return summary


def _store(corpus: Corpus, batch: Batch, summary: ImportSummary) -> None:
    added = add_documents(corpus.create(), batch.documents) if batch.documents else []
    summary.added += len(added)
    summary.known += len(batch.documents) - len(added)
    summary.undated += sum(document.published is None for document in added)
    if batch.mapping:
        summary.mappings[batch.file] = batch.mapping
    for rejection in batch.rejections:
        summary.reasons[rejection.reason] += 1
        if summary.reasons[rejection.reason] <= _EXAMPLES_PER_REASON:
            summary.examples.append(rejection)
