"""This family's Tensor methods."""

from ..guard import operator
from . import arithmetic


class PointwiseMethods:
    __slots__ = ()

    add = arithmetic.add
    add_ = arithmetic.add_
    mul = arithmetic.mul
    mul_ = arithmetic.mul_
    neg = __neg__ = arithmetic.neg

    __add__ = __radd__ = operator(arithmetic.add)
    __iadd__ = operator(arithmetic.add_)
    __mul__ = __rmul__ = operator(arithmetic.mul)
    __imul__ = operator(arithmetic.mul_)
