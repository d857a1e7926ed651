"""Sums, differences and products."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking, unchanged
from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.casting import Number
from ..._core.dtypes import Kind
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..writes import update_directly
from .driver import pointwise
from .dtype_rules import DTypeRule, check_fits, is_bool, promoted, scalar_of
from .in_place import unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = [
    "add", "mul", "multiply", "neg", "neg_", "negative", "negative_", "positive", "rsub", "sub",
    "subtract",
]  # fmt: skip


def _refuse_bool_difference(operands: Sequence[Operand]) -> None:
    if all(map(is_bool, operands)):
        raise RuntimeError(
            "Subtraction, the `-` operator, with two bool tensors is not supported. "
            "Use the `^` or `logical_xor()` operator instead."
        )
    if any(map(is_bool, operands)):
        raise RuntimeError(f"Subtraction, the `-` operator, with a bool tensor {_USE_NOT}")


def _refuse_bool_negation(operands: Sequence[Operand]) -> None:
    if is_bool(operands[0]):
        raise RuntimeError(f"Negation, the `-` operator, on a bool tensor {_USE_NOT}")


_USE_NOT = (
    "is not supported. If you are trying to invert a mask, use the `~` or `logical_not()` "
    "operator instead."
)
_SUM = DTypeRule(tensors=0)
_DIFFERENCE = DTypeRule(Kind.INTEGER, Kind.FLOAT, tensors=0, check=_refuse_bool_difference)
_PRODUCT = DTypeRule(tensors=0, exact_scalar=True)
_NEGATION = DTypeRule(Kind.INTEGER, Kind.FLOAT, check=_refuse_bool_negation)


def _add_scaled(input: Operand, other: Operand, alpha: Number, out: Tensor | None) -> Tensor:
    dtype = promoted(input, other)
    if isinstance(alpha, bool) and dtype is not dtypes.bool_:
        raise RuntimeError("Boolean alpha only supported for Boolean results.")
    if isinstance(alpha, float) and not dtype.is_floating_point:
        raise RuntimeError(
            "For integral input tensors, argument alpha must not be a floating point number."
        )
    check_fits(alpha, input, other)
    return pointwise("add", elementwise.add_scaled, _SUM, (input, other, alpha), out, dtype=dtype)


@light_op
def add(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input + alpha * other`.

    >>> torch.add(torch.tensor([1, 2]), 0.5)
    tensor([1.5000, 2.5000])
    """
    if type(alpha) is int and alpha == 1:
        result = pointwise("add", np.add, _SUM, (input, other), out)
    else:
        alpha = scalar_of(alpha)
        result = _add_scaled(input, other, alpha, out)
    if tracking(input, other):
        record(result, "AddBackward0", (input, unchanged), (other, _times(alpha)))
    return result


def _times(factor: Number) -> Callable[[Tensor], Tensor]:
    return unchanged if factor == 1 else partial(mul, other=factor)


@light_op
def add_(
    input: Tensor, other: Operand, scaled: Tensor | None = None, *, alpha: Number = 1
) -> Tensor:
    """`add`, in place. Older lessons write `x.add_(alpha, y)`, which works too."""
    if scaled is not None:
        alpha, other = scalar_of(other), scaled
    return update_directly(add, input, other, alpha=alpha)


def _subtract(input: Operand, other: Operand, alpha: Number, out: Tensor | None) -> Tensor:
    if type(alpha) is int and alpha == 1:
        return pointwise("sub", np.subtract, _DIFFERENCE, (input, other), out)
    _refuse_bool_difference((input, other))
    return _add_scaled(input, other, -scalar_of(alpha), out)


@light_op
def sub(input: Operand, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input - alpha * other`."""
    result = _subtract(input, other, alpha, out)
    if tracking(input, other):
        negated = neg if type(alpha) is int and alpha == 1 else _times(-scalar_of(alpha))
        record(result, "SubBackward0", (input, unchanged), (other, negated))
    return result


@light_op
def sub_(
    input: Tensor, other: Operand, scaled: Tensor | None = None, *, alpha: Number = 1
) -> Tensor:
    """`sub`, in place. Older lessons write `x.sub_(alpha, y)`, which works too."""
    if scaled is not None:
        alpha, other = scalar_of(other), scaled
    return update_directly(sub, input, other, alpha=alpha)


@light_op
def rsub(input: Tensor, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`other - alpha * input`."""
    result = _subtract(other, input, alpha, None)
    if tracking(input, other):
        name = "RsubBackward0" if isinstance(other, TensorBase) else "RsubBackward1"
        record(result, name, (input, _times(-scalar_of(alpha))), (other, unchanged))
    return result


@light_op
def mul(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * other`."""
    result = pointwise("mul", np.multiply, _PRODUCT, (input, other), out)
    if tracking(input, other):
        record(result, "MulBackward0", (input, mul, other), (other, mul, input))
    return result


@light_op
def mul_(input: Tensor, other: Operand) -> Tensor:
    """`mul`, in place."""
    return update_directly(mul, input, other)


@light_op
def neg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`-input`."""
    result = pointwise("neg", np.negative, _NEGATION, (input,), out)
    if tracking(input):
        record(result, "NegBackward0", (input, neg))
    return result


@light_op
def positive(input: Tensor) -> Tensor:
    """`+input`, which is the tensor itself."""
    if input._dtype is dtypes.bool_:
        raise RuntimeError("The `+` operator, on a bool tensor is not supported.")
    return input


neg_ = unary_in_place(neg)

subtract, subtract_ = sub, sub_
multiply, multiply_ = mul, mul_
negative, negative_ = neg, neg_
