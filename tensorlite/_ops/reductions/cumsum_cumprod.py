"""Scans: each result depends on the elements up to it along one dim."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core import dtypes, errors
from ..._core.devices import move, off_gpu
from ..._core.dtypes import DType, as_dtype
from ..._core.layout import row_major
from ..._core.shape import wrap_dim
from ..._dispatch import light_op, op
from ..._kernels.lines import accumulate, map_lines
from ..._kernels.selection import running_extreme_positions
from ..writes import deliver, deliver_exactly, deliver_named, update
from . import results
from .driver import accumulation_input, lines_of, values_and_indices

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = ["cummax", "cummin", "cumprod", "cumsum", "logcumsumexp"]


def _scan(name: str, ufunc: np.ufunc, input: Tensor, dim: int, dtype: DType) -> Tensor:
    """Accumulate in a wider type than the result's, so that rounding errors do not pile up."""
    lines, dim = lines_of(input, dim)
    if dtype is dtypes.bool_ and input._shape and lines.size:
        raise errors.unsupported_dtype(f"{name}_out_cpu", dtype)
    wide = np.int64 if not dtype.is_floating_point else np.float32 if dtype._codec else np.float64

    def kernel(block: np.ndarray, dim: int) -> np.ndarray:
        running = accumulate(ufunc, block, dim, wide).astype(dtype._computed, copy=False)
        if ufunc is np.add and dtype.is_floating_point:
            running += 0  # a sum starts from +0, so it is never -0
        return running

    if ufunc is np.logaddexp:  # CuPy accumulates sums and products only
        lines = off_gpu(lines)
    values = move(map_lines(kernel, lines, dim), input._device)
    return input._from_values(values.reshape(input._shape), dtype)


def _from_the_end(scan: Callable[[Tensor, int], Tensor], input: Tensor, dim: int) -> Tensor:
    return scan(input.flip(dim), dim).flip(dim)


@op
def cumsum(
    input: Tensor, dim: int, *, dtype: DType | None = None, out: Tensor | None = None
) -> Tensor:
    """The running sum along `dim`. Integers and bools add up in int64.

    >>> torch.tensor([1, 2, 3]).cumsum(0)
    tensor([1, 3, 6])
    """
    input, dtype = accumulation_input(input, dtype, out)
    result = _scan("cumsum", np.add, input, dim, dtype)
    if tracking(input):
        record(result, "CumsumBackward0", (input, lambda grad: _from_the_end(cumsum, grad, dim)))
    return deliver(result, out)


@op
def cumprod(
    input: Tensor, dim: int, *, dtype: DType | None = None, out: Tensor | None = None
) -> Tensor:
    """The running product along `dim`. Integers and bools multiply in int64."""
    input, dtype = accumulation_input(input, dtype, out)
    result = _scan("cumprod", np.multiply, input, dim, dtype)
    if tracking(input):
        record(result, "CumprodBackward0", (input, _cumprod_gradient, input, result, dim))
    return deliver(result, out)


def _cumprod_gradient(grad: Tensor, input: Tensor, result: Tensor, dim: int) -> Tensor:
    if not input._shape:
        return grad
    if input.all():
        return _from_the_end(cumsum, grad * result, dim) / input
    # A zero forbids dividing. The gradient is `before[i] * after[i]`, where `before` is the product
    # up to i, and `after[i] = grad[i] + input[i + 1] * after[i + 1]` is solved by doubling.
    length = input._shape[dim]

    def shifted(lines: Tensor, step: int, fill: int) -> Tensor:
        moved = lines.roll(step, dim)
        moved.narrow(dim, 0 if step > 0 else length + step, abs(step)).fill_(fill)
        return moved

    after, factor, step = grad, shifted(input, -1, 0), 1
    while step < length:
        after = after + factor * shifted(after, -step, 0)
        factor = factor * shifted(factor, -step, 0)
        step *= 2
    return shifted(result, 1, 1) * after


def _scan_in_place(
    scan: Callable[..., Tensor], input: Tensor, dim: int, dtype: DType | None
) -> Tensor:
    if dtype is not None and as_dtype(dtype) is not input._dtype:
        raise RuntimeError(f"Bad in-place call: the tensor is {input._dtype}, but dtype is {dtype}")
    return update(scan, input, dim, dtype=input._dtype)


@light_op
def cumsum_(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """`cumsum`, in place."""
    return _scan_in_place(cumsum, input, dim, dtype)


@light_op
def cumprod_(input: Tensor, dim: int, *, dtype: DType | None = None) -> Tensor:
    """`cumprod`, in place."""
    return _scan_in_place(cumprod, input, dim, dtype)


@op
def logcumsumexp(input: Tensor, dim: int, *, out: Tensor | None = None) -> Tensor:
    """`log(cumsum(exp(input)))` along `dim`, without overflow."""
    dim = wrap_dim(dim, len(input._shape))
    if not input._dtype.is_floating_point:
        raise errors.unsupported_dtype("logcumsumexp_out_cpu", input._dtype)
    result = _scan("logcumsumexp", np.logaddexp, input, dim, input._dtype)
    if tracking(input):
        record(result, "LogcumsumexpBackward0", (input, _logcumsumexp_gradient, input, result, dim))
    return deliver_exactly(result, out)


def _logcumsumexp_gradient(grad: Tensor, input: Tensor, result: Tensor, dim: int) -> Tensor:
    """The sum of `grad[j] * exp(input[i] - result[j])` over j >= i, taken in logarithms."""
    # Stands for log(0), and unlike -inf leaves second derivatives finite.
    lowest = -1e300 if grad._dtype is dtypes.float64 else -1e30 if grad.itemsize > 2 else -6e4

    def from_positive(part: Tensor) -> Tensor:
        is_absent = part <= 0
        logs = (part.masked_fill(is_absent, 1).log() - result).masked_fill(is_absent, lowest)
        return (_from_the_end(logcumsumexp, logs, dim) + input).exp()

    return from_positive(grad) - from_positive(-grad)


def _running_extreme(ufunc: np.ufunc, node: str, input: Tensor, dim: int) -> Sequence[Tensor]:
    lines, dim = lines_of(input, dim)
    positions = running_extreme_positions(off_gpu(lines), dim, ufunc)
    return values_and_indices(
        input, dim, move(positions, input._device), node, row_major(input._shape)
    )


@op
def cummax(input: Tensor, dim: int, *, out: Sequence[Tensor] | None = None) -> results.cummax:
    """The running maximum along `dim`, and the latest index at which it occurs.

    >>> torch.tensor([1, 3, 2, 3]).cummax(0).indices
    tensor([0, 1, 1, 3])
    """
    pair = _running_extreme(np.maximum, "CummaxBackward0", input, dim)
    return deliver_named(results.cummax, pair, out)


@op
def cummin(input: Tensor, dim: int, *, out: Sequence[Tensor] | None = None) -> results.cummin:
    """The running minimum along `dim`, and the latest index at which it occurs."""
    pair = _running_extreme(np.minimum, "CumminBackward0", input, dim)
    return deliver_named(results.cummin, pair, out)
