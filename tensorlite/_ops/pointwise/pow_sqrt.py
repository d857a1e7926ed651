"""Powers and roots."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking, zero_gradient
from ..._core import dtypes
from ..._core.base import TensorBase
from ..._core.casting import Number, as_number
from ..._core.dtypes import Kind
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..._kernels.blocks import Kernel
from ..writes import update_directly
from .driver import as_tensor, pointwise
from .dtype_rules import ANY, TO_FLOAT, TWO_FLOATS, DTypeRule, check_fits, is_bool
from .in_place import binary_in_place, unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = [
    "float_power", "hypot", "ldexp", "ldexp_", "pow", "rsqrt", "rsqrt_", "sqrt", "sqrt_", "square",
    "square_",
]  # fmt: skip

_POWER = DTypeRule(Kind.INTEGER, Kind.FLOAT, tensors=0)
_SCALING = DTypeRule(tensors=2, to_float=True)
# PyTorch spells these out, which is faster than a power and rounds differently.
_SIMPLE_POWERS: dict[Number, Kernel] = {
    1: np.positive,
    2: np.square,
    3: lambda x: x * x * x,
    0.5: np.sqrt,
    -0.5: elementwise.rsqrt,
    -1: np.reciprocal,
    -2: lambda x: 1 / (x * x),
}


@light_op
def pow(input: Operand, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input ** exponent`. Either may be a number.

    Args:
        input: the base.
        exponent: the power.
        out: a tensor to write the result into.

    The result is a new tensor, in the shape that the two broadcast to. It fails if they do not, or
    for an integer tensor to a negative int.

    >>> torch.pow(2, torch.tensor([1, 2, 3]))
    tensor([2, 4, 8])
    """
    if isinstance(exponent, TensorBase):
        # A number's powers are row-major in PyTorch, whatever the exponent's layout.
        values = exponent if isinstance(input, TensorBase) else exponent.contiguous()
        result = pointwise("pow", elementwise.power, _POWER, (input, values), out)
        if tracking(input, exponent):
            record(
                result,
                "PowBackward1" if isinstance(input, TensorBase) else "PowBackward2",
                (input, _base_rule, input, exponent),
                (exponent, _exponent_rule, input, exponent, result),
            )
        return result
    if not isinstance(input, TensorBase):
        raise TypeError("pow(): either the base or the exponent must be a Tensor")
    number = (
        exponent if type(exponent) is int and exponent in _SIMPLE_POWERS else as_number(exponent)
    )
    result = _power_of_number(input, number, out)
    if tracking(input):
        record(result, "PowBackward0", (input, _base_rule, input, number))
    return result


def _power_of_number(input: Tensor, exponent: Number, out: Tensor | None) -> Tensor:
    dtype = input._dtype
    if dtype.is_floating_point or isinstance(exponent, float):
        kernel = _SIMPLE_POWERS.get(exponent)
        if kernel is not None:
            return pointwise("pow", kernel, TO_FLOAT, (input,), out)
        if dtype._codec is None:  # the exponent keeps all its digits
            kernel = partial(elementwise.power, exponent=float(exponent))
            return pointwise("pow", kernel, TO_FLOAT, (input,), out)
    elif exponent < 0:
        raise RuntimeError("Integers to negative integer powers are not allowed.")
    elif is_bool(input) and is_bool(exponent):
        return pointwise("pow", np.logical_or, ANY, (input, not exponent), out)
    check_fits(exponent, input, exponent)
    return pointwise("pow", np.power, _POWER, (input, exponent), out)


def _base_rule(grad: Tensor, base: Tensor, exponent: Operand) -> Tensor:
    if isinstance(exponent, TensorBase):
        return (grad * (exponent * base ** (exponent - 1))).where(exponent != 0, 0)
    if exponent == 2:
        return grad * (base * 2.0)
    return zero_gradient(grad) if exponent == 0 else grad * (exponent * base ** (exponent - 1))


def _exponent_rule(grad: Tensor, base: Operand, exponent: Tensor, result: Tensor) -> Tensor:
    base = as_tensor(base, result).to(result._dtype)
    return grad * (result * base.log()).where((base != 0) | (exponent < 0), 0)


@light_op
def pow_(input: Tensor, exponent: Operand) -> Tensor:
    """`pow`, in place."""
    return update_directly(pow, input, exponent)


@light_op
def float_power(input: Operand, exponent: Operand, *, out: Tensor | None = None) -> Tensor:
    """`pow`, in float64."""
    input, exponent = (x.double() if isinstance(x, TensorBase) else x for x in (input, exponent))
    return pow(input, exponent, out=out)


@light_op
def float_power_(input: Tensor, exponent: Operand) -> Tensor:
    """`float_power`, in place."""
    if input._dtype is not dtypes.float64:
        raise RuntimeError(
            f"the base given to float_power_ has dtype {input._dtype._label} but the operation's "
            "result requires dtype Double"
        )
    return update_directly(float_power, input, exponent)


@light_op
def square(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input ** 2`."""
    return pow(input, 2, out=out)


@light_op
def sqrt(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The square root, which is NaN for a negative number.

    Args:
        input: the tensor. It fails for a Python number or a list.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. Integers give floats.

    >>> torch.sqrt(torch.tensor([4, 9]))
    tensor([2., 3.])
    """
    result = pointwise("sqrt", np.sqrt, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "SqrtBackward0", (input, lambda grad, y: grad / (2 * y), result))
    return result


@light_op
def rsqrt(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / sqrt(input)`.

    Args:
        input: the tensor. It fails for a Python number or a list.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. Integers give floats.

    >>> torch.rsqrt(torch.tensor([4.0]))
    tensor([0.5000])
    """
    result = pointwise("rsqrt", elementwise.rsqrt, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "RsqrtBackward0", (input, lambda grad, y: -0.5 * grad * y**3, result))
    return result


@light_op
def hypot(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sqrt(input**2 + other**2)`, with no overflow on the way."""
    result = pointwise("hypot", np.hypot, TWO_FLOATS, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "HypotBackward0",
            (input, _side_rule, input, result),
            (other, _side_rule, other, result),
        )
    return result


def _side_rule(grad: Tensor, side: Tensor, hypotenuse: Tensor) -> Tensor:
    return grad * (side / hypotenuse)


@light_op
def ldexp(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`input * 2**other`."""
    result = pointwise(
        "ldexp", lambda a, b: a * np.exp2(b.astype(np.float64)), _SCALING, (input, other), out
    )
    if tracking(input, other):
        record(
            result,
            "LdexpBackward0",
            (input, ldexp, other),
            (other, lambda grad, y: grad * y * math.log(2), result),
        )
    return result


square_ = unary_in_place(square)
sqrt_ = unary_in_place(sqrt)
rsqrt_ = unary_in_place(rsqrt)
hypot_ = binary_in_place(hypot)
ldexp_ = binary_in_place(ldexp)
