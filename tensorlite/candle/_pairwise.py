"""Arithmetic on two tensors of one shape, its `broadcast_` forms, and the operators."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._core.casting import integer_range
from .._core.shape import Shape as Ints
from .._core.shape import broadcast
from .._kernels.blocks import Kernel
from .._kernels.elementwise import divide_toward_zero
from .._ops.pointwise.driver import pointwise
from .._ops.pointwise.dtype_rules import ANY
from .._tensor import Tensor as Core
from ._elementwise import recip, reciprocal, scaled
from ._errors import Panic, divided_by_zero, shape_mismatch, wrong_type
from ._graph import record
from ._operands import (
    Wrapper,
    check_alike,
    core_of,
    read_constant,
    read_number,
    stored_number,
)

if TYPE_CHECKING:
    from ._tensor import Tensor

# An operand's gradient, from that of the result `y`: rule(grad, this operand, the other one, y).
BinaryRule = Callable[[Core, Core, Core, Core], Core]


class _Arithmetic(NamedTuple):
    name: str
    kernel: Kernel
    lhs_rule: BinaryRule
    rhs_rule: BinaryRule


def _share_ties(grad: Core, x: Core, other: Core, y: Core) -> Core:
    return grad * (y == x) / ((y == other) + 1)


def _passed_on(grad: Core, x: Core, other: Core, y: Core) -> Core:
    return grad


def _times_other(grad: Core, x: Core, other: Core, y: Core) -> Core:
    return grad * other


_ADD = _Arithmetic("add", np.add, _passed_on, _passed_on)
_SUB = _Arithmetic("sub", np.subtract, _passed_on, lambda grad, x, other, y: -grad)
_MUL = _Arithmetic("mul", np.multiply, _times_other, _times_other)
_DIV = _Arithmetic(
    "div",
    np.true_divide,
    lambda grad, x, other, y: grad / other,
    lambda grad, x, other, y: -(grad * other) / (x * x),
)
# The inner call passes over a NaN in `b`, and the outer one brings back a NaN in `a`.
_MAXIMUM = _Arithmetic(
    "maximum", lambda a, b: np.maximum(np.fmax(a, b), a), _share_ties, _share_ties
)
_MINIMUM = _Arithmetic(
    "minimum", lambda a, b: np.minimum(np.fmin(a, b), a), _share_ties, _share_ties
)


def _combine(op: _Arithmetic, t: Tensor, rhs: Tensor, broadcast_name: str = "") -> Tensor:
    if not isinstance(rhs, Wrapper):
        raise wrong_type(broadcast_name or op.name, "a candle.Tensor", rhs)
    left, right, kernel = t._core, rhs._core, op.kernel
    tracked = t._step or rhs._step
    shape = left._shape
    if shape != right._shape:
        if not broadcast_name:
            raise shape_mismatch(op.name, shape, right._shape)
        shape = common_shape(broadcast_name, shape, right._shape)
        return _combine(op, _stretched(t, shape), _stretched(rhs, shape))
    if 0 in shape:
        return t.clone()
    check_alike(op.name, left, right)
    if op is _DIV and not left._dtype.is_floating_point:
        _check_divisor(left, right)
        kernel = divide_toward_zero
    result = t._computed(pointwise(op.name, kernel, ANY, (left, right)))
    if tracked:
        y = result._core
        record(result, (t, op.lhs_rule, left, right, y), (rhs, op.rhs_rule, right, left, y))
    return result


def _check_divisor(left: Core, right: Core) -> None:
    if not right._array.all():
        raise divided_by_zero()
    lowest = integer_range(left._dtype)[0]
    if lowest and ((left._array == lowest) & (right._array == -1)).any():
        raise Panic("attempt to divide with overflow")


def add(t: Tensor, rhs: Tensor) -> Tensor:
    """The sum of two tensors of one shape and dtype."""
    return _combine(_ADD, t, rhs)


def sub(t: Tensor, rhs: Tensor) -> Tensor:
    """The difference of two tensors of one shape and dtype."""
    return _combine(_SUB, t, rhs)


def mul(t: Tensor, rhs: Tensor) -> Tensor:
    """The product of two tensors of one shape and dtype."""
    return _combine(_MUL, t, rhs)


def div(t: Tensor, rhs: Tensor) -> Tensor:
    """The quotient of two tensors of one shape and dtype. Integers truncate toward zero."""
    return _combine(_DIV, t, rhs)


def _bound(op: _Arithmetic, t: Tensor, number: float) -> Tensor:
    """`maximum` or `minimum` with a number."""
    core, dtype = t._core, t._core._dtype
    limit = read_constant(op.name, number, dtype)
    scalar = t._wrap(core._new(stored_number(op.name, limit, dtype), dtype))
    return _combine(op, t, scalar.to_device(t.device()).broadcast_as(core._shape))


def maximum(t: Tensor, rhs: Tensor | float) -> Tensor:
    """The larger of each pair. A NaN in this tensor stays, and one in `rhs` is ignored."""
    if isinstance(rhs, Wrapper):
        return _combine(_MAXIMUM, t, rhs)
    return _bound(_MAXIMUM, t, rhs)


def minimum(t: Tensor, rhs: Tensor | float) -> Tensor:
    """The smaller of each pair. A NaN in this tensor stays, and one in `rhs` is ignored."""
    if isinstance(rhs, Wrapper):
        return _combine(_MINIMUM, t, rhs)
    return _bound(_MINIMUM, t, rhs)


def clamp(t: Tensor, min: Tensor | float, max: Tensor | float) -> Tensor:
    """`maximum(min)`, then `minimum(max)`."""
    return minimum(maximum(t, min), max)


def pow(t: Tensor, rhs: Tensor) -> Tensor:
    """`exp(rhs * log(t))`, so NaN for a negative base. `powf` takes a number."""
    core_of("pow", rhs)
    return mul(rhs, t.log()).exp()


def common_shape(op: str, lhs: Ints, rhs: Ints) -> Ints:
    """The shape that two shapes broadcast to."""
    try:
        return broadcast(lhs, rhs)
    except RuntimeError:
        raise shape_mismatch(op, lhs, rhs) from None


def _stretched(t: Tensor, shape: Ints) -> Tensor:
    return t if t._core._shape == shape else t.broadcast_as(shape)


def broadcast_add(t: Tensor, rhs: Tensor) -> Tensor:
    """`add`, after stretching both tensors to one shape."""
    return _combine(_ADD, t, rhs, "broadcast_add")


def broadcast_sub(t: Tensor, rhs: Tensor) -> Tensor:
    """`sub`, after stretching both tensors to one shape."""
    return _combine(_SUB, t, rhs, "broadcast_sub")


def broadcast_mul(t: Tensor, rhs: Tensor) -> Tensor:
    """`mul`, after stretching both tensors to one shape."""
    return _combine(_MUL, t, rhs, "broadcast_mul")


def broadcast_div(t: Tensor, rhs: Tensor) -> Tensor:
    """`div`, after stretching both tensors to one shape."""
    return _combine(_DIV, t, rhs, "broadcast_div")


def broadcast_maximum(t: Tensor, rhs: Tensor) -> Tensor:
    """`maximum`, after stretching both tensors to one shape."""
    return _combine(_MAXIMUM, t, rhs, "broadcast_maximum")


def broadcast_minimum(t: Tensor, rhs: Tensor) -> Tensor:
    """`minimum`, after stretching both tensors to one shape."""
    return _combine(_MINIMUM, t, rhs, "broadcast_minimum")


def broadcast_pow(t: Tensor, rhs: Tensor) -> Tensor:
    """`pow`, after stretching both tensors to one shape."""
    core_of("broadcast_pow", rhs)
    return broadcast_mul(rhs, t.log()).exp()


# Candle has `+ - * /` and no other operator. With a number, each of them is an `affine`.


def plus(t: Tensor, rhs: Tensor | float) -> Tensor:
    if isinstance(rhs, Wrapper):
        return _combine(_ADD, t, rhs)
    return scaled(t, 1.0, float(read_number("+", rhs)))


def minus(t: Tensor, rhs: Tensor | float) -> Tensor:
    if isinstance(rhs, Wrapper):
        return _combine(_SUB, t, rhs)
    return scaled(t, 1.0, -float(read_number("-", rhs)))


def times(t: Tensor, rhs: Tensor | float) -> Tensor:
    if isinstance(rhs, Wrapper):
        return _combine(_MUL, t, rhs)
    return scaled(t, rhs if type(rhs) is float else float(read_number("*", rhs)))


def over(t: Tensor, rhs: Tensor | float) -> Tensor:
    if isinstance(rhs, Wrapper):
        return _combine(_DIV, t, rhs)
    return scaled(t, reciprocal(float(read_number("/", rhs))))


def number_minus(t: Tensor, lhs: float) -> Tensor:
    return scaled(t, -1.0, float(read_number("-", lhs)))


def number_over(t: Tensor, lhs: float) -> Tensor:
    return scaled(recip(t), float(read_number("/", lhs)))
