"""This family's Tensor methods."""


class RearrangingMethods:
    __slots__ = ()
