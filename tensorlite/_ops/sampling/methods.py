"""This family's Tensor methods."""

from . import from_parameters, in_place


class SamplingMethods:
    __slots__ = ()

    bernoulli = from_parameters.bernoulli
    multinomial = from_parameters.multinomial

    bernoulli_ = in_place.bernoulli_
    cauchy_ = in_place.cauchy_
    exponential_ = in_place.exponential_
    geometric_ = in_place.geometric_
    log_normal_ = in_place.log_normal_
    normal_ = in_place.normal_
    random_ = in_place.random_
    uniform_ = in_place.uniform_
