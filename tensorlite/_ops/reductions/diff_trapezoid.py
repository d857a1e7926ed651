"""Differences between neighbours, and areas under sampled curves."""

from __future__ import annotations

from operator import index
from typing import TYPE_CHECKING

from ..._autograd.graph import known_as
from ..._core import dtypes
from ..._core.casting import Number
from ..._core.shape import wrap_dim
from ..._dispatch import light_op
from ..arguments import number_of
from ..rearranging.cat_stack import cat
from ..writes import deliver
from .driver import wrap_existing_dim

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["cumulative_trapezoid", "diff", "trapezoid", "trapz"]


def _neighbours(input: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    """All but the last along `dim`, and all but the first."""
    size = input._shape[dim]
    pairs = max(size - 1, 0)
    return input.narrow(dim, 0, pairs), input.narrow(dim, size - pairs, pairs)


@light_op
def diff(
    input: Tensor,
    n: int = 1,
    dim: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Each element minus the one before it along `dim`, `n` times over.

    >>> torch.tensor([1, 4, 9, 16]).diff()
    tensor([3, 5, 7])
    """
    rank, n = len(input._shape), index(n)
    if not rank:
        raise RuntimeError("diff expects input to be at least one-dimensional")
    if n < 0:
        raise RuntimeError(f"order must be non-negative but got {n}")
    dim = wrap_dim(dim, rank)
    parts = [part for part in (prepend, input, append) if part is not None]
    if any(len(part._shape) != rank for part in parts):
        raise RuntimeError("diff expects prepend or append to be the same dimension as input")
    result = cat(parts, dim) if len(parts) > 1 and n else input
    if not n or not result._shape[dim]:
        return deliver(known_as(result.clone(), "CopyBackwards"), out)
    for _ in range(min(n, result._shape[dim])):
        earlier, later = _neighbours(result, dim)
        result = later != earlier if result._dtype is dtypes.bool_ else later - earlier
    return deliver(result, out)


def _check_samples(name: str, y: Tensor, x: Tensor | None, dx: Number | None) -> None:
    if x is not None and dx is not None:
        raise TypeError(f"{name}() takes either 'x' or 'dx', not both")
    if y._dtype is dtypes.bool_ or (x is not None and x._dtype is dtypes.bool_):
        raise RuntimeError(f"{name}: received a bool input, but bool is not supported")


def _doubled_areas(name: str, y: Tensor, x: Tensor | None, dim: int) -> Tensor:
    """Twice the area of each trapezoid, where a missing `x` gives each a width of 1."""
    left, right = _neighbours(y, dim)
    if x is None:
        return left + right
    if len(x._shape) == 1:
        if x._shape[0] != y._shape[dim]:
            raise RuntimeError(f"{name}: There must be one `x` value for each sample point")
        x = x.view([len(x) if d == dim else 1 for d in range(y.ndim)])
    elif x.ndim < y.ndim:
        x = x.view((1,) * (y.ndim - x.ndim) + x._shape)
    start, end = _neighbours(x, dim)
    return (left + right) * (end - start)


@light_op
def trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: Number | None = None, dim: int = -1
) -> Tensor:
    """The area under `y` along `dim`. The samples are at `x`, or `dx` apart, or else 1 apart.

    >>> torch.trapezoid(torch.tensor([0.0, 1.0, 4.0]), dx=0.5)
    tensor(1.5000)
    """
    dim = wrap_existing_dim(y, dim)
    if not y._shape[dim]:
        return y.detach().sum(dim, dtype=y._dtype)
    _check_samples("trapezoid", y, x, dx)
    doubled = _doubled_areas("trapezoid", y, x, dim).sum(dim)
    if x is not None:
        return known_as(doubled / 2, "DivBackward1")
    return known_as(doubled * (0.5 if dx is None else number_of(dx) / 2), "MulBackward1")


trapz = trapezoid


@light_op
def cumulative_trapezoid(
    y: Tensor, x: Tensor | None = None, *, dx: Number | None = None, dim: int = -1
) -> Tensor:
    """The area under `y` up to each sample after the first, as `trapezoid` finds it."""
    _check_samples("cumulative_trapezoid", y, x, dx)
    dim = wrap_existing_dim(y, dim)
    doubled = _doubled_areas("cumulative_trapezoid", y, x, dim)
    if x is not None:
        return known_as(doubled.cumsum(dim) / 2, "DivBackward1")
    return (doubled * (0.5 if dx is None else number_of(dx) / 2)).cumsum(dim)
