"""Gaussian elimination on batches of matrices, in the matrices' own precision.

NumPy's `linalg` widens float32, and takes a determinant through its logarithm. Eliminating as
PyTorch does gives exactly -2 for [[1, 2], [3, 4]], and finds the same matrices singular.
"""

import math

import numpy as np


def pivots(matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The diagonal of each matrix's U factor, and the sign of its row swaps."""
    *batch, size, _ = matrices.shape
    work = matrices.reshape(math.prod(batch), size, size).copy()
    each, signs = np.arange(len(work)), np.ones(len(work), work.dtype)
    for step in range(size - 1):
        best = step + np.abs(work[:, step:, step]).argmax(1)
        work[each, step], work[each, best] = work[each, best], work[each, step]
        signs[best != step] *= -1
        pivot, below = work[:, step, step, None], work[:, step + 1 :, step]
        pivot = np.where(pivot == 0, 1, pivot)  # nothing but zeros is below it
        reciprocal = 1 / pivot
        # LAPACK multiplies by the reciprocal where that saves work, and so rounds twice.
        ratios = below * reciprocal if size > 2 and np.isfinite(reciprocal).all() else below / pivot
        work[:, step + 1 :, step + 1 :] -= ratios[:, :, None] * work[:, step, None, step + 1 :]
    return work.diagonal(0, 1, 2).reshape(*batch, size), signs.reshape(batch)


def first_zero_pivots(matrices: np.ndarray) -> np.ndarray:
    """For each matrix, which pivot is the first to be zero, counted from 1. 0 if none is."""
    is_zero = pivots(matrices)[0] == 0
    return np.where(is_zero.any(-1), is_zero.argmax(-1) + 1, 0)


def solve(matrices: np.ndarray, sides: np.ndarray, *, transposed: bool = False) -> np.ndarray:
    """`X` with `matrices @ X == sides`, for operands with one batch shape. NaN where singular.

    `transposed` judges singularity by eliminating on the transposes.
    """
    try:
        solutions: np.ndarray = np.linalg.solve(matrices, sides)
    except np.linalg.LinAlgError:
        solutions = np.full(sides.shape, np.nan, sides.dtype)
        if matrices.ndim > 2:
            for index in np.ndindex(matrices.shape[:-2]):
                solutions[index] = solve(matrices[index], sides[index], transposed=transposed)
        return solutions
    # Only a matrix that magnifies rounding errors this much can be singular in its own precision.
    growth = _largest(solutions) * _largest(matrices) * np.finfo(matrices.dtype).eps
    if (growth * 1000 > _largest(sides)).any() or not sides.any():
        judged = matrices.swapaxes(-1, -2) if transposed else matrices
        solutions[(pivots(judged)[0] == 0).any(-1)] = np.nan
    return solutions


def _largest(matrices: np.ndarray) -> np.ndarray:
    largest: np.ndarray = np.abs(matrices).max((-2, -1), initial=0)
    return largest


def substitute(matrices: np.ndarray, sides: np.ndarray, upper: bool, unit: bool) -> np.ndarray:
    """Like `solve`, reading one triangle only. With `unit`, the diagonal counts as ones."""
    solutions, size = sides.copy(), matrices.shape[-1]
    for step in reversed(range(size)) if upper else range(size):
        row, known = slice(step, step + 1), slice(step + 1, size) if upper else slice(step)
        solutions[..., row, :] -= matrices[..., row, known] @ solutions[..., known, :]
        if not unit:
            solutions[..., row, :] /= matrices[..., row, row]
    return solutions


def first_bad_minor(matrix: np.ndarray) -> int:
    """The order of the first leading minor that is not positive-definite, or 0."""
    work = np.tril(matrix)
    for step in range(len(work)):
        if not work[step, step] > 0:
            return step + 1
        column = work[step + 1 :, step] / np.sqrt(work[step, step])
        work[step + 1 :, step + 1 :] -= column[:, None] * column
    return 0
