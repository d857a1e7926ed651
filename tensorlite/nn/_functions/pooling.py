"""Pooling: the maximum or the mean of each window. One dimension is two, with a height of 1."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.devices import move
from ..._core.shape import Dims, Shape, as_ints
from ..._dispatch import op
from ..._kernels.pooling import adaptive_windows, listed_maxima, window_maxima, window_sums
from ..._kernels.windows import Grid, overlap_add
from ..._tensor import Tensor
from .common import constant, image_layout, laid_out, linear_map, per_dim, require_float, shown_as
from .convolution import make_grid

__all__ = [
    "adaptive_avg_pool1d", "adaptive_avg_pool2d", "adaptive_max_pool1d", "adaptive_max_pool2d",
    "avg_pool1d", "avg_pool2d", "max_pool1d", "max_pool2d",
]  # fmt: skip

Pooled = Tensor | tuple[Tensor, Tensor]


def _check_input(name: str, input: Tensor, rank: int) -> None:
    shape = input._shape
    if len(shape) not in (rank + 1, rank + 2) or 0 in shape[-rank - 1 :]:
        raise RuntimeError(
            f"{name}: Expected {rank + 1}D or {rank + 2}D (batch mode) tensor with optional 0 dim "
            f"batch size for input, but got:{list(shape)}"
        )


def _grid(
    input: Tensor,
    rank: int,
    kernel: Dims,
    stride: Dims | None,
    padding: Dims,
    gaps: Dims,
    ceil: bool,
) -> Grid:
    kernel = per_dim("kernel_size", kernel, rank)
    stride = per_dim("stride", kernel if stride is None else as_ints(stride) or kernel, rank)
    padding, gaps = per_dim("padding", padding, rank), per_dim("dilation", gaps, rank)
    if min(*kernel, *stride, *gaps) <= 0:
        raise RuntimeError(
            "kernel size, stride and dilation should be greater than zero, but got "
            f"{list(kernel)}, {list(stride)} and {list(gaps)}"
        )
    for size, pad, gap in zip(kernel, padding, gaps, strict=True):
        if not 0 <= pad <= size // 2:
            raise RuntimeError(
                f"pad should be at most half of effective kernel size, but got pad={pad}, "
                f"kernel_size={size} and dilation={gap}"
            )
    grid = make_grid(input._shape[-rank:], kernel, stride, padding, gaps, ceil)
    if min(grid.output) <= 0:
        channels = input._shape[-rank - 1]
        raise RuntimeError(
            "Given input size: ({0}x{1}x{2}). Calculated output size: ({0}x{3}x{4}). Output size "
            "is too small".format(channels, *grid.image, *grid.output)
        )
    return grid


def _as_batch(images: np.ndarray) -> np.ndarray:
    return images if images.ndim == 4 else images[None]


def _flattened(pooled: Pooled) -> Pooled:
    """A result without the height of 1 that its input was given."""
    if isinstance(pooled, Tensor):
        return pooled.squeeze(-2)
    return pooled[0].squeeze(-2), pooled[1].squeeze(-2)


def _record_maxima(result: Tensor, name: str, input: Tensor, positions: Tensor) -> None:
    """Each window's gradient goes to the element that won it."""
    shape = input._shape

    def rule(grad: Tensor, positions: Tensor) -> Tensor:
        zeros = grad.new_zeros(*shape[:-2], shape[-2] * shape[-1])
        return zeros.scatter_add_(-1, positions.flatten(-2), grad.flatten(-2)).view(shape)

    record(result, name, (input, rule, positions))


def _max_pool(input: Tensor, grid: Grid, return_indices: bool) -> Pooled:
    if input._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("max_pool2d", input._dtype)
    shape, is_tracked = (*input._shape[:-2], *grid.output), tracking(input)
    layout = image_layout(shape, input)
    maxima, found = window_maxima(_as_batch(input._numbers), grid, is_tracked or return_indices)
    result = Tensor._from_values(maxima.reshape(shape), input._dtype, layout)
    if found is None:
        return result
    positions = Tensor._from_values(found.reshape(shape), dtypes.int64, layout)
    if is_tracked:
        _record_maxima(result, "MaxPool2DWithIndicesBackward0", input, positions)
    return (result, positions) if return_indices else result


@op
def max_pool1d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    dilation: Dims = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Pooled:
    """The maximum of each window along the last dim. The stride defaults to the window's size.

    >>> torch.nn.functional.max_pool1d(torch.tensor([[1.0, 5.0, 4.0, 2.0]]), 2)
    tensor([[5., 4.]])
    """
    _check_input("max_pool1d", input, 1)
    grid = _grid(input, 1, kernel_size, stride, padding, dilation, ceil_mode)
    return _flattened(_max_pool(input.unsqueeze(-2), grid, return_indices))


@op
def max_pool2d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    dilation: Dims = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Pooled:
    """The maximum of each window of the last two dims. Indices count through a flattened image."""
    if len(input._shape) not in (3, 4):
        raise RuntimeError("non-empty 3D or 4D (batch mode) tensor expected for input")
    _check_input("max_pool2d", input, 2)
    grid = _grid(input, 2, kernel_size, stride, padding, dilation, ceil_mode)
    return _max_pool(input, grid, return_indices)


def _window_areas(grid: Grid, include_padding: bool) -> np.ndarray:
    """How many elements each window averages. What hangs over the padding never counts."""
    lengths = []
    for size, kernel, stride, pad, _, count in zip(*grid, strict=True):
        starts = np.arange(count) * stride - pad
        margin = pad if include_padding else 0
        lengths.append(np.minimum(starts + kernel, size + margin) - np.maximum(starts, -margin))
    areas: np.ndarray = np.outer(*lengths)
    return areas


def _avg_pool(input: Tensor, grid: Grid, include_padding: bool, divisor: int | None) -> Tensor:
    if input._dtype is not dtypes.int64:
        require_float("avg_pool2d", input)
    if divisor == 0:
        raise RuntimeError("divisor must be not zero")
    areas = (
        _window_areas(grid, include_padding) if divisor is None else np.array([[index(divisor)]])
    )
    areas = move(areas.astype(input._dtype._computed), input._device)
    *outer, _, _ = input._shape

    def average(images: np.ndarray) -> np.ndarray:
        means: np.ndarray = window_sums(_as_batch(images), grid) / areas
        return means.reshape(*outer, *grid.output)

    def spread(grad: np.ndarray) -> np.ndarray:
        shares = (grad / areas)[..., None, None, :, :]
        return overlap_add(
            np.broadcast_to(shares, (*outer, *grid.kernel, *grid.output)), grid
        ).copy()

    result = linear_map("AvgPool2DBackward0", input, average, spread)
    return laid_out(result, image_layout(result._shape, input))


@op
def avg_pool1d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window along the last dim."""
    _check_input("avg_pool1d", input, 1)
    grid = _grid(input, 1, kernel_size, stride, padding, 1, ceil_mode)
    return _avg_pool(input.unsqueeze(-2), grid, count_include_pad, None).squeeze(-2)


@op
def avg_pool2d(
    input: Tensor,
    kernel_size: Dims,
    stride: Dims | None = None,
    padding: Dims = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of the last two dims."""
    if len(input._shape) < 3:
        raise errors.dim_out_of_range(-3, input.ndim or 1)
    _check_input("avg_pool2d", input, 2)
    grid = _grid(input, 2, kernel_size, stride, padding, 1, ceil_mode)
    return _avg_pool(input, grid, count_include_pad, divisor_override)


def _output_size(input: Tensor, sizes: int | Sequence[int | None]) -> Shape:
    """The height and width asked for, where None means the input's own."""
    given = sizes if isinstance(sizes, Sequence) else (sizes, sizes)
    if len(given) != 2 or any(size is not None and size < 0 for size in given):
        raise RuntimeError(f"output_size must be 2 sizes that are not negative, but got {sizes}")
    pairs = zip(given, input._shape[-2:], strict=True)
    return tuple(own if size is None else index(size) for size, own in pairs)


@op
def adaptive_avg_pool2d(input: Tensor, output_size: int | Sequence[int | None]) -> Tensor:
    """The means of windows that are sized to give `output_size`."""
    _check_input("adaptive_avg_pool2d", input, 2)
    sizes = _output_size(input, output_size)
    if sizes == (1, 1):
        return input.mean((-1, -2), keepdim=True)
    require_float("adaptive_avg_pool2d", input)
    result = input
    for count in reversed(sizes):  # the width, then the height, each as the last dim
        positions, lengths = adaptive_windows(result.shape[-1], count)
        is_repeat = constant(np.arange(positions.shape[1]) >= lengths[:, None], input)
        sums = result[..., constant(positions, input)].masked_fill(is_repeat, 0).sum(-1)
        result = (sums / constant(lengths, input)).mT
    result = laid_out(result.clone(), image_layout(result._shape, input))
    return shown_as("AdaptiveAvgPool2DBackward0", result)


@op
def adaptive_avg_pool1d(input: Tensor, output_size: Dims) -> Tensor:
    """`adaptive_avg_pool2d` along the last dim alone."""
    _check_input("adaptive_avg_pool1d", input, 1)
    sizes = (1, *per_dim("output_size", output_size, 1))
    return adaptive_avg_pool2d(input.unsqueeze(-2), sizes).squeeze(-2)


@op
def adaptive_max_pool2d(
    input: Tensor, output_size: int | Sequence[int | None], return_indices: bool = False
) -> Pooled:
    """The maxima of windows that are sized to give `output_size`."""
    _check_input("adaptive_max_pool2d", input, 2)
    require_float("adaptive_max_pool2d", input)
    sizes, (*outer, height, width) = _output_size(input, output_size), input._shape
    (rows, _), (columns, _) = map(adaptive_windows, (height, width), sizes)
    members = rows[:, None, :, None] * width + columns[None, :, None, :]
    members = members.reshape(sizes[0] * sizes[1], rows.shape[1] * columns.shape[1])
    pixels = input._numbers.reshape(*outer, height * width)
    maxima, found = listed_maxima(pixels, move(members, input._device))
    layout = image_layout((*outer, *sizes), input)
    result = Tensor._from_values(maxima.reshape(layout.shape), input._dtype, layout)
    positions = Tensor._from_values(found.reshape(layout.shape), dtypes.int64, layout)
    if tracking(input):
        _record_maxima(result, "AdaptiveMaxPool2DBackward0", input, positions)
    return (result, positions) if return_indices else result


@op
def adaptive_max_pool1d(input: Tensor, output_size: Dims, return_indices: bool = False) -> Pooled:
    """`adaptive_max_pool2d` along the last dim alone."""
    _check_input("adaptive_max_pool1d", input, 1)
    sizes = (1, *per_dim("output_size", output_size, 1))
    return _flattened(adaptive_max_pool2d(input.unsqueeze(-2), sizes, return_indices))
