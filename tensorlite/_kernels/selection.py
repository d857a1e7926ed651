"""Finding positions: of the extremes, and of the elements in order. NaN counts as the largest."""

from __future__ import annotations

import numpy as np

from .blocks import UFUNC_BLOCK_SIZE, split
from .threads import for_each


def position_of_max(array: np.ndarray, dim: int) -> np.ndarray:
    """The line kernel for where the first maximum, or the first NaN, is."""
    result: np.ndarray = array.argmax(dim, keepdims=True)
    return result


def position_of_min(array: np.ndarray, dim: int) -> np.ndarray:
    """The line kernel for where the first minimum, or the first NaN, is."""
    result: np.ndarray = array.argmin(dim, keepdims=True)
    return result


def flat_position(array: np.ndarray, largest: bool) -> np.ndarray | np.integer:
    """Where the first extreme of the whole array is, counted in row-major order."""
    if array.size <= UFUNC_BLOCK_SIZE or type(array) is not np.ndarray:
        return array.argmax() if largest else array.argmin()
    blocks = [array[block] for block in split(array.shape, UFUNC_BLOCK_SIZE)]
    starts = np.cumsum([0, *[block.size for block in blocks]], dtype=np.int64)
    winners = np.empty(len(blocks), array.dtype)

    def work(number: int) -> None:
        position = flat_position(blocks[number], largest)
        starts[number] += position
        winners[number] = blocks[number].flat[int(position)]

    for_each(work, range(len(blocks)))
    result: np.integer = starts[flat_position(winners, largest)]
    return result


def stable_order(array: np.ndarray, dim: int, descending: bool = False) -> np.ndarray:
    """The positions that sort each line. Equal elements keep their order."""
    if not descending:
        return np.argsort(array, dim, kind="stable")
    # Negating would misplace NaN and wrap integers. Read backwards, sort, and read backwards again.
    backwards = (slice(None),) * dim + (slice(None, None, -1),)
    return array.shape[dim] - 1 - np.argsort(array[backwards], dim, kind="stable")[backwards]


def top_positions(array: np.ndarray, dim: int, k: int, largest: bool, ordered: bool) -> np.ndarray:
    """The positions of the `k` largest or smallest elements of each line."""
    return stable_order(array, dim, largest)[(slice(None),) * dim + (slice(k),)].copy()


def take_along(array: np.ndarray, positions: np.ndarray, dim: int) -> np.ndarray:
    """The elements at `positions` of each line."""
    if array.ndim == 1:
        return array[positions]
    return np.take_along_axis(array, positions, dim)
