"""Operators whose tensor stands on the right, as in `2 ** x`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from ..._core.base import TensorBase
from ..._core.casting import SCALAR_TYPES

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

_OPERAND_TYPES = (TensorBase, *SCALAR_TYPES)


def reflected(op: Callable[[Operand, Tensor], Tensor]) -> Callable[[Tensor, Operand], Tensor]:
    """`op` with its operands swapped. An operator must decline a type that it does not know."""

    def method(self: Tensor, other: Operand) -> Tensor:
        if isinstance(other, _OPERAND_TYPES):
            return op(other, self)
        return cast("Tensor", NotImplemented)

    method.__doc__ = op.__doc__
    return method
