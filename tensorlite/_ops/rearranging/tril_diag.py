"""Triangles and diagonals of matrices."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from ..._autograd.graph import known_as, record, tracking
from ..._core import errors
from ..._core.layout import row_major
from ..._core.promotion import common_dtype
from ..._core.shape import wrap_dim
from ..._dispatch import light_op
from ..._kernels.moving import keep_triangle
from ..arguments import tensor_list
from ..views.expand_broadcast import atleast_2d
from ..writes import deliver, deliver_exactly, update

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["block_diag", "diag", "diag_embed", "diagflat", "tril", "triu"]


def _triangle(name: str, input: Tensor, diagonal: int) -> Tensor:
    array, diagonal = input._array, operator.index(diagonal)
    if array.ndim < 2:
        raise RuntimeError(f"{name}: input tensor must have at least 2 dimensions")
    result = input._new(keep_triangle(array, diagonal, lower=name == "tril"), input._dtype)
    if tracking(input):
        grad_fn = f"{name.title()}Backward0"
        record(result, grad_fn, (input, lambda grad: _triangle(name, grad, diagonal)))
    return result


@light_op
def tril(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """The lower triangle of each matrix: zeros above `diagonal`.

    >>> torch.ones(2, 3).tril()
    tensor([[1., 0., 0.],
            [1., 1., 0.]])
    """
    return deliver_exactly(_triangle("tril", input, diagonal), out)


@light_op
def tril_(input: Tensor, diagonal: int = 0) -> Tensor:
    """`tril`, in place."""
    return update(tril, input, diagonal)


@light_op
def triu(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """The upper triangle of each matrix: zeros below `diagonal`.

    Args:
        input: shape (..., m, n). It fails with fewer than 2 dims.
        diagonal: the lowest diagonal to keep: 0 is the main one, and 1 the one above it.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape.

    >>> torch.triu(torch.ones(2, 2), diagonal=1)
    tensor([[0., 1.],
            [0., 0.]])
    """
    return deliver_exactly(_triangle("triu", input, diagonal), out)


@light_op
def triu_(input: Tensor, diagonal: int = 0) -> Tensor:
    """`triu`, in place."""
    return update(triu, input, diagonal)


@light_op
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Square matrices in `dim1` and `dim2`, with the last dim of `input` as their diagonal."""
    array, offset = input._array, operator.index(offset)
    if array.ndim == 0:
        raise errors.no_dims(-1)
    dims = wrap_dim(dim1, array.ndim + 1), wrap_dim(dim2, array.ndim + 1)
    if dims[0] == dims[1]:
        raise RuntimeError(f"diagonal dimensions cannot be identical {dim1}, {dim2}")
    shape = list(array.shape[:-1])
    for dim in sorted(dims):
        shape.insert(dim, array.shape[-1] + abs(offset))
    result = input.new_zeros(shape)
    result.diagonal(offset, *dims)._array[...] = array
    if tracking(input):
        record(result, "DiagEmbedBackward0", (input, lambda grad: grad.diagonal(offset, *dims)))
    return result


@light_op
def diag(input: Tensor, diagonal: int = 0, *, out: Tensor | None = None) -> Tensor:
    """A matrix with a vector on its diagonal, or a copy of the diagonal of a matrix.

    >>> torch.diag(torch.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    """
    rank = len(input._shape)
    if rank not in (1, 2):
        raise RuntimeError(f"diag(): Supports 1D or 2D tensors. Got {rank}D")
    if rank == 1:
        return deliver(diag_embed(input, diagonal), out)
    return deliver(known_as(input.diagonal(diagonal).clone(), "DiagonalBackward0_copy"), out)


@light_op
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    """A matrix with all the elements of `input` on its diagonal."""
    return diag_embed(input.reshape(-1), offset)


@light_op
def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix with the given ones corner to corner, and zeros elsewhere. A vector is one row."""
    blocks = [atleast_2d(tensor) for tensor in tensor_list("block_diag", tensors)]
    for number, block in enumerate(blocks):
        if len(block._shape) > 2:
            raise RuntimeError(
                "torch.block_diag: Input tensors must have 2 or fewer dimensions. "
                f"Input {number} has {len(block._shape)} dimensions"
            )
    places, row, column = [], 0, 0
    for block in blocks:
        height, width = block._shape
        places.append((slice(row, row + height), slice(column, column + width)))
        row, column = row + height, column + width
    result = blocks[0]._empty(row_major((row, column)), common_dtype(blocks), blocks[0]._device)
    result.zero_()
    for place, block in zip(places, blocks, strict=True):
        result[place] = block._alias()
    if tracking(*blocks):
        edges = [(b, operator.itemgetter(place)) for b, place in zip(blocks, places, strict=True)]
        record(result, "BlockDiagBackward0", *edges)
    return result
