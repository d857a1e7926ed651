"""The spellings from before `linalg`, which courses still use."""

# ruff: noqa: N806 (matrices have capital names)

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..._autograd.graph import known_as
from ..._dispatch import light_op
from ..writes import deliver, deliver_all
from . import decompositions, determinants, results
from .determinants import logdet
from .inv_solve import inv
from .lstsq_pinv import pinv

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["cholesky", "det", "inverse", "logdet", "pinverse", "qr", "slogdet", "svd"]


@light_op
def inverse(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`linalg.inv`."""
    return inv(input, out=out)


@light_op
def pinverse(input: Tensor, rcond: float = 1e-15) -> Tensor:
    """`linalg.pinv`, with a much smaller tolerance."""
    return pinv(input, rcond)


@light_op
def det(input: Tensor) -> Tensor:
    """`linalg.det`."""
    return determinants.det(input)


@light_op
def slogdet(input: Tensor, *, out: Sequence[Tensor] | None = None) -> results.slogdet:
    """`linalg.slogdet`."""
    return results.slogdet(determinants.slogdet(input, out=out))


@light_op
def cholesky(input: Tensor, upper: bool = False, *, out: Tensor | None = None) -> Tensor:
    """`linalg.cholesky`."""
    return deliver(known_as(decompositions.cholesky(input, upper=upper), "CholeskyBackward0"), out)


@light_op
def qr(input: Tensor, some: bool = True, *, out: Sequence[Tensor] | None = None) -> results.qr:
    """`linalg.qr`: reduced if `some`, else complete."""
    return results.qr(decompositions.qr(input, "reduced" if some else "complete", out=out))


@light_op
def svd(
    input: Tensor,
    some: bool = True,
    compute_uv: bool = True,
    *,
    out: Sequence[Tensor] | None = None,
) -> results.svd:
    """`linalg.svd`, but with `V` for `Vh`, and reduced if `some`.

    Without `compute_uv`, `U` and `V` are square and hold zeros.
    """
    if compute_uv:
        U, S, Vh = decompositions.svd(input, not some)
    else:
        S = decompositions.svdvals(input)
        U, Vh = (input.new_zeros(*input._shape[:-2], size, size) for size in input._shape[-2:])
    return results.svd(deliver_all((U, S, Vh.mT), out))
