"""The operators that are more than their op: `2 ** x` and its kin, and `==`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import numpy as np

from ..._core.dtypes import FROM_NUMPY
from ..guard import OPERAND_TYPES, as_operator
from .comparison import eq
from .division import times_reciprocal

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

_equals = as_operator(eq)


def reflected(op: Callable[[Operand, Tensor], Tensor]) -> Callable[[Tensor, Operand], Tensor]:
    """`op` with its operands swapped. An operator must decline a type that it does not know."""

    def method(self: Tensor, other: Operand) -> Tensor:
        if isinstance(other, OPERAND_TYPES):
            return op(other, self)
        return cast("Tensor", NotImplemented)

    method.__doc__ = op.__doc__
    return method


def equals(self: Tensor, other: object) -> Tensor:
    """`self == other`. As in PyTorch, this is the one comparison that takes an ndarray."""
    return _equals(self, _as_operand(other, self))


def divides(self: Tensor, other: Operand) -> Tensor:
    """`other / self`. As in PyTorch, this is the one reflected operator that takes an ndarray."""
    return _divides(self, cast("Operand", _as_operand(other, self)))


def _as_operand(value: object, like: Tensor) -> object:
    is_array = isinstance(value, np.ndarray) and value.dtype in FROM_NUMPY
    return like._new(array := np.array(value), FROM_NUMPY[array.dtype]) if is_array else value


_divides = reflected(times_reciprocal)
