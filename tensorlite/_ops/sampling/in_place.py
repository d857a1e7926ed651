"""Filling a tensor with random numbers."""

from __future__ import annotations

from ..._kernels import distributions
from ..guard import op
from . import samplers
from .driver import blockwise, overwrite


@op
def uniform_(input, low=0.0, to=1.0, *, generator=None):
    """Uniform."""
    sampler = samplers.uniform(input._dtype, low, to)
    return overwrite(input, "UniformBackward0", sampler, generator)


@op
def normal_(input, mean=0.0, std=1.0, *, generator=None):
    """Normal."""
    sampler = samplers.normal(input._dtype, input._layout, mean, std)
    return overwrite(input, "NormalBackward0", sampler, generator)


@op
def bernoulli_(input, p=0.5, *, generator=None):
    """Ones with probability `p`."""
    sampler = blockwise(input._dtype, distributions.bernoulli, p)
    return overwrite(input, "BernoulliBackward2", sampler, generator)


@op
def random_(input, low=None, to=None, *, generator=None):
    """Integers."""
    if low is None:
        choices = samplers.largest_whole(input._dtype) + 1
        sampler = blockwise(input._dtype, distributions.low_bits, choices)
    else:
        sampler = samplers.integers(input._dtype, *((0, low) if to is None else (low, to)))
    return overwrite(input, "RandomBackward0", sampler, generator)
