"""Ops that take a mask, and ops that find where one is true."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, overload

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._core.layout import row_major
from ..._core.shape import Shape, broadcast
from ..._dispatch import light_op, op
from ..._kernels.blocks import BLOCK_SIZE
from ..._kernels.moving import fill_where, select_where
from ..writes import deliver_exactly, safe_to_read, writable
from .driver import destination, fillable, number_for, record_write, with_a_dim

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["argwhere", "masked_fill", "masked_scatter", "masked_select", "nonzero"]

# What PyTorch's message calls the dtypes that are most often given as a mask by mistake.
_C_NAMES = {
    dtypes.uint8: "unsigned char", dtypes.int32: "int", dtypes.int64: "long int",
    dtypes.float32: "float", dtypes.float64: "double",
}  # fmt: skip


def check_mask_dtype(name: str, mask: Tensor) -> None:
    """Refuse a mask that is not of bools."""
    if mask._dtype is not dtypes.bool_:
        kind = _C_NAMES.get(mask._dtype, mask._dtype._label)
        raise RuntimeError(f"{name} only supports boolean masks, but got mask with dtype {kind}")


def _check_fits(mask: Tensor, shape: Shape) -> None:
    if (common := broadcast(shape, mask._shape)) != shape:
        raise errors.cannot_grow(shape, common)


def _stretched(tensor: Tensor, shape: Shape) -> np.ndarray:
    array = tensor._array
    return array if array.shape == shape else np.broadcast_to(array, shape)


def _record_fill(result: Tensor, input: Tensor, mask: Tensor, value: Operand) -> None:
    device = value._device if isinstance(value, TensorBase) else None
    record_write(
        result,
        input,
        "MaskedFillBackward0" if device is None else "MaskedFillBackward1",
        (input, lambda grad, mask: masked_fill(grad, mask, 0), mask),
        (value, lambda grad, mask: masked_select(grad, mask).sum().to(device), mask),
    )


@op
def masked_fill(input: Tensor, mask: Tensor, value: Operand) -> Tensor:
    """A copy with `value` wherever `mask` is true. The two tensors broadcast.

    Args:
        input: the tensor.
        mask: a tensor of bools. It fails for any other dtype, or a shape that does not broadcast.
        value: a number or a 0-d tensor.

    >>> torch.zeros(3).masked_fill(torch.tensor([False, True, True]), -torch.inf)
    tensor([0., -inf, -inf])
    """
    array, where = input._array, mask._array
    layout = row_major(broadcast(where.shape, array.shape))
    check_mask_dtype("masked_fill_", mask)
    stored = number_for("masked_fill_", value, input)
    if layout.numel <= BLOCK_SIZE and type(array) is type(where):
        result = input._new(np.where(where, stored, array), input._dtype)
    else:
        result = input._empty(layout, input._dtype, input._device)
        fill_where(result._array, array, where, stored)
    if tracking(input, value):
        _record_fill(result, input, mask, value)
    return result


def fill_in_place(input: Tensor, where: np.ndarray, stored: np.ndarray, value: object) -> None:
    """Write `value`, as `stored`, wherever a mask that broadcasts is true. Records nothing."""
    window = fillable(destination(input, True, value), value)
    if input._layout.may_overlap():  # writing back an unmasked element could undo a masked one
        window[np.broadcast_to(where, window.shape)] = stored
    else:
        fill_where(window, window, where, stored)


@op
def masked_fill_(input: Tensor, mask: Tensor, value: Operand) -> Tensor:
    """`masked_fill`, in place.

    Args:
        input: the tensor, which is changed and returned.
        mask: a tensor of bools. It fails unless its shape broadcasts to that of `input`.
        value: a number or a 0-d tensor.

    >>> torch.zeros(3).masked_fill_(torch.tensor([False, True, True]), 7)
    tensor([0., 7., 7.])
    """
    _check_fits(mask, input._shape)
    check_mask_dtype("masked_fill_", mask)
    stored = number_for("masked_fill_", value, input)
    fill_in_place(input, safe_to_read(mask, input), stored, value)
    if tracking(input, value):
        _record_fill(input, input, mask, value)
    return input


@light_op
def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The elements where `mask` is true, as a vector. The two tensors broadcast."""
    if mask._dtype is not dtypes.bool_:
        raise RuntimeError("masked_select: expected BoolTensor for mask")
    shape = broadcast(mask._shape, input._shape)
    picked = select_where(_stretched(input, shape), _stretched(mask, shape))
    result = input._new(picked, input._dtype)
    if tracking(input):

        def rule(grad: Tensor, mask: Tensor) -> Tensor:
            return masked_scatter_(grad.new_zeros(shape), mask, grad)

        record(result, "MaskedSelectBackward0", (input, rule, mask))
    return deliver_exactly(result, out)


@light_op
def masked_scatter_(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """Write the elements of `source`, in order, to the places where `mask` is true."""
    if source._dtype is not input._dtype:
        raise RuntimeError(
            "masked_scatter: expected self and source to have same dtypes but got "
            f"{input._dtype._label} and {source._dtype._label}"
        )
    _check_fits(mask, input._shape)
    check_mask_dtype("masked_scatter_", mask)
    where, shape = _stretched(mask, input._shape).copy(), source._shape
    count = int(np.count_nonzero(where))
    if count > source.numel():
        raise RuntimeError("Number of elements of source < number of ones in mask")
    values = source._array.ravel()[:count].copy()
    writable(destination(input, True, source))[where] = values
    if tracking(input, source):

        def source_rule(grad: Tensor, mask: Tensor) -> Tensor:
            padded = grad.new_zeros(shape)
            padded.view(-1)[:count] = masked_select(grad, mask)
            return padded

        record_write(
            input,
            input,
            "MaskedScatterBackward0",
            (input, lambda grad, mask: masked_fill(grad, mask, 0), mask),
            (source, source_rule, mask),
        )
    return input


@light_op
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """`masked_scatter_` on a copy, which broadcasts with `mask`."""
    whole = input.expand(broadcast(mask._shape, input._shape))
    copy = whole.clone() if whole.is_contiguous() else whole.contiguous()
    return masked_scatter_(copy, mask, source)


def _found(input: Tensor, values: np.ndarray) -> Tensor:
    """The indexes of the non-zero values. As in PyTorch, each dim's lie together in memory."""
    if values.ndim == 0:
        return input._empty(row_major((int(bool(values)), 0)), dtypes.int64, input._device)
    columns = values.astype(np.bool_, copy=False).nonzero()
    rows = input._new(np.stack(columns).astype(np.int64, copy=False), dtypes.int64)
    return input._on(rows._storage, rows._layout.transpose(0, 1), dtypes.int64)


@overload
def nonzero(
    input: Tensor, *, as_tuple: Literal[False] = False, out: Tensor | None = None
) -> Tensor: ...
@overload
def nonzero(input: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]: ...
@light_op
def nonzero(
    input: Tensor, *, as_tuple: bool = False, out: Tensor | None = None
) -> Tensor | tuple[Tensor, ...]:
    """The index of each non-zero element, one to a row; or with `as_tuple`, one tensor to a dim.

    >>> torch.tensor([[0, 5], [7, 0]]).nonzero()
    tensor([[0, 1],
            [1, 0]])
    """
    if as_tuple:
        if out is not None:
            raise TypeError("nonzero does not support the out kwarg when as_tuple is True")
        return _found(input, with_a_dim(input._numbers)).unbind(1)
    return deliver_exactly(_found(input, input._numbers), out)


@light_op
def argwhere(input: Tensor) -> Tensor:
    """`nonzero`, as NumPy spells it."""
    return nonzero(input)
