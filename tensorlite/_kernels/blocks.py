"""Pointwise work on large arrays, in cache-sized blocks spread over the threads.

Blocks bound the scratch memory of any kernel, however many temporaries it makes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from .._core.casting import cast_array
from .._core.dtypes import DType
from .._core.shape import Shape
from .threads import for_each

Kernel = Callable[..., np.ndarray]
Block = tuple[int | slice, ...]

# In elements. A few float32 temporaries of this size fit in a core's own cache.
BLOCK_SIZE = 1 << 16
# With less work between calls than this, threads spend their time handing the GIL to each other.
SCRATCH_BLOCK_SIZE = 1 << 17
# A lone ufunc makes no temporaries, so its blocks are sized to keep the threads' overhead low.
UFUNC_BLOCK_SIZE = 1 << 19
_TILE_WIDTH = 256
_NARROW_TILE_WIDTH = 32


def split_into_blocks(shape: Shape, limit: int = BLOCK_SIZE) -> list[Block]:
    """Indexes that cut an array into blocks of whole trailing dims, each of at most `limit`."""
    inner = 1
    for dim in reversed(range(len(shape))):
        if inner * shape[dim] > limit:
            count = -(-shape[dim] // (limit // inner))
            step = -(-shape[dim] // count)  # of one size, so that the threads finish together
            cuts = [slice(start, start + step) for start in range(0, shape[dim], step)]
            return list(product(*map(range, shape[:dim]), cuts))
        inner *= shape[dim]
    return [(slice(None),)]


def is_gapless(array: np.ndarray) -> bool:
    """Whether the elements are neighbours in memory.

    Only such an array is safe as any ufunc's `out=`: in some releases of NumPy, `negative` and
    `signbit` give wrong values when it has gaps.
    """
    return array.flags.c_contiguous or array.flags.f_contiguous


def map_into(out: np.ndarray, kernel: Kernel, operands: Sequence[np.ndarray]) -> None:
    """`out[...] = kernel(*operands)`. An operand may be `out`, but must not partly overlap it."""
    is_ufunc = isinstance(kernel, np.ufunc)
    limit = UFUNC_BLOCK_SIZE if is_ufunc else SCRATCH_BLOCK_SIZE

    def fill(target: np.ndarray, sources: Sequence[np.ndarray]) -> None:
        if is_ufunc and is_gapless(target):
            kernel(*sources, out=target)
        else:
            target[...] = kernel(*sources)

    if out.size <= limit or type(out) is not np.ndarray:
        fill(out, operands)
        return
    target, sources = _in_memory_order(out, operands)
    for_each(
        lambda block: fill(target[block], [a[block] if a.ndim else a for a in sources]),
        split_into_blocks(target.shape, limit),
    )


def _in_memory_order(
    out: np.ndarray, operands: Sequence[np.ndarray]
) -> tuple[np.ndarray, list[np.ndarray]]:
    """`out` and the broadcast operands, with the dims in the order of the output's memory."""
    order = sorted(range(out.ndim), key=lambda dim: (out.shape[dim] > 1, -out.strides[dim]))
    sources = [np.broadcast_to(a, out.shape).transpose(order) if a.ndim else a for a in operands]
    return out.transpose(order), sources


def is_one_pass(source: np.ndarray) -> bool:
    """Whether a row-major copy of `source` gains nothing from blocks or threads."""
    return source.size <= (UFUNC_BLOCK_SIZE if source.flags.c_contiguous else BLOCK_SIZE)


def copy_into(out: np.ndarray, out_dtype: DType, source: np.ndarray, source_dtype: DType) -> None:
    """Broadcast and cast `source` into `out`. The two must not partly overlap."""
    if out.size <= BLOCK_SIZE or type(out) is not np.ndarray:
        out[...] = cast_array(source, source_dtype, out_dtype)
        return
    target, (source,) = _in_memory_order(out, [np.broadcast_to(source, out.shape)])
    # Into float32 or float64, assignment casts as we do, and needs no temporary.
    is_direct = source_dtype is out_dtype or (
        out_dtype._codec is source_dtype._codec is None and out_dtype.is_floating_point
    )

    def fill(block: Block) -> None:
        target[block] = (
            source[block] if is_direct else cast_array(source[block], source_dtype, out_dtype)
        )

    limit = UFUNC_BLOCK_SIZE if is_direct else SCRATCH_BLOCK_SIZE
    for_each(fill, _tiles(source) or split_into_blocks(target.shape, limit))


def _tiles(source: np.ndarray) -> list[Block]:
    """Blocks for a copy whose source runs the other way, so that both sides stay in the cache."""
    *outer, width = source.shape
    across = [
        d for d, size in enumerate(outer) if size > 1 and 0 < source.strides[d] < source.strides[-1]
    ]
    # Rows a multiple of 4 KiB apart compete for the same few places in the cache.
    tile_width = _TILE_WIDTH if source.strides[-1] % 4096 else _NARROW_TILE_WIDTH
    if not across or width <= tile_width:
        return []
    fastest = min(across, key=source.strides.__getitem__)
    if source.shape[fastest] * width < BLOCK_SIZE:
        return []
    height = min(source.shape[fastest], BLOCK_SIZE // tile_width)
    cuts: list[Sequence[int | slice]] = [range(size) for size in source.shape]
    for dim, step in ((fastest, height), (-1, BLOCK_SIZE // height)):
        cuts[dim] = [slice(start, start + step) for start in range(0, source.shape[dim], step)]
    return list(product(*cuts))
