"""Softmax, and the other ops that sum exponentials without overflowing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import errors
from ..._core.casting import decode
from ..._core.dtypes import DType, as_dtype
from ..._core.promotion import to_floating
from ..._core.shape import Dims, wrap_dim
from ..._dispatch import op
from ..._kernels import softmax as kernels
from ..._kernels.folds import fold, largest
from ..._kernels.sums import total
from ..writes import deliver, deliver_exactly
from .driver import over_dims

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["log_softmax", "logsumexp", "softmax"]


def _normalise(input: Tensor, dim: int, log: bool) -> Tensor:
    values, dtype = input._numbers, input._dtype
    dim = wrap_dim(dim, values.ndim)
    if not values.size:
        return input._new(input._array.copy(), dtype)
    if not dtype.is_floating_point:
        kernel = f"{'log_' * log}softmax_{'lastdim_' * (dim >= values.ndim - 1)}kernel_impl"
        raise errors.unsupported_dtype(kernel, dtype)
    if not values.ndim:
        return input._from_values(kernels.softmax(values.reshape(1), 0, log).reshape(()), dtype)
    return input._from_values(kernels.softmax(values, dim, log), dtype)


@op
def softmax(
    input: Tensor, dim: int, dtype: DType | None = None, *, out: Tensor | None = None
) -> Tensor:
    """Turn scores into probabilities that add up to 1 along `dim`.

    Args:
        input: the scores. It fails unless they are floats.
        dim: the dim of the alternatives, usually -1.
        dtype: cast to this first.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. A score of -inf gives 0.

    >>> torch.tensor([0.0, 1.0, -torch.inf]).softmax(0)
    tensor([0.2689, 0.7311, 0.0000])
    """
    if dtype is not None:
        input = input.to(as_dtype(dtype))
    result = _normalise(input, dim, log=False)
    if tracking(input):
        record(result, "SoftmaxBackward0", (input, _softmax_gradient, result, dim))
    return result if out is None else deliver_exactly(result, out)


def _softmax_gradient(grad: Tensor, result: Tensor, dim: int) -> Tensor:
    return result * (grad - (grad * result).sum(dim, True))


@op
def log_softmax(
    input: Tensor, dim: int, dtype: DType | None = None, *, out: Tensor | None = None
) -> Tensor:
    """The logarithm of `softmax`, which stays finite where that rounds to 0.

    >>> torch.tensor([0.0, 200.0]).log_softmax(0)
    tensor([-200.,    0.])
    """
    if dtype is not None:
        input = input.to(as_dtype(dtype))
    result = _normalise(input, dim, log=True)
    if tracking(input):
        record(result, "LogSoftmaxBackward0", (input, _log_softmax_gradient, result, dim))
    return result if out is None else deliver_exactly(result, out)


def _log_softmax_gradient(grad: Tensor, result: Tensor, dim: int) -> Tensor:
    return grad - result.exp() * grad.sum(dim, True)


@op
def logsumexp(
    input: Tensor, dim: Dims, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """`log(sum(exp(input)))` over `dim`, without overflow.

    >>> torch.tensor([1000.0, 1000.0]).logsumexp(0)
    tensor(1000.6932)
    """
    over = over_dims(input, dim, keepdim)
    input = input.to(to_floating(input._dtype))
    # An empty sum is 0, and needs no shift. Nor does an infinity, where shifting would give NaN.
    peak = over.fold(largest if over.count else total, input)
    shift = np.where(np.isinf(peak), peak.dtype.type(0), peak)

    def shifted_exp(stored: np.ndarray, shift: np.ndarray) -> np.ndarray:
        powers: np.ndarray = np.exp(decode(stored, input._dtype) - shift)
        return powers

    summed = fold(total, input._array, over.dims, shifted_exp, shift)
    result = over.result(input, np.log(summed) + shift)
    if tracking(input):

        def rule(grad: Tensor, input: Tensor, result: Tensor) -> Tensor:
            return over.restore(grad) * (input - over.restore(result)).exp()

        record(result, "LogsumexpBackward0", (input, rule, input, result))
    return deliver(result, out)
