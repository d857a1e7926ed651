"""Convolutions, their transposes, and the windows that they are made of."""

from __future__ import annotations

import math

import numpy as np

from ..._core import dtypes
from ..._core.shape import Dims, Shape
from ..._dispatch import op
from ..._kernels.windows import Grid, overlap_add, windows
from ..._tensor import Tensor
from .._help import CONV, CONV_OPERANDS, CONV_TRANSPOSE, with_help
from .common import ArrayMap, linear_map, per_dim, require_float
from .convolution_driver import checked_grid, convolution, transposed_convolution

__all__ = [
    "conv1d", "conv2d", "conv3d", "conv_transpose1d", "conv_transpose2d", "conv_transpose3d",
    "fold", "unfold",
]  # fmt: skip


@op
@with_help(CONV_OPERANDS, CONV)
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Dims = 1,
    padding: Dims | str = 0,
    dilation: Dims = 1,
    groups: int = 1,
) -> Tensor:
    """Slide filters (out, in / groups, K) over sequences (N, in, L).

    >>> signal, difference = torch.tensor([[[1.0, 3.0, 6.0]]]), torch.tensor([[[-1.0, 1.0]]])
    >>> torch.nn.functional.conv1d(signal, difference)
    tensor([[[2., 3.]]])
    """
    return convolution(1, input, weight, bias, stride, padding, dilation, groups)


@op
@with_help(CONV_OPERANDS, CONV)
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Dims = 1,
    padding: Dims | str = 0,
    dilation: Dims = 1,
    groups: int = 1,
) -> Tensor:
    """Slide filters (out, in / groups, KH, KW) over images (N, in, H, W).

    >>> x, filters = torch.ones(1, 3, 9, 9), torch.ones(8, 3, 3, 3)
    >>> torch.nn.functional.conv2d(x, filters, stride=2).shape
    torch.Size([1, 8, 4, 4])
    """
    return convolution(2, input, weight, bias, stride, padding, dilation, groups)


@op
@with_help(CONV_OPERANDS, CONV)
def conv3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Dims = 1,
    padding: Dims | str = 0,
    dilation: Dims = 1,
    groups: int = 1,
) -> Tensor:
    """Slide filters (out, in / groups, KD, KH, KW) over volumes (N, in, D, H, W).

    >>> x, filters = torch.ones(1, 3, 9, 9, 9), torch.ones(8, 3, 3, 3, 3)
    >>> torch.nn.functional.conv3d(x, filters, stride=2).shape
    torch.Size([1, 8, 4, 4, 4])
    """
    return convolution(3, input, weight, bias, stride, padding, dilation, groups)


@op
@with_help(CONV_OPERANDS, CONV_TRANSPOSE)
def conv_transpose1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Dims = 1,
    padding: Dims = 0,
    output_padding: Dims = 0,
    groups: int = 1,
    dilation: Dims = 1,
) -> Tensor:
    """Stamp filters (in, out / groups, K) at each element of (N, in, L).

    >>> signal, stamp = torch.tensor([[[1.0, 10.0]]]), torch.tensor([[[1.0, 2.0, 3.0]]])
    >>> torch.nn.functional.conv_transpose1d(signal, stamp, stride=2)
    tensor([[[ 1.,  2., 13., 20., 30.]]])
    """
    settings = (stride, padding, output_padding, groups, dilation)
    return transposed_convolution(1, input, weight, bias, *settings)


@op
@with_help(CONV_OPERANDS, CONV_TRANSPOSE)
def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Dims = 1,
    padding: Dims = 0,
    output_padding: Dims = 0,
    groups: int = 1,
    dilation: Dims = 1,
) -> Tensor:
    """Stamp filters (in, out / groups, KH, KW) at each element of (N, in, H, W).

    >>> x, filters = torch.ones(1, 8, 4, 4), torch.ones(8, 3, 2, 2)
    >>> torch.nn.functional.conv_transpose2d(x, filters, stride=2).shape
    torch.Size([1, 3, 8, 8])
    """
    settings = (stride, padding, output_padding, groups, dilation)
    return transposed_convolution(2, input, weight, bias, *settings)


@op
@with_help(CONV_OPERANDS, CONV_TRANSPOSE)
def conv_transpose3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Dims = 1,
    padding: Dims = 0,
    output_padding: Dims = 0,
    groups: int = 1,
    dilation: Dims = 1,
) -> Tensor:
    """Stamp filters (in, out / groups, KD, KH, KW) at each element of (N, in, D, H, W).

    >>> x, filters = torch.ones(1, 8, 4, 4, 4), torch.ones(8, 3, 2, 2, 2)
    >>> torch.nn.functional.conv_transpose3d(x, filters, stride=2).shape
    torch.Size([1, 3, 8, 8, 8])
    """
    settings = (stride, padding, output_padding, groups, dilation)
    return transposed_convolution(3, input, weight, bias, *settings)


def _image_grid(image: Shape, kernel: Dims, dilation: Dims, padding: Dims, stride: Dims) -> Grid:
    kernel, stride = per_dim("kernel_size", kernel, 2), per_dim("stride", stride, 2)
    padding, dilation = per_dim("padding", padding, 2), per_dim("dilation", dilation, 2)
    return checked_grid(image, kernel, stride, padding, dilation)


def _unfold_and_fold(grid: Grid, batch: Shape, channels: int) -> tuple[ArrayMap, ArrayMap]:
    """The two as functions of arrays. Each is the other's transpose."""

    def to_columns(images: np.ndarray) -> np.ndarray:
        shape = (*batch, channels * math.prod(grid.kernel), math.prod(grid.output))
        return windows(images, grid).copy().reshape(shape)

    def to_images(columns: np.ndarray) -> np.ndarray:
        patches = columns.reshape(*batch, channels, *grid.kernel, *grid.output)
        return overlap_add(patches, grid).copy()

    return to_columns, to_images


@op
def unfold(
    input: Tensor, kernel_size: Dims, dilation: Dims = 1, padding: Dims = 0, stride: Dims = 1
) -> Tensor:
    """The windows of images (N, C, H, W) as columns: what `conv2d` multiplies its filters with.

    The settings are those of `conv2d`. The result is a copy, of shape (N, C * KH * KW, windows).

    >>> torch.nn.functional.unfold(torch.arange(3.0).view(1, 1, 1, 3), (1, 2))
    tensor([[[0., 1.],
             [1., 2.]]])
    """
    shape = input._shape
    if len(shape) not in (3, 4):
        raise RuntimeError(
            f"Expected 3D or 4D (batch mode) tensor for input, but got: {list(shape)}"
        )
    if input._dtype is not dtypes.bool_:
        require_float("im2col_out_cpu", input)
    grid = _image_grid(shape[-2:], kernel_size, dilation, padding, stride)
    return linear_map("Im2ColBackward0", input, *_unfold_and_fold(grid, shape[:-3], shape[-3]))


@op
def fold(
    input: Tensor,
    output_size: Dims,
    kernel_size: Dims,
    dilation: Dims = 1,
    padding: Dims = 0,
    stride: Dims = 1,
) -> Tensor:
    """Put `unfold`'s columns back, into images of `output_size`. Where windows overlap, they add.

    It fails unless the input has shape (N, C * KH * KW, windows) for these settings.

    >>> torch.nn.functional.fold(torch.ones(1, 2, 2), (1, 3), (1, 2))
    tensor([[[[1., 2., 1.]]]])
    """
    shape = input._shape
    if len(shape) not in (2, 3) or 0 in shape[-2:]:
        raise RuntimeError(
            "Expected 2D or 3D (batch mode) tensor for input with possibly 0 batch size and "
            f"non-zero dimensions for input, but got: {list(shape)}"
        )
    if input._dtype is not dtypes.bool_:
        require_float("col2im_out_cpu", input)
    size = per_dim("output_size", output_size, 2)
    if min(size) < 0:
        raise RuntimeError(f"output_size must not be negative, but got {size}")
    grid = _image_grid(size, kernel_size, dilation, padding, stride)
    channels, spare = divmod(shape[-2], math.prod(grid.kernel))
    if spare:
        raise RuntimeError(
            "Expected size of input's dimension 1 to be divisible by the product of kernel_size, "
            f"but got input.size(1)={shape[-2]} and kernel_size={grid.kernel}."
        )
    down, across = grid.output
    if shape[-1] != down * across:
        raise RuntimeError(
            f"Given output_size={size}, kernel_size={grid.kernel}, dilation={grid.dilation}, "
            f"padding={grid.padding}, stride={grid.stride}, expected size of input's dimension 2 "
            f"to match the calculated number of sliding blocks {down} * {across} = "
            f"{down * across}, but got input.size(2)={shape[-1]}."
        )
    to_columns, to_images = _unfold_and_fold(grid, shape[:-2], channels)
    return linear_map("Col2ImBackward0", input, to_images, to_columns)
