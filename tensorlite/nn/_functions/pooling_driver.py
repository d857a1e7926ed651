"""What the pools share at every rank: their checks, and their gradients."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce
from operator import index

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.devices import move
from ..._core.layout import Layout, row_major
from ..._core.shape import Dims, Shape, as_ints
from ..._kernels import pooling as kernels
from ..._kernels.windows import Grid, make_grid, overlap_add, transposed_grid
from ..._tensor import Tensor
from .common import constant, image_layout, laid_out, linear_map, per_dim, require_float, shown_as

Pooled = Tensor | tuple[Tensor, Tensor]
OutputSize = int | Sequence[int | None]


def _grad_fn(pattern: str, rank: int) -> str:
    """PyTorch pools a sequence as an image of height 1, so its last step there is a `squeeze`."""
    return "SqueezeBackward1" if rank == 1 else f"{pattern.format(rank)}Backward0"


def _check_input(name: str, rank: int, input: Tensor) -> None:
    shape = input._shape
    if len(shape) not in (rank + 1, rank + 2) or 0 in shape[-rank - 1 :]:
        raise RuntimeError(
            f"{name}{rank}d: Expected {rank + 1}D or {rank + 2}D (batch mode) tensor with optional "
            f"0 dim batch size for input, but got:{list(shape)}"
        )


def _settings(
    rank: int, kernel: Dims, stride: Dims | None, padding: Dims, gaps: Dims
) -> tuple[Shape, Shape, Shape, Shape]:
    kernel = per_dim("kernel_size", kernel, rank)
    stride = per_dim("stride", kernel if stride is None else as_ints(stride) or kernel, rank)
    padding, gaps = per_dim("padding", padding, rank), per_dim("dilation", gaps, rank)
    if min(*kernel, *stride, *gaps) <= 0:
        raise RuntimeError(
            "kernel size, stride and dilation should be greater than zero, but got "
            f"{list(kernel)}, {list(stride)} and {list(gaps)}"
        )
    return kernel, stride, padding, gaps


def pooling_grid(
    name: str,
    rank: int,
    input: Tensor,
    kernel: Dims,
    stride: Dims | None,
    padding: Dims,
    gaps: Dims,
    ceil: bool,
) -> Grid:
    """Where a pool's windows lie, if its settings make sense and at least one window fits."""
    _check_input(name, rank, input)
    grid = make_grid(input._shape[-rank:], *_settings(rank, kernel, stride, padding, gaps), ceil)
    for size, pad, gap in zip(grid.kernel, grid.padding, grid.dilation, strict=True):
        if not 0 <= pad <= size // 2:
            raise RuntimeError(
                f"pad should be at most half of effective kernel size, but got pad={pad}, "
                f"kernel_size={size} and dilation={gap}"
            )
    if min(grid.output) <= 0:
        lead = (input._shape[-rank - 1], 1) if rank == 1 else (input._shape[-rank - 1],)
        before, after = ("x".join(map(str, lead + sizes)) for sizes in (grid.image, grid.output))
        raise RuntimeError(
            f"Given input size: ({before}). Calculated output size: ({after}). Output size is too "
            "small"
        )
    return grid


def _pooled_layout(input: Tensor, sizes: Shape) -> Layout:
    """As in PyTorch, the result keeps its channels last if the input has them so."""
    shape = (*input._shape[: -len(sizes)], *sizes)
    if len(sizes) == 1:
        return image_layout((*shape[:-1], 1, *sizes), input.unsqueeze(-2)).select(len(shape) - 1, 0)
    return image_layout(shape, input) if len(sizes) == 2 or len(shape) == 5 else row_major(shape)


def _as_batch(images: np.ndarray, grid: Grid) -> np.ndarray:
    return images if images.ndim == grid.rank + 2 else images[None]


def _sent_to(values: Tensor, positions: Tensor, sizes: Shape) -> Tensor:
    """Zeros whose last dims have `sizes`, with each value added at its flat position in those."""
    outer, rank = values._shape[: -len(sizes)], len(sizes)
    zeros = values.new_zeros(*outer, math.prod(sizes))
    return zeros.scatter_add_(-1, positions.flatten(-rank), values.flatten(-rank)).view(
        *outer, *sizes
    )


def _maxima(
    name: str, input: Tensor, sizes: Shape, found: tuple[np.ndarray, np.ndarray | None], both: bool
) -> Pooled:
    """A kernel's maxima and positions as tensors. A window's gradient goes to its winner."""
    layout, image = _pooled_layout(input, sizes), input._shape[-len(sizes) :]
    result = Tensor._from_values(found[0].reshape(layout.shape), input._dtype, layout)
    if found[1] is None:
        return result
    positions = Tensor._from_values(found[1].reshape(layout.shape), dtypes.int64, layout)
    if tracking(input):
        record(result, _grad_fn(name, len(sizes)), (input, _sent_to, positions, image))
    return (result, positions) if both else result


def max_pool(input: Tensor, grid: Grid, return_indices: bool) -> Pooled:
    """The maximum of each window."""
    if input._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("max_pool2d", input._dtype)
    locate = return_indices or tracking(input)
    found = kernels.window_maxima(_as_batch(input._numbers, grid), grid, locate)
    return _maxima("MaxPool{}DWithIndices", input, grid.output, found, return_indices)


def _window_areas(grid: Grid, include_padding: bool) -> np.ndarray:
    """How many elements each window averages. What hangs over the padding never counts."""
    lengths = []
    for size, kernel, stride, pad, _, count in zip(*grid, strict=True):
        starts = np.arange(count) * stride - pad
        margin = pad if include_padding else 0
        lengths.append(np.minimum(starts + kernel, size + margin) - np.maximum(starts, -margin))
    areas: np.ndarray = reduce(np.multiply.outer, lengths)
    return areas


def _finish_means(name: str, result: Tensor, input: Tensor, rank: int) -> Tensor:
    layout = _pooled_layout(input, result._shape[-rank:]) if rank < 3 else row_major(result._shape)
    return shown_as(_grad_fn(name, rank), laid_out(result, layout))


def avg_pool(input: Tensor, grid: Grid, include_padding: bool, divisor: int | None) -> Tensor:
    """The mean of each window."""
    if input._dtype is not dtypes.int64:
        require_float("avg_pool2d", input)
    if divisor == 0:
        raise RuntimeError("divisor must be not zero")
    areas = _window_areas(grid, include_padding) if divisor is None else np.array([index(divisor)])
    areas = move(areas.astype(input._dtype._computed), input._device)
    outer = input._shape[: -grid.rank]

    def average(images: np.ndarray) -> np.ndarray:
        means: np.ndarray = kernels.window_sums(_as_batch(images, grid), grid) / areas
        return means.reshape(*outer, *grid.output)

    def spread(grad: np.ndarray) -> np.ndarray:
        shares = (grad / areas).reshape(*outer, *[1] * grid.rank, *grid.output)
        patches = np.broadcast_to(shares, (*outer, *grid.kernel, *grid.output))
        return overlap_add(patches, grid).copy()

    result = linear_map(_grad_fn("AvgPool{}D", grid.rank), input, average, spread)
    return _finish_means("AvgPool{}D", result, input, grid.rank)


def _output_size(rank: int, input: Tensor, sizes: OutputSize) -> Shape:
    """The sizes asked for, where None means the input's own."""
    given = sizes if isinstance(sizes, Sequence) else (sizes,) * rank
    pairs = zip(given, input._shape[-rank:], strict=False)
    wanted = tuple(own if size is None else as_ints(size)[0] for size, own in pairs)
    if len(given) != rank or min(wanted) < 0:
        raise RuntimeError(
            f"output_size must be {rank} size(s) that are not negative, but got {sizes}"
        )
    return wanted


def adaptive_avg_pool(rank: int, input: Tensor, output_size: OutputSize) -> Tensor:
    """The means of windows that are sized to give `output_size`."""
    _check_input("adaptive_avg_pool", rank, input)
    sizes = _output_size(rank, input, output_size)
    if sizes == (1,) * rank:
        means = input.mean(tuple(range(-rank, 0)), keepdim=True)
        return shown_as("SqueezeBackward1", means) if rank == 1 else means
    require_float("adaptive_avg_pool2d", input)
    result = input
    for count in reversed(sizes):  # each dim takes its turn as the last
        positions, lengths = kernels.adaptive_windows(result.shape[-1], count)
        is_repeat = constant(np.arange(positions.shape[1]) >= lengths[:, None], input)
        sums = result[..., constant(positions, input)].masked_fill(is_repeat, 0).sum(-1)
        result = (sums / constant(lengths, input)).movedim(-1, -rank)
    return _finish_means("AdaptiveAvgPool{}D", result.clone(), input, rank)


def adaptive_max_pool(
    rank: int, input: Tensor, output_size: OutputSize, return_indices: bool
) -> Pooled:
    """The maxima of windows that are sized to give `output_size`."""
    _check_input("adaptive_max_pool", rank, input)
    require_float("adaptive_max_pool2d", input)
    sizes, image = _output_size(rank, input, output_size), input._shape[-rank:]
    pixels = input._numbers.reshape(*input._shape[:-rank], math.prod(image))
    members = move(kernels.adaptive_members(image, sizes), input._device)
    found = kernels.listed_maxima(pixels, members)
    return _maxima("AdaptiveMaxPool{}D", input, sizes, found, return_indices)


def _unpooled_size(grid: Grid, output_size: Sequence[int] | None) -> Shape:
    if output_size is None:
        return grid.image
    if len(output_size) not in (grid.rank, grid.rank + 2):
        raise ValueError(
            f"output_size should be a sequence containing {grid.rank} or {grid.rank + 2} elements, "
            f"but it has a length of '{len(output_size)}'"
        )
    sizes = as_ints(output_size)[-grid.rank :]
    for dim, (size, usual, step) in enumerate(zip(sizes, grid.image, grid.stride, strict=True)):
        if abs(size - usual) >= step:
            raise ValueError(
                f'invalid output_size "{sizes}" (dim {dim} must be between {usual - step} and '
                f"{usual + step})"
            )
    return sizes


def max_unpool(
    rank: int,
    input: Tensor,
    indices: Tensor,
    kernel: Dims,
    stride: Dims | None,
    padding: Dims,
    output_size: Sequence[int] | None,
) -> Tensor:
    """Zeros, with each element of `input` at its index."""
    _check_input("max_unpool", rank, input)
    settings = _settings(rank, kernel, stride, padding, 1)
    sizes = _unpooled_size(
        transposed_grid(input._shape[-rank:], *settings, (0,) * rank), output_size
    )
    if indices._dtype is not dtypes.int64:
        raise RuntimeError(
            f"elements in indices should be type int64 but got: {indices._dtype._label}"
        )
    if indices._shape != input._shape:
        raise RuntimeError(
            f"Expected shape of indices to be same as that of the input tensor "
            f"({list(input._shape)}) but got indices tensor with shape: {list(indices._shape)}"
        )
    require_float("max_unpool2d", input)
    outer, area = input._shape[:-rank], math.prod(sizes)
    if (is_invalid := (indices < 0) | (indices >= area)).any():
        invalid = indices[is_invalid]
        raise RuntimeError(
            f"Found an invalid max index: {int(invalid[0])} (output volumes are of size "
            f"{'x'.join(map(str, sizes))})"
        )
    flat = input.new_zeros(*outer, area).scatter(-1, indices.flatten(-rank), input.flatten(-rank))
    result = laid_out(flat.view(*outer, *sizes).clone(), _pooled_layout(input, sizes))
    return shown_as(_grad_fn("MaxUnpool{}D", rank), result)
