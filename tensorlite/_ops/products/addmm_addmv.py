"""Products that are added to something: `beta * input + alpha * product`.

With `beta=0` the input is not read, so a NaN in it does not spread.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking, unchanged
from ..._core.casting import Number, checked_number
from ..._core.dtypes import FROM_NUMPY, Kind
from ..._core.promotion import promote_types
from ..._dispatch import op
from ..._kernels.matmul import matrix_product
from ..arguments import number_of
from ..writes import deliver, update
from .driver import (
    c_type,
    cannot_multiply,
    check_batches,
    check_matrix_and_vector,
    product_edges,
    refuse_bool,
)
from .matmul_dot import mv, mv_edges, mv_values
from .outer_kron_cross import check_vectors

if TYPE_CHECKING:
    from ..._autograd.graph import Edge, Rule
    from ..._tensor import Tensor

__all__ = ["addbmm", "addmm", "addmv", "addmv_", "addr", "baddbmm"]


def _accumulate(
    name: str,
    input: Tensor,
    product: np.ndarray,
    factors: tuple[Tensor, Tensor],
    edges_of: Callable[[Tensor, Tensor], Sequence[Edge]],
    beta: Number,
    alpha: Number,
) -> Tensor:
    """Finish a fresh `product` of `factors`, whose own gradients `edges_of` gives."""
    if type(beta) is not int or type(alpha) is not int:
        beta, alpha = number_of(beta), number_of(alpha)
    added = input._numbers
    if added.shape != product.shape[-1:]:
        input._layout.expand(product.shape)  # refuses an input that does not broadcast
    if alpha != 1:
        product *= _factor(alpha, product)
    if beta != 0:
        product += added if beta == 1 else added * _factor(beta, product)
    result = input._from_values(product, input._dtype)
    if tracking(input, *factors):
        edges = edges_of(*factors)
        if alpha != 1:
            edges = [(edge[0], _scaled(edge[1], alpha), *edge[2:]) for edge in edges]
        record(result, name, (input, unchanged if beta == 1 else _scaled(unchanged, beta)), *edges)
    return result


def _factor(number: Number, like: np.ndarray) -> np.ndarray:
    """`number` as a NumPy scalar of `like`'s dtype, which must be able to hold it."""
    return checked_number(number, FROM_NUMPY[like.dtype])[()]


def _scaled(rule: Rule, factor: Number) -> Rule:
    return lambda grad, *saved: rule(grad * factor, *saved)


@op
def addmm(
    input: Tensor,
    mat1: Tensor,
    mat2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * (mat1 @ mat2)`: what a linear layer computes."""
    left, right, dtype = mat1._numbers, mat2._numbers, mat2._dtype
    if input._dtype is not dtype or mat1._dtype is not dtype:
        name, odd = ("self", input) if input._dtype is not dtype else ("mat1", mat1)
        raise RuntimeError(
            f"{name} and mat2 must have the same dtype, but got {odd._dtype._label} and "
            f"{dtype._label}"
        )
    if left.ndim != 2 or right.ndim != 2:
        name, rank = ("mat1", left.ndim) if left.ndim != 2 else ("mat2", right.ndim)
        raise RuntimeError(f"{name} must be a matrix, got {rank}-D tensor")
    if left.shape[1] != right.shape[0]:
        raise cannot_multiply(left.shape, right.shape)
    refuse_bool("addmm_impl_cpu_", dtype)
    product = matrix_product(left, right)
    result = _accumulate("AddmmBackward0", input, product, (mat1, mat2), product_edges, beta, alpha)
    return deliver(result, out)


@op
def addmv(
    input: Tensor,
    mat: Tensor,
    vec: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * (mat @ vec)`."""
    types = (input._dtype, mat._dtype, vec._dtype)
    check_matrix_and_vector(mat._shape, vec._shape, input._shape, *types)
    product = mv_values(mat, vec)
    result = _accumulate("AddmvBackward0", input, product, (mat, vec), mv_edges, beta, alpha)
    return deliver(result, out)


@op
def baddbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`."""
    _check_batches(input, batch1, batch2)
    product, factors = matrix_product(batch1._numbers, batch2._numbers), (batch1, batch2)
    result = _accumulate("BaddbmmBackward0", input, product, factors, product_edges, beta, alpha)
    return deliver(result, out)


@op
def addbmm(
    input: Tensor,
    batch1: Tensor,
    batch2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2).sum(0)`."""
    _check_batches(input, batch1, batch2)
    # Side by side times stacked: one product sums over the batch too.
    wide, tall = factors = batch1.transpose(0, 1).flatten(1), batch2.flatten(0, 1)
    product = matrix_product(wide._numbers, tall._numbers)
    result = _accumulate("AddbmmBackward0", input, product, factors, product_edges, beta, alpha)
    return deliver(result, out)


def _check_batches(input: Tensor, batch1: Tensor, batch2: Tensor) -> None:
    if input._dtype is not batch1._dtype:
        raise RuntimeError(
            f"Input dtypes must be the same, got: input {c_type(input._dtype)}, "
            f"batch1: {c_type(batch1._dtype)}, batch2: {c_type(batch2._dtype)}"
        )
    check_batches(batch1._shape, batch2._shape, batch1._dtype, batch2._dtype)


@op
def addr(
    input: Tensor,
    vec1: Tensor,
    vec2: Tensor,
    *,
    beta: Number = 1,
    alpha: Number = 1,
    out: Tensor | None = None,
) -> Tensor:
    """`beta * input + alpha * outer(vec1, vec2)`."""
    check_vectors("addr", vec1=vec1, vec2=vec2)
    dtype = promote_types(input._dtype, promote_types(vec1._dtype, vec2._dtype))
    for name, factor in (("beta", beta), ("alpha", alpha)):
        if dtype._kind is not Kind.FLOAT and isinstance(number_of(factor), float):
            raise RuntimeError(
                f"For integral input tensors, argument {name} must not be a floating point number."
            )
    column, row = factors = vec1.to(dtype), vec2.to(dtype)
    product = column._numbers[:, None] * row._numbers
    result = _accumulate(
        "AddrBackward0", input.to(dtype), product, factors, _outer_edges, beta, alpha
    )
    return deliver(result, out)


def _outer_edges(column: Tensor, row: Tensor) -> tuple[Edge, Edge]:
    return (column, mv, row), (row, lambda grad, column: mv(grad.t(), column), column)


@op
def addmm_(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`addmm`, in place."""
    return update(addmm, input, mat1, mat2, beta=beta, alpha=alpha)


@op
def addmv_(
    input: Tensor, mat: Tensor, vec: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`addmv`, in place."""
    return update(addmv, input, mat, vec, beta=beta, alpha=alpha)


@op
def baddbmm_(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`baddbmm`, in place."""
    return update(baddbmm, input, batch1, batch2, beta=beta, alpha=alpha)


@op
def addbmm_(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`addbmm`, in place."""
    return update(addbmm, input, batch1, batch2, beta=beta, alpha=alpha)


@op
def addr_(
    input: Tensor, vec1: Tensor, vec2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """`addr`, in place."""
    return update(addr, input, vec1, vec2, beta=beta, alpha=alpha)
