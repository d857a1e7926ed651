"""New tensors that are modelled on an existing one, and what all constructors share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self, cast

from ..._core.naming import imported_from_below
from . import legacy, like
from .like import *
from .vandermonde import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class CreationMethods:
    __slots__ = ()

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        """`Tensor(2, 3)` is a tensor of that size, and `Tensor([2, 3])` one of those floats."""
        return cast("Self", legacy.construct(cls, *args, **kwargs))

    _make_subclass = staticmethod(legacy.make_subclass)
    as_subclass = legacy.as_subclass
    new = legacy.new
    type = legacy.type_

    new_empty = like.new_empty
    new_empty_strided = like.new_empty_strided
    new_full = like.new_full
    new_ones = like.new_ones
    new_tensor = like.new_tensor
    new_zeros = like.new_zeros
