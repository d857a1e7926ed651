"""Products that pair elements up without a sum over a shared dim: outer, Kronecker, cross."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import known_as, record, tracking
from ..._core import errors
from ..._core.shape import broadcast, wrap_dim
from ..._dispatch import light_op, op
from ..writes import deliver
from .driver import check_same_dtype, refuse_bool

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["cross", "ger", "kron", "outer"]


def check_vectors(caller: str, **operands: Tensor) -> None:
    """Refuse any operand that does not have exactly one dim."""
    for name, operand in operands.items():
        if len(operand._shape) != 1:
            raise RuntimeError(
                f"{caller}: Expected 1-D argument {name}, but got {len(operand._shape)}-D"
            )


@light_op
def outer(input: Tensor, vec2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The matrix of each element of one vector times each element of another.

    >>> torch.outer(torch.tensor([1, 2]), torch.tensor([1, 10, 100]))
    tensor([[  1,  10, 100],
            [  2,  20, 200]])
    """
    check_vectors("outer", self=input, vec2=vec2)
    return deliver(input.reshape(input._shape[0], 1) * vec2, out)


ger = outer


@light_op
def kron(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The Kronecker product: each element of `input` becomes a block, itself times `other`."""
    rank = max(len(input._shape), len(other._shape))
    blocks, within = ((1,) * (rank - len(t._shape)) + t._shape for t in (input, other))
    left = input.reshape([size for count in blocks for size in (count, 1)])
    right = other.reshape([size for length in within for size in (1, length)])
    shape = [count * length for count, length in zip(blocks, within, strict=True)]
    return deliver(known_as((left * right).reshape(shape), "UnsafeViewBackward0"), out)


@op
def linalg_cross(
    input: Tensor, other: Tensor, *, dim: int = -1, out: Tensor | None = None
) -> Tensor:
    """The cross products of the vectors of length 3 along `dim`.

    >>> torch.linalg.cross(torch.tensor([1, 0, 0]), torch.tensor([0, 1, 0]))
    tensor([0, 0, 1])
    """
    left, right = input._shape, other._shape
    if len(left) != len(right):
        raise RuntimeError("linalg.cross: inputs must have the same number of dimensions.")
    axis = wrap_dim(dim, len(left))
    if not left:
        raise errors.no_dims(dim)
    if left[axis] != 3 or right[axis] != 3:
        raise RuntimeError(
            f"linalg.cross: inputs dimension {dim} must have length 3. Got {left[axis]} and "
            f"{right[axis]}"
        )
    broadcast(left, right)
    check_same_dtype(input._dtype, other._dtype)
    refuse_bool("cross", input._dtype)
    result = input._from_values(np.cross(input._numbers, other._numbers, axis=axis), input._dtype)
    if tracking(input, other):
        record(
            result,
            "LinalgCrossBackward0",
            (input, lambda grad, other: linalg_cross(other, grad, dim=dim), other),
            (other, lambda grad, input: linalg_cross(grad, input, dim=dim), input),
        )
    return deliver(result, out)


@light_op
def cross(
    input: Tensor, other: Tensor, dim: int | None = None, *, out: Tensor | None = None
) -> Tensor:
    """`linalg.cross`, but `dim` defaults to the first of size 3."""
    if dim is None:
        if 3 not in input._shape:
            raise RuntimeError("no dimension of size 3 in input")
        dim = input._shape.index(3)
    return linalg_cross(input, other, dim=dim, out=out)
