"""Sums that stay accurate on long inputs.

Adding floats one by one loses precision once the total dwarfs each term. NumPy avoids that only
for neighbours in memory, so here every long dim is summed as a tree of short runs.
"""

from __future__ import annotations

import numpy as np

from .._core.shape import Shape

# A sum of this many terms is accurate enough in any order.
SHORT = 64
# Up to this many elements, NumPy's own sum costs less than setting up a tree.
SMALL = 1 << 13
# The length of a run of neighbours, which many vector lanes share, and of any other run.
_RUN_ALONG = 512
_RUN_ACROSS = 16


def total(array: np.ndarray, dims: Shape) -> np.ndarray:
    """The reducer for sums. Integers and bools add up in int64."""
    result: np.ndarray
    if array.dtype.kind != "f":
        result = np.add.reduce(array, dims, np.int64, keepdims=True)
    elif array.size <= SHORT or not dims or _suits_numpy(array, dims):
        result = np.add.reduce(array, dims, keepdims=True)
    else:
        result = array
        for dim in sorted(dims, key=array.shape.__getitem__, reverse=True):
            result = _tree_sum(result.swapaxes(dim, -1))[..., None].swapaxes(dim, -1)
    return result


def _suits_numpy(array: np.ndarray, dims: Shape) -> bool:
    if type(array) is not np.ndarray:
        return True  # a GPU always sums as a tree
    if array.size > SMALL:
        return False
    if len(dims) == 1 and array.shape[dims[0]] <= SHORT:
        return True
    return array.flags.c_contiguous and min(dims) == array.ndim - len(dims)


def _tree_sum(array: np.ndarray) -> np.ndarray:
    """The sum over the last dim."""
    length = array.shape[-1]
    is_along = array.strides[-1] == array.itemsize
    run = _RUN_ALONG if is_along else _RUN_ACROSS
    if length <= 2 * run:
        return _add_up(array, is_along)
    leading, (count, left_over) = array.shape[:-1], divmod(length, run)
    whole = array[..., : count * run]
    if is_along:
        runs = whole.reshape((*leading, count, run))
    else:  # interleaved, so that NumPy adds long stretches of memory however narrow a row is
        runs = whole.reshape((*leading, run, count)).swapaxes(-1, -2)
    result = _tree_sum(_add_up(runs, is_along))
    if left_over:
        result += _add_up(array[..., -left_over:], is_along)
    return result


def _add_up(runs: np.ndarray, is_along: bool) -> np.ndarray:
    """The sum over a short last dim, in the spelling that is fastest for it."""
    return np.asarray(np.einsum("...i->...", runs) if is_along else np.add.reduce(runs, -1))
