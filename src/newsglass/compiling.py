"""Compiles the hot loops with Numba, and keeps the machine code for the next process."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba  # noqa: TID251
from numba.extending import register_jitable  # noqa: TID251

Function = TypeVar("Function", bound=Callable[..., Any])

# No kernel is passed as a value, and the wrapper for that takes time to compile.
_OPTIONS: dict[str, Any] = {"nogil": True, "cache": True, "no_cfunc_wrapper": True}


def kernel(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit`, cached and free of the GIL. A kernel may use the kernels, classes and constants of its own folder.

    Numba names a cache after the function. It unpickles the cached signatures before it checks that they are current,
    which fails once a class in them has been renamed, and it misses changes in other files. So the name is made to
    change with the folder's source, and what an earlier version left is never opened.
    """

    def compiled(function: Function) -> Function:
        function.__qualname__ += f"_{_source_digest(Path(function.__code__.co_filename).parent)}"
        return cast(Function, numba.njit(**_OPTIONS, **options)(function))

    return compiled


def subroutine(function: Function) -> Function:
    """For what only kernels call. It is compiled into them, and not once more for each constant that they pass."""
    return register_jitable(function)


def is_compiled(loop: Any) -> bool:
    """Whether some process has compiled this kernel since Newsglass was installed or upgraded."""
    return any(Path(loop.stats.cache_path).glob(f"*.{loop.py_func.__qualname__}-*"))


@cache
def _source_digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))).hexdigest()[:8]
