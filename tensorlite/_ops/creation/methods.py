"""This family's Tensor methods."""

from . import like


class CreationMethods:
    __slots__ = ()

    new_ones = like.new_ones
    new_zeros = like.new_zeros
