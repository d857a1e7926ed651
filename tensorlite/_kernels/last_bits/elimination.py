"""Gaussian elimination on batches of matrices, in the matrices' own precision.

NumPy's `linalg` widens float32, and takes a determinant through its logarithm. Lessons print what
small matrices give, down to whether it is `-2.` or `-2.0000` and whether one is singular. So this
rounds where PyTorch's LAPACK does, which up to 4 by 4 gives the bits it gives on x86-64 (AMD).
"""

import math
from typing import NamedTuple

import numpy as np

# Past this size, NumPy's LAPACK solves much faster.
_LARGEST_SOLVED = 8


class Factors(NamedTuple):
    """`matrices[order] == L @ U`, for each matrix of a batch."""

    lu: np.ndarray  # U, with L below its diagonal. L's own diagonal is all ones.
    order: np.ndarray
    signs: np.ndarray  # of the permutation in `order`

    @property
    def pivots(self) -> np.ndarray:
        return self.lu.diagonal(0, -2, -1)


def factor(matrices: np.ndarray) -> Factors:
    """Eliminate below the largest element of each column in turn."""
    *batch, size, _ = matrices.shape
    lu = matrices.reshape(math.prod(batch), size, size).copy()
    each, signs = np.arange(len(lu)), np.ones(len(lu), lu.dtype)
    order = np.tile(np.arange(size), (len(lu), 1))
    for step in range(size - 1):
        best = step + np.abs(lu[:, step:, step]).argmax(1)
        for rows in (lu, order):
            rows[each, step], rows[each, best] = rows[each, best], rows[each, step]
        signs[best != step] *= -1
        pivot, below = lu[:, step, step, None], lu[:, step + 1 :, step]
        pivot = np.where(pivot == 0, 1, pivot)  # nothing but zeros is below it
        reciprocal = 1 / pivot
        if (size <= 4 and step == size - 2) or not np.isfinite(reciprocal).all():
            below /= pivot
        else:
            below *= reciprocal
        lu[:, step + 1 :, step + 1 :] -= below[:, :, None] * lu[:, step, None, step + 1 :]
    return Factors(lu.reshape(matrices.shape), order.reshape(*batch, size), signs.reshape(batch))


def substitute(matrices: np.ndarray, sides: np.ndarray, upper: bool, unit: bool) -> np.ndarray:
    """Solve by one triangle of `matrices`. With `unit`, its diagonal counts as ones."""
    solutions, known_part = np.empty(sides.shape, sides.dtype), np.zeros(sides.shape, sides.dtype)
    size = matrices.shape[-1]
    for step in reversed(range(size)) if upper else range(size):
        row, rest = slice(step, step + 1), slice(step) if upper else slice(step + 1, size)
        found = sides[..., row, :] - known_part[..., row, :]
        if not unit:
            found *= 1 / matrices[..., row, row]
        solutions[..., row, :] = found
        known_part[..., rest, :] += matrices[..., rest, row] * found
    return solutions


def solve(matrices: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`X` with `matrices @ X == sides`, for operands with one batch shape.

    Also, for each matrix, its first zero pivot counted from 1, or 0. `X` is NaN where it has one.
    """
    regular = np.zeros(matrices.shape[:-2], int)
    if matrices.shape[-1] > _LARGEST_SOLVED:
        try:
            return np.linalg.solve(matrices, sides), regular
        except np.linalg.LinAlgError:
            pass  # it does not say which matrix, or which pivot
    factors = factor(matrices)
    reordered = np.take_along_axis(sides, factors.order[..., None], -2)
    solutions = substitute(factors.lu, substitute(factors.lu, reordered, False, True), True, False)
    is_zero = factors.pivots == 0
    if not is_zero.any():
        return solutions, regular
    solutions[is_zero.any(-1)] = np.nan
    return solutions, np.where(is_zero.any(-1), is_zero.argmax(-1) + 1, 0)


def first_bad_minor(matrix: np.ndarray) -> int:
    """The order of the first leading minor that is not positive-definite, or 0."""
    work = np.tril(matrix)
    for step in range(len(work)):
        if not work[step, step] > 0:
            return step + 1
        column = work[step + 1 :, step] / np.sqrt(work[step, step])
        work[step + 1 :, step + 1 :] -= column[:, None] * column
    return 0
