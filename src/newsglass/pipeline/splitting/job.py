"""Which files to split, where each result goes, and the run over them."""

import gzip
import itertools
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import IO, cast

from newsglass.collect.files.paragraphs import open_pipe, open_text, read_blocks
from newsglass.collect.files.results import DAMAGE, UnusableFileError, refusal
from newsglass.errors import InputError, NewsglassError
from newsglass.pipeline.children import in_order
from newsglass.pipeline.splitting.locations import Location
from newsglass.text.sentences.engines import Engine

Texts = list[tuple[str, str | None]]
# The number of a file, and what went wrong in reading it.
_Label = tuple[int, NewsglassError | None]


@dataclass(frozen=True)
class Options:
    engine: Engine
    language: str | None
    encoding: str | None
    workers: int | None
    force: bool


@dataclass(frozen=True)
class _File:
    """None stands for standard input or output."""

    name: str
    source: Location | None
    target: Location | None


@dataclass
class Summary:
    sentences: int = 0
    written: int = 0
    skipped: int = 0
    failures: list[NewsglassError] = field(default_factory=list)


def split_files(source: Location | None, target: Location | None, options: Options) -> Summary:
    """A file that cannot be read is noted and leaves no output file; the others are still done."""
    files, skipped = _plan(source, target, options.force)
    summary = Summary(skipped=skipped)
    results = in_order(options.engine.lines, _tasks(files, options), options.workers)
    for number, blocks in itertools.groupby(results, key=lambda result: result[0][0]):
        try:
            summary.sentences += _write(files[number].target, blocks)
            summary.written += 1
        except NewsglassError as error:
            summary.failures.append(error)
    return summary


@contextmanager
def compressed_by_name(name: str, file: IO[bytes]) -> Iterator[IO[bytes]]:
    if not name.lower().endswith(".gz"):
        yield file
        return
    # A higher level would take longer than the splitting.
    with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
        yield cast(IO[bytes], packed)


def _plan(source: Location | None, target: Location | None, force: bool) -> tuple[list[_File], int]:
    """The files to do, and the number that an earlier run finished."""
    if source and source.is_folder():
        return _plan_folder(source, target, force)
    if target and target.is_folder():
        if not source:
            raise InputError(f"{target} is a folder. Name a file for the sentences of standard input.")
        target = target.below(source.name)
    if source and str(source) == str(target):
        raise InputError(f"The output would replace the input, {source}. Name another.")
    return [_File(source.name if source else "Standard input", source, target)], 0


def _plan_folder(source: Location, target: Location | None, force: bool) -> tuple[list[_File], int]:
    inputs = source.files()
    if not inputs and not source.exists():
        raise InputError(f"{source} does not exist. Check the path.")
    if not target:
        return [_File(name, source.below(name), None) for name in inputs], 0
    if f"{source}/".startswith(f"{target}/"):
        raise InputError(f"The output folder {target} holds the input. Name another.")
    inside = f"{target}/".removeprefix(f"{source}/")
    inputs = {name: at for name, at in inputs.items() if not name.startswith(inside)}
    outputs = {} if force else target.files()
    # S3 and some disks keep only whole seconds.
    names = [
        name
        for name, at in inputs.items()
        if name not in outputs or outputs[name] < (at if outputs[name] % 1 else int(at))
    ]
    files = [_File(name, source.below(name), target.below(name)) for name in names]
    target.discard_unfinished(set(names))
    return files, len(inputs) - len(files)


def _tasks(files: list[_File], options: Options) -> Iterator[tuple[_Label, Texts]]:
    for number, file in enumerate(files):
        try:
            if file.source:
                text = open_text(file.source.entry(), options.encoding)
            else:
                text = open_pipe(sys.stdin.buffer, file.name, options.encoding)
            for block in read_blocks(text, options.engine.chars_at_once):
                yield (number, None), [(block, options.language)]
        except (*DAMAGE, NewsglassError) as error:
            yield (number, _explained(file.name, error)), []


def _explained(name: str, error: Exception) -> NewsglassError:
    if isinstance(error, NewsglassError) and not isinstance(error, UnusableFileError):
        return error
    return InputError(refusal(name, error).detail)


def _write(target: Location | None, blocks: Iterable[tuple[_Label, list[str]]]) -> int:
    count = 0
    with (
        target.writing() if target else nullcontext(sys.stdout.buffer) as file,
        compressed_by_name(target.name if target else "", file) as output,
    ):
        for (_, problem), texts in blocks:
            if problem:
                raise problem
            count += texts[0].count("\n")
            output.write(texts[0].encode())
        output.flush()
    return count
