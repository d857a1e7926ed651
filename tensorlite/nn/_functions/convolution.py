"""Convolution. One dimension is two, with a height of 1."""

from __future__ import annotations

from operator import index

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.shape import Dims, Shape
from ..._dispatch import op
from ..._kernels.convolution import convolve, filter_gradient, image_gradient
from ..._kernels.normalization import totals
from ..._kernels.windows import Grid, overlap_add, windows
from ..._ops.products.driver import c_type
from ..._tensor import Tensor
from .common import image_layout, linear_map, per_dim, require_float
from .padding import pad

__all__ = ["conv1d", "conv2d", "unfold"]


def make_grid(
    image: Shape, kernel: Shape, stride: Shape, padding: Shape, dilation: Shape, ceil: bool = False
) -> Grid:
    """Place as many windows as fit. With `ceil`, the last may hang over the far edge."""
    output = []
    for size, width, step, border, gap in zip(
        image, kernel, stride, padding, dilation, strict=True
    ):
        room = size + 2 * border - (width - 1) * gap - 1
        count = (room + (step - 1 if ceil else 0)) // step + 1
        starts_in_border = ceil and (count - 1) * step >= size + border
        output.append(count - starts_in_border)
    if len(image) == 1:
        return Grid(
            (1, *image), (1, *kernel), (1, *stride), (0, *padding), (1, *dilation), (1, *output)
        )
    return Grid(image, kernel, stride, padding, dilation, tuple(output))


class _Convolution:
    """A convolution and its two gradients. Each of the three has the other two as gradients."""

    def __init__(self, grid: Grid, groups: int, rank: int) -> None:
        self.grid, self.groups, self.rank = grid, groups, rank

    def planes(self, tensor: Tensor) -> np.ndarray:
        return tensor._numbers if self.rank == 2 else tensor._numbers[:, :, None]

    def finish(self, planes: np.ndarray, *sources: Tensor) -> Tensor:
        values = planes if self.rank == 2 else planes[:, :, 0]
        return Tensor._from_values(values, sources[0]._dtype, image_layout(values.shape, *sources))

    def forward(self, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        images, filters = self.planes(input), self.planes(weight)
        shift = None if bias is None else bias._numbers
        maps = convolve(images, filters, self.grid, self.groups, shift)
        result = self.finish(maps, input, weight)
        if tracking(input, weight, bias):
            record(
                result,
                "ConvolutionBackward0",
                (input, self.of_input, weight),
                (weight, self.of_weight, input),
                (bias, _channel_sums),
            )
        return result

    def of_input(self, grad: Tensor, weight: Tensor) -> Tensor:
        images = image_gradient(self.planes(grad), self.planes(weight), self.grid, self.groups)
        result = self.finish(images, grad)
        if tracking(grad, weight):
            record(
                result,
                "ConvolutionBackwardBackward0",
                (grad, self.forward, weight),
                (weight, lambda outer, grad: self.of_weight(grad, outer), grad),
            )
        return result

    def of_weight(self, grad: Tensor, input: Tensor) -> Tensor:
        filters = filter_gradient(self.planes(grad), self.planes(input), self.grid, self.groups)
        result = self.finish(filters, grad)
        if tracking(grad, input):
            record(
                result,
                "ConvolutionBackwardBackward0",
                (grad, lambda outer, input: self.forward(input, outer), input),
                (input, lambda outer, grad: self.of_input(grad, outer), grad),
            )
        return result


def _channel_sums(grad: Tensor) -> Tensor:
    if tracking(grad):
        return grad.sum((0, *range(2, grad.ndim)))
    return Tensor._from_values(totals(grad.flatten(2)._numbers)[:, 0], grad._dtype)


def _check_operands(input: Tensor, weight: Tensor, bias: Tensor | None, groups: int) -> None:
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
    if shape[1] != filters[1] * groups:
        raise RuntimeError(
            f"Given groups={groups}, weight of size {filters}, expected input{shape} to have "
            f"{filters[1] * groups} channels, but got {shape[1]} channels instead"
        )
    if bias is not None and list(bias._shape) != filters[:1]:
        raise RuntimeError(
            f"Given weight of size {filters}, expected bias to be 1-dimensional with {filters[0]} "
            f"elements, but got bias of size {list(bias._shape)} instead"
        )
    if bias is not None and bias._dtype is not input._dtype:
        raise RuntimeError(
            f"Input type ({c_type(input._dtype)}) and bias type ({c_type(bias._dtype)}) should be "
            "the same"
        )
    if weight._dtype is not input._dtype:
        raise RuntimeError(
            f"expected scalar type {input._dtype._label} but found {weight._dtype._label}"
        )
    if input._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("slow_conv2d_cpu", input._dtype)


def _checked_grid(image: Shape, kernel: Shape, stride: Shape, padding: Shape, gaps: Shape) -> Grid:
    if min(stride) <= 0:
        raise RuntimeError("non-positive stride is not supported")
    if min(padding) < 0:
        raise RuntimeError("negative padding is not supported")
    if min(gaps) <= 0 or min(kernel) <= 0:
        raise RuntimeError("kernel size and dilation should be greater than zero")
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


def _convolve(
    rank: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Dims,
    padding: Dims | str,
    dilation: Dims,
    groups: int,
) -> Tensor:
    if len(input._shape) == rank + 1:
        batch = input.unsqueeze(0)
        return _convolve(rank, batch, weight, bias, stride, padding, dilation, groups).squeeze(0)
    if input.ndim != rank + 2:
        raise RuntimeError(
            f"Expected {rank + 1}D (unbatched) or {rank + 2}D (batched) input to conv{rank}d, but "
            f"got input of size: {list(input._shape)}"
        )
    _check_operands(input, weight, bias, index(groups))
    stride, dilation = per_dim("stride", stride, rank), per_dim("dilation", dilation, rank)
    kernel = weight._shape[2:]
    if isinstance(padding, str):
        if padding not in ("same", "valid"):
            raise RuntimeError(f"Invalid padding string: '{padding}'")
        if padding == "same":
            if max(stride) > 1:
                raise RuntimeError("padding='same' is not supported for strided convolutions")
            input = pad(input, same_padding(kernel, dilation))
        padding = 0
    grid = _checked_grid(
        input._shape[2:], kernel, stride, per_dim("padding", padding, rank), dilation
    )
    return _Convolution(grid, index(groups), rank).forward(input, weight, bias)


@op
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Dims = 1,
    padding: Dims | str = 0,
    dilation: Dims = 1,
    groups: int = 1,
) -> Tensor:
    """Slide filters of shape (out, in / groups, K) along sequences of shape (N, in, L).

    >>> signal, difference = torch.tensor([[[1.0, 3.0, 6.0]]]), torch.tensor([[[-1.0, 1.0]]])
    >>> torch.nn.functional.conv1d(signal, difference)
    tensor([[[2., 3.]]])
    """
    return _convolve(1, input, weight, bias, stride, padding, dilation, groups)


@op
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Dims = 1,
    padding: Dims | str = 0,
    dilation: Dims = 1,
    groups: int = 1,
) -> Tensor:
    """Slide filters of shape (out, in / groups, KH, KW) over images of shape (N, in, H, W)."""
    return _convolve(2, input, weight, bias, stride, padding, dilation, groups)


@op
def unfold(
    input: Tensor, kernel_size: Dims, dilation: Dims = 1, padding: Dims = 0, stride: Dims = 1
) -> Tensor:
    """The windows of images (N, C, H, W) as columns: what `conv2d` multiplies its filters with."""
    if len(input._shape) not in (3, 4):
        raise RuntimeError(
            f"Expected 3D or 4D (batch mode) tensor for input, but got: {list(input._shape)}"
        )
    if input._dtype is not dtypes.bool_:
        require_float("im2col_out_cpu", input)
    grid = _checked_grid(
        input._shape[-2:],
        per_dim("kernel_size", kernel_size, 2),
        per_dim("stride", stride, 2),
        per_dim("padding", padding, 2),
        per_dim("dilation", dilation, 2),
    )
    *batch, channels, _, _ = input._shape
    shape = (*batch, channels * grid.kernel[0] * grid.kernel[1], grid.output[0] * grid.output[1])
    return linear_map(
        "Im2ColBackward0",
        input,
        lambda images: windows(images, grid).copy().reshape(shape),
        lambda grad: overlap_add(
            grad.reshape(*batch, channels, *grid.kernel, *grid.output), grid
        ).copy(),
    )
