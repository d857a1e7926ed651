"""The mean or the maximum of each window of a tensor of shape (batch, channels, h, w)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from .._core import dtypes
from .._core.shape import Shape as Ints
from .._kernels.pooling import window_maxima, window_sums
from .._kernels.quiet import quietly
from .._kernels.windows import Grid, make_grid, overlap_add, windows
from .._tensor import Tensor as Core
from ._errors import Error, divided_by_zero, needs_floats, wrong_type
from ._graph import record, refuse_backward
from ._operands import check_computable
from ._shape import read_shape

if TYPE_CHECKING:
    from ._tensor import Tensor

Size2 = int | tuple[int, int]


def _read_pair(op: str, size: Size2) -> Ints:
    sizes = read_shape(op, size if isinstance(size, (tuple, list)) else (size, size))
    if len(sizes) != 2:
        raise wrong_type(op, "an int or a pair of ints", size)
    return sizes


def _read_grid(op: str, t: Tensor, kernel_size: Size2, stride: Size2) -> Grid:
    kernel, steps = _read_pair(op, kernel_size), _read_pair(op, stride)
    _, _, height, width = t.dims4()
    if height < kernel[0] or width < kernel[1]:
        raise Error(f"kernel-size {kernel} is larger than the input size {height},{width}")
    if 0 in steps:
        raise divided_by_zero()
    if 0 in kernel:
        raise Error(f"{op}: a window of size {kernel} is empty")
    check_computable("map1", t._core._dtype)
    return make_grid((height, width), kernel, steps, (0, 0), (1, 1))


def _refuse_other_strides(name: str, result: Tensor, grid: Grid) -> None:
    if grid.kernel != grid.stride:
        refuse_backward(
            result,
            f"backward not supported for {name} if ksize {grid.kernel} != stride {grid.stride}",
        )


def avg_pool2d(t: Tensor, sz: Size2) -> Tensor:
    """The mean of each window of this size. The windows do not overlap.

    >>> torch.candle.Tensor.arange(0., 8.).reshape((1, 1, 2, 4)).avg_pool2d(2).flatten_all()
    Tensor[2.5, 4.5; f32]
    """
    return avg_pool2d_with_stride(t, sz, sz)


@quietly
def avg_pool2d_with_stride(t: Tensor, kernel_size: Size2, stride: Size2) -> Tensor:
    """`avg_pool2d` with windows `stride` apart. Only a stride of `kernel_size` has a gradient."""
    core, grid = t._core, _read_grid("avg_pool2d", t, kernel_size, stride)
    count = math.prod(grid.kernel)
    if count > 1 and not core._dtype.is_floating_point:
        raise needs_floats("avg_pool2d", "on integers Candle gives only zeros")
    sums = window_sums(core._numbers, grid)
    result = t._computed(Core._from_values(sums * (1 / count) if count > 1 else sums, core._dtype))
    if t._step:
        record(result, (t, _shared_evenly, grid))
        _refuse_other_strides("avgpool2d", result, grid)
    return result


def _shared_evenly(grad: Core, grid: Grid) -> Core:
    shares = (grad * (1 / math.prod(grid.kernel)))[:, :, None, None]
    patches = shares.expand(-1, -1, *grid.kernel, -1, -1)
    return Core._from_values(overlap_add(patches._numbers, grid).copy(), grad._dtype)


def max_pool2d(t: Tensor, sz: Size2) -> Tensor:
    """The largest element of each window of this size. The windows do not overlap."""
    return max_pool2d_with_stride(t, sz, sz)


@quietly
def max_pool2d_with_stride(t: Tensor, kernel_size: Size2, stride: Size2) -> Tensor:
    """`max_pool2d` with windows `stride` apart. Only a stride of `kernel_size` has a gradient."""
    core, grid = t._core, _read_grid("max_pool2d", t, kernel_size, stride)
    images, locate = core._numbers, t._step is not None
    if core._dtype.is_floating_point:  # a NaN wins in a window's first place, and loses elsewhere
        maxima, positions = window_maxima(np.fmax(images, -math.inf), grid, locate)
        maxima = np.maximum(maxima, windows(images, grid)[:, :, 0, 0])
    else:
        maxima, positions = window_maxima(images, grid, locate)
    result = t._computed(Core._from_values(maxima, core._dtype))
    if positions is not None:
        record(result, (t, _to_the_winners, core._new(positions, dtypes.int64), core._shape))
        _refuse_other_strides("maxpool2d", result, grid)
    return result


def _to_the_winners(grad: Core, positions: Core, shape: Ints) -> Core:
    pixels = grad.new_zeros(shape).flatten(2)
    return pixels.scatter_add(2, positions.flatten(2), grad.flatten(2)).reshape(shape)
