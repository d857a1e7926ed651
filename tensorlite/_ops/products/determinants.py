"""Determinants."""

# ruff: noqa: N803, N806 (matrices have capital names)

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import known_as, record, record_jointly, tracking
from ..._dispatch import op
from ..._kernels.last_bits.elimination import Factors, factor
from ..writes import deliver, deliver_all
from . import results
from .decompositions import svd
from .inv_solve import inverse_or_nan
from .lapack import identity_like, matrices_like, matrices_of

if TYPE_CHECKING:
    from ..._autograd.graph import Grads
    from ..._tensor import Tensor

# Past this size LAPACK is much quicker than our own elimination, and no result is exact anyway.
_LARGEST_ELIMINATED = 64


def _factors(name: str, A: Tensor) -> Factors:
    """The transpose has the same determinant. Like PyTorch, take the one that is column-major."""
    matrices = matrices_of(name, A, square=True)
    return factor(matrices.swapaxes(-1, -2) if A._layout.is_contiguous else matrices)


def _is_large(A: Tensor) -> bool:
    return max(A._shape[-1:], default=0) > _LARGEST_ELIMINATED


@op
def det(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The determinant of each matrix.

    >>> torch.linalg.det(torch.tensor([[1., 2.], [3., 4.]]))
    tensor(-2.)
    """
    if _is_large(A):
        result = matrices_like(np.linalg.det(matrices_of("linalg.det", A, square=True)), A)
    else:
        factors = _factors("linalg.det", A)
        result = matrices_like(factors.pivots.prod(-1) * factors.signs, A)
    if tracking(A):
        record(result, "LinalgDetBackward0", (A, _det_grad, A, result))
    return deliver(result, out)


def _det_grad(grad: Tensor, A: Tensor, determinant: Tensor) -> Tensor:
    """Each element's derivative is its cofactor, which a singular matrix has too."""
    cofactors = determinant[..., None, None] * inverse_or_nan(A).mT
    if not cofactors.isfinite().all() and A.isfinite().all():
        U, S, Vh = svd(A)
        all_but_one = S.unsqueeze(-2).where(identity_like(A) == 0, 1.0).prod(-1)
        orientation = (det(U) * det(Vh))[..., None, None]
        cofactors = orientation * (U * all_but_one.unsqueeze(-2)) @ Vh
    return grad[..., None, None] * cofactors


@op
def slogdet(A: Tensor, *, out: Sequence[Tensor] | None = None) -> results.linalg_slogdet:
    """The sign of each determinant and the logarithm of its size, which cannot overflow."""
    if _is_large(A):
        signs, logarithms = np.linalg.slogdet(matrices_of("linalg.slogdet", A, square=True))
    else:
        factors = _factors("linalg.slogdet", A)
        signs = np.sign(np.nan_to_num(factors.pivots)).prod(-1) * factors.signs
        logarithms = np.log(np.abs(factors.pivots)).sum(-1)
    parts = matrices_like(signs, A), matrices_like(logarithms, A)
    if tracking(A):
        record_jointly(parts, "LinalgSlogdetBackward0", (A,), _slogdet_grads, A)
    return results.linalg_slogdet(deliver_all(parts, out))


def _slogdet_grads(grads: Grads, needed: Sequence[bool], A: Tensor) -> Grads:
    return [None if grads[1] is None else grads[1][..., None, None] * inverse_or_nan(A).mT]


@op
def logdet(input: Tensor) -> Tensor:
    """The logarithm of each determinant: NaN where that is negative."""
    sign, logarithm = slogdet(input)
    return known_as(logarithm.masked_fill(sign < 0, math.nan), "WhereBackward0")
