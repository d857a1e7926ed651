"""Systems of any shape and rank: the rank, the pseudoinverse, and the closest solution."""

# ruff: noqa: N803, N806 (matrices have capital names)

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import known_as, record, tracking
from ..._core import dtypes
from ..._core.base import is_tensor
from ..._dispatch import op
from ..writes import deliver
from . import results
from .decompositions import eigh, svd, svdvals
from .lapack import check_rank, failure, matrices_of

if TYPE_CHECKING:
    from ..._tensor import Tensor


def _rounding(A: Tensor) -> float:
    """How small a singular value, beside the largest, may be rounding error alone."""
    return float(np.finfo(A._dtype._computed).eps) * max(A._shape[-2:])


def _significant(
    sizes: Tensor, atol: Tensor | float | None, rtol: Tensor | float | None, default: float
) -> Tensor:
    """Which singular values exceed both tolerances. An absolute one switches the `default` off."""
    if not sizes._shape[-1]:
        return sizes > 0
    absolute, relative = (
        (given.to(sizes._dtype) if is_tensor(given) else sizes.new_tensor(given or 0)).unsqueeze(-1)
        for given in (atol, rtol)
    )
    if rtol is None:
        relative = (absolute <= 0).to(sizes._dtype) * default
    return (sizes > absolute) & (sizes > relative * sizes.amax(-1, keepdim=True))


@op
def matrix_rank(
    input: Tensor,
    tol: Tensor | float | None = None,
    hermitian: bool = False,
    *,
    atol: Tensor | float | None = None,
    rtol: Tensor | float | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """How many singular values exceed `atol`, and `rtol` times the largest.

    >>> torch.linalg.matrix_rank(torch.tensor([[1., 2.], [2., 4.]]))
    tensor(1)
    """
    matrices_of("torch.linalg.matrix_rank", input)
    if tol is not None:
        if atol is not None or rtol is not None:
            raise TypeError("matrix_rank() takes either tol, or atol and rtol")
        atol, rtol = tol, 0.0
    sizes = eigh(input.detach()).eigenvalues.abs() if hermitian else svdvals(input.detach())
    return deliver(_significant(sizes, atol, rtol, _rounding(input)).sum(-1), out)


@op
def pinv(
    input: Tensor,
    rcond: Tensor | float | None = None,
    hermitian: bool = False,
    *,
    atol: Tensor | float | None = None,
    rtol: Tensor | float | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The pseudoinverse. Singular values up to `atol`, or `rtol` times the largest, count as 0."""
    matrices_of("linalg.pinv", input)
    if rcond is not None:
        if atol is not None or rtol is not None:
            raise TypeError("pinv() takes either rcond, or atol and rtol")
        rtol = rcond
    return deliver(_pseudoinverse(input, hermitian, atol, rtol)[0], out)


def _pseudoinverse(
    input: Tensor, hermitian: bool, atol: Tensor | float | None, rtol: Tensor | float | None
) -> tuple[Tensor, Tensor, Tensor]:
    """The pseudoinverse, and what is found on the way: the singular values and the rank."""
    precise = input.detach().to(dtypes.float64)
    if hermitian:
        S, U = eigh(precise)
        Vh = U.mT
    else:
        U, S, Vh = svd(precise, False)
    kept = _significant(S.abs(), atol, rtol, _rounding(input))
    result = ((Vh.mT * S.reciprocal().where(kept, 0.0).unsqueeze(-2)) @ U.mT).to(input._dtype)
    if tracking(input):
        record(result, "LinalgPinvBackward0", (input, _pinv_grad, input, result))
    return result, S, kept.sum(-1)


def _pinv_grad(grad: Tensor, A: Tensor, P: Tensor) -> Tensor:
    """The inverse's gradient, and a term for each side on which `A` and `P` do not cancel."""
    if A._shape[-2] > A._shape[-1]:  # keep the square products small
        return _pinv_grad(grad.mT, A.mT, P.mT).mT
    left, right = (P.mT @ grad).mT @ P.mT, (P.mT @ P) @ grad.mT
    return left - (A @ P) @ left + right - (right @ P) @ A - (P.mT @ grad) @ P.mT


@op
def lstsq(
    input: Tensor, b: Tensor, rcond: float | None = None, *, driver: str | None = None
) -> results.linalg_lstsq:
    """The shortest `X` that brings `input @ X` closest to `b`.

    Every `driver` solves by SVD. As in PyTorch, it chooses which other results are filled in.
    """
    name, driver = "torch.linalg.lstsq", (driver or "gelsy").lower()
    matrices_of(name, input)
    is_vector = len(b._shape) == 1 or b._shape == input._shape[:-1]
    sides = b.unsqueeze(-1) if is_vector else b
    _check_least_squares(name, input, sides, driver)
    A, B = input.to(dtypes.float64), sides.to(dtypes.float64)
    rcond = _rounding(input) if rcond is None else rcond
    inverse, sizes, ranks = _pseudoinverse(A, False, None, rcond)
    X = inverse @ B
    rows, columns = input._shape[-2:]
    deficient = np.array((ranks < min(rows, columns)).tolist())
    if driver == "gels" and deficient.any():
        raise failure(name, deficient, "The input matrix does not have full rank.")

    def finished(part: Tensor) -> Tensor:
        return known_as(part.to(input._dtype, copy=True), "LinalgLstsqBackward0")

    has_residuals = driver != "gelsy" and rows > columns and not deficient.any()
    residuals = (A @ X - B).square().sum(-2) if has_residuals else X.flatten()[:0]
    return results.linalg_lstsq((
        finished(X.squeeze(-1) if is_vector else X),
        finished(residuals),
        ranks.new_empty(0) if driver == "gels" else ranks.expand(X._shape[:-2]).clone(),
        sizes.to(input._dtype) if driver in ("gelsd", "gelss") else input.new_empty(0),
    ))  # fmt: skip


def _check_least_squares(name: str, A: Tensor, B: Tensor, driver: str) -> None:
    check_rank(name, B, "b")
    if A._dtype is not B._dtype:
        raise RuntimeError(
            f"{name}: Expected input and other to have the same dtype, but got input's dtype "
            f"{A._dtype._label} and other's dtype {B._dtype._label}"
        )
    if len(B._shape) != len(A._shape) or A._shape[-2] != B._shape[-2]:
        raise RuntimeError(
            f"{name}: input.size(-2) should match other.size(-2), and so should their numbers of "
            f"dims, but their shapes are {list(A._shape)} and {list(B._shape)}"
        )
    if driver not in ("gels", "gelsy", "gelsd", "gelss"):
        raise RuntimeError(
            f"{name}: parameter `driver` should be one of (gels, gelsy, gelsd, gelss)"
        )
