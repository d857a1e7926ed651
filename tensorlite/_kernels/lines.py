"""Kernels that need a whole line of an array at once: all the elements along one dim."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from .blocks import SCRATCH_BLOCK_SIZE, split_into_blocks
from .folds import is_fastest
from .threads import for_each

# Takes an array and a dim. Its result has the same shape, apart from the size of that dim.
LineKernel = Callable[[np.ndarray, int], np.ndarray]

LINES_BLOCK_SIZE = 2 * SCRATCH_BLOCK_SIZE
# Lines that lie across memory are taken at least this many at a time, to use whole cache lines.
_LEAST_WIDTH = 128
# NumPy pays for each line that it starts. Many short lines are quicker side by side.
_SHORT_LINE, _MANY_LINES = 16, 512


def accumulate(ufunc: np.ufunc, array: np.ndarray, dim: int, dtype: type) -> np.ndarray:
    """`ufunc.accumulate(array, dim, dtype)`."""
    length = array.shape[dim]
    is_quicker_across = length <= _SHORT_LINE or not is_fastest(array, dim)
    if type(array) is not np.ndarray or array.size <= _MANY_LINES * length or not is_quicker_across:
        return ufunc.accumulate(array, dim, dtype)
    running: np.ndarray = array.astype(dtype)
    for before, step in pairwise(np.moveaxis(running, dim, 0)):
        ufunc(before, step, out=step)
    return running


def _line_blocks(array: np.ndarray, dim: int) -> list[tuple[slice, ...]]:
    """Indexes that cut `array` into blocks of whole lines, and keep its number of dims."""
    shape = array.shape
    width = max(LINES_BLOCK_SIZE // shape[dim], 1)
    if not is_fastest(array, dim) and shape[dim] <= LINES_BLOCK_SIZE // 16:
        width = max(width, _LEAST_WIDTH)
    blocks = split_into_blocks((*shape[:dim], 1, *shape[dim + 1 :]), width)
    return [
        tuple(
            slice(None) if d == dim else slice(cut, cut + 1) if isinstance(cut, int) else cut
            for d, cut in enumerate(block)
        )
        for block in blocks
    ]


def map_lines(kernel: LineKernel, array: np.ndarray, dim: int) -> np.ndarray:
    """`kernel(array, dim)`, a block at a time on every thread."""
    if array.size <= LINES_BLOCK_SIZE or type(array) is not np.ndarray:
        return kernel(array, dim)
    first, *others = _line_blocks(array, dim)
    sample = kernel(array[first], dim)
    if not others:
        return sample
    out = np.empty((*array.shape[:dim], sample.shape[dim], *array.shape[dim + 1 :]), sample.dtype)
    out[first] = sample

    def work(block: tuple[slice, ...]) -> None:
        out[block] = kernel(array[block], dim)

    for_each(work, others)
    return out
