"""Views of a part of a tensor, and of windows that slide over it."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._autograd.aliasing import carry
from ..._autograd.graph import record, tracking
from ..._core.layout import Layout
from ..._core.shape import as_ints, wrap_dim
from ..._dispatch import light_op
from .driver import record_part

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["as_strided", "diagonal", "narrow", "select"]


@light_op
def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """A view of `length` elements along `dim`, from `start`.

    >>> part = torch.arange(6).narrow(0, 2, 3)
    >>> part, part.storage_offset()
    (tensor([2, 3, 4]), 2)
    """
    layout = input._layout
    if not layout.shape:
        raise RuntimeError("narrow() cannot be applied to a 0-dim tensor.")
    start, length = operator.index(start), operator.index(length)
    if length < 0:
        raise RuntimeError(f"narrow(): length must be non-negative, but got {length}.")
    dim = wrap_dim(dim, len(layout.shape))
    size = layout.shape[dim]
    if not -size <= start <= size:
        raise IndexError(
            f"start out of range (expected to be in range of [{-size}, {size}], but got {start})"
        )
    start = start + size if start < 0 else start
    if start + length > size:
        raise RuntimeError(f"start ({start}) + length ({length}) exceeds dimension size ({size}).")
    view = input._view(layout.narrow(dim, start, length))
    if tracking(input):
        record_part(view, "SliceBackward0", input, lambda whole: whole.narrow(dim, start, length))
    return view


@light_op
def select(input: Tensor, dim: int, index: int) -> Tensor:
    """A view of one position along `dim`, without that dim."""
    layout = input._layout
    if not layout.shape:
        raise IndexError("select() cannot be applied to a 0-dim tensor.")
    dim, index = wrap_dim(dim, len(layout.shape)), operator.index(index)
    size = layout.shape[dim]
    if not -size <= index < size:
        raise IndexError(
            f"select(): index {index} out of range for tensor of size {list(layout.shape)} at "
            f"dimension {dim}"
        )
    view = input._view(layout.select(dim, index % size))
    if tracking(input):
        record_part(view, "SelectBackward0", input, lambda whole: whole.select(dim, index % size))
    return view


@light_op
def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of a diagonal of two dims, as a new last dim. A positive `offset` goes up."""
    rank = len(input._shape)
    cut = (operator.index(offset), wrap_dim(dim1, rank), wrap_dim(dim2, rank))
    if cut[1] == cut[2]:
        raise RuntimeError(f"diagonal dimensions cannot be identical {dim1}, {dim2}")
    view = input._view(input._layout.diagonal(*cut))
    if tracking(input):
        record_part(view, "DiagonalBackward0", input, lambda whole: whole.diagonal(*cut))
    return view


@light_op
def unfold(input: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """A view of every window of `size` elements along a dim, `step` apart.

    >>> torch.arange(5).unfold(0, 3, 2)
    tensor([[0, 1, 2],
            [2, 3, 4]])
    """
    shape = input._shape
    dim, size, step = wrap_dim(dimension, len(shape)), operator.index(size), operator.index(step)
    available = shape[dim] if shape else 1
    if not 0 <= size <= available:
        raise RuntimeError(
            f"maximum size for tensor at dimension {dim} is {available} but size is {size}"
        )
    if step <= 0:
        raise RuntimeError(f"step is {step} but must be > 0")
    view = input._view(input._layout.unfold(dim, size, step))
    if tracking(input):
        record_part(view, "UnfoldBackward0", input, lambda whole: whole.unfold(dim, size, step))
    return view


@light_op
def as_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """A view with any layout that stays inside the storage. The offset counts from its start."""
    old, shape, strides = input._layout, as_ints(size), as_ints(stride)
    if len(shape) != len(strides):
        raise RuntimeError(f"mismatch in length of strides {list(strides)} and shape {list(shape)}")
    offset = old.offset if storage_offset is None else operator.index(storage_offset)
    layout = Layout(shape, strides, offset)
    input._storage.check_fits(layout, input._dtype)
    view = input._view(layout)
    if tracking(input):
        record(view, "AsStridedBackward0", (input, lambda grad: _share_out(grad, layout, old)))
    return view


def _share_out(grad: Tensor, view: Layout, input: Layout) -> Tensor:
    """Elements of the input that share a position share its gradient equally."""
    total = carry(grad, view, input)
    if not input.may_overlap():
        return total
    return total / carry(total.new_ones(input.shape), input, input)
