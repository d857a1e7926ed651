"""The operators that are more than their op: `2 ** x` and its kin, and `==`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import numpy as np

from ..._core.base import TensorBase
from ..._core.casting import SCALAR_TYPES
from ..._core.dtypes import FROM_NUMPY
from ..guard import operator
from .comparison import eq

if TYPE_CHECKING:
    from ..._tensor import Tensor
    from ..arguments import Operand

_OPERAND_TYPES = (TensorBase, *SCALAR_TYPES)
_equals = operator(eq)


def reflected(op: Callable[[Operand, Tensor], Tensor]) -> Callable[[Tensor, Operand], Tensor]:
    """`op` with its operands swapped. An operator must decline a type that it does not know."""

    def method(self: Tensor, other: Operand) -> Tensor:
        if isinstance(other, _OPERAND_TYPES):
            return op(other, self)
        return cast("Tensor", NotImplemented)

    method.__doc__ = op.__doc__
    return method


def equals(self: Tensor, other: object) -> Tensor:
    """`self == other`. As in PyTorch, this is the one comparison that takes an ndarray."""
    if isinstance(other, np.ndarray) and other.dtype in FROM_NUMPY:
        other = self._new(np.array(other), FROM_NUMPY[other.dtype])
    return _equals(self, other)
