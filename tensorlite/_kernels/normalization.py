"""Standardising groups of elements. Arrays come as (outer, group, inner): a group is `a[:, i]`."""

from __future__ import annotations

import numpy as np

from . import wasm
from .sums import total

# `einsum` makes no temporary and is fast, but loses accuracy over more terms than this.
_LONGEST_RUN = 1024
# A group whose mean is this many deviations from 0 is centred twice.
_FAR_OUT = 16


def totals(a: np.ndarray, b: np.ndarray | None = None) -> np.ndarray:
    """The sum of `a`, or of `a * b`, over each group, as a column."""
    outer, _, inner = a.shape
    operands, terms = ((a,), "ogi") if b is None else ((a, b), "ogi,ogi")
    if outer * inner <= _LONGEST_RUN:
        sums: np.ndarray = np.einsum(f"{terms}->g", *operands)
        return sums[:, None]
    if 1 < inner <= _LONGEST_RUN:
        return total(np.einsum(f"{terms}->og", *operands), (0,)).T
    return total(a if b is None else a * b, (0, 2)).reshape(-1, 1)


def standardize(x: np.ndarray, eps: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`x` with mean 0 and variance 1 in each group; then each group's mean and variance."""
    if wasm.IN_BROWSER and wasm.suits(x):
        from .wasm import standardizing

        if found := standardizing.standardize(x, eps):
            return found
    size = x.shape[0] * x.shape[2]
    mean = totals(x) / size
    centred = np.subtract(x, mean, order="C") if type(x) is np.ndarray else x - mean
    variance = totals(centred, centred) / size
    if (is_far_out := mean * mean > variance * _FAR_OUT**2).any():
        # The mean's own rounding error would be scaled up with the data. It is what remains.
        error = totals(centred) / size * is_far_out
        centred -= error
        mean, variance = mean + error, totals(centred, centred) / size
    centred *= 1 / np.sqrt(variance + eps)
    return centred, mean, variance


def standardize_gradient(grad: np.ndarray, standard: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """The gradient of `standardize`'s input. `scale` is one over each group's deviation."""
    if wasm.IN_BROWSER and wasm.suits(grad):
        from .wasm import standardizing

        if (found := standardizing.gradient(grad, standard, scale)) is not None:
            return found
    size = grad.shape[0] * grad.shape[2]
    result: np.ndarray = standard * (totals(grad, standard) / -size)
    result += grad
    result -= totals(grad) / size
    result *= scale
    return result
