"""Inverses, and solutions of square systems."""

# ruff: noqa: N803 (matrices have capital names)

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, record_jointly, tracking, unchanged
from ..._core import errors
from ..._core.devices import CPU, move
from ..._core.shape import broadcast
from ..._dispatch import op
from ..._kernels.last_bits import elimination
from ..writes import deliver
from .lapack import check_rank, failure, matrices_like, matrices_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..._autograd.graph import Grads
    from ..._tensor import Tensor


@op
def inv(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of each matrix. A singular one raises `LinAlgError`.

    >>> torch.linalg.inv(torch.tensor([[2., 0.], [0., 4.]]))
    tensor([[0.5000, 0.0000],
            [0.0000, 0.2500]])
    """
    result, zero_pivots = _invert(A)
    if zero_pivots.any():
        raise failure(
            "linalg.inv",
            zero_pivots,
            "The diagonal element {} is zero, the inversion could not be completed because the "
            "input matrix is singular.",
        )
    return deliver(result, out)


@op
def inverse_or_nan(A: Tensor) -> Tensor:
    """`inv`, with NaN for a singular matrix."""
    return _invert(A)[0]


def _invert(A: Tensor) -> tuple[Tensor, np.ndarray]:
    matrices = matrices_of("linalg.inv", A, square=True)
    identity = np.broadcast_to(np.eye(matrices.shape[-1], dtype=matrices.dtype), matrices.shape)
    values, zero_pivots = elimination.solve(matrices, identity)
    result = matrices_like(values, A, by_columns=True)
    if tracking(A):
        record(result, "LinalgInvExBackward0", (A, _inverse_grad, result))
    return result, zero_pivots


def _inverse_grad(grad: Tensor, inverse: Tensor) -> Tensor:
    return -(inverse.mT @ grad @ inverse.mT)


@op
def solve(A: Tensor, B: Tensor, *, left: bool = True, out: Tensor | None = None) -> Tensor:
    """`X` with `A @ X == B`, or with `X @ A == B` if not `left`. `B` may be a vector.

    >>> torch.linalg.solve(torch.tensor([[1., 1.], [1., -1.]]), torch.tensor([3., 1.]))
    tensor([2., 1.])
    """
    matrices_of("linalg.solve", A, square=True)
    if A._dtype is not B._dtype:
        raise RuntimeError(
            "linalg.solve: Expected A and B to have the same dtype, but found A of type "
            f"{A._dtype._label} and B of type {B._dtype._label} instead"
        )
    is_vector = len(B._shape) == 1 or B._shape == A._shape[:-1]
    sides = B.unsqueeze(-1) if is_vector else B
    _check_system("linalg.solve", A, sides, left)
    if is_vector and not left:
        raise RuntimeError("linalg.solve: B must be a matrix, not a vector, when left=False")
    solutions, zero_pivots = _solve(A, sides) if left else _solve(A.mT, sides.mT)
    if zero_pivots.any():
        reason = "The solver failed because the input matrix is singular."
        raise failure("torch.linalg.solve", zero_pivots, reason)
    if is_vector or not left:
        turned = solutions.squeeze(-1) if is_vector else solutions.mT
        solutions = _owning(turned, "LinalgSolveExBackward0")
    return deliver(solutions, out)


def _owning(view: Tensor, name: str) -> Tensor:
    """A view of a fresh result as a result in its own right."""
    result = view._alias()
    if tracking(view):
        record(result, name, (view, unchanged))
    return result


def _check_system(name: str, A: Tensor, B: Tensor, left: bool) -> None:
    check_rank(name, A, square=True)
    check_rank(name, B, "B")
    size, (rows, columns) = A._shape[-1], B._shape[-2:]
    if size != (rows if left else columns):
        raise RuntimeError(
            f"{name}: Incompatible shapes of A and B for the equation "
            f"{'AX = B' if left else 'XA = B'} ({size}x{size} and {rows}x{columns})"
        )


def _broadcast_on_host(A: Tensor, B: Tensor) -> tuple[np.ndarray, np.ndarray]:
    batch = broadcast(A._shape[:-2], B._shape[:-2])
    first, second = (np.broadcast_to(move(t._numbers, CPU), batch + t._shape[-2:]) for t in (A, B))
    return first, second


def _solve(A: Tensor, B: Tensor) -> tuple[Tensor, np.ndarray]:
    values, zero_pivots = elimination.solve(*_broadcast_on_host(A, B))
    result = matrices_like(values, A, by_columns=True)
    if tracking(A, B):
        record_jointly([result], "LinalgSolveExBackward0", (A, B), _solve_grads, A, result)
    return result, zero_pivots


def _solve_grads(grads: Sequence[Tensor], needed: Sequence[bool], A: Tensor, X: Tensor) -> Grads:
    sides_grad, _ = _solve(A.mT, grads[0])
    return -(sides_grad @ X.mT) if needed[0] else None, sides_grad


@op
def solve_triangular(
    A: Tensor,
    B: Tensor,
    *,
    upper: bool,
    left: bool = True,
    unitriangular: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """`solve` that reads one triangle of `A`. With `unitriangular`, its diagonal counts as ones."""
    _check_system("linalg.solve_triangular", A, B, left)
    if not A._dtype.is_floating_point:
        raise errors.unsupported_dtype("triangular_solve_cpu", A._dtype)
    matrices, sides = _broadcast_on_host(A, B.to(A._dtype))
    if not left:
        matrices, sides = matrices.swapaxes(-1, -2), sides.swapaxes(-1, -2)
    values = elimination.substitute(matrices, sides, upper == left, unitriangular)
    result = matrices_like(values if left else values.swapaxes(-1, -2), A, by_columns=True)

    def rule(grads: Sequence[Tensor], needed: Sequence[bool], A: Tensor, X: Tensor) -> Grads:
        sides_grad = solve_triangular(
            A.mT, grads[0], upper=not upper, left=left, unitriangular=unitriangular
        )
        if not needed[0]:
            return None, sides_grad
        whole = -(sides_grad @ X.mT if left else X.mT @ sides_grad)
        skipped = int(unitriangular)
        return whole.triu(skipped) if upper else whole.tril(-skipped), sides_grad

    if tracking(A, B):
        record_jointly([result], "LinalgSolveTriangularBackward0", (A, B), rule, A, result)
    return deliver(result, out)
