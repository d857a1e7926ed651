"""The `index_*` ops, where a vector of indexes names whole slices of one dim."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import known_as, record, tracking, unchanged
from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.casting import Number, as_number, checked_number, decode, encode
from ..._core.devices import array_module, move
from ..._core.ordering import dense_like
from ..._core.shape import Shape, wrap_dim
from ..._dispatch import light_op, op
from ..._kernels.lookups import add_slices, along, assign, first_outside, take_slices, within
from ..writes import deliver_exactly, update, writable
from .driver import (
    INDEX_DTYPES,
    check_bounds,
    combine,
    destination,
    fillable,
    number_for,
    out_of_bounds,
    read_apart,
    record_write,
    with_a_dim,
)
from .scatter_reductions import scatter_reduce, scatter_reduce_

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["index_add", "index_copy", "index_fill", "index_reduce", "index_select"]


@light_op
def index_select(input: Tensor, dim: int, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """A copy of the slices of `dim` that `index` names, in that order.

    >>> torch.arange(6).view(3, 2).index_select(0, torch.tensor([2, 0, 2]))
    tensor([[4, 5],
            [0, 1],
            [4, 5]])
    """
    array, picks = input._array, index._array
    shape = array.shape
    dim = wrap_dim(dim, len(shape))
    if picks.ndim > 1:
        raise IndexError("index_select(): Index is supposed to be a vector")
    if index._dtype not in INDEX_DTYPES:
        raise RuntimeError("index_select(): Expected dtype int32 or int64 for index")
    if not shape and picks.size != 1:
        raise RuntimeError(
            f"index_select(): Index to scalar can have only 1 value, got {picks.size} value(s)"
        )
    if not within(picks, shape[dim] if shape else 1):
        raise _not_selectable(input, dim, picks)
    picked = (
        take_slices(array, dim, picks if picks.ndim else picks[None]) if shape else array.copy()
    )
    result = input._new(picked, input._dtype)
    if tracking(input):
        record_slices(result, "IndexSelectBackward0", input, dim, index)
    return result if out is None else deliver_exactly(result, out)


def record_slices(result: Tensor, name: str, input: Tensor, dim: int, index: Tensor) -> None:
    """Record a copy of the slices of `dim` that `index`, of any shape, names."""
    shape = input._shape
    record(result, name, (input, lambda grad, index: _summed_back(grad, shape, dim, index), index))


def _summed_back(grad: Tensor, shape: Shape, dim: int, index: Tensor) -> Tensor:
    """Zeros of `shape`, plus each slice of `grad` in the place that it was taken from."""
    if not shape:
        return grad
    values, picks = grad._numbers, move(index._array, grad._device).ravel()
    total = array_module(grad._device).zeros(shape, values.dtype)
    if values.size:
        picks = picks if within(picks, shape[dim]) else picks % shape[dim]
        add_slices(total, dim, picks, values.reshape(*shape[:dim], -1, *shape[dim + 1 :]))
    result, taken = grad._from_values(total, grad._dtype), grad._shape
    if tracking(grad):

        def rule(outer: Tensor, index: Tensor) -> Tensor:
            return outer[(*[slice(None)] * dim, index.reshape(-1))].reshape(taken)

        record(result, "IndexAddBackward0", (grad, rule, index))
    return result


def _not_selectable(input: Tensor, dim: int, picks: np.ndarray) -> Exception:
    """PyTorch's class and text for a bad index depend on which of its loops meets it."""
    size = with_a_dim(input._array).shape[dim]
    if size == 0 and len(input._shape) > 1:
        return RuntimeError("index_select(): self indexing axis dim should be positive")
    if dim == 1 or (size and input.numel() == 0):
        return RuntimeError(
            f"INDICES element is out of DATA bounds, id={first_outside(picks, size)} "
            f"axis_dim={size}"
        )
    return IndexError("index out of range in self")


def _other_sizes(shape: Shape, dim: int) -> Shape:
    return shape[:dim] + shape[dim + 1 :]


def _check_source(name: str, input: Tensor, dim: int, index: Tensor, source: Tensor) -> None:
    """The checks of `index_add` and `index_reduce`."""
    shape, given = input._shape, source._shape
    if len(index._shape) > 1:
        raise IndexError(
            f"{name}_(): Index is supposed to be a vector, but got dim: {index.dim()} with type: "
            f"{index._dtype._label} and size: {list(index._shape)}"
        )
    if index._dtype not in INDEX_DTYPES:
        raise RuntimeError(
            f"{name}_(): Expected dtype int32/int64 for index but got: {index._dtype._label}"
        )
    if source._dtype is not input._dtype:
        raise RuntimeError(
            f"{name}_(): self ({input._dtype._label}) and source ({source._dtype._label}) must "
            "have the same scalar type"
        )
    if dim and dim >= len(given):
        raise RuntimeError(
            f"{name}_(): Indexing dim {dim} is out of bounds of the source tensor with dim "
            f"{len(given)}"
        )
    if index.numel() != (count := given[dim] if given else 1):
        raise RuntimeError(
            f"{name}_(): Number of indices ({index.numel()}) should be equal to source.size(dim): "
            f"({count}), for dim: {dim}"
        )
    if len(shape) != len(given) or _other_sizes(shape, dim) != _other_sizes(given, dim):
        raise RuntimeError(
            "source tensor shape must match self tensor shape, excluding the specified dimension. "
            f"Got self.shape = {list(shape)} source.shape = {list(given)}"
        )
    if len(shape) > 1 and name == "index_add":
        check_bounds(index._array, dim, shape[dim], RuntimeError)
    elif not within(index._array, shape[dim] if shape else 1):
        raise IndexError("index out of range in self")


def _index_add(
    input: Tensor, dim: int, index: Tensor, source: Tensor, alpha: Number, in_place: bool
) -> Tensor:
    dim, dtype, alpha = wrap_dim(dim, len(input._shape)), input._dtype, as_number(alpha)
    _check_source("index_add", input, dim, index, source)
    result = destination(input, in_place, source)
    picks, values = with_a_dim(read_apart(index, result)), with_a_dim(read_apart(source, result))
    if alpha != 1:
        factor = decode(checked_number(alpha, dtype), dtype)[()]
        values = encode(decode(values, dtype) * factor, dtype)
    combine(with_a_dim(writable(result)), values, dtype, lambda a, b: add_slices(a, dim, picks, b))
    if tracking(input, source):

        def source_rule(grad: Tensor, index: Tensor) -> Tensor:
            picked = index_select(grad, dim, index)
            return picked if alpha == 1 else picked * alpha

        edges = (input, unchanged), (source, source_rule, index)
        record_write(result, input, "IndexAddBackward0", *edges)
    return result


@op
def index_add(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    *,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """A copy with slice `i` of `source`, times `alpha`, added to slice `index[i]` of `dim`.

    >>> torch.zeros(3).index_add(0, torch.tensor([2, 0, 2]), torch.tensor([1.0, 2.0, 3.0]))
    tensor([2., 0., 4.])
    """
    return deliver_exactly(_index_add(input, dim, index, source, alpha, False), out)


@op
def index_add_(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """`index_add`, in place."""
    return _index_add(input, dim, index, source, alpha, True)


def _check_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> None:
    shape, given, count = input._shape, source._shape, index.numel()
    if len(index._shape) > 1:
        raise IndexError(f"index_copy_(): Index should have dimension 1 or 0 (got {index.dim()})")
    if shape and given and len(shape) != len(given):
        raise IndexError(
            "index_copy_(): When source and destination are not scalars, their dimensionality must "
            f"match. Source dimensionality ({len(given)}), "
            f"destination dimensionality ({len(shape)})"
        )
    if not given and count != 1:
        raise IndexError(
            f"index_copy_(): When source is scalar, index should have one element (got {count})"
        )
    if index._dtype is not dtypes.int64:
        raise RuntimeError(
            f"index_copy_(): Expected a long tensor for index, but got {index._dtype._label}"
        )
    if source._dtype is not input._dtype:
        raise RuntimeError(
            "index_copy_(): self and source expected to have the same dtype, but got (self) "
            f"{input._dtype._label} and (source) {source._dtype._label}"
        )
    if (ours := _other_sizes(shape, dim)) != (theirs := _other_sizes(given, dim)):
        raise RuntimeError(
            "index_copy_(): Source/destination tensor must have same slice shapes. Destination "
            f"slice shape: {' '.join(map(str, ours))} at dimension {dim} and source slice shape: "
            f"{' '.join(map(str, theirs))} at dimension 0."
        )
    if given and count != given[dim]:
        raise IndexError(
            f"index_copy_(): Number of indices ({count}) should be equal to source.size(dim) "
            f"({given[dim]})"
        )
    if not within(index._array, size := shape[dim] if shape else 1):
        outside = first_outside(index._array, size)
        raise IndexError(f"index_copy_(): {out_of_bounds(outside, dim, size)}")


def _index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor, in_place: bool) -> Tensor:
    dim, shape = wrap_dim(dim, len(input._shape)), source._shape
    _check_copy(input, dim, index, source)
    result = destination(input, in_place, source)
    picks, values = read_apart(index, result), read_apart(source, result)
    assign(with_a_dim(writable(result)), along(dim, with_a_dim(picks)), values)
    if tracking(input, source):

        def source_rule(grad: Tensor, index: Tensor) -> Tensor:
            return index_select(grad if grad._shape else grad.view(1), dim, index).view(shape)

        record_write(
            result,
            input,
            "IndexCopyBackward0",
            (input, lambda grad, index: index_fill(grad, dim, index, 0), index),
            (source, source_rule, index),
        )
    return result


@light_op
def index_copy(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, out: Tensor | None = None
) -> Tensor:
    """A copy with slice `index[i]` of `dim` replaced by slice `i` of `source`."""
    return deliver_exactly(_index_copy(input, dim, index, source, False), out)


@light_op
def index_copy_(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """`index_copy`, in place."""
    return _index_copy(input, dim, index, source, True)


def _index_fill(input: Tensor, dim: int, index: Tensor, value: Operand, in_place: bool) -> Tensor:
    if index._dtype is not dtypes.int64:
        raise IndexError("index_fill_(): Expected dtype int64 for index.")
    dim, stored = wrap_dim(dim, len(input._shape)), number_for("index_fill_", value, input)
    if len(index._shape) > 1:
        raise RuntimeError("Index has to be a vector/scalar")
    check_bounds(index._array, dim, with_a_dim(input._array).shape[dim], IndexError, wraps=True)
    result = destination(input, in_place, value, layout=dense_like(input._layout))
    picks = read_apart(index, result)
    with_a_dim(fillable(result, value))[along(dim, with_a_dim(picks))] = stored
    if tracking(input, value):
        device = value._device if isinstance(value, TensorBase) else None

        def value_rule(grad: Tensor, index: Tensor) -> Tensor:
            filled = index_fill_(grad.new_zeros(grad._shape).bool(), dim, index, True)
            return grad.masked_select(filled).sum().to(device)

        record_write(
            result,
            input,
            "IndexFillBackward0" if device is None else "IndexFillBackward1",
            (input, lambda grad, index: index_fill(grad, dim, index, 0), index),
            (value, value_rule, index),
        )
    return result


@op
def index_fill(input: Tensor, dim: int, index: Tensor, value: Operand) -> Tensor:
    """A copy with `value` all over the slices of `dim` that `index` names."""
    return _index_fill(input, dim, index, value, False)


@op
def index_fill_(input: Tensor, dim: int, index: Tensor, value: Operand) -> Tensor:
    """`index_fill`, in place."""
    return _index_fill(input, dim, index, value, True)


@light_op
def index_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
    out: Tensor | None = None,
) -> Tensor:
    """Like `index_add`, but combining by "prod", "mean", "amax" or "amin"."""
    spread = _index_for_each_element(input, dim, index, source, reduce)
    result = scatter_reduce(input, dim, spread, source, reduce, include_self=include_self)
    return deliver_exactly(known_as(result, "IndexReduceBackward0"), out)


@light_op
def index_reduce_(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
) -> Tensor:
    """`index_reduce`, in place."""
    if tracking(input, source):
        return update(index_reduce, input, dim, index, source, reduce, include_self=include_self)
    spread = _index_for_each_element(input, dim, index, source, reduce)
    return scatter_reduce_(input, dim, spread, source, reduce, include_self=include_self)


def _index_for_each_element(
    input: Tensor, dim: int, index: Tensor, source: Tensor, reduce: str
) -> Tensor:
    """Check `index_reduce`'s arguments, and give the index that `scatter_reduce` needs for it."""
    if reduce not in ("prod", "mean", "amax", "amin"):
        raise RuntimeError(
            "index_reduce(): Expected reduce to be one of prod, mean, amax or amin but got "
            f"{reduce}."
        )
    dim = wrap_dim(dim, len(input._shape))
    _check_source("index_reduce", input, dim, index, source)
    sizes = [size if d == dim else 1 for d, size in enumerate(source._shape)]
    return index.view(sizes).expand(source._shape)
