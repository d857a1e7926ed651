"""This family's Tensor methods."""

from __future__ import annotations

from typing import Self, cast

from . import legacy, like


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
