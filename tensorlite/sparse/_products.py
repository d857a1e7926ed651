"""Matrix products with a sparse operand. Neither they nor their gradients make it dense."""

from __future__ import annotations

import math

import numpy as np

from .._autograd.graph import record, tracking, unchanged
from .._core import dtypes, errors
from .._core.casting import Number
from .._core.devices import CPU, move
from .._core.storage import allocate
from .._dispatch import light_op
from .._kernels import sparse as kernels
from .._kernels.quiet import quietly
from .._tensor import Tensor
from ._access import in_layout
from ._pattern import Pattern
from ._tensor import SparseTensor, add_up, merged_parts, needs_dense, pick, values_of


def _on_host(tensor: Tensor) -> np.ndarray:
    return move(tensor._numbers, CPU)


@quietly
def _product(pattern: Pattern, values: Tensor, dense: Tensor) -> Tensor:
    """The matrix with `values` at `pattern`, times `dense`."""
    factor, shape = _on_host(dense), (pattern.shape[0], dense._shape[1])
    zeros = allocate(math.prod(shape), dtypes.FROM_NUMPY[factor.dtype], zeroed=True)
    array = zeros.buffer.reshape(shape)
    kernels.product_into(array, pattern.rows, pattern.coordinates[1], _on_host(values), factor)
    result = Tensor._from_values(move(array, dense._device), dense._dtype)
    if tracking(values, dense):
        record(
            result,
            "MmBackward0",
            (values, lambda grad, dense: _sampled_product(pattern, grad, dense), dense),
            (dense, lambda grad, values: _product(pattern.transposed, values, grad), values),
        )
    return result


@quietly
def _sampled_product(pattern: Pattern, left: Tensor, right: Tensor) -> Tensor:
    """The elements of `left @ right.T` at `pattern`."""
    array = kernels.sampled_product(pattern.coordinates, _on_host(left), _on_host(right))
    result = Tensor._from_values(move(array, left._device), left._dtype)
    if tracking(left, right):
        record(
            result,
            "SparseSampledAddmmBackward0",
            (left, lambda grad, right: _product(pattern, grad, right), right),
            (right, lambda grad, left: _product(pattern.transposed, grad, left), left),
        )
    return result


def _sparse_product(input: SparseTensor, other: SparseTensor, name: str) -> Tensor:
    """Each entry (i, k) meets each entry (k, j), and adds to the result's (i, j)."""
    (ours, left), (theirs, right) = merged_parts(input), merged_parts(other)
    first, second = kernels.matching_pairs(ours.coordinates[1], theirs.coordinates[0])
    coordinates = np.stack([ours.coordinates[0, first], theirs.coordinates[1, second]])
    terms = Pattern((ours.shape[0], theirs.shape[1]), coordinates)
    merged, places, _ = terms.merging
    values = add_up(pick(left, first) * pick(right, second), places, merged.nnz)
    return in_layout(merged, values, ours.layout, name)


def _check_operands(input: Tensor, other: Tensor) -> None:
    for matrix in (input, other):
        if matrix.ndim != 2:
            raise RuntimeError(f"mm: matrices expected, got {matrix.ndim}D tensor")
        if isinstance(matrix, SparseTensor) and matrix.dense_dim():
            raise RuntimeError("mm: a hybrid tensor cannot be multiplied: call to_dense() first")
    if input._shape[1] != other._shape[0]:
        shapes = " and ".join("{}x{}".format(*matrix._shape) for matrix in (input, other))
        raise RuntimeError(f"mat1 and mat2 shapes cannot be multiplied ({shapes})")
    if input._dtype is not other._dtype:
        raise RuntimeError(
            f"expected scalar type {input._dtype._label} but found {other._dtype._label}"
        )
    if input._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("addmm_sparse_dense", input._dtype)


def _multiply(input: Tensor, other: Tensor) -> Tensor:
    _check_operands(input, other)
    if not isinstance(other, SparseTensor):
        if isinstance(input, SparseTensor):
            return _product(input._pattern, values_of(input), other)
        return input.mm(other)
    if isinstance(input, SparseTensor):
        return _sparse_product(input, other, "MmBackward0")
    return _product(other._pattern.transposed, values_of(other), input.t()).t().contiguous()


def _named(result: Tensor, name: str) -> Tensor:
    """`result`, with `name` as its `grad_fn`."""
    if not tracking(result):
        return result
    alias = result._alias()
    record(alias, name, (result, unchanged))
    return alias


def mm(input: Tensor, mat2: Tensor) -> Tensor:
    return _named(_multiply(input, mat2), "MmBackward0")


def mv(input: Tensor, vec: Tensor) -> Tensor:
    if vec.ndim != 1:
        raise RuntimeError(f"mv: vector expected, got {vec.ndim}D tensor")
    return _named(_multiply(input, vec.to_dense().unsqueeze(1)).squeeze(1), "MvBackward0")


def matmul(input: Tensor, other: Tensor) -> Tensor:
    match input.ndim, other.ndim:
        case 2, 2:
            return mm(input, other)
        case 2, 1:
            return mv(input, other)
        case 1, 2:
            return _multiply(input.to_dense().unsqueeze(0), other).squeeze(0)
    raise needs_dense("matmul")


def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    if isinstance(input, SparseTensor):
        raise needs_dense("addmm")
    product = _multiply(mat1, mat2).to_dense()
    if input._dtype is not product._dtype:
        raise RuntimeError(f"addmm: input is {input._dtype}, but the product is {product._dtype}")
    # With a beta of 0 the input is ignored, NaN included.
    start = (input if beta else input.new_zeros(input._shape)).expand(product._shape)
    start = product.new_zeros(()).add(start, alpha=beta)
    return _named(start.add(product, alpha=alpha), "AddmmBackward0")


@light_op
def sparse_mm(mat1: Tensor, mat2: Tensor) -> Tensor:
    """The product of two matrices. It is sparse if both are, and else dense."""
    result = _multiply(mat1, mat2)
    is_sparse = isinstance(result, SparseTensor)
    return _named(result, "SparseSparseMatmulBackward0" if is_sparse else "SparseAddmmBackward0")


@light_op
def sparse_addmm(
    mat: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`beta * mat + alpha * (mat1 @ mat2)`, for a sparse `mat1`."""
    return _named(addmm(mat, mat1, mat2, beta=beta, alpha=alpha), "SparseAddmmBackward0")
