"""Views that keep the elements in order under another shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING, cast

from ..._autograd.graph import record, tracking
from ..._core.dtypes import DType
from ..._core.layout import Layout, row_major
from ..._core.shape import Dims, Shape, as_ints, fill_hole, spread_ints, wrap_dim, wrap_dims
from ..._dispatch import light_op
from ..names.rename_align import NamedSize, flatten_by_name, unflatten_by_name
from .driver import update_layout

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["flatten", "ravel", "reshape", "squeeze", "unflatten", "unsqueeze"]


def _regroup(input: Tensor, layout: Layout, name: str) -> Tensor:
    view = input._view(layout)
    if tracking(input):
        _record_regrouping(view, name, input)
    return view


def _record_regrouping(result: Tensor, name: str, input: Tensor) -> None:
    shape = input._shape
    record(result, name, (input, lambda grad: _reshape(grad, shape)))


@light_op
def view(
    input: Tensor, *shape: Dims | DType, size: Dims | None = None, dtype: DType | None = None
) -> Tensor:
    """The same elements under a new shape, or the same bytes as a new dtype. Never a copy.

    Args:
        input: the tensor, whose storage the view shares.
        shape, size: the new shape, as `2, 3` or `(2, 3)`. One size may be -1, and is worked out.
        dtype: read the bytes as this dtype. To convert the values, use `to`.

    It fails if the new shape holds another number of elements, or if no strides can read them in
    that shape, as is usual after `transpose`. Then use `reshape`.

    >>> torch.arange(6).view(2, -1)
    tensor([[0, 1, 2],
            [3, 4, 5]])
    """
    if shape and type(shape[0]) is not int and len(shape) == 1 and isinstance(shape[0], DType):
        return _reinterpret(input, shape[0])
    if dtype is not None and not shape:
        return _reinterpret(input, dtype)
    wanted = spread_ints("view", shape, size)  # type: ignore[arg-type]  # refuses a stray dtype
    layout = input._layout.view(wanted)
    if layout is None:
        raise RuntimeError(
            "view size is not compatible with input tensor's size and stride (at least one "
            "dimension spans across two contiguous subspaces). Use .reshape(...) instead."
        )
    return _regroup(input, layout, "ViewBackward0")


def _reinterpret(input: Tensor, dtype: DType) -> Tensor:
    layout, old, new = input._layout, input._dtype.itemsize, dtype.itemsize
    if old != new:
        pair = f"to view {input._dtype._label} as {dtype._label} (different element sizes)"
        if not layout.shape or layout.strides[-1] != 1:
            raise RuntimeError(f"the tensor needs a last dim with a stride of 1 {pair}")
        in_bytes = [n * old for n in (layout.shape[-1], layout.offset, *layout.strides[:-1])]
        if any(count % new for count in in_bytes):
            raise RuntimeError(
                f"the last size, the offset and the other strides must be divisible by "
                f"{new // old} {pair}, but got {layout}"
            )
        last, offset, *strides = (count // new for count in in_bytes)
        layout = Layout((*layout.shape[:-1], last), (*strides, 1), offset)
    return input._on(input._storage, layout, dtype)


@light_op
def view_as(input: Tensor, other: Tensor) -> Tensor:
    """`view` with the shape of `other`."""
    return view(input, other._shape)


@light_op
def reshape(input: Tensor, *sizes: Dims, shape: Dims | None = None) -> Tensor:
    """The same elements under a new shape: a view if the strides allow it, else a copy.

    Args:
        input: the tensor.
        sizes, shape: the new shape, as `2, 3` or `(2, 3)`. One size may be -1, and is worked out.

    The elements keep their row-major order, so this never swaps dims: `permute` does. It fails if
    the new shape holds another number of elements.

    >>> torch.arange(6).reshape(2, -1)
    tensor([[0, 1, 2],
            [3, 4, 5]])
    """
    return _reshape(input, spread_ints("reshape", sizes, shape))


def _reshape(input: Tensor, shape: Shape) -> Tensor:
    old = input._layout
    layout = old.view(shape)
    if layout is not None:
        return _regroup(
            input, layout, "ViewBackward0" if old.is_contiguous else "ReshapeAliasBackward0"
        )
    copy = input._copy(row_major(old.shape))
    result = input._on(copy._storage, row_major(fill_hole(shape, old.numel)), input._dtype)
    if tracking(input):
        _record_regrouping(result, "UnsafeViewBackward0", input)
    return result


@light_op
def reshape_as(input: Tensor, other: Tensor) -> Tensor:
    """`reshape` to the shape of `other`."""
    return _reshape(input, other._shape)


@light_op
def flatten(
    input: Tensor, start_dim: int = 0, end_dim: int = -1, out_dim: str | None = None
) -> Tensor:
    """Merge the dims from `start_dim` to `end_dim`, both included. Copies only if it must.

    `out_dim` names the merged dim.

    Args:
        input: the tensor.
        start_dim, end_dim: the first and the last dim to merge. By default, all.

    Shape (8, 3, 4) becomes (96,), or (8, 12) with `start_dim=1`. The result is a view where
    `reshape` gives one. It fails if `start_dim` comes after `end_dim`.

    >>> torch.zeros(8, 3, 4).flatten(1).shape
    torch.Size([8, 12])
    """
    if out_dim is not None:
        return flatten_by_name(input, start_dim, end_dim, out_dim)
    shape = input._shape
    start, end = wrap_dim(start_dim, len(shape)), wrap_dim(end_dim, len(shape))
    if start > end:
        raise RuntimeError("flatten() has invalid args: start_dim cannot come after end_dim")
    if start == end and shape:
        return input
    return _reshape(input, (*shape[:start], math.prod(shape[start : end + 1]), *shape[end + 1 :]))


@light_op
def ravel(input: Tensor) -> Tensor:
    """All the elements in one contiguous dim."""
    return _reshape(input.contiguous(), (-1,))


@light_op
def unflatten(input: Tensor, dim: int, sizes: Sequence[NamedSize]) -> Tensor:
    """A view with one dim cut into several. A size may be a (name, size) pair."""
    if any(isinstance(size, (str, tuple, list)) for size in sizes):
        return unflatten_by_name(input, dim, sizes)
    shape, parts = input._shape, as_ints(cast("Sequence[int]", sizes))
    dim = wrap_dim(dim, len(shape))
    if not shape or not parts:
        raise RuntimeError("unflatten: the tensor must have a dim, and sizes must be non-empty")
    if -1 not in parts and math.prod(parts) != shape[dim]:
        raise RuntimeError(
            f"unflatten: Provided sizes {list(parts)} don't multiply up to the size of dim {dim} "
            f"({shape[dim]}) in the input tensor"
        )
    return view(input, (*shape[:dim], *fill_hole(parts, shape[dim]), *shape[dim + 1 :]))


@light_op
def squeeze(input: Tensor, *dims: Dims, dim: Dims | None = None) -> Tensor:
    """A view without the dims of size 1, or without those of them that are named.

    Args:
        input: the tensor.
        dims, dim: the dims to drop. One whose size is not 1 stays.

    With no dim, a batch of one loses its batch dim too. It fails if a dim is out of range.

    >>> torch.zeros(1, 3, 1).squeeze(0).shape
    torch.Size([3, 1])
    """
    layout = input._layout
    rank = len(layout.shape)
    if not dims and dim is None:
        return _regroup(input, layout.squeeze(tuple(range(rank))), "SqueezeBackward0")
    chosen = wrap_dims(spread_ints("squeeze", dims, dim), rank)
    is_list = len(dims) > 1 or isinstance(dims[0] if dims else dim, (tuple, list))
    name = "SqueezeBackward2" if is_list else "SqueezeBackward1"
    return _regroup(input, layout.squeeze(chosen), name)


@light_op
def squeeze_(input: Tensor, *dims: Dims, dim: Dims | None = None) -> Tensor:
    """`squeeze`, in place."""
    return update_layout(squeeze, input, *dims, *([] if dim is None else [dim]))


@light_op
def unsqueeze(input: Tensor, dim: int) -> Tensor:
    """A view with a new dim of size 1 at `dim`.

    Args:
        input: the tensor.
        dim: where the new dim is in the result. -1 puts it last.

    Shape (3,) becomes (1, 3) with 0 and (3, 1) with 1. It fails if `dim` is more than `input.ndim`.

    >>> torch.zeros(3).unsqueeze(0).shape, torch.zeros(3).unsqueeze(-1).shape
    (torch.Size([1, 3]), torch.Size([3, 1]))
    """
    return _regroup(input, input._layout.unsqueeze(index(dim)), "UnsqueezeBackward0")


@light_op
def unsqueeze_(input: Tensor, dim: int) -> Tensor:
    """`unsqueeze`, in place."""
    return update_layout(unsqueeze, input, dim)
