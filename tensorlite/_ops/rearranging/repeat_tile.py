"""Copies that repeat a tensor, or its slices."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import known_as, record, tracking
from ..._core import errors
from ..._core.base import TensorBase
from ..._core.devices import CPU, move
from ..._core.layout import row_major
from ..._core.ordering import contiguous_format
from ..._core.shape import Dims, Shape, check_shape, spread_ints, wrap_dim
from ..._dispatch import light_op
from ..._kernels.blocks import copy_into
from ..indexing.driver import INDEX_DTYPES

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["narrow_copy", "repeat_interleave", "tile"]


@light_op
def repeat(input: Tensor, *times: Dims, repeats: Dims | None = None) -> Tensor:
    """Copies of the whole tensor, so many along each dim. Unlike `expand`, this takes memory.

    >>> torch.tensor([1, 2]).repeat(2, 2)
    tensor([[1, 2, 1, 2],
            [1, 2, 1, 2]])
    """
    counts, original, dtype = spread_ints("repeat", times, repeats), input._shape, input._dtype
    if len(counts) < len(original):
        raise RuntimeError(
            "Number of dimensions of repeat dims can not be smaller than number of dimensions of "
            "tensor"
        )
    sizes = (1,) * (len(counts) - len(original)) + original
    layout = row_major(tuple(map(operator.mul, counts, sizes)))
    check_shape(counts)
    result = input._empty(layout, dtype, input._device)
    # Each dim splits in two, which copy and where in it, and the input broadcasts along the first.
    split, single = _split_dims(counts, sizes)
    if layout.numel:
        copy_into(result._array.reshape(split), dtype, input._array.reshape(single), dtype)
    if tracking(input):
        copies = [dim for dim, size in enumerate(single) if size != split[dim]]

        def rule(grad: Tensor) -> Tensor:
            return (grad.reshape(split).sum(copies) if copies else grad).reshape(original)

        record(result, "RepeatBackward0", (input, rule))
    return result


def _split_dims(counts: Shape, sizes: Shape) -> tuple[Shape, Shape]:
    """The result's shape and the input's, with a dim for each count and each size other than 1."""
    split, single = [], []
    for count, size in zip(counts, sizes, strict=True):
        for whole, part in ((count, 1), (size, size)):
            if whole != 1:
                split.append(whole)
                single.append(part)
    return tuple(split), tuple(single)


@light_op
def tile(input: Tensor, *times: Dims, dims: Dims | None = None) -> Tensor:
    """`repeat`, but with fewer counts than dims, the first dims are not repeated."""
    counts = spread_ints("tile", times, dims)
    return repeat(input, (1,) * (len(input._shape) - len(counts)) + counts)


@light_op
def repeat_interleave(
    input: Tensor,
    repeats: Tensor | int | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """Each slice of `dim`, or each element, repeated where it stands.

    With no `repeats`, the input holds the counts, and it is 0, 1, 2... that are repeated.

    Args:
        input: the tensor.
        repeats: one count for all, or a tensor with a count for each. It fails if one is negative.
        dim: the dim that grows. Without it the tensor is flattened first.
        output_size: the size that `dim` will have, as a check.

    The result is a copy: shape (2, 3) with `repeats=2, dim=1` gives (2, 6).

    >>> torch.tensor([7, 8]).repeat_interleave(torch.tensor([1, 3]))
    tensor([7, 8, 8, 8])
    """
    if repeats is None:
        if dim is not None:
            raise TypeError("repeat_interleave() missing required argument 'repeats'")
        if len(input._shape) != 1:
            raise RuntimeError("repeat_interleave only accept 1D vector as repeat")
        return _repeated_range(input, output_size)
    if dim is None:
        input, dim = input.flatten(), 0
    elif not input._shape:
        raise errors.no_dims(dim)
    dim = wrap_dim(dim, len(input._shape))
    size = input._shape[dim]
    if not isinstance(repeats, TensorBase):
        return _repeat_evenly(input, operator.index(repeats), dim, output_size)
    if len(repeats._shape) > 1:
        raise RuntimeError("repeats must be 0-dim or 1-dim tensor")
    if repeats.numel() not in (1, size):
        raise RuntimeError(
            "repeats must have the same size as input along dim, but got repeats.size(0) = "
            f"{repeats.numel()} and input.size({dim}) = {size}"
        )
    return input.index_select(dim, _repeated_range(repeats.expand(size), output_size))


def _check_output_size(total: int, output_size: int | None) -> None:
    if output_size is not None and operator.index(output_size) != total:
        raise RuntimeError(
            f"repeat_interleave: Invalid output_size, expected {total} but got {output_size}"
        )


def _repeat_evenly(input: Tensor, count: int, dim: int, output_size: int | None) -> Tensor:
    if count < 0:
        raise RuntimeError("Repeats must be non-negative")
    shape = input._shape
    _check_output_size(shape[dim] * count, output_size)
    stretched = input.unsqueeze(dim + 1).expand(*shape[: dim + 1], count, *shape[dim + 1 :])
    return stretched.clone(memory_format=contiguous_format).flatten(dim, dim + 1)


def _repeated_range(repeats: Tensor, output_size: int | None) -> Tensor:
    """0, 1, 2..., each as often as `repeats` says."""
    if repeats._dtype not in INDEX_DTYPES:
        raise errors.unsupported_dtype("repeat_interleave_cpu", repeats._dtype)
    counts = move(repeats._array, CPU)
    if (counts < 0).any():
        raise RuntimeError("repeats can not be negative")
    # Summed as floats first, because an integer sum could wrap around.
    if (nbytes := int(counts.sum(dtype=np.float64)) * counts.itemsize) > np.iinfo(np.intp).max // 2:
        raise errors.cannot_allocate(nbytes)
    _check_output_size(int(counts.sum()), output_size)
    positions = np.arange(len(counts), dtype=counts.dtype).repeat(counts.astype(np.intp))
    return repeats._new(move(positions, repeats._device), repeats._dtype)


@light_op
def narrow_copy(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """`narrow`, as a contiguous copy."""
    part = input.narrow(dim, start, length)
    return known_as(part.clone(memory_format=contiguous_format), "NarrowCopyBackward0")
