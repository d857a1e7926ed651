"""Views: another layout on the same buffer. Only reshaping and index tensors ever copy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from .._autograd.aliasing import carry
from .._autograd.graph import unchanged
from .._core.layout import row_major
from .._core.shape import Shape as Ints
from .._tensor import Tensor as Core
from ._errors import (
    CompileError,
    Error,
    divided_by_zero,
    shape_mismatch,
    unexpected_rank,
    wrong_type,
)
from ._graph import record
from ._layout import is_contiguous, packed, stretched, unsqueezed
from ._shape import (
    Dim,
    ShapeLike,
    ShapeWithHole,
    fill_shape,
    read_dim,
    read_dims,
    read_int,
    read_shape,
    read_size,
)

if TYPE_CHECKING:
    from typing import TypeAlias

    from ._tensor import Tensor

    Index: TypeAlias = int | slice | Tensor | Sequence[int]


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
    if is_contiguous(layout):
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
    undo = sorted(range(len(order)), key=order.__getitem__)
    return t._derived(t._core._view(layout.permute(order)), Core.permute, undo)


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


def i(t: Tensor, index: Index | tuple[Index, ...]) -> Tensor:
    """Select with one index, or with a tuple that has one for each leading dim.

    >>> m = torch.candle.Tensor.new([[1, 2, 3], [4, 5, 6]])
    >>> m.i(1), m[:, 1], m[0, [2, 0]]
    (Tensor[4, 5, 6; i64], Tensor[2, 5; i64], Tensor[3, 1; i64])
    """
    dim = 0
    for part in index if isinstance(index, tuple) else (index,):
        if type(part) is int and part >= 0:
            t = _select(t, dim, part)
            continue
        if isinstance(part, slice):
            shape = t._core._shape
            size = shape[read_dim("narrow", dim, shape)]
            start, stop = read_range("i", part, size)
            if start or stop != size:
                t = t.narrow(dim, start, stop - start if stop > start else 0)
        elif isinstance(part, (list, t._plain)):
            t = t.index_select(_read_ids(t, part), dim)
        else:
            t = _select(t, dim, _read_position("i", part))
            continue
        dim += 1
    return t.clone()


def _select(t: Tensor, dim: int, position: int) -> Tensor:
    layout = t._core._layout
    if t._step is None and dim < len(layout.shape) and position < layout.shape[dim]:
        return t._wrap(t._core._view(layout.select(dim, position)))  # both steps at once
    return t.narrow(dim, position, 1).squeeze(dim)


def _read_ids(t: Tensor, ids: Tensor | list[int]) -> Tensor:
    if isinstance(ids, list):
        ids = t._plain.new(np.array([_read_position("i", id) for id in ids], np.int64))
    if ids.rank() != 1:
        raise Error("multi-dimensional tensor indexing is not supported")
    return ids.to_device(t.device())


def _read_position(op: str, value: object) -> int:
    if type(value) is not int:
        value = read_int(op, value, "an int, a slice, a list of ints or an index tensor")
    if not 0 <= value < 2**63:
        raise CompileError(
            f"{op}: {value} is no position in Candle, which counts from the front only: "
            "the last one along dim d is t.dim(d) - 1"
        )
    return value


def read_range(op: str, part: object, size: int) -> tuple[int, int]:
    """The start and the stop of a slice along a dim of `size`. Neither is clamped."""
    if not isinstance(part, slice):
        raise wrong_type(op, "a slice", part)
    if part.step is not None:
        raise CompileError(f"{op}: Candle's ranges have no step: use index_select")
    return (
        0 if part.start is None else _read_position(op, part.start),
        size if part.stop is None else _read_position(op, part.stop),
    )
