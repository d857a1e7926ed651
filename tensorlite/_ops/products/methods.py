"""This family's Tensor methods."""


class ProductMethods:
    __slots__ = ()
