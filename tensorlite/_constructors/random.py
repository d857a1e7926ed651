"""Tensors of random numbers. After the same seed, they are the ones that PyTorch gives."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import Unpack

import numpy as np

from .._core import dtypes, errors
from .._core.casting import encode
from .._core.layout import row_major
from .._core.shape import Dims, broadcast, spread_ints
from .._dispatch import op
from .._kernels import distributions
from .._kernels.twister import Stream
from .._ops.arguments import Operand
from .._ops.creation.options import (
    Options,
    check_destination,
    finish,
    read_number,
    read_options,
    read_size,
    showing_options,
)
from .._ops.sampling import samplers
from .._ops.sampling.driver import draw, record_draw
from .._ops.sampling.like import read_bounds
from .._tensor import Tensor
from .generator import Generator

__all__ = ["normal", "rand", "randint", "randn", "randperm"]


@showing_options
@op
def rand(
    *sizes: Dims,
    size: Dims | None = None,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Random numbers, uniform in [0, 1).

    Args:
        sizes, size: the shape, as `2, 3` or `(2, 3)`.
        generator: a stream of random numbers other than the default one.
        dtype, device: those of the result: by default float32, on the CPU.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor. It fails for a negative size or a dtype that is no float.

    >>> _ = torch.manual_seed(0)
    >>> torch.rand(2)
    tensor([0.4963, 0.7682])
    """
    layout = row_major(spread_ints("rand", sizes, size))
    dtype, device = read_options("rand", options, dtypes.get_default_dtype())
    sampler = samplers.uniform(dtype)
    return finish(draw(Tensor, sampler, layout, dtype, device, generator), options)


@showing_options
@op
def randn(
    *sizes: Dims,
    size: Dims | None = None,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Random numbers, normal with mean 0 and standard deviation 1.

    Args:
        sizes, size: the shape, as `2, 3` or `(2, 3)`.
        generator: a stream of random numbers other than the default one.
        dtype, device: those of the result: by default float32, on the CPU.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor. It fails for a negative size or a dtype that is no float.

    >>> _ = torch.manual_seed(0)
    >>> torch.randn(3)
    tensor([ 1.5410, -0.2934, -2.1788])
    """
    layout = row_major(spread_ints("randn", sizes, size))
    dtype, device = read_options("randn", options, dtypes.get_default_dtype())
    sampler = samplers.normal(dtype, layout)
    return finish(draw(Tensor, sampler, layout, dtype, device, generator), options)


@showing_options
@op
def randint(
    low: int | None = None,
    high: Dims | None = None,
    size: Sequence[int] | None = None,
    *,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Random integers in [low, high): `randint(high, size)` or `randint(low, high, size)`.

    Args:
        low: the least value, 0 by default.
        high: one more than the greatest.
        size: the shape, as a tuple even for one dim: `(3,)`.
        generator: a stream of random numbers other than the default one.
        dtype, device: those of the result: by default int64, on the CPU.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor. It fails unless `low < high`.

    >>> _ = torch.manual_seed(0)
    >>> torch.randint(0, 10, (3,))
    tensor([4, 9, 3])
    """
    if isinstance(high, Sequence):
        if size is not None:
            raise TypeError(f"randint(): argument 'high' must be int, not {type(high).__name__}")
        high, size = None, high
    layout = row_major(read_size("randint", size))
    dtype, device = read_options("randint", options, dtypes.int64)
    sampler = samplers.integers(dtype, *read_bounds("randint", low, high))
    return finish(draw(Tensor, sampler, layout, dtype, device, generator), options)


@showing_options
@op
def randperm(n: int, *, generator: Generator | None = None, **options: Unpack[Options]) -> Tensor:
    """The integers from 0 to `n - 1` in a random order."""
    layout = row_major((index(n),))
    dtype, device = read_options("randperm", options, dtypes.int64)
    if dtype is dtypes.bool_:
        raise errors.unsupported_dtype("randperm", dtype)
    if layout.numel > (limit := samplers.largest_whole(dtype) + 1):
        raise RuntimeError(f"n cannot be greater than {limit} for {dtype._label} type.")

    def sample(stream: Stream, out: np.ndarray) -> None:
        out[:] = encode(distributions.permutation(stream, len(out)), dtype)

    return finish(draw(Tensor, sample, layout, dtype, device, generator), options)


@showing_options
@op
def normal(
    mean: Operand = 0.0,
    std: Operand = 1.0,
    size: Sequence[int] | None = None,
    *,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Normal random numbers. Give a `size`, or a tensor of means or of standard deviations.

    Args:
        mean, std: numbers, or tensors whose shapes broadcast to the result's.
        size: the shape, where both are numbers.
        generator: a stream of random numbers other than the default one.
        dtype, device: those of the result: by default float32, on the CPU.
        requires_grad: whether to record the ops on it, for `backward`.
        layout, pin_memory, out, names: as for `tensor`.

    The result is a new tensor. It fails if `std` is negative.

    >>> _ = torch.manual_seed(0)
    >>> torch.normal(10.0, 2.0, (2,))
    tensor([13.0820,  9.4131])
    """
    tensors = [value for value in (mean, std) if isinstance(value, Tensor)]
    if size is None and tensors:
        return _normal_around(mean, std, tensors, generator, options)
    layout = row_major(read_size("normal", size))
    mean, std = read_number("normal", "mean", mean), read_number("normal", "std", std)
    dtype, device = read_options("normal", options, dtypes.get_default_dtype())
    sampler = samplers.normal(dtype, layout, mean, std)
    return finish(draw(Tensor, sampler, layout, dtype, device, generator), options)


def _normal_around(
    mean: Operand,
    std: Operand,
    tensors: list[Tensor],
    generator: Generator | None,
    options: Options,
) -> Tensor:
    """`normal` where `tensors`, which are `mean` or `std` or both, give the shape."""
    for key in options.keys() - {"out"}:
        raise TypeError(f"normal() takes '{key}' only together with 'size'")
    if (out := options.get("out")) is not None:
        check_destination(out, *tensors)
    device = max(tensors, key=Tensor.dim)._device
    layout = row_major(broadcast(*[tensor._layout.shape for tensor in tensors]))
    dtype, device = read_options("normal", options, tensors[0]._dtype, device)
    shift = mean.detach() if isinstance(mean, Tensor) else read_number("normal", "mean", mean)
    if isinstance(std, Tensor):
        if not (std >= 0).all():
            raise RuntimeError("normal expects all elements of std >= 0.0")
        sampler = samplers.normal(dtype, layout)
    else:
        sampler = samplers.normal(dtype, layout, 0.0, read_number("normal", "std", std))
    result = draw(Tensor, sampler, layout, dtype, device, generator)
    if layout.numel:
        if isinstance(std, Tensor):
            result.mul_(std.detach())
        result.add_(shift)
    overload = isinstance(mean, Tensor) + 2 * isinstance(std, Tensor)
    return finish(record_draw(result, f"NormalBackward{overload}", *tensors), options)
