"""Exponentials and logarithms."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._core.base import TensorBase
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..writes import update_directly
from .add_sub_mul import mul
from .div_remainder import div
from .driver import pointwise, transcendental
from .dtype_rules import TO_FLOAT, TWO_FLOATS, DTypeRule, scalar_of
from .in_place import binary_in_place, unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = [
    "exp", "exp2", "exp2_", "exp_", "expm1", "expm1_", "log", "log10", "log10_", "log1p", "log1p_",
    "log2", "log2_", "log_", "logaddexp", "logaddexp2", "logit", "logit_", "xlogy", "xlogy_",
]  # fmt: skip

_TIMES_LOG = DTypeRule(tensors=0, to_float=True)
_LN2, _LN10 = math.log(2), math.log(10)


@light_op
def exp(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """e to the power of each element.

    Args:
        input: the tensor. It fails for a Python number or a list.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. Integers give floats.

    >>> torch.exp(torch.tensor([0, 1]))
    tensor([1.0000, 2.7183])
    """
    result = transcendental("exp", elementwise.exp, input, out)
    if tracking(input):
        record(result, "ExpBackward0", (input, mul, result))
    return result


@light_op
def exp2(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """2 to the power of each element."""
    result = transcendental("exp2", np.exp2, input, out)
    if tracking(input):
        record(result, "Exp2Backward0", (input, lambda grad, y: grad * y * _LN2, result))
    return result


@light_op
def expm1(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`exp(input) - 1`, precise near 0."""
    result = transcendental("expm1", np.expm1, input, out)
    if tracking(input):
        record(result, "Expm1Backward0", (input, lambda grad, y: grad * (y + 1), result))
    return result


@light_op
def log(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The natural logarithm: -inf at 0, and NaN below.

    Args:
        input: the tensor. It fails for a Python number or a list.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. Integers give floats.

    >>> torch.log(torch.tensor([1.0, 0.0]))
    tensor([0., -inf])
    """
    result = transcendental("log", np.log, input, out)
    if tracking(input):
        record(result, "LogBackward0", (input, div, input))
    return result


@light_op
def log2(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to base 2."""
    result = transcendental("log2", np.log2, input, out)
    if tracking(input):
        record(result, "Log2Backward0", (input, lambda grad, x: grad / (x * _LN2), input))
    return result


@light_op
def log10(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to base 10."""
    result = transcendental("log10", np.log10, input, out)
    if tracking(input):
        record(result, "Log10Backward0", (input, lambda grad, x: grad / (x * _LN10), input))
    return result


@light_op
def log1p(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log(1 + input)`, precise near 0."""
    result = transcendental("log1p", np.log1p, input, out)
    if tracking(input):
        record(result, "Log1PBackward0", (input, lambda grad, x: grad / (x + 1), input))
    return result


@light_op
def logaddexp(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log(exp(input) + exp(other))`, with no overflow on the way."""
    result = pointwise("logaddexp", np.logaddexp, TWO_FLOATS, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "LogaddexpBackward0",
            (input, _share, input, other),
            (other, _share, other, input),
        )
    return result


def _share(grad: Tensor, own: Tensor, rival: Tensor) -> Tensor:
    return grad / (1 + exp(rival - own))


@light_op
def logaddexp2(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`log2(2**input + 2**other)`, with no overflow on the way."""
    result = pointwise("logaddexp2", np.logaddexp2, TWO_FLOATS, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "Logaddexp2Backward0",
            (input, _share2, input, other),
            (other, _share2, other, input),
        )
    return result


def _share2(grad: Tensor, own: Tensor, rival: Tensor) -> Tensor:
    return grad / (1 + exp2(rival - own))


@light_op
def xlogy(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * log(other)`, but 0 where `input` is 0, as an entropy needs."""
    result = pointwise("xlogy", elementwise.times_log, _TIMES_LOG, (input, other), out)
    if tracking(input, other):
        _record_times_log(result, "Xlogy", xlogy, 0, input, other)
    return result


@light_op
def xlog1py(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * log1p(other)`, but 0 where `input` is 0."""
    kernel = partial(elementwise.times_log, log=np.log1p)
    result = pointwise("xlog1py", kernel, _TIMES_LOG, (input, other), out)
    if tracking(input, other):
        _record_times_log(result, "SpecialXlog1Py", xlog1py, 1, input, other)
    return result


def _record_times_log(
    result: Tensor,
    name: str,
    op: Callable[[Tensor, Operand], Tensor],
    shift: int,
    input: Operand,
    other: Operand,
) -> None:
    """The gradient of `op(x, y)`, which is `x * log(y + shift)`."""
    form = 1 if not isinstance(input, TensorBase) else 0 if isinstance(other, TensorBase) else 2
    record(
        result,
        f"{name}Backward{form}",
        (input, lambda grad, x, y: op(grad, y).where((x != 0) | (y > -shift), 0), input, other),
        (other, lambda grad, x, y: grad * x / (y + shift), input, other),
    )


@light_op
def logit(input: Tensor, eps: float | None = None, *, out: Tensor | None = None) -> Tensor:
    """`log(p / (1 - p))`, which undoes `sigmoid`. `eps` first keeps `p` that far from 0 and 1."""
    margin = -1 if eps is None else scalar_of(eps)

    def kernel(p: np.ndarray) -> np.ndarray:
        if margin >= 0:
            low = p.dtype.type(margin)
            p = np.where(p < low, low, np.minimum(p, 1 - low))
        return elementwise.logit(p)

    def rule(grad: Tensor, p: Tensor) -> Tensor:
        low, outside = (margin, 0) if margin >= 0 else (0, math.nan)
        return (grad / (p * (1 - p))).where((p >= low) & (p <= 1 - low), outside)

    result = pointwise("logit", kernel, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "LogitBackward0", (input, rule, input))
    return result


@light_op
def logit_(input: Tensor, eps: float | None = None) -> Tensor:
    """`logit`, in place."""
    return update_directly(logit, input, eps)


exp_ = unary_in_place(exp)
exp2_ = unary_in_place(exp2)
expm1_ = unary_in_place(expm1)
log_ = unary_in_place(log)
log2_ = unary_in_place(log2)
log10_ = unary_in_place(log10)
log1p_ = unary_in_place(log1p)
xlogy_ = binary_in_place(xlogy)
