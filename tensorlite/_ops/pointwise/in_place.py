"""The in-place forms of pointwise ops, which are the ops themselves with `out=input`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..._autograd.graph import record, tracking, zero_gradient
from ..._core.base import TensorBase
from ..._dispatch import Function, light_op
from ..writes import deliver, update_directly

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

    BinaryOp = Callable[[Tensor, Operand], Tensor]


def unary_in_place(op: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
    """`exp_`, given `exp`."""

    def method(input: Tensor) -> Tensor:
        return update_directly(op, input)

    return _named_after(op, method)


def binary_in_place(op: Callable[[Tensor, Tensor], Tensor]) -> BinaryOp:
    """`fmod_`, given `fmod`."""

    def method(input: Tensor, other: Operand) -> Tensor:
        return update_directly(op, input, other)

    return _named_after(op, method)


def comparison_in_place(op: Callable[[Tensor, Operand], Tensor]) -> BinaryOp:
    """`eq_`, given `eq`. A float tensor gets ones and zeros, whose gradient is zero."""

    def with_history(input: Tensor, other: Operand, *, out: Tensor | None = None) -> Tensor:
        result = deliver(op(input, other), out)
        if tracking(input, other):
            result = result.to(input._dtype)
            name = f"{op.__name__.capitalize()}Backward{int(isinstance(other, TensorBase))}"
            record(result, name, (input, zero_gradient), (other, zero_gradient))
        return result

    with_history.__name__, with_history.__module__ = op.__name__, op.__module__
    return binary_in_place(with_history)


def _named_after(op: Callable[..., Tensor], method: Function) -> Function:
    method.__name__ = method.__qualname__ = f"{op.__name__}_"
    method.__module__ = op.__module__
    method.__doc__ = f"`{op.__name__}`, in place."
    return light_op(method)
