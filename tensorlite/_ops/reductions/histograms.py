"""Counting how many elements fall in each bin."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.casting import Number, checked_number, decode, encode
from ..._core.shape import check_shape
from ..._dispatch import op
from ..._kernels.last_bits import spacing
from ..arguments import number_of
from ..writes import deliver_exactly, deliver_named
from . import results
from .driver import check_flag, from_host, on_host, refuse_backward

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["bincount", "histc", "histogram"]


def _tally(bins: np.ndarray, count: int, weights: np.ndarray | None = None) -> np.ndarray:
    """How often each of `range(count)` is in `bins`, or the sum of its weights."""
    _check_bin_count(count)
    return np.bincount(bins.astype(np.intp, copy=False), weights, count)


def _check_bin_count(count: int) -> None:
    check_shape((count,))
    if count * 8 > np.iinfo(np.intp).max:
        raise errors.cannot_allocate(count * 8)


@op
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How often each of 0, 1, 2... is in `input`. With `weights`, the sum of its weights.

    >>> torch.tensor([0, 3, 3, 1]).bincount()
    tensor([1, 1, 0, 2])
    """
    values, minlength = on_host(input), index(minlength)
    if input._dtype._kind is not dtypes.Kind.INTEGER:
        raise errors.unsupported_dtype("bincount_cpu", input._dtype)
    if minlength < 0:
        raise RuntimeError("minlength should be >= 0")
    if values.ndim != 1 or (values < 0).any():
        raise RuntimeError("bincount only supports 1-d non-negative integral inputs.")
    count = max(int(values.max()) + 1 if values.size else 0, minlength)
    if weights is None or not values.size:
        return from_host(input, _tally(values, count))
    if weights._shape != values.shape:
        raise RuntimeError("weights should be 1-d and have the same length as input")
    dtype = dtypes.float32 if weights._dtype is dtypes.float32 else dtypes.float64
    result = from_host(input, _tally(values, count, on_host(weights).astype(np.float64)), dtype)
    return refuse_backward(result, "NotImplemented", "bincount", weights)


def _check_bins(input: Tensor, count: int) -> None:
    if count <= 0:
        raise RuntimeError(f"torch.histogram(): bins must be > 0, but got {count} for dimension 0")
    _check_bin_count(count)
    if not input._dtype.is_floating_point:
        raise errors.unsupported_dtype("histogram_cpu", input._dtype)


def _span(name: str, low: float, high: float, margin: float) -> tuple[float, float]:
    """The outer edges, checked. If they are equal, each moves outward by `margin`."""
    if not (math.isfinite(low) and math.isfinite(high)):
        raise RuntimeError(f"torch.{name}: range of [{low:g}, {high:g}] is not finite")
    if low > high:
        raise RuntimeError(f"torch.{name}: max must be larger than min")
    return (low - margin, high + margin) if low == high else (low, high)


@op
def histc(
    input: Tensor, bins: int = 100, min: Number = 0, max: Number = 0, *, out: Tensor | None = None
) -> Tensor:
    """The counts in `bins` equal bins from `min` to `max`. If those are equal, over all the data.

    >>> torch.tensor([1.0, 2.0, 1.0]).histc(4, 0, 3)
    tensor([0., 2., 1., 0.])
    """
    values, bins = on_host(input).ravel(), index(bins)
    _check_bins(input, bins)
    low, high = float(number_of(min)), float(number_of(max))
    if low == high and values.size:
        low, high = float(values.min()), float(values.max())
    low, high = _span("histc", low, high, 1)

    def rounded(numbers: np.ndarray) -> np.ndarray:
        """PyTorch rounds each step to the dtype, which decides the bin of a value on an edge."""
        return decode(encode(np.asarray(numbers), input._dtype), input._dtype)

    first, last = (decode(checked_number(edge, input._dtype), input._dtype) for edge in (low, high))
    inside = values[(values >= first) & (values <= last)]
    places = rounded(rounded(rounded(inside - first) * bins) / rounded(last - first))
    counts = _tally(np.nan_to_num(places).astype(np.float64).clip(0, bins - 1), bins)
    return deliver_exactly(from_host(input, counts, input._dtype), out)


def _even_edges(input: Tensor, bins: int, span: Sequence[float] | None) -> np.ndarray:
    values = on_host(input)
    if span is None:
        span = (values.min(), values.max()) if values.size else (0, 1)
    if len(span) != 2:
        raise RuntimeError(f"torch.histogram: range should have 2 elements, but got {len(span)}")
    low, high = _span("histogram", float(number_of(span[0])), float(number_of(span[1])), 0.5)
    edges = spacing.linear(np.arange(bins + 1), bins + 1, low, high, input._dtype)
    return decode(encode(edges, input._dtype), input._dtype)


@op
def histogram(
    input: Tensor,
    bins: int | Tensor = 100,
    *,
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
    out: Sequence[Tensor] | None = None,
) -> results.histogram:
    """The counts and the edges of the bins: `bins` equal ones over `range`, or between given edges.

    A bin holds its left edge, and the last holds both. `density` scales the area to 1.

    >>> torch.tensor([1.0, 2.0, 1.0]).histogram(2)
    torch.return_types.histogram(
    hist=tensor([2., 1.]),
    bin_edges=tensor([1.0000, 1.5000, 2.0000]))
    """
    values = on_host(input).ravel()
    check_flag("density", density)
    for name, given in (("bins", bins), ("weight", weight)):
        if isinstance(given, TensorBase) and given._dtype is not input._dtype:
            raise RuntimeError(
                f"torch.histogram: input and {name} should have the same dtype, but got "
                f"{input._dtype} and {given._dtype}"
            )
    if weight is not None and weight._layout.numel != values.size:
        raise RuntimeError(
            f"torch.histogram: weight should have the shape of the input, {list(input._shape)}, "
            f"but got {list(weight._shape)}"
        )
    if not isinstance(bins, TensorBase):
        _check_bins(input, index(bins))
        edges = _even_edges(input, index(bins), range)
    elif range is not None:
        raise TypeError("histogram() takes a 'range' only when 'bins' is a number")
    elif len(bins._shape) != 1:
        raise RuntimeError(f"torch.histogram: bins should be 1-d, but got {list(bins._shape)}")
    else:
        _check_bins(input, len(bins) - 1)
        edges = on_host(bins).copy()

    is_inside = (values >= edges[0]) & (values <= edges[-1])
    places = np.searchsorted(edges[1:-1], values[is_inside], "right")
    weights = None if weight is None else on_host(weight).ravel()[is_inside]
    counts = _tally(places, len(edges) - 1, weights)
    if density:
        counts = counts / counts.sum() / np.diff(edges)
    pair = [from_host(input, numbers, input._dtype) for numbers in (counts, edges)]
    for result in pair:
        refuse_backward(result, "NotImplemented", "histogram", input, bins, weight)
    return deliver_named(results.histogram, pair, out)
