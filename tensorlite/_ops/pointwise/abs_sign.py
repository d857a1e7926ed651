"""Signs and magnitudes."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking, zero_gradient
from ..._core import errors
from ..._core.base import TensorBase
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..writes import update_directly
from .driver import pointwise, record_no_derivative
from .dtype_rules import ANY, NUMERIC, TO_BOOL, TO_FLOAT
from .in_place import binary_in_place, unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = [
    "abs", "abs_", "absolute", "angle", "conj", "copysign", "heaviside", "resolve_conj",
    "resolve_neg", "sgn", "sign", "signbit",
]  # fmt: skip


@light_op
def abs(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The absolute value. The gradient at 0 is 0.

    Args:
        input: the tensor. It fails for bools.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape.

    >>> torch.tensor([-2, 3]).abs()
    tensor([2, 3])
    """
    result = pointwise("abs", np.absolute, NUMERIC, (input,), out)
    if tracking(input):
        record(result, "AbsBackward0", (input, lambda grad, x: grad * sgn(x), input))
    return result


@light_op
def sign(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """-1, 0 or 1. NaN gives 0.

    >>> torch.sign(torch.tensor([-3.0, 0.0, 0.5]))
    tensor([-1.,  0.,  1.])
    """
    result = pointwise("sign", elementwise.sign, ANY, (input,), out)
    if tracking(input):
        record(result, "SignBackward0", (input, zero_gradient))
    return result


@light_op
def sgn(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sign`, as no dtype is complex."""
    result = pointwise("sgn", elementwise.sign, ANY, (input,), out)
    if tracking(input):
        record(result, "SgnBackward0", (input, zero_gradient))
    return result


@light_op
def signbit(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Whether the sign bit is set, as it is in -0.0."""
    return pointwise("signbit", np.signbit, TO_BOOL, (input,), out)


@light_op
def angle(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """π for a negative number and 0 for any other, as no dtype is complex."""
    result = pointwise(
        "angle", lambda x: np.where(np.isnan(x), x, (x < 0) * np.pi), TO_FLOAT, (input,), out
    )
    if tracking(input):
        record(result, "AngleBackward0", (input, zero_gradient))
    return result


@light_op
def copysign(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The magnitude of `input` with the sign of `other`."""
    result = pointwise("copysign", np.copysign, TO_FLOAT, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "CopysignBackward0" if isinstance(other, TensorBase) else "CopysignBackward1",
            (input, lambda grad, x, y: grad * (sign(x) * sign(y)), input, result),
            (other, zero_gradient),
        )
    return result


@light_op
def heaviside(input: Tensor, values: Tensor, *, out: Tensor | None = None) -> Tensor:
    """0 below zero, 1 above it, and `values` at zero itself."""
    if input._dtype is not values._dtype:
        raise RuntimeError("heaviside is not yet implemented for tensors with different dtypes.")
    result = pointwise(
        "heaviside", lambda x, at_zero: np.where(x == 0, at_zero, x > 0), ANY, (input, values), out
    )
    if tracking(input, values):
        record_no_derivative(result, "heaviside", input, values)
    return result


@light_op
def heaviside_(input: Tensor, values: Tensor) -> Tensor:
    """`heaviside`, in place."""
    return update_directly(heaviside, input, values)


@light_op
def conj(input: Tensor) -> Tensor:
    """The tensor itself, as no dtype is complex."""
    if not isinstance(input, TensorBase):
        raise errors.not_a_tensor("conj", input)
    return input


abs_ = unary_in_place(abs)
sign_ = unary_in_place(sign)
sgn_ = unary_in_place(sgn)
copysign_ = binary_in_place(copysign)

absolute, absolute_ = abs, abs_
resolve_conj = conj
resolve_neg = conj
