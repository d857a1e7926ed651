"""This family's Tensor methods."""


class IndexingMethods:
    __slots__ = ()
