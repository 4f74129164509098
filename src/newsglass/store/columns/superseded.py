"""Tells a state whose data later analyses have swept away from one that is damaged."""

from collections.abc import Iterator
from contextlib import contextmanager

from newsglass.errors import NewsglassError
from newsglass.store.columns.files import DamagedError
from newsglass.store.columns.manifest import Manifest, read_manifest


class SupersededError(NewsglassError):
    def __str__(self) -> str:
        return "The corpus has been analysed again since this was selected. Select again."


@contextmanager
def reading(manifest: Manifest) -> Iterator[None]:
    try:
        yield
    except DamagedError:
        # It may be of only some segments. What the published state needs is never swept.
        if manifest.paths() <= read_manifest(manifest.folder).paths():
            raise
        raise SupersededError from None
