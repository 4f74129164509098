"""The product of a tall matrix and a small one.

BLAS copies both into its own layout first, and starts threads that wait for each other on busy cores. Numba cannot keep
an array in registers, so the innermost loop is written in LLVM's vectors, which exist on every processor.
"""

from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils, types  # noqa: TID251
from numba.extending import intrinsic  # noqa: TID251
from numpy.typing import NDArray

from newsglass.compiling import kernel

Matrix = NDArray[np.float32]

# A tile of sums takes twelve of the sixteen registers that AVX2 has. With AVX-512 it is twice as wide.
_TILE_ROWS = 6
_NARROW, _WIDE = 16, 32


def product(inputs: Matrix, matrix: Matrix) -> Matrix:
    """`inputs @ matrix`. A row's result does not depend on the other rows, even in its rounding."""
    depth, width = matrix.shape
    assert inputs.shape[1] == depth
    if spare := -width % _WIDE:
        matrix = np.hstack([matrix, np.zeros((depth, spare), np.float32)])
    outputs = np.empty((len(inputs), width + spare), np.float32)
    _multiply(np.ascontiguousarray(inputs), np.ascontiguousarray(matrix), outputs)
    return outputs[:, :width]


@kernel()
def _multiply(inputs: Matrix, matrix: Matrix, outputs: Matrix) -> None:
    # Down the rows first, so that the columns in use stay in the processor's nearest cache.
    column = width = 0
    while len(inputs) and column < matrix.shape[1]:
        for row in range(0, len(inputs), _TILE_ROWS):
            width = _tile(inputs, matrix, outputs, row, column)  # type: ignore[call-arg]
        column += width


@intrinsic
def _tile(typing: Any, inputs: Any, matrix: Any, outputs: Any, row: Any, column: Any) -> Any:
    """Fill the tile that begins here, and give its width. Past the last row, that row is done again."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = _WIDE if "+avx512f" in context.codegen().magic_tuple()[2] else _NARROW
        vector, whole = ir.VectorType(ir.FloatType(), lanes), context.get_value_type(types.intp)
        inputs, matrix, outputs = (
            context.make_array(signature.args[at])(context, builder, arguments[at]) for at in range(3)
        )
        (height, depth), (_, width) = (cgutils.unpack_tuple(builder, array.shape) for array in (inputs, matrix))
        first, column, last = arguments[3], arguments[4], builder.sub(height, whole(1))
        rows = [builder.add(first, whole(below)) for below in range(_TILE_ROWS)]
        rows = [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]

        def cell(array: Any, row: Any, length: Any, column: Any) -> Any:
            return builder.gep(array.data, [builder.add(builder.mul(row, length), column)])

        sums = [cgutils.alloca_once_value(builder, vector(None)) for _ in rows]
        with cgutils.for_range(builder, depth) as loop:
            weights = builder.load(
                builder.bitcast(cell(matrix, loop.index, width, column), vector.as_pointer()), align=4
            )
            for row, total in zip(rows, sums, strict=True):
                one = builder.insert_element(vector(None), builder.load(cell(inputs, row, depth, loop.index)), whole(0))
                spread = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), lanes)(None))
                term = builder.fmul(spread, weights, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        for row, total in zip(rows, sums, strict=True):
            builder.store(
                builder.load(total), builder.bitcast(cell(outputs, row, width, column), vector.as_pointer()), align=4
            )
        return whole(lanes)

    return types.intp(inputs, matrix, outputs, types.intp, types.intp), generate
