"""Views: another layout on the same buffer. Only `reshape`, and what uses it, ever copies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .._autograd.aliasing import carry
from .._autograd.graph import unchanged
from .._core.layout import row_major
from .._core.shape import Shape as Ints
from .._tensor import Tensor as Core
from ._errors import (
    Error,
    divided_by_zero,
    shape_mismatch,
    unexpected_rank,
)
from ._graph import record
from ._layout import is_row_major, packed, stretched, unsqueezed
from ._shape import (
    Dim,
    ShapeLike,
    ShapeWithHole,
    fill_shape,
    read_dim,
    read_dims,
    read_shape,
    read_size,
)

if TYPE_CHECKING:
    from ._tensor import Tensor


def reshape(t: Tensor, shape: ShapeWithHole) -> Tensor:
    """The elements under a new shape: a view if they are contiguous, else always a copy.

    >>> torch.candle.Tensor.arange(0, 6).reshape((2, ())).dims()
    [2, 3]
    """
    layout = t._core._layout
    sizes = fill_shape("reshape", shape, layout.numel)
    if math.prod(sizes) != layout.numel:
        raise shape_mismatch("reshape", layout.shape, sizes)
    return _regrouped(t, sizes)


def _regrouped(t: Tensor, shape: Ints) -> Tensor:
    core = t._core
    layout = core._layout
    if is_row_major(layout):
        return t._derived(core._view(packed(shape, layout.offset)), Core.reshape, layout.shape)
    copy = core._copy(row_major(layout.shape))
    return t._derived(copy._view(packed(shape)), Core.reshape, layout.shape)


def flatten(t: Tensor, start_dim: Dim, end_dim: Dim) -> Tensor:
    """Merge the dims from `start_dim` to `end_dim`, both included. A scalar becomes `[1]`."""
    shape = t._core._shape
    if not shape:
        return _regrouped(t, (1,))
    start, end = read_dim("flatten", start_dim, shape), read_dim("flatten", end_dim, shape)
    if start >= end:
        return t.clone()
    return _regrouped(t, (*shape[:start], math.prod(shape[start : end + 1]), *shape[end + 1 :]))


def flatten_from(t: Tensor, start_dim: Dim) -> Tensor:
    """Merge `start_dim` and all the dims after it."""
    return flatten(t, start_dim, -1)


def flatten_to(t: Tensor, end_dim: Dim) -> Tensor:
    """Merge `end_dim` and all the dims before it."""
    return flatten(t, 0, end_dim)


def flatten_all(t: Tensor) -> Tensor:
    """All the elements as a vector."""
    layout = t._core._layout
    return t.clone() if len(layout.shape) == 1 else _regrouped(t, (layout.numel,))


def squeeze(t: Tensor, dim: Dim) -> Tensor:
    """Remove `dim` if its size is 1; else the tensor itself."""
    layout = t._core._layout
    dim = read_dim("squeeze", dim, layout.shape)
    if layout.shape[dim] != 1:
        return t.clone()
    return t._derived(t._core._view(layout.select(dim, 0)), Core.reshape, layout.shape)


def without_dims(t: Tensor, dims: Ints) -> Tensor:
    """What a reduction does with the dims that it has left with size 1."""
    kept = tuple(size for dim, size in enumerate(t._core._shape) if dim not in dims)
    return _regrouped(t, kept) if dims else t


def unsqueeze(t: Tensor, dim: Dim) -> Tensor:
    """Insert a dim of size 1. `D.Minus1` appends it."""
    layout = t._core._layout
    dim = read_dim("unsqueeze", dim, layout.shape, 1)
    return t._derived(t._core._view(unsqueezed(layout, dim)), Core.reshape, layout.shape)


def transpose(t: Tensor, dim1: Dim, dim2: Dim) -> Tensor:
    """Swap two dims."""
    layout = t._core._layout
    first = read_dim("transpose", dim1, layout.shape)
    second = read_dim("transpose", dim2, layout.shape)
    if first == second:
        return t.clone()
    return t._derived(t._core._view(layout.transpose(first, second)), Core.transpose, first, second)


def transpose_last(t: Tensor) -> Tensor:
    """Swap the last two dims, at any rank from 2 up."""
    layout = t._core._layout
    if len(layout.shape) < 2:
        raise unexpected_rank(2, layout.shape)
    return t._derived(t._core._view(layout.transpose(-2, -1)), Core.transpose, -2, -1)


def permute(t: Tensor, dims: Sequence[Dim]) -> Tensor:
    """List the dims in another order."""
    layout = t._core._layout
    order = read_dims("permute", dims, layout.shape)
    if len(order) != len(layout.shape):
        raise Error(
            f"dimension mismatch in permute, tensor {list(layout.shape)}, dims: {list(order)}"
        )
    return t._derived(t._core._view(layout.permute(order)), _unpermuted, order)


def _unpermuted(grad: Core, order: Ints) -> Core:
    return grad.permute([order.index(dim) for dim in range(len(order))])


def broadcast_as(t: Tensor, shape: ShapeLike) -> Tensor:
    """Stretch dims of size 1, and add dims in front, with a stride of 0."""
    layout = stretched(t._core._layout, read_shape("broadcast_as", shape))
    return t._derived(t._core._view(layout), unchanged)  # the walk sums what was stretched


def broadcast_left(t: Tensor, left_shape: ShapeLike) -> Tensor:
    """Add dims in front, with a stride of 0."""
    return broadcast_as(t, read_shape("broadcast_left", left_shape) + t._core._shape)


def narrow(t: Tensor, dim: Dim, start: int, len: int) -> Tensor:
    """A view of `len` elements along `dim`, from `start`."""
    layout = t._core._layout
    shape = layout.shape
    dim = read_dim("narrow", dim, shape)
    start, length, size = read_size("narrow", start), read_size("narrow", len), shape[dim]
    if start + length > size:
        why = "start > dim_len" if start > size else "start + len > dim_len"
        raise Error(
            f"narrow invalid args {why}: {list(shape)}, dim: {dim}, start: {start}, len:{length}"
        )
    if length == size:
        return t.clone()
    result = t._wrap(t._core._view(layout.narrow(dim, start, length)))
    if t._step:
        whole = row_major(shape)
        record(result, (t, carry, whole.narrow(dim, start, length), whole))
    return result


def get(t: Tensor, index: int) -> Tensor:
    """One position of the first dim, without that dim. A copy if that part is not contiguous."""
    shape, index = t._core._shape, read_size("get", index)
    return _regrouped(narrow(t, 0, index, 1), shape[1:]) if shape else t.clone()


def get_on_dim(t: Tensor, dim: Dim, index: int) -> Tensor:
    """A view of one position along `dim`, without that dim."""
    dim = read_dim("get_on_dim", dim, t._core._shape)
    return squeeze(narrow(t, dim, index, 1), dim)


def chunk(t: Tensor, chunks: int, dim: Dim) -> list[Tensor]:
    """Exactly `chunks` views whose lengths differ by at most 1; fewer if `dim` is shorter."""
    chunks, shape = read_size("chunk", chunks), t._core._shape
    dim = read_dim("chunk", dim, shape)
    if chunks == 0:
        raise divided_by_zero()
    length, longer = divmod(shape[dim], chunks)
    return [
        narrow(t, dim, part * length + min(part, longer), length + (part < longer))
        for part in range(min(chunks, shape[dim]))
    ]


def unfold(t: Tensor, dim: Dim, size: int, step: int) -> Tensor:
    """A view of every window of `size` elements along `dim`, `step` apart."""
    layout = t._core._layout
    dim = read_dim("unfold", dim, layout.shape)
    size, step = read_size("unfold", size), read_size("unfold", step)
    if size > layout.shape[dim]:
        raise Error(
            f"unsqueeze: maximum size for tensor at dimension {dim} is {layout.shape[dim]} "
            f"but size is {size}"
        )
    if step == 0:
        raise Error("unfold: a step of 0 never reaches the end: use 1 or more")
    result = t._wrap(t._core._view(layout.unfold(dim, size, step)))
    if t._step:
        whole = row_major(layout.shape)
        record(result, (t, carry, whole.unfold(dim, size, step), whole))
    return result
