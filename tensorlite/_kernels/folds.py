"""Reducing a large array: each block gives a partial result, and those are reduced in turn.

The blocks depend on the array alone, so the result has the same bits at any thread count.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product

import numpy as np

from .._core.shape import Shape
from .blocks import BLOCK_SIZE, Kernel, is_gapless
from .threads import for_each

# Reduces these dims of an array to size 1. It must give the same answer when applied in stages.
Reducer = Callable[[np.ndarray, Shape], np.ndarray]

# A reducer alone is quick and needs little scratch, so few, large blocks suit it best.
_PLAIN_BLOCK_SIZE = 1 << 21
# A block reduces at least this many elements to one, which keeps the partial results small.
_LEAST_SHRINKAGE = 64


def fold(
    reduce: Reducer,
    array: np.ndarray,
    dims: Shape,
    prepare: Kernel | None = None,
    *others: np.ndarray,
) -> np.ndarray:
    """`reduce(prepare(array, *others), dims)`, with no temporary larger than a block.

    `prepare` works element by element, and `others` broadcast to the shape of `array`.
    """
    if 1 < array.ndim == len(dims) and array.size > BLOCK_SIZE and is_gapless(array) and not others:
        return fold(reduce, array.ravel("A"), (0,), prepare).reshape((1,) * array.ndim)
    limit = _PLAIN_BLOCK_SIZE if prepare is None else BLOCK_SIZE
    if array.size <= limit or type(array) is not np.ndarray:
        return reduce(array if prepare is None else prepare(array, *others), dims)
    operands = [array, *[np.broadcast_to(other, array.shape) for other in others]]
    steps = _block_shape(array, dims, limit)
    counts = [-(-size // step) for size, step in zip(array.shape, steps, strict=True)]

    def reduce_block(*blocks: np.ndarray) -> np.ndarray:
        return reduce(blocks[0] if prepare is None else prepare(*blocks), dims)

    corner = (slice(1),) * array.ndim
    partials = np.empty(
        [counts[dim] if dim in dims else size for dim, size in enumerate(array.shape)],
        reduce_block(*[operand[corner] for operand in operands]).dtype,
    )

    def work(place: Shape) -> None:
        cut = [slice(i * step, (i + 1) * step) for i, step in zip(place, steps, strict=True)]
        slot = tuple(slice(i, i + 1) if dim in dims else cut[dim] for dim, i in enumerate(place))
        partials[slot] = reduce_block(*[operand[tuple(cut)] for operand in operands])

    for_each(work, list(product(*map(range, counts))))
    return partials if all(counts[dim] == 1 for dim in dims) else fold(reduce, partials, dims)


def _block_shape(array: np.ndarray, dims: Shape, limit: int) -> list[int]:
    """Shorten the dims, from the slowest in memory on, until a block fits in `limit`."""
    steps = list(array.shape)
    for dim in sorted(range(array.ndim), key=lambda dim: -array.strides[dim]):
        size, steps[dim] = steps[dim], 1
        shortest = 1
        if dim in dims:
            shortest = -(-_LEAST_SHRINKAGE // math.prod(steps[other] for other in dims))
        count = -(-size // max(shortest, limit // math.prod(steps)))
        steps[dim] = min(size, max(shortest, -(-size // count)))  # of one size, to share out evenly
    return steps


def is_fastest(array: np.ndarray, dim: int) -> bool:
    """Whether no other dim that is longer than 1 takes smaller steps through memory."""
    steps = zip(array.shape, array.strides, strict=True)
    return not any(size > 1 and 0 < stride < array.strides[dim] for size, stride in steps)


def largest(array: np.ndarray, dims: Shape) -> np.ndarray:
    """The reducer for the maximum, which is NaN if any element is."""
    result: np.ndarray = array.max(dims, keepdims=True)
    return result


def smallest(array: np.ndarray, dims: Shape) -> np.ndarray:
    """The reducer for the minimum, which is NaN if any element is."""
    result: np.ndarray = array.min(dims, keepdims=True)
    return result
