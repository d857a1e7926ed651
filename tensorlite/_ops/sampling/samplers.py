"""The distributions that several ops draw from: each checks its parameters, and gives a Sampler."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..._core import dtypes, errors
from ..._core.casting import cast_number, decode, encode, integer_range
from ..._core.devices import off_gpu
from ..._core.dtypes import DType, Kind
from ..._core.layout import Layout
from ..._core.limits import FloatLimits
from ..._core.shape import INT64_LIMIT
from ..._kernels import distributions
from ..._kernels.blocks import BLOCK_SIZE
from ..._kernels.distributions import NORMAL_GROUP
from ..._kernels.twister import Stream
from .driver import Sampler, blockwise, in_memory_order

if TYPE_CHECKING:
    from ..._tensor import Tensor

_DIGITS = {dtypes.bfloat16: 8, dtypes.float16: 11, dtypes.float32: 24, dtypes.float64: 53}


def require_float(kernel_name: str, dtype: DType) -> None:
    """Refuse a dtype that is no float, or one too narrow to sample in."""
    if dtype not in _DIGITS:
        raise errors.unsupported_dtype(kernel_name, dtype)


@lru_cache(maxsize=64)
def _value_range(dtype: DType) -> tuple[float, float]:
    if dtype._kind is Kind.FLOAT:
        largest = FloatLimits(dtype).max
        return -largest, largest
    return (0, 1) if dtype is dtypes.bool_ else integer_range(dtype)


def _check_bounds(dtype: DType, low: float, high: float, high_name: str) -> None:
    smallest, largest = _value_range(dtype)
    if not smallest <= low <= largest:
        raise RuntimeError(f"from is out of bounds for {dtype}: got {low}")
    if not smallest <= high <= largest:
        raise RuntimeError(f"{high_name} is out of bounds for {dtype}: got {high}")


def uniform(dtype: DType, low: float = 0.0, high: float = 1.0) -> Sampler:
    """Uniform in [low, high)."""
    require_float("check_uniform_bounds", dtype)
    if low == 0 and high == 1 and dtype._codec is None:
        return blockwise(dtype, distributions.unit, dtype._computed)
    _check_bounds(dtype, low, high, "to")
    if low > high:
        raise RuntimeError(
            f"uniform_ expects to return a [from, to) range, but found from={low:g} > to={high:g}"
        )
    if high - low > _value_range(dtype)[1]:
        raise RuntimeError(
            f"uniform_ expects to-from to fit in {dtype}, but found to={high:g} and from={low:g}"
        )
    top, bottom = (decode(cast_number(float(bound), dtype), dtype) for bound in (high, low))

    def kernel(stream: Stream, count: int) -> np.ndarray:
        values = distributions.uniform(stream, count, dtype._computed, low, high)
        values = decode(encode(values, dtype), dtype)
        values[values == top] = bottom  # rounding reached the bound that is left out
        return values

    return blockwise(dtype, kernel)


def normal(dtype: DType, layout: Layout, mean: float = 0.0, std: float = 1.0) -> Sampler:
    """Normal. PyTorch has two ways to draw these, and the tensor's layout chooses one."""
    if not std >= 0:
        raise RuntimeError(f"normal expects std >= 0.0, but found std {std:g}")
    if layout.numel:
        require_float("normal_kernel_cpu", dtype)
    if layout.numel < NORMAL_GROUP or not layout.is_contiguous:
        return blockwise(dtype, distributions.paired_normal, mean, std)
    precision = dtype._computed
    groups = blockwise(dtype, distributions.grouped_normal, precision, mean, std)
    if layout.numel % NORMAL_GROUP == 0:
        return groups

    def sample(stream: Stream, out: np.ndarray) -> None:
        """A part of a group is left at the end, so one more group overlaps the last whole one."""
        rest = len(out) % NORMAL_GROUP
        groups(stream, out[:-rest])
        if dtype._codec is None:
            distributions.unit(stream, rest, precision)  # PyTorch draws these, and drops them
        groups(stream, out[-NORMAL_GROUP:])

    return sample


def largest_whole(dtype: DType) -> int:
    """The largest integer that `dtype` holds along with all those between it and 0."""
    if dtype._kind is not Kind.FLOAT:
        return int(_value_range(dtype)[1])
    require_float("random_kernel_cpu", dtype)
    return 1 << _DIGITS[dtype]


def integers(dtype: DType, low: int, high: int | None) -> Sampler:
    """Uniform among the integers in [low, high). With no `high`, as far up as `dtype` counts."""
    if not all(-INT64_LIMIT <= bound < INT64_LIMIT for bound in (low, high or 0)):
        raise ValueError("Overflow when unpacking long long: random_ takes 64-bit bounds")
    last = largest_whole(dtype) if high is None else high - 1
    if low > last:
        raise RuntimeError(
            f"random_ expects 'from' to be less than 'to', but got from={low} >= to={last + 1}"
        )
    _check_bounds(dtype, low, last, "to - 1")
    if dtype._kind is Kind.FLOAT:
        require_float("random_kernel_cpu", dtype)
        low, last = _kept_inside(low, 1, dtype), _kept_inside(last, -1, dtype)
        if low > last:
            raise RuntimeError(f"random_ expects a range that has a number of dtype {dtype}")
    return blockwise(dtype, distributions.integers, low, last + 1 - low)


def _kept_inside(bound: int, inward: int, dtype: DType) -> int:
    """Move a bound inward by one step of a float dtype, if rounding would carry draws past it."""
    probe = bound + 1 if inward > 0 else bound
    rounded = int(decode(cast_number(probe, dtype), dtype))
    if (rounded - bound) * inward >= 0:
        return bound
    step = 1 << (abs(probe).bit_length() - _DIGITS[dtype])
    return rounded + step if inward > 0 else rounded - step - 1


def bernoulli_all(dtype: DType, p: float) -> Sampler:
    """1 with probability `p`, else 0."""
    if not 0 <= p <= 1:
        raise RuntimeError(f"bernoulli_ expects p to be in [0, 1], but got p={p:g}")
    return blockwise(dtype, distributions.bernoulli, p)


def bernoulli_each(dtype: DType, layout: Layout, p: Tensor) -> Sampler:
    """Like `bernoulli`, with a probability for each element of `layout`."""
    p._layout.expand(layout.shape)  # refuses a shape that does not broadcast
    chances = off_gpu(p._numbers)
    if layout.numel:
        require_float("bernoulli_tensor_cpu_p_", p._dtype)
        if not ((chances >= 0) & (chances <= 1)).all():
            raise RuntimeError("bernoulli expects all elements of p to be in [0, 1]")
    return per_element(dtype, distributions.bernoulli_each, layout, chances)


def per_element(
    dtype: DType, kernel: Callable[..., np.ndarray], layout: Layout, *parameters: np.ndarray
) -> Sampler:
    """A sampler for a kernel that takes its parameters for each element of `layout`."""
    flats = [in_memory_order(_spread(each, layout), layout).reshape(-1) for each in parameters]

    def sample(stream: Stream, out: np.ndarray) -> None:
        sources = [flat.copy() if np.may_share_memory(flat, out) else flat for flat in flats]
        for start in range(0, len(out), BLOCK_SIZE):
            block = slice(start, start + BLOCK_SIZE)
            out[block] = encode(kernel(stream, *[source[block] for source in sources]), dtype)

    return sample


def _spread(array: np.ndarray, layout: Layout) -> np.ndarray:
    return array if array.shape == layout.shape else np.broadcast_to(array, layout.shape)
