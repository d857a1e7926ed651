"""The distances between all pairs of points from two sets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record_jointly, tracking
from ..._core.casting import as_number
from ..._core.devices import array_module
from ..._core.shape import broadcast
from ..._dispatch import op
from ..._kernels.blocks import BLOCK_SIZE, split_into_blocks
from ..._kernels.matmul import matrix_product
from .driver import check_same_dtype

if TYPE_CHECKING:
    from ..._autograd.graph import Grads
    from ..._tensor import Tensor

__all__ = ["cdist"]

_FEW_COORDINATES = 8
# Past how many points each `compute_mode` finds Euclidean distances by a matrix product.
_PRODUCT_FROM = {
    "use_mm_for_euclid_dist_if_necessary": 25,
    "use_mm_for_euclid_dist": -1,
    "donot_use_mm_for_euclid_dist": math.inf,
}


@op
def cdist(
    x1: Tensor,
    x2: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
) -> Tensor:
    """The `p`-norm distance from each row of `x1` to each row of `x2`.

    >>> torch.cdist(torch.tensor([[0., 0.], [3., 0.]]), torch.tensor([[3., 4.]]))
    tensor([[5.],
            [4.]])
    """
    p = as_number(p)
    _check_points(x1, x2, p, compute_mode)
    by_product = p == 2 and max(x1._shape[-2], x2._shape[-2]) > _PRODUCT_FROM[compute_mode]
    values = _by_product(x1._numbers, x2._numbers) if by_product else _pair_by_pair(x1, x2, p)
    result = x1._from_values(values, x1._dtype)
    if tracking(x1, x2):
        if by_product:
            record_jointly([result], "ViewBackward0", (x1, x2), _euclidean_grads, x1, x2, result)
        else:
            record_jointly([result], "CdistBackward0", (x1, x2), _grads, x1, x2, result, p)
    return result


def _check_points(x1: Tensor, x2: Tensor, p: float, compute_mode: str) -> None:
    if compute_mode not in _PRODUCT_FROM:
        raise ValueError(f"{compute_mode} is not a valid value for compute_mode")
    for name, points in (("X1", x1), ("X2", x2)):
        if len(points._shape) < 2:
            raise RuntimeError(
                f"cdist only supports at least 2D tensors, {name} got: {len(points._shape)}D"
            )
        if not points._dtype.is_floating_point:
            raise RuntimeError(
                f"cdist only supports floating-point dtypes, {name} got: {points._dtype._label}"
            )
    if x1._shape[-1] != x2._shape[-1]:
        raise RuntimeError(
            "X1 and X2 must have the same number of columns. "
            f"X1: {x1._shape[-1]} X2: {x2._shape[-1]}"
        )
    if not p >= 0:
        raise RuntimeError("cdist only supports non-negative p values")
    check_same_dtype(x1._dtype, x2._dtype)
    broadcast(x1._shape[:-2], x2._shape[:-2])


def _by_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """By `|a - b|² = |a|² - 2ab + |b|²`: quick, but close points lose digits."""
    squares = matrix_product(left * -2, right.swapaxes(-1, -2))
    squares += (left * left).sum(-1)[..., :, None]
    squares += (right * right).sum(-1)[..., None, :]
    np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    return squares


def _gaps(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`|left - right|`. Few coordinates go slowest in memory, where NumPy folds them fastest."""
    if left.shape[-1] >= _FEW_COORDINATES or type(left) is not np.ndarray:
        gaps: np.ndarray = np.abs(left - right)
        return gaps
    planes: np.ndarray = np.subtract(np.moveaxis(left, -1, 0), np.moveaxis(right, -1, 0), order="C")
    np.abs(planes, planes)
    return np.moveaxis(planes, 0, -1)


def _pair_by_pair(x1: Tensor, x2: Tensor, p: float) -> np.ndarray:
    left, right = np.broadcast_arrays(x1._numbers[..., None, :], x2._numbers[..., None, :, :])
    distances: np.ndarray = array_module(x1._device).zeros(left.shape[:-1], left.dtype)
    if left.size:
        for block in split_into_blocks(distances.shape, max(BLOCK_SIZE // left.shape[-1], 1)):
            distances[block] = _norms(_gaps(left[block], right[block]), p)
    return distances


def _norms(gaps: np.ndarray, p: float) -> np.ndarray:
    if p == math.inf:
        largest: np.ndarray = gaps.max(-1)
        return largest
    norms: np.ndarray = np.sign(gaps).sum(-1) if p == 0 else (gaps**p).sum(-1) ** (1 / p)
    return norms


def _euclidean_grads(
    grads: Sequence[Tensor], needed: Sequence[bool], x1: Tensor, x2: Tensor, distances: Tensor
) -> Grads:
    weights = grads[0] / distances.masked_fill(distances == 0, math.inf)
    return [
        points * pulls.sum(-1, keepdim=True) - pulls @ others if wanted else None
        for wanted, points, others, pulls in zip(
            needed, (x1, x2), (x2, x1), (weights, weights.mT), strict=True
        )
    ]


def _grads(
    grads: Sequence[Tensor],
    needed: Sequence[bool],
    x1: Tensor,
    x2: Tensor,
    distances: Tensor,
    p: float,
) -> Grads:
    gaps, distances = x1.unsqueeze(-2) - x2.unsqueeze(-3), distances.unsqueeze(-1)
    if p == 0:
        derivatives = gaps * 0
    elif p == math.inf:
        derivatives = gaps.sign() * (gaps.abs() == distances)
    else:  # the derivative is 0 where there is no gap
        shares = gaps.abs().where(gaps != 0, 1.0) / distances.where(distances != 0, 1.0)
        derivatives = gaps.sign() * shares ** (p - 1)
    weighted = grads[0].unsqueeze(-1) * derivatives
    return weighted.sum(-2), -weighted.sum(-3)
