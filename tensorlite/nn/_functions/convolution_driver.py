"""What the convolutions share at every rank: their checks, and their gradients."""

from __future__ import annotations

from operator import index

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.shape import Dims, Shape
from ..._kernels.convolution import convolve, filter_gradient, image_gradient
from ..._kernels.normalization import totals
from ..._kernels.windows import Grid, make_grid, transposed_grid
from ..._ops.products.driver import c_type
from ..._tensor import Tensor
from .common import image_layout, per_dim, require_same_dtype, shown_as
from .padding import pad


class _Convolution:
    """A convolution and its two gradients. Each of the three has the other two as gradients."""

    def __init__(self, grid: Grid, groups: int) -> None:
        self.grid, self.groups = grid, groups

    def forward(self, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        shift = None if bias is None else bias._numbers
        maps = convolve(input._numbers, weight._numbers, self.grid, self.groups, shift)
        result = _finish(maps, input, weight)
        if tracking(input, weight, bias):
            record(
                result,
                "ConvolutionBackward0",
                (input, self.of_input, weight),
                (weight, self.of_weight, input),
                (bias, _channel_sums),
            )
        return result

    def of_input(self, grad: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        """The gradient of the input. With a bias, it is the transposed convolution."""
        images = image_gradient(grad._numbers, weight._numbers, self.grid, self.groups)
        if bias is not None:
            images += bias._numbers.reshape(-1, *[1] * self.grid.rank)
        result = _finish(images, grad, weight)
        if tracking(grad, weight, bias):
            record(
                result,
                "ConvolutionBackwardBackward0",
                (grad, self.forward, weight),
                (weight, lambda outer, grad: self.of_weight(grad, outer), grad),
                (bias, _channel_sums),
            )
        return result

    def of_weight(self, grad: Tensor, input: Tensor) -> Tensor:
        filters = filter_gradient(grad._numbers, input._numbers, self.grid, self.groups)
        result = _finish(filters, grad)
        if tracking(grad, input):
            record(
                result,
                "ConvolutionBackwardBackward0",
                (grad, lambda outer, input: self.forward(input, outer), input),
                (input, lambda outer, grad: self.of_input(grad, outer), grad),
            )
        return result


def _finish(values: np.ndarray, *sources: Tensor) -> Tensor:
    return Tensor._from_values(values, sources[0]._dtype, image_layout(values.shape, *sources))


def _channel_sums(grad: Tensor) -> Tensor:
    if tracking(grad):
        return grad.sum((0, *range(2, grad.ndim)))
    return Tensor._from_values(totals(grad.flatten(2)._numbers)[:, 0], grad._dtype)


def _check_shapes(
    input: Tensor, weight: Tensor, bias: Tensor | None, groups: int, is_transposed: bool
) -> None:
    shape, filters = list(input._shape), list(weight._shape)
    if len(filters) != len(shape):
        raise RuntimeError(
            f"Expected a {len(shape)}-dimensional weight for input of size {shape}, but got weight "
            f"of size {filters} instead"
        )
    if groups <= 0:
        raise RuntimeError("non-positive groups is not supported")
    if filters[0] % groups or not filters[0]:
        raise RuntimeError(
            f"Given groups={groups}, expected weight to be divisible by {groups} at dimension 0, "
            f"but got weight of size {filters} instead"
        )
    taken, made = filters[1] * groups, filters[0]
    if is_transposed:
        taken, made = made, taken
    if shape[1] != taken:
        given = "transposed=1" if is_transposed else f"groups={groups}"
        raise RuntimeError(
            f"Given {given}, weight of size {filters}, expected input{shape} to have {taken} "
            f"channels, but got {shape[1]} channels instead"
        )
    if bias is not None and bias._shape != (made,):
        given = "transposed=1, " if is_transposed else ""
        raise RuntimeError(
            f"Given {given}weight of size {filters}, expected bias to be 1-dimensional with {made} "
            f"elements, but got bias of size {list(bias._shape)} instead"
        )


def _check_dtypes(input: Tensor, weight: Tensor, bias: Tensor | None) -> None:
    if bias is not None and bias._dtype is not input._dtype:
        raise RuntimeError(
            f"Input type ({c_type(input._dtype)}) and bias type ({c_type(bias._dtype)}) should be "
            "the same"
        )
    require_same_dtype(input, weight)
    if input._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("slow_conv2d_cpu", input._dtype)


def _check_settings(kernel: Shape, stride: Shape, padding: Shape, gaps: Shape) -> None:
    if min(stride) <= 0:
        raise RuntimeError("non-positive stride is not supported")
    if min(padding) < 0:
        raise RuntimeError("negative padding is not supported")
    if min(gaps) <= 0 or min(kernel) <= 0:
        raise RuntimeError("kernel size and dilation should be greater than zero")


def checked_grid(image: Shape, kernel: Shape, stride: Shape, padding: Shape, gaps: Shape) -> Grid:
    """`make_grid`, if the settings make sense and at least one window fits."""
    _check_settings(kernel, stride, padding, gaps)
    grid = make_grid(image, kernel, stride, padding, gaps)
    if min(grid.output) <= 0:
        padded = " x ".join(str(n + 2 * p) for n, p in zip(image, padding, strict=True))
        reach = " x ".join(str((k - 1) * gap + 1) for k, gap in zip(kernel, gaps, strict=True))
        raise RuntimeError(
            f"Calculated padded input size per channel: ({padded}). Kernel size: ({reach}). "
            "Kernel size can't be greater than actual input size"
        )
    return grid


def same_padding(kernel: Shape, dilation: Shape) -> list[int]:
    """The argument of `pad` that makes a convolution keep its input's size."""
    needed = [(size - 1) * gap for size, gap in zip(kernel, dilation, strict=True)]
    return [side for total in reversed(needed) for side in (total // 2, total - total // 2)]


def _as_batch(name: str, rank: int, input: Tensor) -> Tensor:
    if len(input._shape) not in (rank + 1, rank + 2):
        raise RuntimeError(
            f"Expected {rank + 1}D (unbatched) or {rank + 2}D (batched) input to {name}{rank}d, "
            f"but got input of size: {list(input._shape)}"
        )
    return input if input.ndim == rank + 2 else input.unsqueeze(0)


def convolution(
    rank: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Dims,
    padding: Dims | str,
    dilation: Dims,
    groups: int,
) -> Tensor:
    """The body of `conv1d`, `conv2d` and `conv3d`."""
    batch, kernel = _as_batch("conv", rank, input), weight._shape[2:]
    _check_shapes(batch, weight, bias, index(groups), is_transposed=False)
    _check_dtypes(batch, weight, bias)
    stride, dilation = per_dim("stride", stride, rank), per_dim("dilation", dilation, rank)
    if isinstance(padding, str):
        if padding not in ("same", "valid"):
            raise RuntimeError(f"Invalid padding string: '{padding}'")
        if padding == "same":
            if max(stride) > 1:
                raise RuntimeError("padding='same' is not supported for strided convolutions")
            batch = pad(batch, same_padding(kernel, dilation))
        padding = 0
    padding = per_dim("padding", padding, rank)
    grid = checked_grid(batch._shape[2:], kernel, stride, padding, dilation)
    result = _Convolution(grid, index(groups)).forward(batch, weight, bias)
    return result if input.ndim == rank + 2 else result.squeeze(0)


def transposed_convolution(
    rank: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Dims,
    padding: Dims,
    output_padding: Dims,
    groups: int,
    dilation: Dims,
) -> Tensor:
    """The body of `conv_transpose1d` and the like: the gradient of a convolution's input."""
    batch = _as_batch("conv_transpose", rank, input)
    _check_shapes(batch, weight, bias, index(groups), is_transposed=True)
    _check_dtypes(batch, weight, bias)
    stride, dilation = per_dim("stride", stride, rank), per_dim("dilation", dilation, rank)
    settings = (weight._shape[2:], stride, per_dim("padding", padding, rank), dilation)
    extra = per_dim("output_padding", output_padding, rank)
    _check_settings(*settings)
    if min(extra) < 0:
        raise RuntimeError("negative output_padding is not supported")
    if any(more >= max(step, gap) for more, step, gap in zip(extra, stride, dilation, strict=True)):
        raise RuntimeError(
            "output padding must be smaller than either stride or dilation, but got "
            f"output_padding={list(extra)}, stride={list(stride)} and dilation={list(dilation)}"
        )
    grid = transposed_grid(batch._shape[2:], *settings, extra)
    if min(*grid.image, *grid.output) <= 0:
        before, after = (" x ".join(map(str, sizes)) for sizes in (grid.output, grid.image))
        raise RuntimeError(
            f"Given input size per channel: ({before}). Calculated output size per channel: "
            f"({after}). Output size is too small"
        )
    result = _Convolution(grid, index(groups)).of_input(batch, weight, bias)
    shown_as("ConvolutionBackward0", result)
    return result if input.ndim == rank + 2 else result.squeeze(0)
