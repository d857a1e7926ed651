"""Vector norms: how long a tensor is, taken as a flat list of numbers."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import known_as, record, tracking
from ..._core import errors
from ..._core.base import is_tensor
from ..._core.casting import Number
from ..._core.dtypes import DType, as_dtype
from ..._core.promotion import promote_types
from ..._core.shape import Dims, wrap_dim
from ..._dispatch import light_op, op
from ..._kernels.folds import largest, smallest
from ..._kernels.last_bits.sum_order import follows_pytorch, sum_of_squares
from ..._kernels.sums import total
from ..arguments import check_floating, number_of
from ..writes import deliver_exactly, update
from .all_any import nonzero_mask
from .driver import Reduction, over_dims, share_among_ties

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["dist", "norm", "renorm"]


def _has_short_rows(array: np.ndarray, over: Reduction) -> bool:
    is_last = over.dims[0] == array.ndim - len(over.dims)
    return is_last and follows_pytorch(array) and array.flags.c_contiguous


def _lengths(input: Tensor, p: float, over: Reduction) -> np.ndarray:
    result: np.ndarray
    if p == 0:
        result = over.fold(total, input, nonzero_mask)
    elif over.count == 1 or p == 1:
        result = over.fold(total, input, np.abs)
    elif p == 2 and _has_short_rows(input._array, over):
        result = np.sqrt(sum_of_squares(input._array.reshape(-1, over.count)))
    elif p == 2:
        result = np.sqrt(over.fold(total, input, np.square))
    elif math.isinf(p):
        result = over.fold(largest if p > 0 else smallest, input, np.abs)
    else:
        result = over.fold(total, input, lambda values: np.abs(values) ** p) ** (1 / p)
    return result


def _gradient(
    grad: Tensor, input: Tensor, result: Tensor, p: float, over: Reduction
) -> Tensor | None:
    """Where the norm has a corner or a pole, as it does at 0, the gradient is taken to be 0."""
    if p == 0:
        return None
    if p == 1:
        return over.restore(grad) * input.sign()
    if math.isinf(p):
        return share_among_ties(grad, input.abs(), result, over) * input.sign()
    length = over.restore(result)
    is_zero = length == 0
    grad, length = over.restore(grad).masked_fill(is_zero, 0), length.masked_fill(is_zero, 1)
    if p == 2:
        return grad * (input / length)
    return grad * input.sign() * (input.abs().masked_fill(input == 0, 1) / length) ** (p - 1)


def _norm(name: str, node: str, input: Tensor, p: Number, over: Reduction) -> Tensor:
    order = float(number_of(p))
    if not over.count and (order < 0 or order == math.inf):
        raise RuntimeError(
            f"{name} cannot compute the {order:g} norm on an empty tensor because the operation "
            "does not have an identity"
        )
    result = over.result(input, _lengths(input, order, over))
    if tracking(input):
        record(result, node, (input, _gradient, input, result, order, over))
    return result


def _widened(input: Tensor, dtype: DType | None) -> Tensor:
    if dtype is None:
        return input
    dtype = as_dtype(dtype)
    if promote_types(input._dtype, dtype) is not dtype:
        raise RuntimeError(
            f"linalg.vector_norm: the dtype of the input ({input._dtype._label}) should be "
            f"convertible without narrowing to the specified dtype ({dtype._label})"
        )
    return input.to(dtype)


@op
def vector_norm(
    x: Tensor,
    ord: Number = 2,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: DType | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """`sum(abs(x) ** ord) ** (1 / ord)` over `dim`, or over everything.

    An `ord` of `inf` gives the largest magnitude, `-inf` the smallest, and 0 counts the non-zeros.
    """
    check_floating("linalg.vector_norm", x, narrow=True)
    over = over_dims(x, dim, keepdim)
    result = _norm("linalg.vector_norm", "LinalgVectorNormBackward0", _widened(x, dtype), ord, over)
    return deliver_exactly(result, out)


@light_op
def norm(
    input: Tensor,
    p: Number | str | None = "fro",
    dim: Dims | None = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DType | None = None,
) -> Tensor:
    """The vector norm of order `p`. "fro" means 2, and "nuc" sums a matrix's singular values.

    >>> torch.tensor([3.0, -4.0]).norm(), torch.tensor([3.0, -4.0]).norm(1)
    (tensor(5.), tensor(7.))
    """
    if not isinstance(p, str) or p == "fro":
        order = 2 if p is None or isinstance(p, str) else p
        return vector_norm(input, order, dim, keepdim, dtype=dtype, out=out)
    if p != "nuc":
        raise RuntimeError(f"norm(): p must be a number, 'fro' or 'nuc', but got {p!r}")
    check_floating("norm", input, narrow=True)
    return deliver_exactly(_nuclear_norm(_widened(input, dtype), dim, keepdim), out)


def _nuclear_norm(input: Tensor, dim: Dims | None, keepdim: bool) -> Tensor:
    over = over_dims(input, (-2, -1) if dim is None and input.ndim > 1 else dim, keepdim)
    if len(over.dims) != 2:
        raise RuntimeError(f"the nuclear norm needs 2 dims, but got {len(over.dims)}")
    singular_values = input.movedim(over.dims, (-2, -1)).svd()[1]
    if not keepdim:
        return singular_values.sum(-1)
    return singular_values.sum(-1, True).unsqueeze(-1).movedim((-2, -1), over.dims)


@op
def dist(input: Tensor, other: Tensor, p: Number = 2) -> Tensor:
    """The norm of order `p` of `input - other`."""
    if not is_tensor(other):
        raise errors.not_a_tensor("dist", other)
    difference = input.sub(other)
    check_floating("dist", difference, narrow=True)
    return _norm("dist", "DistBackward0", difference, p, over_dims(difference, None, False))


@op
def renorm(
    input: Tensor, p: Number, dim: int, maxnorm: Number, *, out: Tensor | None = None
) -> Tensor:
    """Scale down each slice along `dim` whose norm of order `p` is above `maxnorm`.

    >>> torch.tensor([[3.0, 4.0], [0.3, 0.4]]).renorm(2, 0, 1.0)
    tensor([[0.6000, 0.8000],
            [0.3000, 0.4000]])
    """
    rank, limit = len(input._shape), number_of(maxnorm)
    if not number_of(p) > 0:
        raise RuntimeError("renorm: non-positive-norm not supported")
    if not limit >= 0:
        raise RuntimeError(f"renorm: expected maxnorm to be >= 0 but got {limit}")
    if rank < 2:
        raise RuntimeError(f"renorm: input needs at least 2 dimensions, got {rank} dimensions")
    dim = wrap_dim(dim, rank)
    lengths = vector_norm(input, p, [d for d in range(rank) if d != dim], True)
    is_short = ~(lengths > limit)
    factors = (limit / (lengths.masked_fill(is_short, 1) + 1e-7)).masked_fill(is_short, 1)
    return deliver_exactly(known_as((input * factors).contiguous(), "RenormBackward0"), out)


@light_op
def renorm_(input: Tensor, p: Number, dim: int, maxnorm: Number) -> Tensor:
    """`renorm`, in place."""
    return update(renorm, input, p, dim, maxnorm)
