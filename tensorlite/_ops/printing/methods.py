"""This family's Tensor methods."""


class PrintingMethods:
    __slots__ = ()
