"""A named corpus, and where its stores are."""

from dataclasses import dataclass
from pathlib import Path

from newsglass.errors import InputError
from newsglass.store.home import Home
from newsglass.store.records import models

_MAX_NAME = 64
# A corpus that nothing was imported into has no record. It reads as empty, since no row has this id.
_UNRECORDED = 0


@dataclass(frozen=True)
class Corpus:
    home: Home
    name: str

    def __post_init__(self) -> None:
        if not (0 < len(self.name) <= _MAX_NAME and self.name.isprintable() and self.name == self.name.strip()):
            raise InputError(f"A corpus name has 1 to {_MAX_NAME} printable characters, with no space at either end.")

    @property
    def id(self) -> int:
        self.home.ensure_open()
        return models.Corpus.objects.filter(name=self.name).values_list("id", flat=True).first() or _UNRECORDED

    @property
    def folder(self) -> Path:
        return self.home.derived / str(self.id)

    def create(self) -> int:
        return self.id or models.Corpus.objects.get_or_create(name=self.name)[0].id


def list_corpora(home: Home) -> list[Corpus]:
    home.ensure_open()
    return [Corpus(home, name) for name in models.Corpus.objects.order_by("id").values_list("name", flat=True)]
