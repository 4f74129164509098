"""The manifest names the files that make up one consistent state of a corpus's derived data."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson

from newsglass.errors import NewsglassError
from newsglass.store.atomic import PARTIAL, atomic_file, discard
from newsglass.store.columns.files import DamagedError, read_table

if TYPE_CHECKING:
    import polars as pl

# Raised with any step's version, the index's too, so that an earlier Newsglass neither reads nor sweeps newer files.
FORMAT = 3
_FILE = "manifest.json"


@dataclass(frozen=True)
class Segment:
    id: int
    size: int
    corpus_folder: Path
    # Step name → the folder of its output, which is named after everything that the output depends on.
    outputs: Mapping[str, str] = field(default_factory=dict)
    token: str = ""

    @property
    def folder(self) -> Path:
        return self.corpus_folder / "segments" / f"{self.id}-{self.token}"

    def read(self, step: str, table: str, columns: list[str] | None = None) -> "pl.DataFrame":
        return read_table(self.folder / self.outputs[step], table, columns)

    def with_output(self, step: str, output: str) -> "Segment":
        return replace(self, outputs={**self.outputs, step: output})


@dataclass(frozen=True)
class Manifest:
    folder: Path
    segments: tuple[Segment, ...] = ()
    # Paths below the folder, and the ids of topic models.
    lexicon: tuple[str, ...] = ()
    index: str | None = None
    models: tuple[int, ...] = ()

    @property
    def documents(self) -> int:
        return sum(segment.size for segment in self.segments)

    def paths(self) -> set[Path]:
        """Every folder that this state needs."""
        outputs = {segment.folder / output for segment in self.segments for output in segment.outputs.values()}
        return outputs | {self.folder / name for name in (*self.lexicon, self.index) if name}

    def with_changes(self, before: "Manifest", after: "Manifest") -> "Manifest":
        """With what was done to another copy of it."""
        changed = {f.name: new for f in fields(self) if (new := getattr(after, f.name)) != getattr(before, f.name)}
        changed["segments"] = tuple(
            replace(own, outputs={**own.outputs, **{k: v for k, v in new.outputs.items() if old.outputs.get(k) != v}})
            for own, old, new in zip(self.segments, before.segments, after.segments, strict=True)
        )
        return replace(self, **changed)

    def stored(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "segments": [{"id": s.id, "token": s.token, "size": s.size, "outputs": s.outputs} for s in self.segments],
            "lexicon": self.lexicon,
            "index": self.index,
            "models": self.models,
        }

    @classmethod
    def restored(cls, folder: Path, stored: dict[str, Any]) -> "Manifest":
        if stored["format"] > FORMAT:
            raise NewsglassError("This corpus was analysed by a newer Newsglass. Upgrade Newsglass to open it.")
        segments = tuple(Segment(s["id"], s["size"], folder, s["outputs"], s["token"]) for s in stored["segments"])
        return cls(folder, segments, tuple(stored["lexicon"]), stored["index"], tuple(stored["models"]))


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.restored(folder, orjson.loads((folder / _FILE).read_bytes()))
    except FileNotFoundError:
        return Manifest(folder)
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedError(folder / _FILE) from error


def manifest_version(folder: Path) -> tuple[int, int] | None:
    """A value that changes whenever a manifest is published."""
    try:
        status = (folder / _FILE).stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns


def publish(manifest: Manifest) -> None:
    """Make this the state that readers see, and delete what neither it nor the state before it needs."""
    previous = read_manifest(manifest.folder)
    if manifest == previous:
        return
    with atomic_file(manifest.folder / _FILE) as file:
        file.write(orjson.dumps(manifest.stored(), option=orjson.OPT_INDENT_2))
    # A request that is being answered from the previous state may not have opened all its files yet.
    sweep(manifest, previous)


def withdraw(folder: Path) -> None:
    """Make the corpus read as one that awaits analysis."""
    (folder / _FILE).unlink(missing_ok=True)


def sweep(*manifests: Manifest) -> None:
    """Delete all in a corpus's folder that these states do not need."""
    needed = {path for manifest in manifests for path in manifest.paths()}
    _delete_unneeded(manifests[0].folder, needed, {parent for path in needed for parent in path.parents})


def _delete_unneeded(folder: Path, needed: set[Path], their_parents: set[Path]) -> None:
    for path in folder.glob("*"):
        if path in their_parents:
            _delete_unneeded(path, needed, their_parents)
        elif path.is_dir() and path not in needed:
            # Windows refuses while another process has a file mapped; the next run tries again.
            with suppress(OSError):
                discard(path)
        elif path.suffix == PARTIAL:
            path.unlink(missing_ok=True)
