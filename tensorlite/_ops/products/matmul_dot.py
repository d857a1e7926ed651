"""`matmul`, and the products for operands of one rank each: `dot`, `mv`, `mm` and `bmm`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core.base import TensorBase, is_tensor
from ..._core.shape import broadcast
from ..._core.tracebacks import leaving
from ..._dispatch import light_op, op
from ..._kernels.matmul import matrix_product
from ..writes import deliver
from .driver import (
    check_batches,
    check_matrices,
    check_matrix_and_vector,
    product,
    product_edges,
    refuse_bool,
)

if TYPE_CHECKING:
    from ..._autograd.graph import Edge
    from ..._tensor import Tensor

__all__ = ["bmm", "dot", "matmul", "mm", "mv", "vdot"]


@light_op
def matmul(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input @ other`: the matrix product over the last two dims. The dims before them broadcast.

    A vector counts as a row on the left and as a column on the right.

    Args:
        input: shape (..., m, k).
        other: shape (..., k, n).
        out: a tensor to write the result into.

    The result is a new tensor of shape (..., m, n). It fails if the two k differ, or the dtypes do.

    >>> torch.tensor([[1, 2], [3, 4]]) @ torch.tensor([10, 1])
    tensor([12, 34])
    """
    left, right = input._shape, other._shape
    if len(left) == 2 == len(right):
        result = _mm(input, other)
    elif not left or not right:
        raise RuntimeError(
            "both arguments to matmul need to be at least 1D, but they are "
            f"{len(left)}D and {len(right)}D"
        )
    elif len(left) > 2 or len(right) > 2:
        result = _batched(input, other)
    elif len(right) == 1:
        result = dot(input, other) if len(left) == 1 else mv(input, other)
    else:
        result = _without(_mm(input.unsqueeze(0), other), 0, "SqueezeBackward4")
    return deliver(result, out)


def matmul_operator(self: Tensor, other: Tensor) -> Tensor:
    """`self @ other`."""
    try:
        return matmul(self, other) if isinstance(other, TensorBase) else NotImplemented
    except Exception as error:
        leaving(error)
        raise


def reflected_matmul(self: Tensor, other: Tensor) -> Tensor:
    """`other @ self`."""
    return matmul(other, self) if is_tensor(other) else NotImplemented


def _without(matrices: Tensor, dim: int, name: str) -> Tensor:
    """A fresh product without the dim of size 1 that made a matrix of a vector. It is no view."""
    result = matrices._new(matrices._array.squeeze(dim), matrices._dtype)
    if tracking(matrices):
        record(result, name, (matrices, lambda grad: grad.unsqueeze(dim)))
    return result


def _batched(input: Tensor, other: Tensor) -> Tensor:
    left, right, types = input._shape, other._shape, (input._dtype, other._dtype)
    if len(right) == 1:
        tall = (math.prod(left[:-1]), left[-1])
        check_matrix_and_vector(tall, right, tall[:1], other._dtype, *types)
        return _without(_batched(input, other.unsqueeze(1)), -1, "UnsafeViewBackward0")
    if len(left) == 1:
        return _without(_batched(input.unsqueeze(0), other), -2, "UnsafeViewBackward0")
    if len(right) == 2:
        check_matrices(left, right, *types)
    else:
        count = math.prod(broadcast(left[:-2], right[:-2]))
        check_batches((count, *left[-2:]), (count, *right[-2:]), *types)
    result = product(input, other)
    if tracking(input, other):
        record(result, _batched_name(input, other), *product_edges(input, other))
    return result


def _batched_name(input: Tensor, other: Tensor) -> str:
    """PyTorch ends with a copy where a lone matrix with a gradient multiplies a batch."""
    left, right = input._shape, other._shape
    is_lone = len(left) == 2 or (len(left) == 3 == len(right) and left[0] == 1 != right[0])
    if is_lone and input.requires_grad:
        is_in_order = min(left[-2], right[-1]) <= 1 or 0 in right[:-2]
        return "TransposeBackward0" if is_in_order else "CloneBackward0"
    return "UnsafeViewBackward0"


@light_op
def mm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of two matrices, with no broadcasting."""
    if len(input._shape) != 2 or len(mat2._shape) != 2:
        raise RuntimeError(f"{'self' if len(input._shape) != 2 else 'mat2'} must be a matrix")
    return deliver(_mm(input, mat2), out)


def _mm(input: Tensor, other: Tensor) -> Tensor:
    check_matrices(input._shape, other._shape, input._dtype, other._dtype)
    result = product(input, other)
    if tracking(input, other):
        record(result, "MmBackward0", *product_edges(input, other))
    return result


@light_op
def bmm(input: Tensor, mat2: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The products of two equally long batches of matrices, pair by pair."""
    check_batches(input._shape, mat2._shape, input._dtype, mat2._dtype)
    result = product(input, mat2)
    if tracking(input, mat2):
        record(result, "BmmBackward0", *product_edges(input, mat2))
    return deliver(result, out)


@op
def mv(input: Tensor, vec: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The product of a matrix and a vector."""
    shape, dtype = input._shape, input._dtype
    if shape[1:] != vec._shape or len(shape) != 2 or dtype is not vec._dtype or not dtype.is_signed:
        check_matrix_and_vector(shape, vec._shape, (input.size(0),), vec._dtype, dtype, vec._dtype)
    result = input._from_values(mv_values(input, vec), dtype)
    if tracking(input, vec):
        record(result, "MvBackward0", *mv_edges(input, vec))
    return deliver(result, out)


def mv_values(matrix: Tensor, vector: Tensor) -> np.ndarray:
    """`matrix @ vector`, not yet rounded to a narrow float."""
    return matrix_product(matrix._numbers, vector._numbers[:, None])[:, 0]


def mv_edges(matrix: Tensor, vector: Tensor) -> tuple[Edge, Edge]:
    """The gradients of `matrix @ vector`."""
    return (
        (matrix, lambda grad, vector: grad.unsqueeze(1) * vector, vector),
        (vector, lambda grad, matrix: mv(matrix.t(), grad), matrix),
    )


@op
def dot(input: Tensor, tensor: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sum of the products of two vectors' elements.

    >>> torch.dot(torch.tensor([1., 2.]), torch.tensor([3., 4.]))
    tensor(11.)
    """
    return deliver(_dot(input, tensor, "DotBackward0"), out)


@op
def vdot(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The same as `dot`, because no dtype is complex."""
    return deliver(_dot(input, other, "VdotBackward0"), out)


def _dot(input: Tensor, other: Tensor, name: str) -> Tensor:
    left, right, dtype = input._numbers, other._numbers, input._dtype
    if left.ndim != 1 or right.ndim != 1:
        raise RuntimeError(f"1D tensors expected, but got {left.ndim}D and {right.ndim}D tensors")
    if dtype is not other._dtype:
        raise RuntimeError(
            "dot : expected both vectors to have same dtype, but found "
            f"{dtype._label} and {other._dtype._label}"
        )
    if left.size != right.size:
        raise RuntimeError(
            f"inconsistent tensor size, expected tensor [{left.size}] and src [{right.size}] to "
            f"have the same number of elements, but got {left.size} and {right.size} elements "
            "respectively"
        )
    refuse_bool("dot", dtype)
    result = input._from_values(left.dot(right), dtype)
    if tracking(input, other):
        record(result, name, (input, _scale, other), (other, _scale, input))
    return result


def _scale(grad: Tensor, vector: Tensor) -> Tensor:
    return vector * grad
