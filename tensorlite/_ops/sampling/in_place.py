"""Filling a tensor with random numbers."""

from __future__ import annotations

from collections.abc import Iterable
from operator import index
from typing import TYPE_CHECKING, SupportsIndex

from ..._core import dtypes, errors
from ..._core.base import TensorBase
from ..._dispatch import op
from ..._kernels import distributions
from ..creation.options import read_number
from . import samplers
from .driver import blockwise, overwrite

if TYPE_CHECKING:
    from ..._constructors.generator import Generator
    from ..._tensor import Tensor
    from ..arguments import Operand


def _real(op: str, name: str, value: Operand) -> float:
    return float(read_number(op, name, value))


def _positive(op: str, name: str, value: Operand) -> float:
    number = _real(op, name, value)
    if not number > 0:
        raise RuntimeError(f"{op} expects {name} > 0.0, but found {name}={number:g}")
    return number


def _require_continuous(name: str, input: Tensor) -> None:
    if not input._dtype.is_floating_point:
        raise RuntimeError(
            f"{name} distribution is a continuous probability distribution. dtype must be a "
            f"floating point but you specified {input._dtype._label}"
        )


def _check_keywords(op: str, keywords: Iterable[str], *allowed: str) -> None:
    """PyTorch calls the lower bound `from`, which Python can pass only as `**{"from": ...}`."""
    for key in keywords:
        if key not in allowed:
            raise TypeError(f"{op}() got an unexpected keyword argument '{key}'")


@op
def uniform_(
    input: Tensor,
    from_: Operand = 0.0,
    to: Operand = 1.0,
    *,
    generator: Generator | None = None,
    **keywords: Operand,
) -> Tensor:
    """Fill with numbers that are uniform in [from, to)."""
    _check_keywords("uniform_", keywords, "from")
    low, high = _real("uniform_", "from", keywords.get("from", from_)), _real("uniform_", "to", to)
    sampler = samplers.uniform(input._dtype, low, high)
    return overwrite(input, "UniformBackward0", sampler, generator)


@op
def normal_(
    input: Tensor, mean: Operand = 0.0, std: Operand = 1.0, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers from a normal distribution."""
    mean, std = _real("normal_", "mean", mean), _real("normal_", "std", std)
    sampler = samplers.normal(input._dtype, input._layout, mean, std)
    return overwrite(input, "NormalBackward0", sampler, generator)


@op
def bernoulli_(input: Tensor, p: Operand = 0.5, *, generator: Generator | None = None) -> Tensor:
    """Fill with 1 with probability `p`, else with 0. A tensor gives each element its own `p`."""
    if isinstance(p, TensorBase):
        sampler = samplers.bernoulli_each(input._dtype, input._layout, p)
        return overwrite(input, "BernoulliBackward1", sampler, generator, p)
    sampler = samplers.bernoulli_all(input._dtype, _real("bernoulli_", "p", p))
    return overwrite(input, "BernoulliBackward2", sampler, generator)


@op
def random_(
    input: Tensor, *bounds: int | None, generator: Generator | None = None, **keywords: int | None
) -> Tensor:
    """Fill with integers in [from, to), given as `(to)` or `(from, to)`.

    With no `to`, they go as far up as the dtype can count.
    """
    _check_keywords("random_", keywords, "from", "to")
    given = [*bounds, *[keywords[key] for key in ("from", "to") if key in keywords]]
    if not all(bound is None or isinstance(bound, SupportsIndex) for bound in given):
        raise TypeError(f"random_(): the bounds must be ints, but got {given}")
    match given:
        case []:
            choices = samplers.largest_whole(input._dtype) + 1
            sampler = blockwise(input._dtype, distributions.low_bits, choices)
        case [high] if high is not None and "from" not in keywords:
            sampler = samplers.integers(input._dtype, 0, index(high))
        case [low, high] if low is not None and not (bounds and "from" in keywords):
            high = None if high is None else index(high)
            sampler = samplers.integers(input._dtype, index(low), high)
        case _:
            raise TypeError("random_() takes no bounds, or (to), or (from, to)")
    return overwrite(input, f"RandomBackward{2 - len(given)}", sampler, generator)


@op
def exponential_(
    input: Tensor, lambd: Operand = 1.0, *, generator: Generator | None = None
) -> Tensor:
    """Fill with the waiting times for events that come at the rate `lambd`."""
    rate = _positive("exponential_", "lambda", lambd)
    if input.numel():
        _require_continuous("Exponential", input)
    sampler = blockwise(input._dtype, distributions.exponential, rate)
    return overwrite(input, "ExponentialBackward0", sampler, generator)


@op
def log_normal_(
    input: Tensor, mean: Operand = 1.0, std: Operand = 2.0, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers whose logarithm is normal, with this mean and standard deviation."""
    mean, std = _real("log_normal_", "mean", mean), _positive("log_normal_", "std", std)
    if input.numel():
        samplers.require_float("log_normal_cpu", input._dtype)
    sampler = blockwise(input._dtype, distributions.log_normal, mean, std)
    return overwrite(input, "LogNormalBackward0", sampler, generator)


@op
def cauchy_(
    input: Tensor,
    median: Operand = 0.0,
    sigma: Operand = 1.0,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """Fill with numbers from a Cauchy distribution."""
    median, sigma = _real("cauchy_", "median", median), _positive("cauchy_", "sigma", sigma)
    _require_continuous("Cauchy", input)
    sampler = blockwise(input._dtype, distributions.cauchy, median, sigma)
    return overwrite(input, "CauchyBackward0", sampler, generator)


@op
def geometric_(input: Tensor, p: Operand, *, generator: Generator | None = None) -> Tensor:
    """Fill with the number of trials up to the first success, if each has probability `p`."""
    p = _real("geometric_", "p", p)
    if not 0 < p < 1:
        raise RuntimeError(f"geometric_ expects p to be in (0, 1), but got p={p:g}")
    if input.numel() and input._dtype is dtypes.bool_:
        raise errors.unsupported_dtype("geometric_cpu", input._dtype)
    sampler = blockwise(input._dtype, distributions.geometric, p)
    return overwrite(input, "GeometricBackward0", sampler, generator)
