"""Pointwise work on large arrays, in cache-sized blocks spread over the threads.

Blocks bound the scratch memory of any kernel, however many temporaries it makes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from .._core.casting import cast
from .._core.dtypes import DType
from .._core.shape import Shape
from .threads import for_each

Kernel = Callable[..., np.ndarray]
Block = tuple[int | slice, ...]

# In elements. A few float32 temporaries of this size fit in a core's own cache.
BLOCK_SIZE = 1 << 16
# A lone ufunc makes no temporaries, so its blocks are sized to keep the threads' overhead low.
UFUNC_BLOCK_SIZE = 1 << 19


def split(shape: Shape, limit: int = BLOCK_SIZE) -> list[Block]:
    """Indexes that cut an array into blocks of whole trailing dims, each of at most `limit`."""
    inner = 1
    for dim in reversed(range(len(shape))):
        if inner * shape[dim] > limit:
            step = limit // inner
            cuts = [slice(start, start + step) for start in range(0, shape[dim], step)]
            return list(product(*map(range, shape[:dim]), cuts))
        inner *= shape[dim]
    return [(slice(None),)]


def map_into(out: np.ndarray, kernel: Kernel, operands: Sequence[np.ndarray]) -> None:
    """`out[...] = kernel(*operands)`. An operand may be `out`, but must not partly overlap it."""
    is_ufunc = isinstance(kernel, np.ufunc)
    limit = UFUNC_BLOCK_SIZE if is_ufunc else BLOCK_SIZE

    def fill(target: np.ndarray, sources: Sequence[np.ndarray]) -> None:
        if is_ufunc:
            kernel(*sources, out=target)
        else:
            target[...] = kernel(*sources)

    if out.size <= limit or type(out) is not np.ndarray:
        fill(out, operands)
        return
    # Walk in the order of the output's memory.
    order = sorted(range(out.ndim), key=lambda dim: -out.strides[dim])
    target = out.transpose(order)
    sources = [np.broadcast_to(a, out.shape).transpose(order) if a.ndim else a for a in operands]
    for_each(
        lambda block: fill(target[block], [a[block] if a.ndim else a for a in sources]),
        split(target.shape, limit),
    )


def copy_into(out: np.ndarray, out_dtype: DType, source: np.ndarray, source_dtype: DType) -> None:
    """Broadcast and cast `source` into `out`. The two must not partly overlap."""
    if out.size <= BLOCK_SIZE:
        out[...] = cast(source, source_dtype, out_dtype)
    else:
        map_into(out, lambda block: cast(block, source_dtype, out_dtype), [source])
