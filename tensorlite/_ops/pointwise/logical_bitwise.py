"""Logic on truth values, where anything but 0 is true, and on the bits of integers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._core.dtypes import Kind
from ..._dispatch import light_op
from .driver import pointwise
from .dtype_rules import TO_BOOL, DTypeRule
from .in_place import binary_in_place, unary_in_place

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = [
    "bitwise_and", "bitwise_left_shift", "bitwise_not", "bitwise_or", "bitwise_right_shift",
    "bitwise_xor", "logical_and", "logical_not", "logical_or", "logical_xor",
]  # fmt: skip

_LOGIC = DTypeRule(tensors=2, to_bool=True)
_BITS = DTypeRule(Kind.BOOL, Kind.INTEGER, tensors=0)
_SHIFT = DTypeRule(Kind.INTEGER, tensors=0)


@light_op
def logical_and(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Where both are true."""
    return pointwise("logical_and", np.logical_and, _LOGIC, (input, other), out)


@light_op
def logical_or(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Where either is true."""
    return pointwise("logical_or", np.logical_or, _LOGIC, (input, other), out)


@light_op
def logical_xor(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Where exactly one is true."""
    return pointwise("logical_xor", np.logical_xor, _LOGIC, (input, other), out)


@light_op
def logical_not(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Where the element is 0 or False."""
    return pointwise("logical_not", np.logical_not, TO_BOOL, (input,), out)


@light_op
def bitwise_and(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input & other`.

    >>> torch.tensor([5, 6]) & 3
    tensor([1, 2])
    """
    return pointwise("bitwise_and", np.bitwise_and, _BITS, (input, other), out)


@light_op
def bitwise_or(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input | other`."""
    return pointwise("bitwise_or", np.bitwise_or, _BITS, (input, other), out)


@light_op
def bitwise_xor(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input ^ other`."""
    return pointwise("bitwise_xor", np.bitwise_xor, _BITS, (input, other), out)


@light_op
def bitwise_not(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Every bit flipped."""
    return pointwise("bitwise_not", np.invert, _BITS, (input,), out)


@light_op
def invert(input: Tensor) -> Tensor:
    """`~input`."""
    if input._dtype.is_floating_point:
        raise TypeError(
            "~ (operator.invert) is only implemented on integer and Boolean-type tensors"
        )
    return pointwise("bitwise_not", np.invert, _BITS, (input,))


@light_op
def bitwise_left_shift(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input << other`."""
    return pointwise("lshift", np.left_shift, _SHIFT, (input, other), out)


@light_op
def bitwise_right_shift(input: Operand, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input >> other`, which keeps the sign."""
    return pointwise("rshift", np.right_shift, _SHIFT, (input, other), out)


logical_not_ = unary_in_place(logical_not)
bitwise_not_ = unary_in_place(bitwise_not)
logical_and_ = binary_in_place(logical_and)
logical_or_ = binary_in_place(logical_or)
logical_xor_ = binary_in_place(logical_xor)
bitwise_and_ = binary_in_place(bitwise_and)
bitwise_or_ = binary_in_place(bitwise_or)
bitwise_xor_ = binary_in_place(bitwise_xor)
bitwise_left_shift_ = binary_in_place(bitwise_left_shift)
bitwise_right_shift_ = binary_in_place(bitwise_right_shift)
