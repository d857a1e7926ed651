"""This family's Tensor methods."""

from . import sums


class ReductionMethods:
    __slots__ = ()

    sum = sums.sum
    sum_to_size = sums.sum_to_size
