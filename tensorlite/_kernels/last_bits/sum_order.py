"""Small float sums, added in the order that PyTorch uses on x86 processors.

Each addition rounds, so the order decides the last digit of a sum. Lessons print that digit, in
`loss.item()` or in a mean of `9.9341e-09` that should be 0. The order was found by experiment. It
uses nothing but single additions, so it gives the same bits on every platform.

Each `in_...` function sums over the first dim of a row-major array.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from operator import methodcaller

import numpy as np
from numpy import ndarray

from ..._core.layout import remembered
from ..._core.shape import Shape
from ..sums import SMALL

Sum = Callable[[ndarray], ndarray]

VECTOR_BYTES = 32
# A running total is put aside after this many terms, before it dwarfs the next one.
_RUN = 16
_add_rows: Sum = np.add.reduce
_running_totals: Sum = np.add.accumulate


def follows_pytorch(array: ndarray) -> bool:
    """Whether this module takes the array. For a large one speed matters more than that digit."""
    return type(array) is ndarray and 0 < array.size <= SMALL and array.dtype.char in "fd"


def _add_numbers(terms: ndarray) -> ndarray:
    total: ndarray = _running_totals(terms)[-1] + 0.0  # a sum starts at 0, so it is never -0.0
    return total


def _add_pair(terms: ndarray) -> ndarray:
    total: ndarray = terms[0] + terms[1]
    return total


def _swapped(terms: ndarray) -> ndarray:
    return terms.swapaxes(0, 1).copy()


def in_turn(terms: ndarray) -> ndarray:
    """One term after another. NumPy adds rows like that, but would pair up single numbers."""
    return _add_rows(terms) if terms.size > len(terms) else _add_numbers(terms)


def in_levels(terms: ndarray) -> ndarray:
    """Runs of 16 terms, then runs of 16 of their totals, and so on. Leftovers are added first."""
    if len(terms) <= _RUN:
        return in_turn(terms)
    leftovers = []
    while len(terms) > _RUN:
        whole = len(terms) - len(terms) % _RUN
        if whole < len(terms):
            leftovers.append(in_turn(terms[whole:]))
        terms = in_turn(_swapped(terms[:whole].reshape(-1, _RUN, *terms.shape[1:])))
    return sum(leftovers) + in_turn(terms) if leftovers else in_turn(terms)


def _in_fours(terms: ndarray) -> ndarray:
    """Deal the terms out to four totals, with any left over going to the first, and add those."""
    count = len(terms)
    whole = count - count % 4
    if count <= 4:
        return in_turn(terms)
    totals = in_levels(terms[:whole].reshape((-1, 4, *terms.shape[1:])))
    for position in range(whole, count):
        totals[0] += terms[position]
    return in_turn(totals)


def _in_lanes(lanes: int, terms: ndarray) -> ndarray:
    """Add whole vectors `_in_fours`. Then add the terms left over and the lanes, in turn."""
    count = len(terms)
    whole = count - count % lanes
    totals = _in_fours(terms[:whole].reshape((-1, lanes, *terms.shape[1:])))
    return in_turn(totals if whole == count else np.concatenate((terms[whole:], totals)))


def _in_columns(width: int, grouped: int, terms: ndarray) -> ndarray:
    """Of each `width` columns, the first `grouped` go `in_levels`, and the rest `_in_fours`."""
    columns = terms.reshape(len(terms), -1, width)
    totals = _in_fours(columns)
    totals[:, :grouped] = in_levels(columns[..., :grouped])
    return totals.reshape(terms.shape[1:])


def sum_of_squares(rows: ndarray) -> ndarray:
    """For the norm of each row of a matrix, which has an order of its own."""
    terms, lanes = rows.T.copy(), VECTOR_BYTES // rows.itemsize
    count, squares = len(terms), terms * terms
    whole, rounded = count - count % lanes, count - count % 4
    totals = _add_rows(squares[:whole].reshape(whole // lanes, lanes, len(rows)))
    total = in_turn(np.concatenate((totals, squares[whole:rounded])))
    for term in terms[rounded:]:  # the last few are squared and added with only one rounding
        total = (total + np.square(term, dtype=np.float64)).astype(rows.dtype)
    return total


def _stretch(shape: Shape, strides: Shape, dims: list[int]) -> tuple[int, int]:
    """The length and stride of as many of the last `dims` as lie evenly spaced in memory."""
    length, stride = 1, strides[dims[-1]] if dims else 0
    for dim in reversed(dims):
        if strides[dim] != length * stride:
            break
        length *= shape[dim]
    return length, stride


def _choose(
    length: int, step: int, width: int, column_step: int, itemsize: int
) -> tuple[Sum, Shape | None]:
    """The order for `length` terms, `step` bytes apart, in each of `width` columns.

    It comes with the shape of the totals that it deals terms out to, if all columns have the same.
    """
    lanes = VECTOR_BYTES // itemsize
    if step == itemsize and length >= lanes:
        return partial(_in_lanes, lanes), (lanes,) if length == lanes else (4, lanes)
    is_vector = column_step == itemsize and width >= lanes
    grouped = width - width % (4 * lanes if is_vector else 4)
    if length <= 4:
        return in_turn, ()
    if not grouped or (step < column_step and not is_vector):
        return _in_fours, (4,)
    return (in_levels, ()) if grouped == width else (partial(_in_columns, width, grouped), None)


def _unrolled(length: int, totals: Shape, result_shape: Shape) -> tuple[Shape, list[Sum]]:
    """Terms that fill one run, with none left over, need only a shape and a call for each dim."""
    rounds = length // math.prod(totals)
    shape = (*totals, *result_shape) if rounds == 1 and totals else (rounds, *totals, *result_shape)
    steps = [_add_rows] * (len(shape) - len(result_shape))
    if rounds == 2 and totals:
        steps[0] = _add_pair
    if math.prod(result_shape) == 1:
        steps[-1] = _add_numbers
    return shape, steps


@remembered
def plan_sum(
    shape: Shape, strides: Shape, itemsize: int, axis: int | Shape | None, keepdim: bool
) -> Sum:
    """The function that does `array.sum(axis, keepdims=keepdim)` for non-empty arrays like this."""
    every = range(len(shape))
    dims = every if axis is None else (every[axis],) if isinstance(axis, int) else axis
    result_shape = tuple(1 if d in dims else shape[d] for d in every if keepdim or d not in dims)
    summed = sorted((d for d in dims if shape[d] > 1), key=lambda d: -strides[d])
    kept = [d for d in every if d not in dims and shape[d] > 1]
    length, step = _stretch(shape, strides, summed)
    stretches = math.prod(shape[d] for d in summed) // length
    width, column_step = _stretch(shape, strides, kept if stretches == 1 else [])
    add, totals = _choose(length, step, width, column_step, itemsize)
    terms_shape: Shape
    additions: list[Sum]
    if stretches > 1:  # each stretch is summed alone, and then their totals in turn
        terms_shape, additions = (stretches, length, *result_shape), [_swapped, add, in_turn]
    elif totals is not None and length / math.prod(totals) in range(_RUN + 1):
        terms_shape, additions = _unrolled(length, totals, result_shape)
    else:
        terms_shape, additions = (length, *result_shape), [add]
    return partial(
        _follow, _arranging(shape, strides, itemsize, summed + kept, terms_shape) + additions
    )


def _arranging(
    shape: Shape, strides: Shape, itemsize: int, order: list[int], wanted: Shape
) -> list[Sum]:
    """The steps to a row-major array of the `wanted` shape, with the long dims in this `order`."""
    steps: list[Sum] = []
    if order != sorted(order) or _stretch(shape, strides, order) != (math.prod(shape), itemsize):
        dims = (*order, *(d for d, size in enumerate(shape) if size == 1))
        steps += methodcaller("transpose", dims), ndarray.copy
        shape = tuple(shape[d] for d in dims)
    return steps if shape == wanted else [*steps, methodcaller("reshape", wanted)]


def _follow(steps: list[Sum], array: ndarray) -> ndarray:
    for step in steps:
        array = step(array)
    return array
