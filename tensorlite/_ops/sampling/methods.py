"""This family's Tensor methods."""


class SamplingMethods:
    __slots__ = ()
