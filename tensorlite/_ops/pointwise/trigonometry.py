"""Circular and hyperbolic functions. Angles are in radians."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking
from ..._dispatch import light_op
from ..._kernels import elementwise
from ..._kernels.last_bits.widening import widened
from .driver import pointwise, transcendental
from .dtype_rules import TO_FLOAT, DTypeRule
from .in_place import binary_in_place, unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor

__all__ = [
    "acos", "acos_", "acosh", "acosh_", "arccos", "arccos_", "arccosh", "arccosh_", "arcsin",
    "arcsin_", "arcsinh", "arcsinh_", "arctan", "arctan2", "arctan_", "arctanh", "arctanh_", "asin",
    "asin_", "asinh", "asinh_", "atan", "atan2", "atan_", "atanh", "atanh_", "cos", "cos_", "cosh",
    "cosh_", "deg2rad", "deg2rad_", "rad2deg", "rad2deg_", "sin", "sin_", "sinc", "sinc_", "sinh",
    "sinh_", "tan", "tan_",
]  # fmt: skip

_ANGLE = DTypeRule(tensors=2, to_float=True)


@light_op
def sin(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sine.

    Args:
        input: angles in radians. It fails for a Python number or a list.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. Integers give floats.

    >>> torch.sin(torch.tensor([0, torch.pi / 2]))
    tensor([0., 1.])
    """
    result = transcendental("sin", np.sin, input, out)
    if tracking(input):
        record(result, "SinBackward0", (input, lambda grad, x: grad * cos(x), input))
    return result


@light_op
def cos(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The cosine.

    Args:
        input: angles in radians. It fails for a Python number or a list.
        out: a tensor to write the result into.

    The result is a new tensor of the same shape. Integers give floats.

    >>> torch.cos(torch.tensor([0, torch.pi]))
    tensor([ 1., -1.])
    """
    result = transcendental("cos", np.cos, input, out)
    if tracking(input):
        record(result, "CosBackward0", (input, lambda grad, x: grad * -sin(x), input))
    return result


@light_op
def tan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The tangent."""
    result = transcendental("tan", np.tan, input, out)
    if tracking(input):
        record(result, "TanBackward0", (input, lambda grad, y: grad * (1 + y * y), result))
    return result


@light_op
def asin(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The angle in [-π/2, π/2] that has this sine."""
    result = transcendental("asin", np.arcsin, input, out)
    if tracking(input):
        record(result, "AsinBackward0", (input, lambda grad, x: grad * (1 - x * x).rsqrt(), input))
    return result


@light_op
def acos(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The angle in [0, π] that has this cosine."""
    result = transcendental("acos", np.arccos, input, out)
    if tracking(input):
        record(result, "AcosBackward0", (input, lambda grad, x: grad * -(1 - x * x).rsqrt(), input))
    return result


@light_op
def atan(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The angle in [-π/2, π/2] that has this tangent."""
    result = transcendental("atan", np.arctan, input, out)
    if tracking(input):
        record(result, "AtanBackward0", (input, lambda grad, x: grad / (x * x + 1), input))
    return result


@light_op
def sinh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic sine."""
    result = transcendental("sinh", elementwise.sinh, input, out)
    if tracking(input):
        record(result, "SinhBackward0", (input, lambda grad, x: grad * cosh(x), input))
    return result


@light_op
def cosh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic cosine."""
    result = transcendental("cosh", np.cosh, input, out)
    if tracking(input):
        record(result, "CoshBackward0", (input, lambda grad, x: grad * sinh(x), input))
    return result


@light_op
def asinh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `sinh`."""
    result = transcendental("asinh", np.arcsinh, input, out)
    if tracking(input):
        record(result, "AsinhBackward0", (input, lambda grad, x: grad * (x * x + 1).rsqrt(), input))
    return result


@light_op
def acosh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `cosh`."""
    result = transcendental("acosh", np.arccosh, input, out)
    if tracking(input):
        record(result, "AcoshBackward0", (input, lambda grad, x: grad * (x * x - 1).rsqrt(), input))
    return result


@light_op
def atanh(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `tanh`."""
    result = transcendental("atanh", elementwise.arctanh, input, out)
    if tracking(input):
        record(result, "AtanhBackward0", (input, lambda grad, x: grad / (1 - x * x), input))
    return result


@light_op
def atan2(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The angle of the point whose y is `input` and whose x is `other`."""
    result = pointwise("atan2", lambda y, x: np.arctan2(widened(y), x), _ANGLE, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "Atan2Backward0",
            (input, _turn, other, input),
            (other, lambda grad, y, x: -_turn(grad, y, x), input, other),
        )
    return result


def _turn(grad: Tensor, across: Tensor, along: Tensor) -> Tensor:
    """How an angle changes as its point moves along one axis. At the origin it does not."""
    squared_radius = across * across + along * along
    return grad * across * squared_radius.reciprocal().where(squared_radius != 0, 0)


@light_op
def sinc(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`sin(πx) / (πx)`, and 1 at 0."""
    result = pointwise("sinc", elementwise.sinc, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "SincBackward0", (input, _sinc_rule, input))
    return result


def _sinc_rule(grad: Tensor, x: Tensor) -> Tensor:
    angle = x * math.pi
    return (grad * (angle * cos(angle) - sin(angle)) / (angle * x)).where(x != 0, 0)


@light_op
def deg2rad(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Degrees to radians."""
    result = pointwise("deg2rad", lambda x: x * (math.pi / 180), TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "Deg2RadBackward0", (input, deg2rad))
    return result


@light_op
def rad2deg(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Radians to degrees."""
    result = pointwise("rad2deg", lambda x: x * (180 / math.pi), TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "Rad2DegBackward0", (input, rad2deg))
    return result


sin_ = unary_in_place(sin)
cos_ = unary_in_place(cos)
tan_ = unary_in_place(tan)
asin_ = unary_in_place(asin)
acos_ = unary_in_place(acos)
atan_ = unary_in_place(atan)
sinh_ = unary_in_place(sinh)
cosh_ = unary_in_place(cosh)
asinh_ = unary_in_place(asinh)
acosh_ = unary_in_place(acosh)
atanh_ = unary_in_place(atanh)
sinc_ = unary_in_place(sinc)
deg2rad_ = unary_in_place(deg2rad)
rad2deg_ = unary_in_place(rad2deg)
atan2_ = binary_in_place(atan2)

arcsin, arcsin_ = asin, asin_
arccos, arccos_ = acos, acos_
arctan, arctan_ = atan, atan_
arctan2, arctan2_ = atan2, atan2_
arcsinh, arcsinh_ = asinh, asinh_
arccosh, arccosh_ = acosh, acosh_
arctanh, arctanh_ = atanh, atanh_
