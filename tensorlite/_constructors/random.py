"""Tensors of random numbers."""

from __future__ import annotations

from typing import Unpack

from .._core import dtypes
from .._core.layout import row_major
from .._core.shape import Dims, spread_ints
from .._kernels import distributions
from .._ops.creation.options import Options, finish, read_options
from .._ops.guard import op
from .._ops.sampling import samplers
from .._ops.sampling.driver import draw
from .._tensor import Tensor
from .generator import Generator

__all__ = ["rand", "randint", "randn", "randperm"]


@op
def rand(
    *sizes: Dims,
    size: Dims | None = None,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Random numbers, uniform in [0, 1)."""
    layout = row_major(spread_ints("rand", sizes, size))
    dtype, device = read_options("rand", options, dtypes.get_default_dtype())
    storage = draw(samplers.uniform(dtype), layout.numel, device, generator)
    return finish(Tensor._on(storage, layout, dtype), options)


@op
def randn(
    *sizes: Dims,
    size: Dims | None = None,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Random numbers, normal with mean 0 and standard deviation 1."""
    layout = row_major(spread_ints("randn", sizes, size))
    dtype, device = read_options("randn", options, dtypes.get_default_dtype())
    storage = draw(samplers.normal(dtype, layout), layout.numel, device, generator)
    return finish(Tensor._on(storage, layout, dtype), options)


@op
def randint(*args, low=0, high=None, size=None, generator=None, **options):
    """Random integers."""
    if size is None:
        *args, size = args
    if high is None:
        *args, high = args
    layout = row_major(tuple(size))
    dtype, device = read_options("randint", options, dtypes.int64)
    sampler = samplers.integers(dtype, args[0] if args else low, high)
    return finish(Tensor._on(draw(sampler, layout.numel, device, generator), layout, dtype), options)


@op
def randperm(n, *, generator=None, **options):
    """A random order."""
    dtype, device = read_options("randperm", options, dtypes.int64)
    storage = draw(distributions.permutation, n, device, generator)
    return finish(Tensor._from_values(storage.buffer, dtype), options)
