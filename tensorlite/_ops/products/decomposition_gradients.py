"""The gradients of the decompositions. Capital letters are matrices, as in the textbooks."""

# ruff: noqa: N803, N806 (matrices have capital names)

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..rearranging.cat_stack import cat
from .inv_solve import solve_triangular
from .lapack import identity_like

if TYPE_CHECKING:
    from ..._autograd.graph import Grads
    from ..._tensor import Tensor


def _mirrored(matrices: Tensor) -> Tensor:
    """The symmetric matrices with the same lower triangle."""
    return matrices.tril() + matrices.tril(-1).mT


def _rotation_over_gaps(vectors: Tensor, grad: Tensor, values: Tensor) -> Tensor:
    """How `grad` turns each pair of `vectors`, over the gap between their `values`."""
    overlap = vectors.mT @ grad
    gaps = values.unsqueeze(-2) - values.unsqueeze(-1)
    return (overlap - overlap.mT) / (gaps + identity_like(gaps))  # no 0 / 0 on the diagonal


def qr_grads(grads: Grads, needed: Sequence[bool], Q: Tensor, R: Tensor) -> Grads:
    """A wide matrix is a square one, which has the same `Q`, and further columns."""
    if len(Q._shape) < 2:
        raise RuntimeError(
            "The derivative of linalg.qr depends on Q, which is not computed when mode='r'. "
            "Use mode='reduced'."
        )
    rank, columns = R._shape[-2:]
    if rank > columns:
        raise RuntimeError(
            "The QR decomposition is not differentiable when mode='complete' and nrows > ncols."
        )
    q_grad = Q.new_zeros(Q._shape) if grads[0] is None else grads[0]
    r_grad = R.new_zeros(R._shape) if grads[1] is None else grads[1]
    square, further = R.split([rank, columns - rank], -1)
    square_grad, further_grad = r_grad.split([rank, columns - rank], -1)
    q_grad = q_grad + Q @ further @ further_grad.mT
    scaled = q_grad + Q @ _mirrored(square @ square_grad.mT - q_grad.mT @ Q)
    first = solve_triangular(square.mT, scaled, upper=False, left=False)
    return [cat([first, Q @ further_grad], -1)]


def svd_grads(grads: Grads, needed: Sequence[bool], U: Tensor, S: Tensor, Vh: Tensor) -> Grads:
    """The vectors that `full_matrices` adds are arbitrary, so they pass no gradient on."""
    u_grad, s_grad, vh_grad = grads
    rank = S._shape[-1]
    U, V = U.narrow(-1, 0, rank), Vh.mT.narrow(-1, 0, rank)
    terms = []
    if s_grad is not None:
        terms.append((U * s_grad.unsqueeze(-2)) @ V.mT)
    if u_grad is not None:
        terms.append(_through_vectors(U, u_grad.narrow(-1, 0, rank), S) @ V.mT)
    if vh_grad is not None:
        terms.append(U @ _through_vectors(V, vh_grad.mT.narrow(-1, 0, rank), S).mT)
    return [sum(terms[1:], terms[0])]


def _through_vectors(vectors: Tensor, grad: Tensor, S: Tensor) -> Tensor:
    """The part of `grad` that turns the vectors among themselves, and the part that leaves them."""
    within = vectors @ (_rotation_over_gaps(vectors, grad, S * S) * S.unsqueeze(-2))
    if vectors._shape[-2] == vectors._shape[-1]:
        return within
    return within + (grad - vectors @ (vectors.mT @ grad)) / S.unsqueeze(-2)


def eigh_grads(grads: Grads, needed: Sequence[bool], values: Tensor, V: Tensor) -> Grads:
    """The gradient among the symmetric matrices."""
    terms = []
    if grads[0] is not None:
        terms.append(V * grads[0].unsqueeze(-2))
    if grads[1] is not None:
        terms.append(V @ _rotation_over_gaps(V, grads[1], values) / 2)
    return [sum(terms[1:], terms[0]) @ V.mT]


def cholesky_grad(grad: Tensor, factor: Tensor, upper: bool) -> Tensor:
    """The gradient among the symmetric matrices."""
    L, grad = (factor.mT, grad.mT) if upper else (factor, grad)
    halfway = solve_triangular(L.mT, _mirrored(L.mT @ grad) / 2, upper=True)
    return solve_triangular(L, halfway, upper=False, left=False)
