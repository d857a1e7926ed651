"""Quotients and remainders."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking, unchanged, zero_gradient
from ..._core.base import TensorBase
from ..._core.casting import as_number, cast_number
from ..._core.dtypes import Kind
from ..._core.tracebacks import entry_point
from ..._dispatch import light_op, reflected_operator
from ..._kernels import elementwise
from ..._kernels.blocks import Kernel
from ..arguments import array_as_operand
from ..writes import update_directly
from .driver import pointwise, record_no_derivative
from .dtype_rules import NUMERIC, TO_FLOAT, DTypeRule, promoted
from .general import result_layout
from .in_place import binary_in_place, unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = [
    "div", "divide", "floor_divide", "fmod", "gcd", "gcd_", "lcm", "lcm_", "reciprocal",
    "reciprocal_", "remainder", "true_divide",
]  # fmt: skip

_QUOTIENT = DTypeRule(tensors=0, to_float=True, exact_scalar=True)
_WHOLE_QUOTIENT = DTypeRule(Kind.INTEGER, Kind.FLOAT, tensors=0, exact_scalar=True)
_REMAINDER = DTypeRule(Kind.INTEGER, Kind.FLOAT, tensors=0)
_TWO_INTEGERS = DTypeRule(Kind.INTEGER, tensors=2)
_ROUNDINGS: dict[str, Kernel] = {
    "floor": elementwise.floor_divide,
    "trunc": elementwise.divide_toward_zero,
}


def _divide(
    name: str, kernel: Kernel, rule: DTypeRule, input: Operand, other: Operand, out: Tensor | None
) -> Tensor:
    """`binary` for an op that keeps integers as they are, so has no answer for a zero divisor."""
    is_nonzero = type(other) is int and other % 256 != 0  # in every integer dtype
    if not is_nonzero and (dtype := promoted(input, other))._kind is Kind.INTEGER:
        if isinstance(other, TensorBase):
            divisor = other._array if other._shape else other._array.astype(dtype._stored)
        else:
            divisor = cast_number(as_number(other), dtype)
        if not divisor.all() and result_layout((input, other)).numel:
            raise RuntimeError("ZeroDivisionError")
    return pointwise(name, kernel, rule, (input, other), out)


@light_op
def div(
    input: Operand, other: Operand, *, rounding_mode: str | None = None, out: Tensor | None = None
) -> Tensor:
    """`input / other`, a float unless `rounding_mode` is "floor" or "trunc" (toward zero).

    >>> torch.div(torch.tensor([7, -7]), 2, rounding_mode="trunc")
    tensor([ 3, -3])
    """
    if rounding_mode is not None:
        return _rounded_div(input, other, rounding_mode, out)
    result = pointwise("div", np.divide, _QUOTIENT, (input, other), out)
    if tracking(input, other):
        record(
            result,
            "DivBackward0",
            (input, div, other),
            (other, lambda grad, a, b: -grad * div(div(a, b), b), input, other),
        )
    return result


def _rounded_div(input: Operand, other: Operand, mode: str, out: Tensor | None) -> Tensor:
    if not isinstance(mode, str):
        raise TypeError(f"div(): argument 'rounding_mode' must be str, not {type(mode).__name__}")
    if mode not in _ROUNDINGS:
        raise RuntimeError(
            f"div expected rounding_mode to be one of None, 'trunc', or 'floor' but found '{mode}'"
        )
    result = _divide(f"div_{mode}", _ROUNDINGS[mode], _WHOLE_QUOTIENT, input, other, out)
    if tracking(input, other):
        record(result, "DivBackward2", (input, zero_gradient), (other, zero_gradient))
    return result


@light_op
def div_(input: Tensor, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    """`div`, in place."""
    return update_directly(div, input, other, rounding_mode=rounding_mode)


@light_op
def true_divide(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input / other`, always a float."""
    return div(input, other, out=out)


@light_op
def floor_divide(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input // other`: the quotient, rounded down."""
    result = _divide("div_floor", elementwise.floor_divide, _WHOLE_QUOTIENT, input, other, out)
    if tracking(input, other):
        record_no_derivative(result, "floor_divide", input, other)
    return result


@light_op
def remainder(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input % other`, which has the sign of `other`.

    >>> x = torch.tensor([7, -7])
    >>> torch.remainder(x, 3), torch.fmod(x, 3)
    (tensor([1, 2]), tensor([ 1, -1]))
    """
    is_whole = isinstance(input, TensorBase) and not input._dtype.is_floating_point
    kernel: Kernel = np.remainder if is_whole and type(other) is int else elementwise.remainder
    result = _divide("remainder", kernel, _REMAINDER, input, other, out)
    if tracking(input, other):
        if isinstance(input, TensorBase):
            _record_rest(result, "Remainder", "floor", input, other)
        else:
            record_no_derivative(result, "remainder", other)
    return result


@light_op
def fmod(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """The remainder that has the sign of `input`, as in C."""
    result = _divide("fmod", np.fmod, NUMERIC, input, other, out)
    if tracking(input, other):
        _record_rest(result, "Fmod", "trunc", input, other)
    return result


def _record_rest(result: Tensor, name: str, mode: str, input: Tensor, other: Operand) -> None:
    record(
        result,
        f"{name}Backward{int(isinstance(other, TensorBase))}",
        (input, unchanged),
        (other, lambda grad, a, b: -grad * div(a, b, rounding_mode=mode), input, other),
    )


@light_op
def reciprocal(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """`1 / input`."""
    result = pointwise("reciprocal", np.reciprocal, TO_FLOAT, (input,), out)
    if tracking(input):
        record(result, "ReciprocalBackward0", (input, lambda grad, y: -grad * (y * y), result))
    return result


@light_op
def times_reciprocal(number: Operand, input: Tensor) -> Tensor:
    """`number / input`, with the two roundings and the `grad_fn` that it has in PyTorch."""
    return reciprocal(input) * number


@light_op
def gcd(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The greatest common divisor."""
    return pointwise("gcd", np.gcd, _TWO_INTEGERS, (input, other), out)


@light_op
def lcm(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The least common multiple."""
    return pointwise("lcm", np.lcm, _TWO_INTEGERS, (input, other), out)


reciprocal_ = unary_in_place(reciprocal)
true_divide_ = binary_in_place(true_divide)
floor_divide_ = binary_in_place(floor_divide)
remainder_ = binary_in_place(remainder)
fmod_ = binary_in_place(fmod)
gcd_ = binary_in_place(gcd)
lcm_ = binary_in_place(lcm)

divide, divide_ = div, div_


_divides = reflected_operator(times_reciprocal)


@entry_point
def divides(self: Tensor, other: Operand) -> Tensor:
    """`other / self`. As in PyTorch, this is the one reflected operator that takes an ndarray."""
    return _divides(self, array_as_operand(other))
