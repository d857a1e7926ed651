"""The distributions that several ops draw from: each checks its parameters, and gives a Sampler."""

from __future__ import annotations

import numpy as np

from ..._core import dtypes, errors
from ..._core.casting import encode, integer_range
from ..._core.dtypes import DType, Kind
from ..._core.layout import Layout
from ..._kernels import distributions
from ..._kernels.distributions import NORMAL_GROUP
from ..._kernels.twister import Stream
from .driver import Sampler, blockwise


def require_float(kernel_name: str, dtype: DType) -> None:
    if not dtype.is_floating_point:
        raise errors.unsupported_dtype(kernel_name, dtype)


def uniform(dtype: DType, low: float = 0.0, high: float = 1.0) -> Sampler:
    require_float("check_uniform_bounds", dtype)
    return blockwise(dtype, distributions.uniform, dtype._computed, low, high)


def normal(dtype: DType, layout: Layout, mean: float = 0.0, std: float = 1.0) -> Sampler:
    """PyTorch has two ways to draw normals, and the tensor's size and layout choose one."""
    if not std >= 0:
        raise RuntimeError(f"normal expects std >= 0.0, but found std {std:g}")
    require_float("normal_kernel_cpu", dtype)
    if layout.numel < NORMAL_GROUP or not layout.is_contiguous:
        return blockwise(dtype, distributions.paired_normal, mean, std)

    def groups(stream: Stream, count: int) -> np.ndarray:
        return distributions.grouped_normal(stream, count, dtype._computed, mean, std)

    if layout.numel % NORMAL_GROUP == 0:
        return blockwise(dtype, groups)

    def padded(stream: Stream, count: int) -> np.ndarray:
        rest = count % NORMAL_GROUP
        values = groups(stream, count - rest)
        return np.concatenate([values, distributions.unit(stream, rest, dtype._computed)])

    def sample(stream: Stream, count: int) -> np.ndarray:
        values = blockwise(dtype, padded)(stream, count)
        values[-NORMAL_GROUP:] = encode(groups(stream, NORMAL_GROUP), dtype)
        return values

    return sample


def integers(dtype: DType, low: int, high: int) -> Sampler:
    return blockwise(dtype, distributions.integers, low, high - low)


def largest_whole(dtype: DType) -> int:
    """The largest integer that `dtype` holds along with all those between it and 0."""
    if dtype._kind is Kind.INTEGER:
        return integer_range(dtype)[1]
    return _LARGEST_WHOLE[dtype]


_LARGEST_WHOLE = {
    dtypes.bool_: 1, dtypes.bfloat16: 2**8, dtypes.float16: 2**11, dtypes.float32: 2**24,
    dtypes.float64: 2**53,
}  # fmt: skip
