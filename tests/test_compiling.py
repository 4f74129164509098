import importlib
import sys

from newsglass import compiling

SHAPES = """
from typing import NamedTuple
STEP = {step}
class {name}(NamedTuple):
    size: int
def example():
    return {name}(1)
"""
LOOPS = """
from newsglass.compiling import kernel
from upgraded_shapes import STEP, example
@kernel()
def grown(shape):
    return shape.size + STEP
"""


def test_an_upgrade_never_meets_the_kernels_of_the_version_before(tmp_path, monkeypatch):
    def start(name, step):
        (tmp_path / "upgraded_shapes.py").write_text(SHAPES.format(name=name, step=step))
        compiling._source_digest.cache_clear()
        importlib.invalidate_caches()
        loops = importlib.import_module("upgraded_loops")
        was_compiled = compiling.is_compiled(loops.grown)
        result = loops.grown(loops.example())
        assert was_compiled == bool(loops.grown.stats.cache_hits)
        del sys.modules["upgraded_loops"], sys.modules["upgraded_shapes"]
        return result, loops.grown.stats.cache_hits.total()

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "upgraded_loops.py").write_text(LOOPS)
    assert start("Rules", 1) == (2, 0)
    assert start("Rules", 1) == (2, 1)
    assert start("Scene", 1) == (2, 0)
    assert start("Scene", 5) == (6, 0)
