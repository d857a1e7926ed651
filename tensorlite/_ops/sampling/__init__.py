"""Random numbers that fill, or are modelled on, an existing tensor."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import bernoulli_multinomial, in_place
from .bernoulli_multinomial import *
from .like import *
from .poisson_binomial_gamma import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class SamplingMethods:
    __slots__ = ()

    bernoulli = bernoulli_multinomial.bernoulli
    multinomial = bernoulli_multinomial.multinomial

    bernoulli_ = in_place.bernoulli_
    cauchy_ = in_place.cauchy_
    exponential_ = in_place.exponential_
    geometric_ = in_place.geometric_
    log_normal_ = in_place.log_normal_
    normal_ = in_place.normal_
    random_ = in_place.random_
    uniform_ = in_place.uniform_
