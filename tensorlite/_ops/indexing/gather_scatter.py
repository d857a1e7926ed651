"""Gather and scatter, where an index tensor names a place along one dim for each of its elements.

With `dim=1`, gather reads `input[i, index[i, j]]` for every `i` and `j`, and scatter writes there.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

import numpy as np

from ..._autograd.graph import record, tracking, unchanged
from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.layout import row_major
from ..._core.shape import Shape, broadcast, wrap_dim
from ..._dispatch import light_op, op
from ..._kernels.lookups import combine_at, first_outside, grid_along, take_along, write_at
from ..writes import deliver_exactly, fill_value, writable
from .driver import (
    INDEX_DTYPES,
    check_bounds,
    combine,
    destination,
    out_of_bounds,
    read_apart,
    record_write,
    with_a_dim,
)

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["gather", "scatter", "scatter_add", "take_along_dim"]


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
    return result if out is None else deliver_exactly(result, out)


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
        raise errors.no_dims(dim)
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


def write_scattered(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Operand,
    how: np.ufunc | None,
    in_place: bool,
    include_self: bool = True,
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
            write_at(target, grid, values, picks.shape)
        else:
            values = values if values.ndim else np.broadcast_to(values, picks.shape)
            if not include_self:
                # Any one of a place's values is a neutral start for their maximum and minimum.
                start = (
                    values if how.identity is None else fill_value("scatter", how.identity, input)
                )
                write_at(target, grid, start, picks.shape)
            # A narrow float is decoded first, so leave out the lines that the index does not reach.
            reach = [slice(None if d == dim else size) for d, size in enumerate(picks.shape)]
            target = target[tuple(reach)]
            combine(target, values, input._dtype, lambda a, b: combine_at(how, a, grid, b))
    return result


def padded(grad: Tensor, shape: Shape) -> Tensor:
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
    result = write_scattered(input, dim, index, src, how, in_place)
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
        (src, lambda grad, index: padded(gather(grad, dim, index), shape), index),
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
    return deliver_exactly(_scatter(input, dim, index, (src, value), reduce, False), out)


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
    result = write_scattered(input, dim, index, src, np.add, in_place)
    if tracking(input, src):
        record_write(
            result,
            input,
            "ScatterAddBackward0",
            (input, unchanged),
            (src, lambda grad, index: padded(gather(grad, dim, index), shape), index),
        )
    return result


@op
def scatter_add(
    input: Tensor, dim: int, index: Tensor, src: Tensor, *, out: Tensor | None = None
) -> Tensor:
    """Like `scatter`, but adding, once for each repeat of an index."""
    return deliver_exactly(_scatter_add(input, dim, index, src, False), out)


@op
def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """`scatter_add`, in place."""
    return _scatter_add(input, dim, index, src, True)
