"""Evenly spaced numbers, rounded at the same steps as in PyTorch on x86.

Each function gives the values at `indexes`, which are one block of the result.
"""

from __future__ import annotations

import numpy as np

from ..._core.casting import decode, encode
from ..._core.dtypes import DType, float32, float64
from .fused import fused32, fused64
from .sum_order import VECTOR_BYTES


def _rounded(values: np.ndarray | float, dtype: DType) -> np.ndarray:
    """The nearest numbers that `dtype` holds, as float64."""
    return decode(encode(np.asarray(values), dtype), dtype).astype(np.float64)


def _stepped(start: np.ndarray | float, step: float, times: np.ndarray, dtype: DType) -> np.ndarray:
    """`start + step * times`, computed in float64, or in float32 for a narrow float."""
    if dtype._codec is None:
        return fused64(times, step, start)
    return _rounded(times * _rounded(step, float32) + _rounded(start, float32), float32)


def stepping(indexes: np.ndarray, start: float, step: float, dtype: DType) -> np.ndarray:
    """`arange`. PyTorch fills a vector at a time, stepping on from its rounded first element.

    What is left after the last whole pair of vectors is computed one by one.
    """
    width = VECTOR_BYTES // dtype.itemsize
    in_vectors = len(indexes) - len(indexes) % (2 * width)
    values = np.empty_like(indexes)
    if in_vectors:
        firsts = _rounded(_stepped(start, step, indexes[:in_vectors:width], dtype), dtype)
        lanes = np.arange(width, dtype=np.float64)[np.newaxis]
        values[:in_vectors] = _stepped(firsts[:, np.newaxis], step, lanes, dtype).reshape(-1)
    if in_vectors < len(indexes):
        values[in_vectors:] = _stepped(start, step, indexes[in_vectors:], dtype)
    return values


def _from_nearer_end(
    indexes: np.ndarray, count: int, start: np.ndarray, end: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each element, the nearer end and the steps from there. That keeps both ends exact."""
    is_early = indexes < max(count // 2, 1)
    return np.where(is_early, start, end), np.where(is_early, indexes, indexes - (count - 1))


def linear(indexes: np.ndarray, count: int, start: float, end: float, dtype: DType) -> np.ndarray:
    """`linspace`. For a float dtype, the step is rounded to it too."""
    first, last = _rounded(start, dtype), _rounded(end, dtype)
    origins, times = _from_nearer_end(indexes, count, first, last)
    if count == 1:
        return origins
    precision = dtype if dtype.is_floating_point else float64
    span, gaps = _rounded(last - first, precision), _rounded(float(count - 1), precision)
    step = float(_rounded(span / gaps, precision))
    if precision is float64:
        return fused64(times, step, origins)
    if precision is float32:
        return fused32(_rounded(times, dtype), step, origins)
    values: np.ndarray = origins + _rounded(step * _rounded(times, dtype), dtype)
    return values


def logarithmic(
    indexes: np.ndarray, count: int, start: float, end: float, dtype: DType, base: float
) -> np.ndarray:
    """`logspace`. The exponents are float64."""
    first, last = _rounded(start, dtype), _rounded(end, dtype)
    origins, times = _from_nearer_end(indexes, count, first, last)
    span = float(_rounded(last - first, dtype if dtype.is_floating_point else float64))
    exponents = fused64(times, span / (count - 1), origins) if count > 1 else indexes + start
    powers: np.ndarray = base**exponents
    return powers
