"""Reversing and rotating. Strides are never negative, so these copy."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._autograd.graph import known_as, record, tracking
from ..._core import errors
from ..._core.layout import row_major
from ..._core.ordering import contiguous_format, dense_like
from ..._core.shape import Dims, as_ints, spread_ints, wrap_dim, wrap_dims
from ..._dispatch import light_op
from ..._kernels.blocks import copy_into
from .cat_stack import cat

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["flip", "fliplr", "flipud", "roll", "rot90"]


@light_op
def flip(input: Tensor, *which: Dims, dims: Dims | None = None) -> Tensor:
    """A copy with the order of each of `dims` reversed.

    >>> torch.arange(4).view(2, 2).flip(1)
    tensor([[1, 0],
            [3, 2]])
    """
    array, dtype = input._array, input._dtype
    flipped = wrap_dims(spread_ints("flip", which, dims), array.ndim)
    key = tuple([slice(None, None, -1 if dim in flipped else 1) for dim in range(array.ndim)])
    result = input._empty(dense_like(input._layout), dtype, input._device)
    copy_into(result._array, dtype, array[key] if key else array, dtype)
    if tracking(input):
        record(result, "FlipBackward0", (input, lambda grad: flip(grad, flipped)))
    return result


@light_op
def fliplr(input: Tensor) -> Tensor:
    """`flip` of dim 1: left to right."""
    if len(input._shape) < 2:
        raise RuntimeError("Input must be >= 2-d.")
    return flip(input, 1)


@light_op
def flipud(input: Tensor) -> Tensor:
    """`flip` of dim 0: upside down."""
    if not input._shape:
        raise RuntimeError("Input must be >= 1-d.")
    return flip(input, 0)


@light_op
def reverse(input: Tensor) -> Tensor:
    """`reversed(input)`: a copy with dim 0 reversed."""
    return flip(input, 0) if input._shape else input


@light_op
def roll(input: Tensor, shifts: Dims, dims: Dims | None = None) -> Tensor:
    """Shift along `dims`, or as if flat. What falls off one end comes back at the other.

    >>> torch.arange(5).roll(2)
    tensor([3, 4, 0, 1, 2])
    """
    steps, along = as_ints(shifts), () if dims is None else as_ints(dims)
    if not steps:
        raise RuntimeError("`shifts` required")
    if len(steps) != (len(along) or 1):
        raise RuntimeError(
            f"shifts and dimensions must align. shifts: {len(steps)}, dims:{len(along)}"
        )
    if along and not input._shape:
        raise errors.no_dims(along[0])
    result = input._alias() if along else input._alias().reshape(-1)
    for step, dim in zip(steps, along or (0,), strict=True):
        size = result._shape[wrap_dim(dim, len(result._shape))]
        cut = -step % max(size, 1)
        result = cat([result.narrow(dim, cut, size - cut), result.narrow(dim, 0, cut)], dim)
    if not along:
        result = input._on(result._storage, row_major(input._shape), input._dtype)
    if tracking(input):
        back = [-step for step in steps]
        record(result, "RollBackward0", (input, lambda grad: roll(grad, back, along)))
    return result


@light_op
def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    """Turn `k` quarter turns, from the first of `dims` toward the second."""
    plane, rank, turns = as_ints(dims), len(input._shape), operator.index(k) % 4
    if len(plane) != 2:
        raise RuntimeError(f"expected total rotation dims == 2, but got dims = {len(plane)}")
    if rank < 2:
        raise RuntimeError(f"expected total dims >= 2, but got total dims = {rank}")
    first, second = wrap_dim(plane[0], rank), wrap_dim(plane[1], rank)
    if first == second:
        raise RuntimeError(
            f"expected rotation dims to be different, but got dim0 = {plane[0]} and "
            f"dim1 = {plane[1]}"
        )
    if turns == 0:
        result = input.clone(memory_format=contiguous_format)
    elif turns == 2:
        result = flip(input, plane)
    else:
        result = flip(input, second if turns == 1 else first).transpose_(first, second)
    return known_as(result, "Rot90Backward0")
