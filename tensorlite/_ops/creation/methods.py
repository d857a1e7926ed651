"""This family's Tensor methods."""

from . import like


class CreationMethods:
    __slots__ = ()

    new_empty = like.new_empty
    new_empty_strided = like.new_empty_strided
    new_full = like.new_full
    new_ones = like.new_ones
    new_tensor = like.new_tensor
    new_zeros = like.new_zeros
