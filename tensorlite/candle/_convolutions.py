"""Convolutions and their transposes. The settings are single numbers, and none has a default."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from .._core.shape import Shape as Ints
from .._kernels.convolution import convolve, filter_gradient, image_gradient
from .._kernels.quiet import quietly
from .._kernels.windows import Grid, make_grid, transposed_grid
from .._tensor import Tensor as Core
from ._errors import Error, Panic, divided_by_zero, shape_mismatch
from ._graph import record, refuse_backward
from ._joining import cat
from ._operands import check_alike, core_of
from ._products import check_multipliable
from ._shape import of_rank, read_size

if TYPE_CHECKING:
    from ._tensor import Tensor

_Kernel = Callable[[np.ndarray, np.ndarray, Grid, int], np.ndarray]


@quietly
def _run(kernel: _Kernel, grid: Grid, first: Core, second: Core) -> Core:
    return Core._from_values(kernel(first._numbers, second._numbers, grid, 1), first._dtype)


def _convolved(op: str, grid: Grid, t: Tensor, kernel: Tensor) -> Tensor:
    images, filters = t._core, kernel._core
    check_alike(op, images, filters)
    check_multipliable(images)
    result = t._computed(_run(convolve, grid, images, filters))
    if t._step or kernel._step:
        record(
            result,
            (t, partial(_run, image_gradient, grid), filters),
            (kernel, partial(_run, filter_gradient, grid), images),
        )
    return result


def _spread(op: str, grid: Grid, t: Tensor, kernel: Tensor) -> Tensor:
    """The transposed convolution, which is the gradient of a convolution's input."""
    maps, filters = t._core, kernel._core
    check_alike(op, maps, filters)
    result = t._computed(_run(image_gradient, grid, maps, filters))
    if t._step or kernel._step:
        record(
            result,
            (t, partial(_run, convolve, grid), filters),
            (kernel, lambda grad, maps: _run(filter_gradient, grid, maps, grad), maps),
        )
        windows = make_grid(*grid[:-1]).output
        if grid.rank == 1:
            refuse_backward(result, "backward is not supported for conv-transpose1d")
        elif windows != grid.output:  # the output padding has made room for one more
            shape = maps._shape
            refuse_backward(result, shape_mismatch("add", shape, shape[:2] + windows))
    return result


def _by_groups(
    one_group: Callable[[Tensor, Tensor], Tensor], t: Tensor, kernel: Tensor, groups: int
) -> Tensor:
    if groups == 1:
        return one_group(t, kernel)
    if kernel.dim(0) % groups:
        raise Error(f"{kernel.dim(0)} output channels do not divide into {groups} groups")
    return cat(list(map(one_group, t.chunk(groups, 1), kernel.chunk(groups, 0))), 1)


def _read_settings(
    op: str, filters: Ints, stride: int, padding: int, dilation: int
) -> tuple[Ints, Ints, Ints, Ints]:
    """The kernel's size and the three settings, each with a number for every dim of the image."""
    rank = len(filters) - 2
    stride, padding, dilation = (read_size(op, value) for value in (stride, padding, dilation))
    if stride == 0:
        raise divided_by_zero()
    if 0 in filters:
        raise Error(f"{op}: the kernel is empty: its shape is {list(filters)}")
    return filters[2:], (stride,) * rank, (padding,) * rank, (dilation,) * rank


def _grid(op: str, shape: Ints, filters: Ints, stride: int, padding: int, dilation: int) -> Grid:
    grid = make_grid(shape[2:], *_read_settings(op, filters, stride, padding, dilation))
    if min(grid.output) <= 0:
        raise Error(
            f"{op}: a kernel of size {list(grid.kernel)} with dilation {dilation} does not fit in "
            f"an input of size {list(grid.image)} with padding {padding}"
        )
    return grid


def _transposed_grid(
    op: str, shape: Ints, filters: Ints, stride: int, padding: int, dilation: int, extra: int
) -> Grid:
    settings = _read_settings(op, filters, stride, padding, dilation)
    grid = transposed_grid(shape[2:], *settings, (read_size(op, extra),) * len(shape[2:]))
    if min(*grid.image, *grid.output) <= 0:
        raise Error(
            f"{op}: an input of size {list(grid.output)} leaves no output once a padding of "
            f"{padding} is taken off"
        )
    return grid


def _check_in_channels(shape: Ints, filters: Ints) -> None:
    if shape[1] != filters[0]:
        raise Error(f"in_channel mismatch between input ({shape[1]}) and kernel ({filters[0]})")


def conv1d(
    t: Tensor, kernel: Tensor, padding: int, stride: int, dilation: int, groups: int
) -> Tensor:
    """Slide a kernel of shape (out, in / groups, k) along a tensor of shape (batch, in, length).

    >>> Tensor = torch.candle.Tensor
    >>> Tensor.new([[[1., 2., 4.]]]).conv1d(Tensor.new([[[-1., 1.]]]), 0, 1, 1, 1).to_vec3()
    [[[1.0, 2.0]]]
    """
    op = "conv1d"
    filters, shape = of_rank(3, core_of(op, kernel)._shape), t.dims3()
    if shape[1] != filters[1] * read_size(op, groups):
        raise Error(
            "conv1d invalid args the number of in-channels on the input doesn't match the kernel "
            f"size: inp: {list(shape)}, k: {list(filters)}, pad: {padding}, stride: {stride}"
        )
    grid = _grid(op, shape, filters, stride, padding, dilation)
    return _by_groups(partial(_convolved, op, grid), t, kernel, groups)


def conv2d(
    t: Tensor, kernel: Tensor, padding: int, stride: int, dilation: int, groups: int
) -> Tensor:
    """Slide a kernel of shape (out, in / groups, kh, kw) over images: (batch, in, h, w)."""
    op = "conv2d"
    shape, filters = t.dims4(), of_rank(4, core_of(op, kernel)._shape)
    if shape[1] != filters[1] * read_size(op, groups):
        raise Error(
            f"in_channel mismatch between input ({shape[1]}, groups {groups}) "
            f"and kernel ({filters[1]})"
        )
    grid = _grid(op, shape, filters, stride, padding, dilation)
    return _by_groups(partial(_convolved, op, grid), t, kernel, groups)


def conv_transpose1d(
    t: Tensor,
    kernel: Tensor,
    padding: int,
    output_padding: int,
    stride: int,
    dilation: int,
    groups: int,
) -> Tensor:
    """The transpose of `conv1d`, for a kernel of shape (in, out / groups, k). No gradient."""
    op = "conv-transpose1d"
    filters, shape = of_rank(3, core_of(op, kernel)._shape), t.dims3()
    _check_in_channels(shape, filters)
    if read_size(op, groups) == 0:
        raise Panic("attempt to calculate the remainder with a divisor of zero")
    if shape[1] % groups:
        raise Error(f"in_channel {shape[1]} is not divisible by the number of groups")
    grid = _transposed_grid(op, shape, filters, stride, padding, dilation, output_padding)
    if (padding, output_padding, dilation) == (0, 0, 1) and kernel.is_contiguous():
        check_alike(op, t._core, kernel._core)
        check_multipliable(t._core)  # only then does Candle use its matmul
    return _by_groups(partial(_spread, op, grid), t, kernel, groups)


def conv_transpose2d(
    t: Tensor, kernel: Tensor, padding: int, output_padding: int, stride: int, dilation: int
) -> Tensor:
    """The transpose of `conv2d`, for a kernel of shape (in, out, kh, kw)."""
    op = "conv_transpose2d"
    shape, filters = t.dims4(), of_rank(4, core_of(op, kernel)._shape)
    _check_in_channels(shape, filters)
    grid = _transposed_grid(op, shape, filters, stride, padding, dilation, output_padding)
    return _spread(op, grid, t, kernel)
