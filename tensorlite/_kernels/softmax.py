"""Softmax and its logarithm. Each line is shifted by its maximum, so `exp` cannot overflow."""

from __future__ import annotations

import math

import numpy as np
from numpy import ndarray

from .._core.dtypes import FROM_NUMPY
from . import wasm
from .blocks import Block, Kernel, copy_into, map_into, split_into_blocks
from .folds import fold, is_fastest, largest
from .lines import LINES_BLOCK_SIZE
from .sums import SHORT, SMALL, total
from .threads import for_each

# NumPy pays for each line that it starts. Many lines as short as this are faster turned sideways.
_SHORT_LINE = 32
_MANY_LINES = 32
_largest: Kernel = np.maximum.reduce
_sum: Kernel = np.add.reduce


def softmax(array: np.ndarray, dim: int, log: bool) -> np.ndarray:
    """`exp(x) / sum(exp(x))` along `dim`, or with `log` its logarithm."""
    if wasm.IN_BROWSER and wasm.suits(array):
        from .wasm import rows

        if (result := rows.softmax(array.swapaxes(dim, -1), log)) is not None:
            return result.swapaxes(dim, -1)
    if array.size <= LINES_BLOCK_SIZE or type(array) is not ndarray:
        return _at_once(array, dim, log)
    out = np.empty(array.shape, array.dtype)
    if not is_fastest(array, array.ndim - 1):  # cross the memory once, and not in every pass
        copy_into(out, FROM_NUMPY[out.dtype], array, FROM_NUMPY[out.dtype])
        array = out
    if math.prod(array.shape[dim:]) > LINES_BLOCK_SIZE:
        _in_passes(array, dim, log, out)
        return out

    def work(block: Block) -> None:
        _at_once(array[block], dim - array.ndim, log, out[block])

    for_each(work, split_into_blocks(array.shape, LINES_BLOCK_SIZE))
    return out


def _at_once(array: np.ndarray, dim: int, log: bool, out: np.ndarray | None = None) -> np.ndarray:
    """For an array that fits in the cache."""
    dim %= array.ndim
    length = array.shape[dim]
    if length <= _SHORT_LINE and dim == array.ndim - 1 and array.size >= _MANY_LINES * length:
        sideways = array.reshape(-1, length).T.copy()
        upright = _at_once(sideways, 0, log, sideways).T.reshape(array.shape)
        if out is None:
            return upright
        out[...] = upright
        return out
    is_short = type(array) is ndarray and length <= SHORT and array.size <= SMALL
    peak = _largest(array, dim, None, None, True) if is_short else array.max(dim, keepdims=True)
    result: np.ndarray = np.subtract(array, peak, out)
    if log:
        result -= np.log(total(np.exp(result), (dim,)))
    else:
        np.exp(result, result)
        result /= _sum(result, dim, None, None, True) if is_short else total(result, (dim,))
    return result


def _in_passes(array: np.ndarray, dim: int, log: bool, out: np.ndarray) -> None:
    """For lines that span more than the cache holds: each step runs through memory in order."""
    map_into(out, np.subtract, [array, fold(largest, array, (dim,))])
    if log:
        map_into(out, np.subtract, [out, np.log(fold(total, out, (dim,), np.exp))])
    else:
        map_into(out, np.exp, [out])
        map_into(out, np.divide, [out, fold(total, out, (dim,))])
