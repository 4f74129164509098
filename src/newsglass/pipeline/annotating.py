"""Annotates the rows of a file, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsglass.analysis.annotation import annotate_texts
from newsglass.collect.files.options import ReadOptions
from newsglass.collect.files.results import Rejection
from newsglass.collect.files.texts import Text, read_texts
from newsglass.collect.languages import named_language
from newsglass.errors import InputError
from newsglass.settings import Settings

if TYPE_CHECKING:
    from newsglass.places.gazetteer import Gazetteer

_BATCH_CHARS, _BATCH_ROWS = 1 << 20, 20_000


def annotate_file(
    path: Path,
    options: ReadOptions,
    only: str | None,
    warn: Callable[[str], None],
    entity_models: Mapping[str, str] | None = None,
    home: Path | None = None,
) -> Iterator[dict[str, Any]]:
    """One row for each input row. One that cannot be read keeps its place, with nothing found and an `error`."""
    gazetteer = _gazetteer(home, only)
    for batch in _batches(_usable(read_texts(path, options), path)):
        texts = [item if isinstance(item, Text) else Text("", None) for item in batch]
        languages = [item.language for item in texts]
        rows = annotate_texts([item.text for item in texts], languages, only, entity_models, gazetteer)
        for item, row in zip(batch, rows, strict=True):
            if isinstance(item, Rejection):
                row["error"] = _explained(item)
                warn(row["error"])
            yield row


def annotate_given(
    texts: Sequence[str], language: str | None, only: str | None, settings: Settings, home: Path
) -> list[dict[str, Any]]:
    if sum(map(len, texts)) > settings.max_text_chars:
        raise InputError(
            f"Annotate at most {settings.max_text_chars:,} characters at a time (NEWSGLASS_MAX_TEXT_CHARS)."
        )
    languages = [named_language(language)] * len(texts)
    return annotate_texts(texts, languages, only, settings.entity_models, _gazetteer(home, only))


def _gazetteer(home: Path | None, only: str | None) -> "Gazetteer | None":
    if not home or only not in (None, "places"):
        return None
    from newsglass.store.gazetteers import Gazetteers

    return Gazetteers(home).open(store=False)


def _usable(items: Iterator[Text | Rejection], path: Path) -> Iterator[Text | Rejection]:
    """The items, unless they begin with a whole batch of rejections or hold nothing else."""
    opening = []
    for item in items:
        opening.append(item)
        if isinstance(item, Text):
            yield from opening
            yield from items
            return
        if len(opening) == _BATCH_ROWS:
            break
    if opening and isinstance(first := opening[0], Rejection):
        raise InputError(f'Found no texts in {path}, which should be JSON Lines with "text". {_explained(first)}')


def _batches(items: Iterable[Text | Rejection]) -> Iterator[list[Text | Rejection]]:
    batch, chars = [], 0
    for item in items:
        batch.append(item)
        chars += len(item.text) if isinstance(item, Text) else 0
        if chars >= _BATCH_CHARS or len(batch) >= _BATCH_ROWS:
            yield batch
            batch, chars = [], 0
    yield batch


def _explained(rejection: Rejection) -> str:
    return rejection.detail if rejection.whole_file else f"{rejection.place}: {rejection.detail}"
