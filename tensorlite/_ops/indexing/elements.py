"""Gather and scatter, where an index tensor names a place along one dim for each of its elements.

With `dim=1`, gather reads `input[i, index[i, j]]` for every `i` and `j`, and scatter writes there.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from ..._autograd.graph import record, record_jointly, tracking, unchanged
from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.layout import row_major
from ..._core.shape import Shape, broadcast, wrap_dim
from ..._kernels.lookups import combine_at, first_outside, grid_along, take_along
from ..guard import light_op, op
from ..writes import deliver, fill_value, update, writable
from .driver import (
    INDEX_DTYPES,
    check_bounds,
    check_one_device,
    combine,
    destination,
    out_of_bounds,
    read_apart,
    record_write,
    with_a_dim,
)

if TYPE_CHECKING:
    from ..._autograd.graph import Grads
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["gather", "scatter", "scatter_add", "scatter_reduce", "take_along_dim"]

_COMBINERS: dict[str, np.ufunc] = {
    "sum": np.add, "mean": np.add, "prod": np.multiply, "amax": np.maximum, "amin": np.minimum,
    "max": np.maximum, "min": np.minimum,
}  # fmt: skip


def _too_long(index: Shape, shape: Shape, dim: int | None = None) -> int | None:
    """The first dim, other than `dim`, in which the index is larger than `shape`."""
    for d, size in enumerate(index):
        if size > shape[d] and d != dim:
            return d
    return None


@light_op
def gather(
    input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False, out: Tensor | None = None
) -> Tensor:
    """For each element of `index`, the element of `input` that it names along `dim`.

    >>> torch.tensor([[1, 2], [3, 4]]).gather(1, torch.tensor([[1], [0]]))
    tensor([[2],
            [3]])
    """
    array, picks = input._array, index._array
    shape, wanted = array.shape, picks.shape
    dim = wrap_dim(dim, len(shape))
    if sparse_grad:
        raise NotImplementedError("gather(): tensorlite lacks sparse_grad=True")
    if type(picks) is not type(array):
        raise errors.mixed_devices()
    if 0 in wanted:
        result = input._empty(row_major(wanted), input._dtype, input._device)
    elif index._dtype not in INDEX_DTYPES:
        raise RuntimeError("gather(): Expected dtype int32/int64 for index")
    elif shape and wanted:
        result = input._new(_gathered(array, dim, picks), input._dtype)
    else:
        picked = _gathered(with_a_dim(array), dim, with_a_dim(picks))
        result = input._new(picked.reshape(wanted).copy(), input._dtype)
    if tracking(input):

        def rule(grad: Tensor, index: Tensor) -> Tensor:
            return scatter_add_(grad.new_zeros(shape), dim, index, grad)

        record(result, "GatherBackward0", (input, rule, index))
    return result if out is None else deliver(result, out)


def _gathered(array: np.ndarray, dim: int, picks: np.ndarray) -> np.ndarray:
    shape, wanted = array.shape, picks.shape
    if wanted != shape:
        if len(wanted) != len(shape):
            raise RuntimeError(
                "Index tensor must have the same number of dimensions as input tensor"
            )
        if (d := _too_long(wanted, shape, dim)) is not None:
            raise RuntimeError(
                f"Size does not match at dimension {d} expected index {list(wanted)} to be no "
                f"larger than self {list(shape)} apart from dimension {dim}"
            )
    picked = take_along(array, dim, picks)
    if picked is None:
        raise RuntimeError(out_of_bounds(first_outside(picks, shape[dim]), dim, shape[dim]))
    return picked


@op
def take_along_dim(
    input: Tensor, indices: Tensor, dim: int | None = None, *, out: Tensor | None = None
) -> Tensor:
    """`gather`, but the other dims broadcast, and a negative index counts from the end."""
    if indices._dtype is not dtypes.int64:
        raise RuntimeError(
            "torch.take_along_dim(): dtype of indices should be Long but got "
            f"{indices._dtype._label}"
        )
    if dim is None:
        return gather(input.view(-1), 0, indices.view(-1), out=out)
    shape, wanted = input._shape, indices._shape
    if len(shape) != len(wanted):
        raise RuntimeError(
            "torch.take_along_dim(): input and indices should have the same number of dimensions, "
            f"but got {len(shape)} dimensions for input, and {len(wanted)} dimensions for indices"
        )
    if not shape:
        raise IndexError(f"Dimension specified as {dim} but tensor has no dimensions")
    dim = wrap_dim(dim, len(shape))
    common = broadcast(*[(*s[:dim], 1, *s[dim + 1 :]) for s in (shape, wanted)])
    stretched = (*common[:dim], -1, *common[dim + 1 :])
    check_bounds(indices._array, dim, shape[dim], RuntimeError, wraps=True)
    forward = indices._new(indices._array % max(shape[dim], 1), dtypes.int64)
    return gather(input.expand(stretched), dim, forward.expand(stretched), out=out)


def _check_scatter(input: Tensor, dim: int, index: Tensor, src: Operand) -> None:
    is_empty = index.numel() == 0
    if index._dtype not in INDEX_DTYPES and not is_empty:
        raise RuntimeError("scatter(): Expected dtype int32/int64 for index")
    if isinstance(src, TensorBase) and src._dtype is not input._dtype:
        raise RuntimeError("scatter(): Expected self.dtype to be equal to src.dtype")
    check_one_device(input, index, src if isinstance(src, TensorBase) else input)
    if is_empty:
        return
    shape, wanted = input._shape or (1,), index._shape or (1,)
    given = (src._shape or (1,)) if isinstance(src, TensorBase) else wanted
    for name, sizes in (("self", shape), ("src", given)):
        if len(sizes) != len(wanted):
            raise RuntimeError(
                f"Index tensor must have the same number of dimensions as {name} tensor"
            )
    if _too_long(wanted, shape, dim) is not None or _too_long(wanted, given) is not None:
        also = f" and to be no larger size than src {list(given)}" * isinstance(src, TensorBase)
        raise RuntimeError(
            f"Expected index {list(wanted)} to be no larger than self {list(shape)} apart from "
            f"dimension {dim}{also}"
        )
    check_bounds(index._array, dim, shape[dim], RuntimeError)


def _write(
    input: Tensor, dim: int, index: Tensor, src: Operand, how: np.ufunc | None, in_place: bool
) -> Tensor:
    """Scatter, overwriting or combining by `how`. Records nothing."""
    _check_scatter(input, dim, index, src)
    result = destination(input, in_place, src)
    picks = with_a_dim(read_apart(index, result))
    if isinstance(src, TensorBase):
        values = with_a_dim(read_apart(src, result))
    else:
        values = fill_value("scatter", src, input)
    target = with_a_dim(writable(result))
    if picks.size:
        grid = grid_along(picks, dim)
        if values.ndim and values.shape != picks.shape:
            values = values[tuple(map(slice, picks.shape))]
        if how is None:
            target[grid] = values
        else:
            values = values if values.ndim else np.broadcast_to(values, picks.shape)
            combine(target, values, input._dtype, lambda a, b: combine_at(how, a, grid, b))
    return result


def _padded(grad: Tensor, shape: Shape) -> Tensor:
    """The gradient of a source that was larger than the index, which used only its first part."""
    if grad._shape == shape:
        return grad
    whole = grad.new_zeros(shape or (1,))
    if grad.numel():
        whole[tuple(map(slice, grad._shape or (1,)))] = grad
    return whole.view(shape)


def _no_derivative(grad: Tensor) -> NoReturn:
    raise RuntimeError("derivative for aten::scatter is not implemented: use scatter_reduce")


def _scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    sources: tuple[Operand | None, Operand | None],
    reduce: str | None,
    in_place: bool,
) -> Tensor:
    src = sources[0] if sources[1] is None else sources[1]
    if src is None or (sources[0] is not None and sources[1] is not None):
        raise TypeError("scatter() takes either a tensor `src` or a number `value`")
    if reduce not in (None, "add", "multiply"):
        raise RuntimeError("reduce argument must be either add or multiply.")
    dim, how = wrap_dim(dim, len(input._shape)), getattr(np, reduce) if reduce else None
    result = _write(input, dim, index, src, how, in_place)
    if not tracking(input, src):
        return result
    if reduce:
        record_write(
            result, input, "NotImplemented", (input, _no_derivative), (src, _no_derivative)
        )
        return result
    shape = src._shape if isinstance(src, TensorBase) else ()
    record_write(
        result,
        input,
        "ScatterBackward0" if isinstance(src, TensorBase) else "ScatterBackward1",
        (input, lambda grad, index: scatter(grad, dim, index, 0), index),
        (src, lambda grad, index: _padded(gather(grad, dim, index), shape), index),
    )
    return result


@op
def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Operand | None = None,
    *,
    value: Operand | None = None,
    reduce: str | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """A copy with `src`, a tensor or a number, in the places that `gather` would read.

    >>> torch.zeros(2, 3).scatter(1, torch.tensor([[2], [0]]), 1.0)
    tensor([[0., 0., 1.],
            [1., 0., 0.]])
    """
    return deliver(_scatter(input, dim, index, (src, value), reduce, False), out)


@op
def scatter_(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Operand | None = None,
    *,
    value: Operand | None = None,
    reduce: str | None = None,
) -> Tensor:
    """`scatter`, in place."""
    return _scatter(input, dim, index, (src, value), reduce, True)


def _scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor, in_place: bool) -> Tensor:
    dim, shape = wrap_dim(dim, len(input._shape)), src._shape
    result = _write(input, dim, index, src, np.add, in_place)
    if tracking(input, src):
        record_write(
            result,
            input,
            "ScatterAddBackward0",
            (input, unchanged),
            (src, lambda grad, index: _padded(gather(grad, dim, index), shape), index),
        )
    return result


@op
def scatter_add(
    input: Tensor, dim: int, index: Tensor, src: Tensor, *, out: Tensor | None = None
) -> Tensor:
    """Like `scatter`, but adding, once for each repeat of an index."""
    return deliver(_scatter_add(input, dim, index, src, False), out)


@op
def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """`scatter_add`, in place."""
    return _scatter_add(input, dim, index, src, True)


@op
def scatter_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
    out: Tensor | None = None,
) -> Tensor:
    """Like `scatter`, but combining by "sum", "prod", "mean", "amax" or "amin".

    Without `include_self`, a place that the index names forgets its own value first.

    >>> groups, scores = torch.tensor([0, 1, 0]), torch.tensor([-3.0, 5.0, -1.0])
    >>> torch.zeros(2).scatter_reduce(0, groups, scores, "amax", include_self=False)
    tensor([-1.,  5.])
    """
    if reduce not in _COMBINERS:
        raise RuntimeError(
            f"reduce argument must be either sum, prod, mean, amax or amin, got {reduce}"
        )
    dim, shape, start = wrap_dim(dim, len(input._shape)), src._shape, input
    if not include_self:
        # Any one of a place's values is a neutral start for their maximum and their minimum.
        neutral = {"sum": 0, "mean": 0, "prod": 1}
        start = _write(input, dim, index, neutral.get(reduce, src), None, False)
    result = _write(start, dim, index, src, _COMBINERS[reduce], False)
    if reduce == "mean":
        result = _divided(result, _counts(input, dim, index, include_self))
    if tracking(input, src):

        def rule(grads: Sequence[Tensor], needed: object, *saved: Tensor) -> Grads:
            for_input, for_src = _reduction_grads(reduce, dim, include_self, grads[0], *saved)
            if not include_self:
                for_input = scatter(for_input, dim, saved[1], 0)
            return for_input, _padded(for_src, shape)

        name = "ScatterReduceBackward0"
        record_jointly([result], name, (input, src), rule, input, index, src, result)
    return deliver(result, out)


@light_op
def scatter_reduce_(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """`scatter_reduce`, in place."""
    return update(scatter_reduce, input, dim, index, src, reduce, include_self=include_self)


def _counts(input: Tensor, dim: int, index: Tensor, include_self: bool) -> Tensor:
    """How many values each place's mean is over."""
    start = input._empty(row_major(input._shape), dtypes.int64, input._device)
    return _write(start.fill_(include_self), dim, index, 1, np.add, True).clamp(min=1)


def _divided(sums: Tensor, counts: Tensor) -> Tensor:
    if sums._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("scatter_reduce mean", dtypes.bool_)
    if sums._dtype.is_floating_point:
        return sums / counts
    return sums._from_values(sums._array // counts._array, sums._dtype)


def _reduction_grads(
    reduce: str, dim: int, include_self: bool, grad: Tensor, *saved: Tensor
) -> tuple[Tensor, Tensor]:
    """The gradients of `scatter_reduce` for its input and for the part of `src` that it used."""
    input, index, src, result = saved
    if index.numel() == 0:
        return grad, gather(grad, dim, index)
    src = src.view(src._shape or (1,))[tuple(map(slice, index._shape or (1,)))].view(index._shape)
    if reduce in ("sum", "mean"):
        share = grad if reduce == "sum" else grad / _counts(input, dim, index, include_self)
        return share, gather(share, dim, index)
    if reduce == "prod":
        ones = grad.new_ones(grad._shape)
        outer = grad * (input if include_self else ones)
        for_src = gather(outer, dim, index) * _product_of_others(ones, dim, index, src)
        return grad * scatter_reduce(ones, dim, index, src, "prod"), for_src
    # The values that tie for the extreme share its gradient.
    input_won = input.eq(result).to(grad._dtype)
    src_won = src.eq(gather(result, dim, index)).to(grad._dtype)
    share = grad / scatter_add(input_won, dim, index, src_won)
    return share * input_won, gather(share, dim, index) * src_won


def _product_of_others(ones: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """For each value, the product of the others sent to its place, without dividing by zero."""

    def sum_of_others(values: Tensor) -> Tensor:
        return gather(scatter_add(ones * 0, dim, index, values), dim, index) - values

    is_zero = src.eq(0)
    safe = src.masked_fill(is_zero, 1)
    others = gather(scatter_reduce(ones, dim, index, safe, "prod"), dim, index) / safe
    zeros = sum_of_others(is_zero.to(src._dtype))
    # A lone zero among the others makes the product 0, but still has a slope.
    return others * (zeros.eq(0) + zeros.eq(1) * sum_of_others(src * is_zero))
