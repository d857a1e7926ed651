"""Pooling: the maximum or the mean of each window."""

from __future__ import annotations

from collections.abc import Sequence

from ..._core import errors
from ..._core.shape import Dims
from ..._dispatch import light_op, op
from ..._tensor import Tensor
from .._help import ADAPTIVE_POOL, AVG_POOL, MAX_POOL, MAX_UNPOOL, with_help
from . import pooling_driver as driver
from .pooling_driver import OutputSize, Pooled

__all__ = [
    "adaptive_avg_pool1d", "adaptive_avg_pool2d", "adaptive_avg_pool3d", "adaptive_max_pool1d",
    "adaptive_max_pool2d", "adaptive_max_pool3d", "avg_pool1d", "avg_pool2d", "avg_pool3d",
    "max_pool1d", "max_pool2d", "max_pool3d", "max_unpool1d", "max_unpool2d", "max_unpool3d",
]  # fmt: skip


@op
@with_help(MAX_POOL)
def max_pool1d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    dilation: Dims = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Pooled:
    """The maximum of each window of `input`, which is (N, C, L) or (C, L).

    >>> torch.nn.functional.max_pool1d(torch.tensor([[1.0, 5.0, 4.0, 2.0]]), 2)
    tensor([[5., 4.]])
    """
    grid = driver.pooling_grid(
        "max_pool", 1, input, kernel_size, stride, padding, dilation, ceil_mode
    )
    return driver.max_pool(input, grid, return_indices)


@op
@with_help(MAX_POOL)
def max_pool2d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    dilation: Dims = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Pooled:
    """The maximum of each window of `input`, which is (N, C, H, W) or (C, H, W).

    >>> torch.nn.functional.max_pool2d(torch.ones(1, 3, 8, 8), 2).shape
    torch.Size([1, 3, 4, 4])
    """
    if len(input._shape) not in (3, 4):
        raise RuntimeError("non-empty 3D or 4D (batch mode) tensor expected for input")
    grid = driver.pooling_grid(
        "max_pool", 2, input, kernel_size, stride, padding, dilation, ceil_mode
    )
    return driver.max_pool(input, grid, return_indices)


@op
@with_help(MAX_POOL)
def max_pool3d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    dilation: Dims = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Pooled:
    """The maximum of each window of `input`, which is (N, C, D, H, W) or (C, D, H, W).

    >>> torch.nn.functional.max_pool3d(torch.ones(1, 3, 8, 8, 8), 2).shape
    torch.Size([1, 3, 4, 4, 4])
    """
    if len(input._shape) not in (4, 5):
        raise RuntimeError("non-empty 4D or 5D (batch mode) tensor expected for input")
    grid = driver.pooling_grid(
        "max_pool", 3, input, kernel_size, stride, padding, dilation, ceil_mode
    )
    return driver.max_pool(input, grid, return_indices)


@op
@with_help(AVG_POOL)
def avg_pool1d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window of `input`, which is (N, C, L) or (C, L).

    >>> torch.nn.functional.avg_pool1d(torch.tensor([[1.0, 5.0, 4.0, 2.0]]), 2)
    tensor([[3., 3.]])
    """
    grid = driver.pooling_grid("avg_pool", 1, input, kernel_size, stride, padding, 1, ceil_mode)
    return driver.avg_pool(input, grid, count_include_pad, None)


@op
@with_help(AVG_POOL)
def avg_pool2d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of `input`, which is (N, C, H, W) or (C, H, W).

    >>> torch.nn.functional.avg_pool2d(torch.ones(1, 3, 8, 8), 2).shape
    torch.Size([1, 3, 4, 4])
    """
    if len(input._shape) < 3:
        raise errors.dim_out_of_range(-3, input.ndim or 1)
    grid = driver.pooling_grid("avg_pool", 2, input, kernel_size, stride, padding, 1, ceil_mode)
    return driver.avg_pool(input, grid, count_include_pad, divisor_override)


@op
@with_help(AVG_POOL)
def avg_pool3d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of `input`, which is (N, C, D, H, W) or (C, D, H, W).

    >>> torch.nn.functional.avg_pool3d(torch.ones(1, 3, 8, 8, 8), 2).shape
    torch.Size([1, 3, 4, 4, 4])
    """
    grid = driver.pooling_grid("avg_pool", 3, input, kernel_size, stride, padding, 1, ceil_mode)
    return driver.avg_pool(input, grid, count_include_pad, divisor_override)


@op
@with_help(ADAPTIVE_POOL)
def adaptive_avg_pool1d(input: Tensor, output_size: OutputSize) -> Tensor:
    """Shrink `input`, which is (N, C, L) or (C, L), to a given size by taking means.

    >>> torch.nn.functional.adaptive_avg_pool1d(torch.tensor([[1.0, 5.0, 4.0, 2.0]]), 2)
    tensor([[3., 3.]])
    """
    return driver.adaptive_avg_pool(1, input, output_size)


@op
@with_help(ADAPTIVE_POOL)
def adaptive_avg_pool2d(input: Tensor, output_size: OutputSize) -> Tensor:
    """Shrink `input`, which is (N, C, H, W) or (C, H, W), to a given size by taking means.

    >>> torch.nn.functional.adaptive_avg_pool2d(torch.ones(1, 3, 8, 8), 3).shape
    torch.Size([1, 3, 3, 3])
    """
    return driver.adaptive_avg_pool(2, input, output_size)


@op
@with_help(ADAPTIVE_POOL)
def adaptive_avg_pool3d(input: Tensor, output_size: OutputSize) -> Tensor:
    """Shrink `input`, which is (N, C, D, H, W) or (C, D, H, W), to a given size by taking means.

    >>> torch.nn.functional.adaptive_avg_pool3d(torch.ones(1, 3, 8, 8, 8), 3).shape
    torch.Size([1, 3, 3, 3, 3])
    """
    return driver.adaptive_avg_pool(3, input, output_size)


@op
@with_help(ADAPTIVE_POOL)
def adaptive_max_pool1d(
    input: Tensor, output_size: OutputSize, return_indices: bool = False
) -> Pooled:
    """Shrink `input`, which is (N, C, L) or (C, L), to a given size by taking maxima.

    >>> torch.nn.functional.adaptive_max_pool1d(torch.tensor([[1.0, 5.0, 4.0, 2.0]]), 2)
    tensor([[5., 4.]])
    """
    return driver.adaptive_max_pool(1, input, output_size, return_indices)


@op
@with_help(ADAPTIVE_POOL)
def adaptive_max_pool2d(
    input: Tensor, output_size: OutputSize, return_indices: bool = False
) -> Pooled:
    """Shrink `input`, which is (N, C, H, W) or (C, H, W), to a given size by taking maxima.

    >>> torch.nn.functional.adaptive_max_pool2d(torch.ones(1, 3, 8, 8), 3).shape
    torch.Size([1, 3, 3, 3])
    """
    return driver.adaptive_max_pool(2, input, output_size, return_indices)


@op
@with_help(ADAPTIVE_POOL)
def adaptive_max_pool3d(
    input: Tensor, output_size: OutputSize, return_indices: bool = False
) -> Pooled:
    """Shrink `input`, which is (N, C, D, H, W) or (C, D, H, W), to a given size by taking maxima.

    >>> torch.nn.functional.adaptive_max_pool3d(torch.ones(1, 3, 8, 8, 8), 3).shape
    torch.Size([1, 3, 3, 3, 3])
    """
    return driver.adaptive_max_pool(3, input, output_size, return_indices)


@light_op
@with_help(MAX_UNPOOL)
def max_unpool1d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Put the maxima of `max_pool1d` back where they were, with zeros between them.

    >>> torch.nn.functional.max_unpool1d(torch.tensor([[5.0, 4.0]]), torch.tensor([[1, 2]]), 2)
    tensor([[0., 5., 4., 0.]])
    """
    return driver.max_unpool(1, input, indices, kernel_size, stride, padding, output_size)


@light_op
@with_help(MAX_UNPOOL)
def max_unpool2d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Put the maxima of `max_pool2d` back where they were, with zeros between them.

    >>> maxima, indices = max_pool2d(torch.ones(1, 3, 8, 8), 2, return_indices=True)
    >>> torch.nn.functional.max_unpool2d(maxima, indices, 2).shape
    torch.Size([1, 3, 8, 8])
    """
    return driver.max_unpool(2, input, indices, kernel_size, stride, padding, output_size)


@light_op
@with_help(MAX_UNPOOL)
def max_unpool3d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    """Put the maxima of `max_pool3d` back where they were, with zeros between them.

    >>> maxima, indices = max_pool3d(torch.ones(1, 3, 8, 8, 8), 2, return_indices=True)
    >>> torch.nn.functional.max_unpool3d(maxima, indices, 2).shape
    torch.Size([1, 3, 8, 8, 8])
    """
    return driver.max_unpool(3, input, indices, kernel_size, stride, padding, output_size)
