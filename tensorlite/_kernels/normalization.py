"""Standardising groups of elements. Arrays come as (outer, group, inner): a group is `a[:, i]`."""

from __future__ import annotations

import numpy as np

# More terms than this are added in halves, so that rounding errors do not pile up.
_LONGEST_RUN = 1024


def totals(a: np.ndarray, b: np.ndarray | None = None) -> np.ndarray:
    """The sum of `a`, or of `a * b`, over each group, as a column."""
    if len(a) > _LONGEST_RUN and type(a) is np.ndarray:
        half = len(a) // 2
        first, second = (None, None) if b is None else (b[:half], b[half:])
        column = totals(a[:half], first)
        column += totals(a[half:], second)
        return column
    # `einsum` makes no temporary, and is several times faster than `sum` on short rows.
    sums: np.ndarray = np.einsum("ogi->g", a) if b is None else np.einsum("ogi,ogi->g", a, b)
    return sums[:, None]


def standardize(x: np.ndarray, eps: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`x` with mean 0 and variance 1 in each group; then each group's mean and variance."""
    size = x.shape[0] * x.shape[2]
    mean = totals(x) / size
    centred = np.subtract(x, mean, order="C") if type(x) is np.ndarray else x - mean
    variance = totals(centred, centred) / size
    centred *= 1 / np.sqrt(variance + eps)
    return centred, mean, variance


def standardize_gradient(grad: np.ndarray, standard: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The gradient of `standardize`'s input. `scale` is one over each group's deviation."""
    size = grad.shape[0] * grad.shape[2]
    result: np.ndarray = standard * (totals(grad, standard) / -size)
    result += grad
    result -= totals(grad) / size
    result *= scale
    return result
