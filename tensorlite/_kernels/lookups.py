"""Reading and combining the elements that integer indexes name.

A *grid* names elements of an array: one integer array for each of its dims, all of one rank and
broadcasting together. Multiplying by the strides turns a grid into flat positions, and NumPy is
several times faster on one flat index than on one index per dim.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from functools import lru_cache
from types import ModuleType

import numpy as np
from numpy import ndarray

from .._core import errors
from .._core.devices import CPU, META, array_module, device_of, move
from .._core.layout import row_major
from .._core.shape import MAX_DIMS, Shape
from .blocks import BLOCK_SIZE, UFUNC_BLOCK_SIZE, Block, split_into_blocks
from .threads import for_each

Coordinates = Sequence[np.ndarray]

# In elements. Up to here, the cost of a call into NumPy outweighs that of its loop.
_FEW_INDEXES = 1024
# Where pointers have 32 bits, `take` refuses int64 indexes, and subscripts drop their high bits.
_NARROW_POINTERS = np.dtype(np.intp).itemsize < 8
# In elements. From here, adding a slice at a time beats adding an element at a time.
_WIDE_SLICE = 512
_UNSIGNED: dict[int, np.dtype] = {4: np.dtype(np.uint32), 8: np.dtype(np.uint64)}


def within(index: np.ndarray, size: int, wraps: bool = False) -> bool:
    """Whether every index is below `size`, and at least 0, or at least `-size` if it `wraps`."""
    count = index.size
    if count == 0 or (type(index) is not ndarray and device_of(index) is META):
        return True
    if count > _FEW_INDEXES:
        index = _without_repeats(index)
    if type(index) is ndarray and size < 2**31:
        # Read as unsigned, a negative index is huge, so one pass checks both ends.
        unsigned = index.view(_UNSIGNED[index.itemsize])
        # argmax starts up much faster than max.
        if (unsigned.item(unsigned.argmax()) if count <= _FEW_INDEXES else unsigned.max()) < size:
            return True
    return (-size if wraps else 0) <= int(index.min()) and int(index.max()) < size


def first_outside(index: np.ndarray, size: int, wraps: bool = False) -> int:
    """The first index that `within` objects to."""
    index = _without_repeats(index)
    return int(index[(index >= size) | (index < (-size if wraps else 0))][0])


def _without_repeats(index: np.ndarray) -> np.ndarray:
    """An expanded array with its stride-0 dims cut to size 1."""
    if 0 not in index.strides:
        return index
    return index[tuple([slice(None) if stride else slice(1) for stride in index.strides])]


def along(dim: int, item: np.ndarray | slice) -> tuple[np.ndarray | slice, ...]:
    """The subscript that applies `item` to `dim`, and keeps the other dims whole."""
    return (*[slice(None)] * dim, item)


def counting(like: np.ndarray, shape: Shape, dim: int) -> np.ndarray:
    """0, 1, 2... along `dim` of `shape`, with size 1 in the other dims, on `like`'s device.

    For reading only: short ones are shared.
    """
    if shape[dim] <= _FEW_INDEXES and type(like) is ndarray:
        return _short_steps_along(np, shape[dim], dim, len(shape))
    return _steps_along(array_module(device_of(like)), shape[dim], dim, len(shape))


def _steps_along(module: ModuleType, size: int, dim: int, rank: int) -> np.ndarray:
    steps: np.ndarray = module.arange(size)
    return steps.reshape([size if d == dim else 1 for d in range(rank)])


_short_steps_along = lru_cache(maxsize=256)(_steps_along)


def check_index_count(count: int) -> None:
    """Refuse more index arrays than NumPy takes in one subscript."""
    if count >= MAX_DIMS:
        raise RuntimeError(f"at most {MAX_DIMS - 1} dims can be indexed at once, but got {count}")


def grid_along(index: np.ndarray, dim: int) -> tuple[np.ndarray, ...]:
    """The grid of gather and scatter: `index` in `dim`, and its own position in the other dims."""
    check_index_count(index.ndim)
    return tuple(
        [index if d == dim else counting(index, index.shape, d) for d in range(index.ndim)]
    )


def _flat_positions(grid: Coordinates, strides: Shape, block: Block) -> np.ndarray:
    """The positions of one block of a grid. Small terms are added first, while they are small."""
    terms = []
    for steps, stride in zip(grid, strides, strict=True):
        if block:
            cut = [
                at if size > 1 else slice(None) if isinstance(at, slice) else 0
                for at, size in zip(block, steps.shape, strict=False)
            ]
            steps = steps[tuple(cut)]
        term = steps.astype(np.intp, copy=False)
        terms.append(term if stride == 1 else term * stride)
    if len(terms) > 2:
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
    if _NARROW_POINTERS:
        index = index.astype(np.intp)
    count = array.size
    if count <= _FEW_INDEXES and index.size <= _FEW_INDEXES:
        return array.take(index, dim)
    picked = count // max(array.shape[dim], 1) * index.size
    if picked * array.itemsize > sys.maxsize:
        raise errors.cannot_allocate(picked * array.itemsize)
    if not array.flags.c_contiguous:  # `take` would copy all of the array first
        return array[along(dim, index)]
    if picked <= UFUNC_BLOCK_SIZE or type(array) is not ndarray:
        return array.take(index, dim)
    before, after = array.shape[:dim], array.shape[dim + 1 :]
    out = np.empty((*before, *index.shape, *after), array.dtype)
    source, picks = array.reshape(math.prod(before), -1, math.prod(after)), index.ravel()
    target = out.reshape(len(source), len(picks), -1)

    def fill(block: Block) -> None:
        outer, chosen = (*block, slice(None))[:2]
        # In "raise" mode NumPy would write to a buffer and copy that.
        source[outer].take(picks[chosen], -2, target[outer, chosen], "wrap")

    for_each(fill, split_into_blocks(target.shape[:2], max(UFUNC_BLOCK_SIZE // target.shape[2], 1)))
    return out


@lru_cache(maxsize=128)
def _starts_for_index(
    shape: Shape, dim: int, index_shape: Shape
) -> tuple[np.ndarray, np.ndarray | None]:
    """For a row-major array: where each index's line along `dim` starts, and the step along it."""
    strides = row_major(shape).strides
    starts = _flat_positions(grid_along(np.zeros(index_shape, np.intp), dim), strides, ())
    return starts, None if strides[dim] == 1 else np.array(strides[dim], np.intp)


def take_along(array: np.ndarray, dim: int, index: np.ndarray) -> np.ndarray | None:
    """`array[i, index[i, j]]`, for any rank and `dim`. None if an index is out of range."""
    size, on_host = array.shape[dim], type(array) is ndarray
    if index.size <= _FEW_INDEXES or not (on_host and size):
        if not within(index, size):
            return None
        if on_host and array.flags.c_contiguous and not _NARROW_POINTERS:
            starts, step = _starts_for_index(array.shape, dim, index.shape)
            positions: np.ndarray = starts + (index if step is None else index * step)
            return array.take(positions)
        picked: np.ndarray = array[grid_along(index, dim)]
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

    for_each(fill, split_into_blocks(index.shape))
    return None if refused else out


def assign(target: np.ndarray, key: tuple[np.ndarray | slice, ...], values: np.ndarray) -> None:
    """`target[key] = values`, where the last value wins an element that `key` names twice."""
    if type(target) is not ndarray and values.size > 1:
        # A GPU writes in any order, so let every write to an element carry the last one's value.
        places = counting(target, (target.size,), 0).reshape(target.shape)[key]
        order = np.argsort(places.ravel(), kind="stable")
        last = order[np.searchsorted(places.ravel()[order], places, "right") - 1]
        values = np.broadcast_to(values, places.shape).ravel()[last]
    target[key] = values


def write_at(target: np.ndarray, grid: Coordinates, values: np.ndarray, shape: Shape) -> None:
    """`target[grid] = values`, for a grid of `shape`. Indexes must be in range and not negative."""
    if type(target) is not ndarray or math.prod(shape) <= BLOCK_SIZE:
        assign(target, tuple(grid), values)
        return
    flat, strides = _flat_window(target)
    for block in split_into_blocks(shape):
        flat[_flat_positions(grid, strides, block)] = values[block] if values.ndim else values


def combine_at(ufunc: np.ufunc, target: np.ndarray, grid: Coordinates, values: np.ndarray) -> None:
    """Fold `values`, one by one in order, into the elements that `grid` names.

    `values` has the grid's full shape. Indexes must be in range and not negative.
    """
    if values.size == 0:
        return
    if type(target) is ndarray:
        flat, strides = _flat_window(target)
        is_many = values.size > _FEW_INDEXES
        for block in split_into_blocks(values.shape, BLOCK_SIZE // 2) if is_many else [()]:
            ufunc.at(flat, _flat_positions(grid, strides, block).ravel(), values[block].ravel())
    elif ufunc is np.add and target.itemsize >= 4:
        array_module(device_of(target)).add.at(target, tuple(grid), values)
    elif device_of(target) is not META:  # CuPy has no such loop
        combined = move(target, CPU)
        combine_at(ufunc, combined, [move(steps, CPU) for steps in grid], move(values, CPU))
        target[...] = move(combined, device_of(target))


def add_slices(target: np.ndarray, dim: int, index: np.ndarray, values: np.ndarray) -> None:
    """Add slice `i` of `values` to slice `index[i]` of `target`, one by one in order."""
    if values.size > _FEW_INDEXES and type(target) is ndarray:
        if values.size >= _WIDE_SLICE * index.size and dim < target.ndim - 1:
            slices = target.swapaxes(0, dim)
            for position, addend in zip(index.tolist(), values.swapaxes(0, dim), strict=True):
                np.add(slices[position], addend, out=slices[position])
            return
        # `add.at` takes one element at a time, so let each be two floats, as a complex number.
        if dim < target.ndim - 1 and _holds_pairs(target) and _holds_pairs(values):
            target, values = target.view(np.complex64), values.view(np.complex64)
    grid = [counting(values, values.shape, d) for d in range(values.ndim)]
    grid[dim] = index.reshape(grid[dim].shape)
    combine_at(np.add, target, grid, values)


def _holds_pairs(array: np.ndarray) -> bool:
    return array.dtype == np.float32 and array.flags.c_contiguous and array.shape[-1] % 2 == 0
