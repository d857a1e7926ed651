"""Sums that stay accurate on long inputs.

Adding floats one by one loses precision once the total dwarfs each term. NumPy avoids that only
along the dim that is fastest in memory, so here every long dim is summed as a tree of short runs.
"""

from __future__ import annotations

import numpy as np

from .._core.shape import Shape

# A sum of this many terms is accurate enough in any order.
SHORT = 256
# The length of a run along the fastest dim, where several vector lanes share it, and across it.
_RUN_ALONG = 512
_RUN_ACROSS = 16
# Below this size, NumPy's own pairwise sum costs less than setting up a tree.
_PAIRWISE_SIZE = 1 << 15


def total(array: np.ndarray, dims: Shape) -> np.ndarray:
    """The reducer for sums. Integers and bools add up in int64."""
    result: np.ndarray
    if array.dtype.kind != "f":
        result = np.add.reduce(array, dims, np.int64, None, True)
    elif array.size <= SHORT or not dims or _suits_numpy(array, dims):
        result = np.add.reduce(array, dims, None, None, True)
    elif len(dims) == array.ndim and array.flags.forc:
        result = _tree_sum(array.ravel("K")).reshape((1,) * array.ndim)
    else:
        result = array
        for dim in sorted(dims, key=lambda dim: -array.shape[dim]):
            result = _tree_sum(result.swapaxes(dim, -1)).swapaxes(dim, -1)
    return result


def _suits_numpy(array: np.ndarray, dims: Shape) -> bool:
    if type(array) is not np.ndarray:
        return True  # a GPU always sums as a tree
    if array.size > _PAIRWISE_SIZE:
        return False
    if len(dims) == 1 and array.shape[dims[0]] <= SHORT:
        return True
    return array.flags.c_contiguous and min(dims) == array.ndim - len(dims)


def _tree_sum(array: np.ndarray) -> np.ndarray:
    """The sum over the last dim, which is kept with size 1."""
    *leading, length = array.shape
    is_fastest = array.strides[-1] == array.itemsize
    run = _RUN_ALONG if is_fastest else _RUN_ACROSS
    if length < 2 * run:
        return _add_up(array)[..., None]
    count = length // run
    whole, rest = array[..., : count * run], array[..., count * run :]
    if is_fastest:
        runs = whole.reshape(*leading, count, run)
    else:  # interleaved, so that NumPy adds long stretches of memory however narrow a row is
        runs = whole.reshape(*leading, run, count).swapaxes(-1, -2)
    result = _tree_sum(_add_up(runs))
    if rest.size:
        result += _add_up(rest)[..., None]
    return result


def _add_up(array: np.ndarray) -> np.ndarray:
    result: np.ndarray = np.einsum("...i->...", array)  # vectorised, unlike `add.reduce`
    return result
