"""Matrices as products of simpler ones: QR, SVD, eigenvectors and Cholesky."""

# ruff: noqa: N803 (matrices have capital names)

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..._autograd.graph import record, record_jointly, tracking
from ..._core import errors
from ..._dispatch import op
from ..._kernels.last_bits.elimination import first_bad_minor
from ..writes import deliver, deliver_all
from . import results
from .decomposition_gradients import cholesky_grad, eigh_grads, qr_grads, svd_grads
from .lapack import LinAlgError, check_rank, failure, matrices_like, matrices_of

if TYPE_CHECKING:
    from ..._tensor import Tensor


@op
def qr(
    A: Tensor, mode: str = "reduced", *, out: Sequence[Tensor] | None = None
) -> results.linalg_qr:
    """`Q` with orthonormal columns and upper triangular `R`, so that `A == Q @ R`.

    `mode="complete"` makes `Q` square, and `mode="r"` leaves it empty.
    """
    matrices = matrices_of("linalg.qr", A)
    if mode not in ("reduced", "complete", "r"):
        raise RuntimeError(
            f"qr received unrecognized mode '{mode}' but expected one of 'reduced' (default), "
            "'r', or 'complete'"
        )
    q, r = np.linalg.qr(matrices, "complete" if mode == "complete" else "reduced")
    if mode == "r":
        q = np.empty(0)
    parts = matrices_like(q, A, by_columns=True), matrices_like(r, A, by_columns=True)
    if tracking(A):
        record_jointly(parts, "LinalgQrBackward0", (A,), qr_grads, *parts)
    return results.linalg_qr(deliver_all(parts, out))


def _finite_matrices(A: Tensor, driver: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The matrices for an SVD, with zeros for those that hold an infinity, and which those are."""
    matrices = matrices_of("linalg.svd", A)
    if driver is not None:
        raise RuntimeError("torch.linalg.svd: keyword argument `driver=` is not supported")
    if np.isfinite(matrices).all():
        return matrices, np.zeros(matrices.shape[:-2], bool)
    if (has_nan := np.isnan(matrices).any((-2, -1))).any():
        raise failure(
            "linalg.svd",
            has_nan,
            "The algorithm failed to converge because the input matrix contained non-finite "
            "values.",
        )
    infinite = np.isinf(matrices).any((-2, -1))  # LAPACK may never return from these
    return np.where(infinite[..., None, None], 0, matrices), infinite


@op
def svd(
    A: Tensor,
    full_matrices: bool = True,
    *,
    driver: str | None = None,
    out: Sequence[Tensor] | None = None,
) -> results.linalg_svd:
    """Orthonormal `U` and `Vh` and falling `S`, so that `A == U @ diag(S) @ Vh`.

    Without `full_matrices`, `U` and `Vh` have only the vectors that `S` has values for.
    """
    matrices, infinite = _finite_matrices(A, driver)
    factors = np.linalg.svd(matrices, bool(full_matrices))
    for factor in factors:
        factor[infinite] = np.nan
    parts = [matrices_like(factor, A, by_columns=factor is not factors[1]) for factor in factors]
    if tracking(A):
        record_jointly(parts, "LinalgSvdBackward0", (A,), svd_grads, *parts)
    return results.linalg_svd(deliver_all(parts, out))


@op
def svdvals(A: Tensor, *, driver: str | None = None, out: Tensor | None = None) -> Tensor:
    """The singular values of each matrix, largest first.

    >>> torch.linalg.svdvals(torch.tensor([[3., 0.], [0., -4.]]))
    tensor([4., 3.])
    """
    if tracking(A):
        return deliver(svd(A, False, driver=driver).S, out)
    matrices, infinite = _finite_matrices(A, driver)
    values = np.linalg.svd(matrices, compute_uv=False)
    values[infinite] = np.nan
    return deliver(matrices_like(values, A), out)


@op
def eigh(A: Tensor, UPLO: str = "L", *, out: Sequence[Tensor] | None = None) -> results.linalg_eigh:
    """The rising eigenvalues of each symmetric matrix, and its eigenvectors as columns.

    Only the lower triangle is read, or the upper one if `UPLO` is `"U"`.
    """
    check_rank("linalg.eigh", A, square=True)
    if UPLO not in ("L", "U", "l", "u"):
        raise RuntimeError(f"Expected UPLO argument to be 'L' or 'U', but got {UPLO}")
    if not A._dtype.is_floating_point:
        raise errors.unsupported_dtype("linalg_eigh_cpu", A._dtype)
    triangle: Literal["L", "U"] = "L" if UPLO in "Ll" else "U"
    try:
        values, vectors = np.linalg.eigh(matrices_of("linalg.eigh", A), triangle)
    except np.linalg.LinAlgError:
        raise LinAlgError(
            "linalg.eigh: The algorithm failed to converge because the input matrix is "
            "ill-conditioned or has too many repeated eigenvalues."
        ) from None
    parts = matrices_like(values, A), matrices_like(vectors, A, by_columns=True)
    if tracking(A):
        record_jointly(parts, "LinalgEighBackward0", (A,), eigh_grads, *parts)
    return results.linalg_eigh(deliver_all(parts, out))


@op
def eigvalsh(A: Tensor, UPLO: str = "L", *, out: Tensor | None = None) -> Tensor:
    """The eigenvalues that `eigh` finds.

    >>> torch.linalg.eigvalsh(torch.tensor([[2., 1.], [1., 2.]]))
    tensor([1., 3.])
    """
    return deliver(eigh(A, UPLO).eigenvalues, out)


@op
def cholesky(A: Tensor, *, upper: bool = False, out: Tensor | None = None) -> Tensor:
    """Lower triangular `L` with `A == L @ L.mT`, or its transpose if `upper`."""
    matrices = matrices_of("linalg.cholesky", A, square=True)
    factors = _lower_factors(matrices.swapaxes(-1, -2) if upper else matrices)
    result = matrices_like(factors.swapaxes(-1, -2) if upper else factors, A, by_columns=True)
    if tracking(A):
        record(result, "LinalgCholeskyExBackward0", (A, cholesky_grad, result, upper))
    return deliver(result, out)


def _lower_factors(matrices: np.ndarray) -> np.ndarray:
    try:
        factors: np.ndarray = np.linalg.cholesky(matrices)
        if not np.isnan(factors).any():
            return factors
    except np.linalg.LinAlgError:
        pass
    orders = np.array([first_bad_minor(matrices[i]) for i in np.ndindex(matrices.shape[:-2])])
    if not orders.any():  # rounding hid it from the second look
        orders[0] = matrices.shape[-1]
    raise failure(
        "linalg.cholesky",
        orders.reshape(matrices.shape[:-2]),
        "The factorization could not be completed because the input is not positive-definite "
        "(the leading minor of order {} is not positive-definite).",
    )
