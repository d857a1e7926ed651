"""Sums, means and products."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import errors
from ..._core.dtypes import DType, as_dtype
from ..._core.layout import remembered
from ..._core.shape import Dims, Shape, spread_ints
from ..._dispatch import light_op, op
from ..._kernels.blocks import Kernel
from ..._kernels.last_bits.sum_order import follows_pytorch, plan_sum
from ..._kernels.quiet import quiet
from ..._kernels.sums import SHORT, SMALL, total
from ..writes import deliver
from .axis_keyword import takes_axis
from .driver import EVERY_DIM, Reduction, accumulation_input, over_dims, over_one_dim

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["mean", "nanmean", "nansum", "prod", "sum"]

_plain_sum: Kernel = np.add.reduce


def _add_up(input: Tensor, over: Reduction) -> np.ndarray:
    """The sum, in the result's shape and in a dtype that is wide enough."""
    array, dtype = input._array, input._dtype
    if follows_pytorch(array):
        return plan_sum(array.shape, array.strides, array.itemsize, over.axis, over.keepdim)(array)
    if over.count <= SHORT and array.size <= SMALL and dtype._codec is None:
        wide = None if dtype.is_floating_point else np.int64
        return _plain_sum(array, over.axis, wide, None, over.keepdim)
    return over.fold(total, input).reshape(over.result_shape)


def _total(input: Tensor, over: Reduction, dtype: DType, divisor: int | None = None) -> Tensor:
    values = _add_up(input, over)
    return input._from_values(values if divisor is None else values / divisor, dtype)


@takes_axis
@light_op
def sum(
    input: Tensor,
    dim: Dims | None = EVERY_DIM,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The sum over `dim`, or over everything. Integers and bools add up in int64.

    Args:
        input: the tensor.
        dim: the dim or tuple of dims to reduce, also called `axis`. By default, all.
        keepdim: keep them with size 1, so that the result broadcasts with `input`.
        dtype: cast to this first.
        out: a tensor to write the result into.

    The result is a new tensor without those dims: shape (2, 3) gives (3,) with `dim=0`. It fails if
    a dim is out of range.

    >>> torch.tensor([[1, 2], [3, 4]]).sum(0)
    tensor([4, 6])
    """
    over = over_dims(input, dim, keepdim)
    input, dtype = accumulation_input(input, dtype, out)
    result = quiet().run(_total, input, over, dtype)
    if tracking(input):
        name = "SumBackward0" if dim is EVERY_DIM else "SumBackward1"
        record(result, name, (input, over.spread))
    return result if out is None else deliver(result, out)


@op
def sum_to_size(input: Tensor, *sizes: Dims, size: Dims | None = None) -> Tensor:
    """Undo broadcasting: sum over the dims that this size would be stretched along.

    >>> torch.ones(2, 3).sum_to_size(2, 1)
    tensor([[3.],
            [3.]])
    """
    wanted = spread_ints("sum_to_size", sizes, size)
    over = _undoing_broadcast(wanted, input._shape)
    if not wanted:
        return sum(input)
    if over is None:
        return input
    if input._dtype.is_floating_point and not tracking(input):  # as in every backward pass
        return input._from_values(_add_up(input, over).reshape(wanted), input._dtype)
    summed = sum(input, over.dims, True)
    return summed if over.kept_shape == wanted else summed.view(wanted)


@remembered
def _undoing_broadcast(small: Shape, large: Shape) -> Reduction | None:
    added = len(large) - len(small)
    if added < 0 or any(a not in (1, b) for a, b in zip(small, large[added:], strict=True)):
        raise RuntimeError(f"size {list(small)} is not expandable to size {list(large)}.")
    dims = [d for d in range(len(large)) if d < added or small[d - added] != large[d]]
    return Reduction(large, dims, True) if dims else None


@takes_axis
@light_op
def mean(
    input: Tensor,
    dim: Dims | None = EVERY_DIM,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The average over `dim`, or over everything. It needs a floating-point dtype.

    Args:
        input: the tensor.
        dim: the dim or tuple of dims to reduce, also called `axis`. By default, all.
        keepdim: keep them with size 1, so that the result broadcasts with `input`.
        dtype: cast to this first. Without it, integers and bools fail.
        out: a tensor to write the result into.

    The result is a new tensor without those dims: shape (2, 3) gives (3,) with `dim=0`. It fails if
    a dim is out of range.

    >>> torch.tensor([1, 2]).mean(dtype=torch.float32)
    tensor(1.5000)
    """
    over = over_dims(input, dim, keepdim)
    asked = input._dtype if dtype is None else as_dtype(dtype)
    if not asked.is_floating_point:
        raise RuntimeError(
            f"mean(): could not infer output dtype. {'Optional' if dtype else 'Input'} dtype must "
            f"be either a floating point or complex dtype. Got: {asked._label}"
        )
    input, dtype = accumulation_input(input, dtype, out)
    if not dtype.is_floating_point:
        raise errors.cannot_cast(asked, dtype)
    result = quiet().run(_total, input, over, dtype, over.count)
    if tracking(input):
        name = "MeanBackward0" if dim is EVERY_DIM else "MeanBackward1"
        record(result, name, (input, partial(_mean_gradient, over)))
    return result if out is None else deliver(result, out)


def _mean_gradient(over: Reduction, grad: Tensor) -> Tensor:
    if tracking(grad) or grad._dtype._codec is not None:
        return over.spread(grad) / over.count
    # Written out in full, because the next rule runs faster on a row-major gradient.
    values = grad._array
    shares = np.empty_like(values, order="C", shape=over.shape)
    shares[...] = quiet().run(np.divide, values, over.count).reshape(over.kept_shape)
    return grad._new(shares, grad._dtype)


@op
def nansum(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """`sum`, with each NaN counted as 0."""
    over = over_dims(input, dim, keepdim)
    if dtype is not None and input._dtype.is_floating_point:
        input = input if as_dtype(dtype).is_floating_point else input.masked_fill(input.isnan(), 0)
    input, dtype = accumulation_input(input, dtype, out)
    result = over.result(input, over.fold(total, input, _nan_to_zero), dtype)
    if tracking(input):

        def rule(grad: Tensor, input: Tensor) -> Tensor:
            return over.spread(grad).masked_fill(input.isnan(), 0)

        record(result, "NansumBackward0", (input, rule, input))
    return deliver(result, out)


def _nan_to_zero(values: np.ndarray) -> np.ndarray:
    is_number = values == values
    if type(values) is np.ndarray and is_number.all():
        return values
    bits: np.ndarray = values.view(f"u{values.itemsize}") * is_number  # quicker than `np.where`
    return bits.view(values.dtype)


@op
def nanmean(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The average of the elements that are not NaN.

    >>> torch.tensor([1.0, torch.nan, 2.0]).nanmean()
    tensor(1.5000)
    """
    for asked in (input._dtype, input._dtype if dtype is None else as_dtype(dtype)):
        if not asked.is_floating_point:
            raise RuntimeError(
                "nanmean(): expected input to have floating point or complex dtype but got "
                f"{asked._label}"
            )
    count = sum(~input.isnan(), dim, keepdim)
    return deliver(nansum(input, dim, keepdim, dtype=dtype) / count, out)


@takes_axis
@op
def prod(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The product over `dim`, or over everything. Integers and bools multiply in int64."""
    over = over_one_dim(input, dim, keepdim)
    input, dtype = accumulation_input(input, dtype, out)
    wide = dtype._computed if dtype.is_floating_point else np.int64
    result = over.result(input, input._numbers.prod(over.dims, wide, keepdims=True), dtype)
    if tracking(input):

        def rule(grad: Tensor, input: Tensor, result: Tensor) -> Tensor:
            if input.all():
                return over.restore(grad * result) / input
            if len(over.dims) == 1:
                return over.restore(grad) * _product_of_others(input, over.dims[0])
            return grad * _product_of_others(input.flatten(), 0).reshape(over.shape)

        name = "ProdBackward0" if dim is None else "ProdBackward1"
        record(result, name, (input, rule, input, result))
    return deliver(result, out)


def _product_of_others(input: Tensor, dim: int) -> Tensor:
    """For each element, the product of the rest of its line. It never divides by a zero."""

    def product_before(lines: Tensor) -> Tensor:
        shifted = lines.roll(1, dim)
        shifted.select(dim, 0).fill_(1)
        return shifted.cumprod(dim)

    return product_before(input) * product_before(input.flip(dim)).flip(dim)
