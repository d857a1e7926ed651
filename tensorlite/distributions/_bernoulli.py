"""Distributions of a yes or a no, and of how many times it is yes."""

# ruff: noqa: RUF012 (`arg_constraints` is never changed)

from __future__ import annotations

import math
from collections.abc import Mapping

from .. import Size, Tensor, arange, bernoulli, binomial, no_grad, poisson, rand, where, xlogy
from ..nn.functional import binary_cross_entropy_with_logits
from . import constraints
from .constraints import Constraint
from .distribution import Shape, _BuiltIn
from .utils import (
    Value,
    broadcast_all,
    clamp_probs,
    lazy_property,
    logits_to_probs,
    probs_to_logits,
)


def either(probs: Value | None, logits: Value | None) -> tuple[str, Value]:
    """The name and the value of the one that was given."""
    if probs is not None and logits is None:
        return "probs", probs
    if logits is not None and probs is None:
        return "logits", logits
    raise ValueError("Either `probs` or `logits` must be specified, but not both.")


class _Chance(_BuiltIn):
    """Is given either `probs` or `logits`, and works out the other when it is asked for."""

    arg_constraints: Mapping[str, Constraint] = {
        "probs": constraints.unit_interval,
        "logits": constraints.real,
    }

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, given = either(probs, logits)
        [self._param] = broadcast_all(given)
        vars(self)[name] = self._param
        super().__init__(self._param.shape, (), validate_args)

    @lazy_property
    def probs(self) -> Tensor:
        """The probability of a 1."""
        return logits_to_probs(self.logits, is_binary=True)

    @lazy_property
    def logits(self) -> Tensor:
        """The log odds of a 1."""
        return probs_to_logits(self.probs, is_binary=True)

    @property
    def param_shape(self) -> Size:
        """The shape of `probs` and `logits`."""
        return self._param.shape

    def _log_likelihood_(self, value: Tensor) -> Tensor:
        """`log(p ** value * (1 - p) ** (1 - value))`."""
        self._check_(value)
        logits, value = broadcast_all(self.logits, value)
        return -binary_cross_entropy_with_logits(logits, value, reduction="none")

    def _up_to_(self, last: int, expand: bool) -> Tensor:
        values = arange(last + 1, dtype=self._param.dtype, device=self._param.device)
        return self._along_dim_0_(values, expand)


class Bernoulli(_Chance, torch_module="bernoulli"):
    """1 with probability `probs`, and else 0."""

    support = constraints.boolean
    has_enumerate_support = True

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return (self.probs >= 0.5).to(self.probs).masked_fill(self.probs == 0.5, math.nan)

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    @no_grad
    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return bernoulli(self.probs.expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_likelihood_(value)

    def entropy(self) -> Tensor:
        return binary_cross_entropy_with_logits(self.logits, self.probs, reduction="none")

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._up_to_(1, expand)


class ContinuousBernoulli(_Chance, torch_module="continuous_bernoulli"):
    """The Bernoulli formula as a density on [0, 1], such as for the grey of a pixel.

    Its formulas are 0 / 0 at a probability of one half, so between `lims` a series takes over.
    """

    support = constraints.unit_interval
    has_rsample = True

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        lims: tuple[float, float] = (0.499, 0.501),
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(probs, logits, validate_args)
        self._lims = lims
        if probs is not None:
            self.probs = clamp_probs(self.probs)

    @lazy_property
    def probs(self) -> Tensor:
        """The parameter of the Bernoulli formula. It is not the mean."""
        return clamp_probs(self.logits.sigmoid())

    def _away_from_half_(self) -> tuple[Tensor, Tensor, Tensor]:
        """Where the formulas hold, with a `probs` and its log odds that are safe everywhere.

        A NaN in the branch that `where` does not take would still reach the gradient.
        """
        is_away = (self.probs <= self._lims[0]) | (self.probs > self._lims[1])
        p = where(is_away, self.probs, self._lims[0])
        return is_away, p, p.log() - (-p).log1p()

    def _log_norm_(self) -> Tensor:
        """The logarithm of the factor that makes the density integrate to 1."""
        is_away, p, odds = self._away_from_half_()
        x = (self.probs - 0.5).pow(2)
        series = math.log(2) + (4 / 3 + 104 / 45 * x) * x
        return where(is_away, odds.abs().log() - (2 * p - 1).abs().log(), series)

    @property
    def mean(self) -> Tensor:
        is_away, p, odds = self._away_from_half_()
        x = self.probs - 0.5
        return where(is_away, p / (2 * p - 1) - 1 / odds, 0.5 + (1 / 3 + 16 / 45 * x.pow(2)) * x)

    @property
    def variance(self) -> Tensor:
        is_away, p, odds = self._away_from_half_()
        x = (self.probs - 0.5).pow(2)
        series = 1 / 12 - (1 / 15 - 128 / 945 * x) * x
        return where(is_away, p * (p - 1) / (1 - 2 * p).pow(2) + 1 / odds.pow(2), series)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return self.icdf(rand(shape, dtype=self.probs.dtype, device=self.probs.device))

    def log_prob(self, value: Tensor) -> Tensor:
        return self._log_likelihood_(value) + self._log_norm_()

    def cdf(self, value: Tensor) -> Tensor:
        self._check_(value)
        is_away, p, _ = self._away_from_half_()
        share = where(is_away, (p.pow(value) * (1 - p).pow(1 - value) + p - 1) / (2 * p - 1), value)
        return where(value <= 0, 0.0, where(value >= 1, 1.0, share))

    def icdf(self, value: Tensor) -> Tensor:
        is_away, p, odds = self._away_from_half_()
        return where(is_away, ((value * (2 * p - 1) - p).log1p() - (-p).log1p()) / odds, value)

    def entropy(self) -> Tensor:
        log_no, log_yes = (-self.probs).log1p(), self.probs.log()
        return self.mean * (log_no - log_yes) - self._log_norm_() - log_no


class Binomial(_Chance, torch_module="binomial"):
    """How many of `total_count` trials succeed."""

    arg_constraints = {"total_count": constraints.nonnegative_integer, **_Chance.arg_constraints}
    has_enumerate_support = True

    def __init__(
        self,
        total_count: Tensor | int = 1,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, given = either(probs, logits)
        count, chance = broadcast_all(total_count, *broadcast_all(given))
        self.total_count = count.type_as(chance)
        probs, logits = (chance, None) if name == "probs" else (None, chance)
        super().__init__(probs, logits, validate_args)

    @property
    def support(self) -> Constraint:
        return constraints.integer_interval(0, self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def mode(self) -> Tensor:
        return ((self.total_count + 1) * self.probs).floor().clamp(max=self.total_count)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    @no_grad
    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return binomial(self.total_count.expand(shape), self.probs.expand(shape))

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_(value)
        n, logits, size = self.total_count, self.logits, self.logits.abs()
        # n * log(1 + exp(logits)), in a form that cannot overflow
        scale = n * ((logits + size) / 2) + n * (-size).exp().log1p() - (n + 1).lgamma()
        return value * logits - (value + 1).lgamma() - (n - value + 1).lgamma() - scale

    def entropy(self) -> Tensor:
        log_probs = self.log_prob(self.enumerate_support(expand=False))
        return -(log_probs.exp() * log_probs).sum(0)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        last = int(self.total_count.amax())
        if self.total_count.amin() != last:
            raise NotImplementedError("every total_count in the batch must be the same for this")
        return self._up_to_(last, expand)


class Poisson(_BuiltIn, torch_module="poisson"):
    """How many events come in a unit of time, if `rate` do on average."""

    arg_constraints = {"rate": constraints.nonnegative}
    support = constraints.nonnegative_integer

    def __init__(self, rate: Tensor | float, validate_args: bool | None = None) -> None:
        [self.rate] = broadcast_all(rate)
        super().__init__(self.rate.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return self.rate

    @property
    def mode(self) -> Tensor:
        return self.rate.floor()

    @property
    def variance(self) -> Tensor:
        return self.rate

    @no_grad
    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return poisson(self.rate.expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_(value)
        rate, value = broadcast_all(self.rate, value)
        return xlogy(value, rate) - rate - (value + 1).lgamma()
