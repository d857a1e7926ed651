"""This family's Tensor methods."""

from . import in_place


class SamplingMethods:
    __slots__ = ()

    bernoulli_ = in_place.bernoulli_
    normal_ = in_place.normal_
    random_ = in_place.random_
    uniform_ = in_place.uniform_
