"""The in-place forms of pointwise ops, which are the ops themselves with `out=input`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ..guard import light_op
from ..writes import update_directly

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

Function = TypeVar("Function", bound=Callable[..., object])


def unary_in_place(op: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
    """`exp_`, given `exp`."""

    def method(input: Tensor) -> Tensor:
        return update_directly(op, input)

    return _named_after(op, method)


def binary_in_place(op: Callable[[Tensor, Tensor], Tensor]) -> Callable[[Tensor, Operand], Tensor]:
    """`fmod_`, given `fmod`."""

    def method(input: Tensor, other: Operand) -> Tensor:
        return update_directly(op, input, other)

    return _named_after(op, method)


def _named_after(op: Callable[..., Tensor], method: Function) -> Function:
    method.__name__ = method.__qualname__ = f"{op.__name__}_"
    method.__module__ = op.__module__
    method.__doc__ = f"`{op.__name__}`, in place."
    return light_op(method)
