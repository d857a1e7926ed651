"""Moving stored elements without reading them as numbers: joining, and masking."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .._core.casting import cast_array
from .._core.dtypes import DType
from .blocks import BLOCK_SIZE, UFUNC_BLOCK_SIZE, Block, map_into, split_into_blocks
from .lookups import along, counting
from .threads import for_each

# In elements. From here, a call for each row beats a mask.
_LONG_ROW = 512


def join_into(
    out: np.ndarray, dtype: DType, dim: int, parts: Sequence[tuple[np.ndarray, DType]]
) -> None:
    """Cast each part, and copy it to its place along `dim` of `out`."""
    jobs: list[tuple[np.ndarray, np.ndarray, DType, Block]] = []
    start = 0
    for part, part_dtype in parts:
        stop = start + part.shape[dim]
        place = out[along(dim, slice(start, stop))]
        limit = UFUNC_BLOCK_SIZE if part_dtype is dtype else BLOCK_SIZE
        limit = limit if type(out) is np.ndarray else max(limit, part.size)
        jobs += [(place, part, part_dtype, block) for block in split_into_blocks(part.shape, limit)]
        start = stop

    def copy(job: tuple[np.ndarray, np.ndarray, DType, Block]) -> None:
        place, part, part_dtype, block = job
        place[block] = cast_array(part[block], part_dtype, dtype)

    if out.size > UFUNC_BLOCK_SIZE and type(out) is np.ndarray:
        for_each(copy, jobs)
    else:
        for job in jobs:
            copy(job)


def _blend(bits: np.ndarray, mask: np.ndarray, value: np.ndarray) -> np.ndarray:
    """`where(mask, value, bits)` without a branch, which a ragged mask would mispredict."""
    change: np.ndarray = bits ^ value
    change *= mask
    change ^= bits
    return change


def fill_where(out: np.ndarray, source: np.ndarray, mask: np.ndarray, value: np.ndarray) -> None:
    """`out[...] = where(mask, value, source)`, for a 0-d `value`. `source` may be `out`."""
    if out.size <= BLOCK_SIZE or type(out) is not np.ndarray:
        out[...] = np.where(mask, value, source)
    else:
        bits = f"u{out.itemsize}"
        whole = np.broadcast_to(source, out.shape)
        map_into(out.view(bits), _blend, [whole.view(bits), mask, value.view(bits)])


def select_where(array: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The elements under a mask of the same shape, in the order that they print."""
    if array.size <= BLOCK_SIZE or type(array) is not np.ndarray:
        picked: np.ndarray = array[mask]
        return picked
    out, filled = np.empty(np.count_nonzero(mask), array.dtype), 0
    for block in split_into_blocks(array.shape):
        found = mask[block].ravel().nonzero()[0]
        array[block].take(found, None, out[filled : filled + len(found)], "wrap")
        filled += len(found)
    return out


def keep_triangle(array: np.ndarray, diagonal: int, *, lower: bool) -> np.ndarray:
    """A copy of some matrices, with zeros on one side of a diagonal."""
    out = array.copy()
    if out.size == 0:
        return out
    rows, columns = out.shape[-2:]
    diagonal = max(-rows, min(diagonal, columns))
    # The rows above and below those that the diagonal crosses are kept or dropped whole.
    first, last = max(-diagonal, 0), min(columns - diagonal, rows)
    out[..., slice(first) if lower else slice(last, None), :] = 0
    if type(out) is np.ndarray and out.size >= _LONG_ROW * rows:
        for row in range(first, last):
            edge = row + diagonal + lower
            out[..., row, slice(edge, None) if lower else slice(edge)] = 0
    else:
        crossed = out[..., first:last, :]
        edges = counting(out, crossed.shape[-2:], 0) + max(diagonal, 0)
        steps = counting(out, crossed.shape[-2:], 1)
        dropped = steps > edges if lower else steps < edges
        fill_where(crossed, crossed, dropped, np.zeros_like(out, shape=()))
    return out
