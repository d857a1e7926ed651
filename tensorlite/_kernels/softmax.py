"""Softmax and its logarithm. Each line is shifted by its maximum, so `exp` cannot overflow."""

from __future__ import annotations

import numpy as np

from .sums import total


def softmax(array: np.ndarray, dim: int) -> np.ndarray:
    """The line kernel for `exp(x) / sum(exp(x))`."""
    result = _shifted(array, dim)
    np.exp(result, result)
    result /= total(result, (dim,))
    return result


def log_softmax(array: np.ndarray, dim: int) -> np.ndarray:
    """The line kernel for `x - log(sum(exp(x)))`."""
    result = _shifted(array, dim)
    result -= np.log(total(np.exp(result), (dim,)))
    return result


def _shifted(array: np.ndarray, dim: int) -> np.ndarray:
    result: np.ndarray = array - array.max(dim, None, True)
    return result
