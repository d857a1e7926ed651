"""How far values spread: variance, standard deviation, covariance and correlation."""

from __future__ import annotations

from collections.abc import Sequence
from operator import index
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, record_jointly, tracking
from ..._core import dtypes
from ..._core.casting import Number, as_number, decode
from ..._core.errors import warn
from ..._core.shape import Dims
from ..._dispatch import op
from ..._kernels.folds import fold
from ..._kernels.sums import total
from ..writes import deliver
from .axis_keyword import takes_axis
from .driver import check_flag, over_dims

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["corrcoef", "cov", "std", "std_mean", "var", "var_mean"]


def _warn_of_no_freedom(name: str) -> None:
    warn(
        f"{name}(): degrees of freedom is <= 0. Correction should be strictly less than the "
        "reduction factor (input numel divided by output numel).",
    )


class _Spread:
    """One call of `var`, `std`, `var_mean` or `std_mean`. It holds no tensor."""

    def __init__(
        self,
        name: str,
        input: Tensor,
        dim: Dims | None,
        unbiased: bool | None,
        keepdim: bool,
        correction: Number | None,
    ) -> None:
        if isinstance(dim, bool) and unbiased is None:  # `x.var(False)`
            dim, unbiased = None, dim
        if unbiased is not None:
            check_flag("unbiased", unbiased)
            if correction is not None:
                raise TypeError(f"{name}() takes either 'unbiased' or 'correction', not both")
            correction = int(unbiased)
        if not input._dtype.is_floating_point:
            raise RuntimeError("std and var only support floating point and complex dtypes")
        self.over = over_dims(input, dim, keepdim)
        self.is_root = name.startswith("std")
        self.freedom = max(self.over.count - as_number(1 if correction is None else correction), 0)
        if not self.freedom:
            _warn_of_no_freedom(name)

    def measure(self, input: Tensor) -> tuple[np.ndarray, np.ndarray]:
        """The spread and the mean. Two passes in float64, so a large mean costs no precision."""

        def squared_distance(stored: np.ndarray, mean: np.ndarray) -> np.ndarray:
            distance: np.ndarray = decode(stored, input._dtype) - mean
            distance *= distance
            return distance

        over = self.over
        mean = over.fold(total, input, lambda values: values.astype(np.float64)) / over.count
        if input._dtype is dtypes.float64:  # undo its rounding, so that equal values give exactly 0
            error = fold(total, input._array, over.dims, np.subtract, mean) / over.count
            mean = np.where(np.isfinite(error), mean + error, mean)
        variance = fold(total, input._array, over.dims, squared_distance, mean) / self.freedom
        return np.sqrt(variance) if self.is_root else variance, mean

    def gradient(self, grad: Tensor, input: Tensor, std: Tensor | None = None) -> Tensor:
        if std is not None:
            is_flat = std == 0
            grad = (grad / (2 * std.masked_fill(is_flat, 1))).masked_fill(is_flat, 0)
        centred = input - input.mean(self.over.dims, True)
        return self.over.restore(grad * 2 / self.freedom) * centred

    def alone(self, input: Tensor, node: str) -> Tensor:
        result = self.over.result(input, self.measure(input)[0])
        if tracking(input):
            record(result, node, (input, self.gradient, input, result if self.is_root else None))
        return result

    def with_mean(self, input: Tensor, node: str) -> tuple[Tensor, Tensor]:
        spread, mean = (self.over.result(input, values) for values in self.measure(input))
        if tracking(input):
            std = spread if self.is_root else None
            record_jointly((spread, mean), node, [input], self._joint_gradient, input, std)
        return spread, mean

    def _joint_gradient(
        self, grads: Sequence[Tensor | None], needed: object, input: Tensor, std: Tensor | None
    ) -> list[Tensor | None]:
        of_spread, of_mean = grads
        result = None if of_spread is None else self.gradient(of_spread, input, std)
        if of_mean is not None:
            share = self.over.spread(of_mean / self.over.count)
            result = share if result is None else result + share
        return [result]


@takes_axis
@op
def var(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: Number | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The variance: the summed squared distance from the mean, over `count - correction`.

    `correction` is 1 unless it is given, or `unbiased` is False, which makes it 0.

    Args:
        input: the tensor. It fails unless this holds floats.
        dim: the dim or tuple of dims to reduce, also called `axis`. By default, all.
        keepdim: keep them with size 1, so that the result broadcasts with `input`.
        unbiased, correction: two ways to say what to take from the count.
        out: a tensor to write the result into.

    The result is a new tensor without those dims: shape (2, 3) gives (3,) with `dim=0`. It fails if
    a dim is out of range.

    >>> x = torch.tensor([1.0, 2.0, 3.0, 4.0])
    >>> x.var(), x.var(correction=0)
    (tensor(1.6667), tensor(1.2500))
    """
    spread = _Spread("var", input, dim, unbiased, keepdim, correction)
    return deliver(spread.alone(input, "VarBackward0"), out)


@takes_axis
@op
def std(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: Number | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """The standard deviation: the square root of `var`."""
    spread = _Spread("std", input, dim, unbiased, keepdim, correction)
    return deliver(spread.alone(input, "StdBackward0"), out)


@op
def var_mean(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: Number | None = None,
) -> tuple[Tensor, Tensor]:
    """`var` and `mean` together."""
    spread = _Spread("var_mean", input, dim, unbiased, keepdim, correction)
    return spread.with_mean(input, "VarMeanBackward0")


@op
def std_mean(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: Number | None = None,
) -> tuple[Tensor, Tensor]:
    """`std` and `mean` together."""
    spread = _Spread("std_mean", input, dim, unbiased, keepdim, correction)
    return spread.with_mean(input, "StdMeanBackward0")


def _observation_weights(name: str, weights: Tensor, count: int) -> Tensor:
    if len(weights._shape) > 1 or weights._layout.numel != count:
        raise RuntimeError(
            f"cov(): expected {name} to have one element for each of the {count} observations, "
            f"but got shape {list(weights._shape)}"
        )
    kind = dtypes.Kind.INTEGER if name == "fweights" else dtypes.Kind.FLOAT
    if weights._dtype._kind is not kind:
        wanted = "integral" if name == "fweights" else "floating point"
        raise RuntimeError(
            f"cov(): expected {name} to have {wanted} dtype but got {weights._dtype._label}"
        )
    if (weights < 0).any():
        raise RuntimeError(f"cov(): {name} cannot be negative")
    return weights


@op
def cov(
    input: Tensor,
    *,
    correction: int = 1,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
) -> Tensor:
    """The covariance of each pair of rows. A row is a variable, and a column an observation.

    `fweights` says how often each observation was made, and `aweights` how much it matters.

    >>> torch.tensor([[0, 1, 2], [2, 1, 0]]).cov()
    tensor([[ 1., -1.],
            [-1.,  1.]])
    """
    if len(input._shape) > 2:
        raise RuntimeError(
            f"cov(): expected input to have two or fewer dimensions but got {len(input._shape)}"
        )
    if input._dtype is dtypes.bool_:
        raise RuntimeError("cov(): bool dtype is not supported for input")
    rows = input if len(input._shape) == 2 else input.reshape(1, input._layout.numel)
    count, correction = rows._shape[1], index(correction)
    weights = rows.new_ones(count, dtype=dtypes.int64)
    for name, given in (("fweights", fweights), ("aweights", aweights)):
        if given is not None:
            weights = weights * _observation_weights(name, given, count)
    weight = weights.sum()
    if count and weight == 0:
        raise RuntimeError("cov(): weights sum to zero, can't be normalized")
    lost = 1 if aweights is None else (weights * aweights).sum() / weight
    freedom = (weight - correction * lost).clamp(min=0)
    if not freedom:
        _warn_of_no_freedom("cov")
    centred = rows - (rows * weights).sum(1, True) / weight
    return (centred.mm((centred * weights).t()) / freedom).squeeze()


@op
def corrcoef(input: Tensor) -> Tensor:
    """The correlation of each pair of rows: `cov` scaled to lie between -1 and 1."""
    covariance = cov(input)
    if not covariance._shape:
        return covariance / covariance
    deviation = covariance.diagonal().sqrt()
    return (covariance / deviation.unsqueeze(1) / deviation).clamp(-1, 1)
