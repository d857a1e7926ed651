"""This family's Tensor methods."""


class InteropMethods:
    __slots__ = ()
