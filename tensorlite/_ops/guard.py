"""The decorators that make a function a public op.

An op's body is written for plain tensors and well-typed arguments. Everything else makes it fail
early, and only then does the guard look at the call, so the usual case pays for none of it.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from .._core.base import TensorBase
from .._core.casting import SCALAR_TYPES
from .._kernels.quiet import quiet
from .diagnosis import second_try

if TYPE_CHECKING:
    from .._tensor import Tensor

Function = TypeVar("Function", bound=Callable[..., object])

OPERAND_TYPES = (TensorBase, *SCALAR_TYPES)


def op(function: Function) -> Function:
    """Make `function` a public op, and run it with NumPy's floating-point warnings off."""

    @functools.wraps(function)
    def guarded(*args: object, **kwargs: object) -> object:
        try:
            return quiet().run(function, *args, **kwargs)
        except Exception as error:
            if (retry := second_try(guarded, args, kwargs, error)) is None:
                raise
        return retry()

    return cast("Function", guarded)


def light_op(function: Function) -> Function:
    """A cheaper `op`, for a body that does no arithmetic of its own on floats."""

    @functools.wraps(function)
    def guarded(*args: object, **kwargs: object) -> object:
        try:
            return function(*args, **kwargs) if kwargs else function(*args)
        except Exception as error:
            if (retry := second_try(guarded, args, kwargs, error)) is None:
                raise
        return retry()

    return cast("Function", guarded)


def as_operator(guarded: Callable[..., Tensor]) -> Callable[[Tensor, object], Tensor]:
    """A `light_op` of two operands as an operator, which must decline a type it does not know."""
    function = cast("Callable[[Tensor, object], Tensor]", vars(guarded)["__wrapped__"])

    def method(self: Tensor, other: object) -> Tensor:
        try:
            return function(self, other)
        except Exception as error:
            if not isinstance(other, OPERAND_TYPES):
                return cast("Tensor", NotImplemented)
            if (retry := second_try(guarded, (self, other), {}, error)) is None:
                raise
        return cast("Tensor", retry())

    method.__doc__ = guarded.__doc__
    return method
