"""The four operations."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..._autograd.graph import record, tracking, unchanged
from ..._core.casting import Number
from ..guard import light_op
from ..writes import update_directly
from .driver import ANY, NUMERIC, Typing, binary, unary

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

__all__ = ["add", "mul", "neg"]

_PRODUCT = Typing(exact_scalar=True)


@light_op
def add(input: Tensor, other: Operand, *, alpha: Number = 1, out: Tensor | None = None) -> Tensor:
    """`input + alpha * other`.

    >>> torch.add(torch.tensor([1, 2]), 0.5)
    tensor([1.5000, 2.5000])
    """
    kernel = np.add if alpha == 1 else lambda a, b: a + b * b.dtype.type(alpha)
    result = binary("add", kernel, ANY, input, other, out)
    if tracking(input, other):
        scaled = unchanged if alpha == 1 else lambda grad: grad * alpha
        record(result, "AddBackward0", (input, unchanged), (other, scaled))
    return result


@light_op
def add_(input: Tensor, other: Operand, *, alpha: Number = 1) -> Tensor:
    """`add`, in place."""
    return update_directly(add, input, other, alpha=alpha)


@light_op
def mul(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
    """`input * other`."""
    result = binary("mul", np.multiply, _PRODUCT, input, other, out)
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
    result = unary("neg", np.negative, NUMERIC, input, out)
    if tracking(input):
        record(result, "NegBackward0", (input, neg))
    return result
