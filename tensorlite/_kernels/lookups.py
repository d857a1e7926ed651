"""Reading and combining the elements that integer indexes name.

A *grid* names elements of an array: one integer array for each of its dims, all of one rank and
broadcasting together. Multiplying by the strides turns a grid into flat positions, and NumPy is
several times faster on one flat index than on one index per dim.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from .._core.devices import CPU, array_module, device_of, move
from .._core.layout import row_major
from .._core.shape import Shape
from .blocks import BLOCK_SIZE, UFUNC_BLOCK_SIZE, Block, split
from .threads import for_each

Grid = Sequence[np.ndarray]

# In elements. Up to here, the cost of a call into NumPy outweighs that of its loop.
_SMALL = 1024
# `take` refuses int64 indexes where pointers have 32 bits.
_POINTER_SIZE = np.dtype(np.intp).itemsize
_UNSIGNED = {4: np.dtype(np.uint32), 8: np.dtype(np.uint64)}


def within(index: np.ndarray, size: int, wraps: bool = False) -> bool:
    """Whether every index is below `size`, and at least 0, or at least `-size` if it `wraps`."""
    count = index.size
    if count == 0:
        return True
    low = -size if wraps else 0
    if type(index) is np.ndarray:
        if count <= _SMALL:  # argmin and argmax start up much faster than min and max
            return bool(low <= index.item(index.argmin()) and index.item(index.argmax()) < size)
        # Read as unsigned, a negative index is huge, so one pass checks both ends.
        if int(index.view(_UNSIGNED[index.itemsize]).max()) < min(size, 2**31):
            return True
    return low <= int(index.min()) and int(index.max()) < size


def first_outside(index: np.ndarray, size: int, wraps: bool = False) -> int:
    """The first index that `within` objects to."""
    return int(index[(index >= size) | (index < (-size if wraps else 0))][0])


def counting(like: np.ndarray, shape: Shape, dim: int) -> np.ndarray:
    """0, 1, 2... along `dim` of `shape`, with size 1 in the other dims, on `like`'s device."""
    steps: np.ndarray = array_module(device_of(like)).arange(shape[dim])
    return steps.reshape([size if d == dim else 1 for d, size in enumerate(shape)])


def grid_along(index: np.ndarray, dim: int) -> tuple[np.ndarray, ...]:
    """The grid of gather and scatter: `index` in `dim`, and its own position in the other dims."""
    return tuple(
        [index if d == dim else counting(index, index.shape, d) for d in range(index.ndim)]
    )


def _flat_positions(grid: Grid, strides: Shape, block: Block) -> np.ndarray:
    """The positions of one block of a grid. Small terms are added first, while they are small."""
    terms = []
    for steps, stride in zip(grid, strides, strict=True):
        cut = [
            at if size > 1 else slice(None) if isinstance(at, slice) else 0
            for at, size in zip(block, steps.shape, strict=False)
        ]
        term = steps[tuple(cut)].astype(np.intp, copy=False)
        terms.append(term if stride == 1 else term * stride)
    terms.sort(key=np.size)
    return sum(terms[1:], terms[0])


def _flat_window(array: np.ndarray) -> tuple[np.ndarray, Shape]:
    """The stretch of memory that a non-empty array spans, and its strides in elements."""
    if array.flags.c_contiguous:
        return array.reshape(-1), row_major(array.shape).strides
    strides = tuple(stride // array.itemsize for stride in array.strides)
    span = 1 + sum((size - 1) * stride for size, stride in zip(array.shape, strides, strict=True))
    return np.lib.stride_tricks.as_strided(array, (span,), (array.itemsize,)), strides


def take_slices(array: np.ndarray, dim: int, index: np.ndarray) -> np.ndarray:
    """The slices of `dim` that `index` names, in its shape. Indexes must be in range."""
    if not array.flags.c_contiguous:  # `take` would copy all of the array first
        return array[(*[slice(None)] * dim, index)]
    if index.itemsize > _POINTER_SIZE:
        index = index.astype(np.intp)
    if (
        array.size * index.size <= UFUNC_BLOCK_SIZE * array.shape[dim]
        or type(array) is not np.ndarray
    ):
        return array.take(index, dim)
    before, after = array.shape[:dim], array.shape[dim + 1 :]
    out = np.empty((*before, *index.shape, *after), array.dtype)
    source, picks = array.reshape(math.prod(before), -1, math.prod(after)), index.ravel()
    target = out.reshape(len(source), len(picks), -1)

    def fill(block: Block) -> None:
        outer, chosen = (*block, slice(None))[:2]
        # In "raise" mode NumPy would write to a buffer and copy that.
        source[outer].take(picks[chosen], -2, target[outer, chosen], "wrap")

    for_each(fill, split(target.shape[:2], max(UFUNC_BLOCK_SIZE // target.shape[2], 1)))
    return out


@lru_cache(maxsize=128)
def _line_starts(
    shape: Shape, dim: int, index_shape: Shape
) -> tuple[np.ndarray, np.ndarray | None]:
    """For a row-major array: where each index's line along `dim` starts, and the step along it."""
    strides = row_major(shape).strides
    starts = _flat_positions(grid_along(np.zeros(index_shape, np.intp), dim), strides, ())
    return starts, None if strides[dim] == 1 else np.array(strides[dim], np.intp)


def take_along(array: np.ndarray, dim: int, index: np.ndarray) -> np.ndarray | None:
    """`array[i, index[i, j]]`, for any rank and `dim`. None if an index is out of range."""
    size, on_host = array.shape[dim], type(array) is np.ndarray
    if index.size <= _SMALL or not (on_host and size):
        if not within(index, size):
            return None
        if not (on_host and array.flags.c_contiguous and index.itemsize <= _POINTER_SIZE):
            return array[grid_along(index, dim)]
        starts, step = _line_starts(array.shape, dim, index.shape)
        picked: np.ndarray = array.take(starts + (index if step is None else index * step))
        return picked
    out, grid = np.empty(index.shape, array.dtype), grid_along(index, dim)
    flat, strides = _flat_window(array)
    refused = []

    def fill(block: Block) -> None:
        # Checked block by block, so that the index is read from memory only once.
        if within(index[block], size):
            flat.take(_flat_positions(grid, strides, block), None, out[block], "wrap")
        else:
            refused.append(block)

    for_each(fill, split(index.shape))
    return None if refused else out


def combine_at(ufunc: np.ufunc, target: np.ndarray, grid: Grid, values: np.ndarray) -> None:
    """Fold `values`, one by one in order, into the elements that `grid` names.

    `values` has the grid's full shape. Indexes must be in range and not negative.
    """
    if values.size == 0:
        return
    if type(target) is np.ndarray:
        flat, strides = _flat_window(target)
        for block in split(values.shape, BLOCK_SIZE // 2):
            ufunc.at(flat, _flat_positions(grid, strides, block).ravel(), values[block].ravel())
    elif ufunc is np.add and target.itemsize >= 4:
        array_module(device_of(target)).add.at(target, tuple(grid), values)
    else:  # CuPy has no such loop
        combined = move(target, CPU)
        combine_at(ufunc, combined, [move(steps, CPU) for steps in grid], move(values, CPU))
        target[...] = move(combined, device_of(target))
