"""Work that the tests would repeat and learn nothing from. Processes that they start do all of it as usual."""

import gc
import importlib
import os
from functools import cache
from pathlib import Path

import pytest
import typer.main
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock  # noqa: TID251
from numba.core.dispatcher import Dispatcher  # noqa: TID251

from newsglass.pipeline.collector import collect_seldom
from newsglass.store.database import sqlite

IN_XDIST = "PYTEST_XDIST_WORKER" in os.environ


def compile_once(kernel, signature, compile_or_load=Dispatcher.compile):
    """While another process of the tests compiles this kernel, wait, and then load what it has cached."""
    if not (folder := kernel.stats.cache_path):
        return compile_or_load(kernel, signature)
    lock = FileLock(Path(folder, f"{kernel.py_func.__qualname__}.lock"), is_singleton=True)
    # Numba's own lock comes first, or two threads could each hold the one that the other waits for.
    with global_compiler_lock, lock:
        return compile_or_load(kernel, signature)


def keep_polars_to_one_thread():
    """Each of xdist's workers has one core. Rows that Polars need not keep in order still come shuffled."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POLARS_MAX_THREADS", "1")
        importlib.import_module("polars").thread_pool_size()


def pytest_configure(config):
    collect_seldom()
    if IN_XDIST:
        keep_polars_to_one_thread()
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    patch.setattr(Dispatcher, "compile", compile_once)
    patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
    patch.setattr(PBKDF2PasswordHasher, "iterations", 1000)
    # Only a power cut could tell: what a killed process has written is kept anyway.
    patch.setattr(os, "fsync", os.fstat)
    patch.setattr(sqlite, "_PRAGMAS", (*sqlite._PRAGMAS, "synchronous=OFF"))


def pytest_collection_modifyitems(items):
    """The first worker begins with the files that need no home, while the next compiles what an analysis needs."""
    if IN_XDIST:
        with_home = {item.path for item in items if "empty_home" in item.fixturenames}
        items.sort(key=lambda item: item.path in with_home)


def pytest_collection_finish():
    """The code stays for good, so the collector need not look through it again."""
    gc.freeze()
