"""The Kullback-Leibler divergence, for the pairs of distributions that have a formula."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import product
from typing import TypeVar

from numpy import euler_gamma

from .. import Tensor, broadcast_shapes, linalg, where, xlogy
from .._core.naming import refusing
from .._core.tracebacks import entry_point
from ..nn.functional import softplus
from ._bernoulli import Bernoulli, Binomial, ContinuousBernoulli, Poisson
from ._categorical import Categorical, OneHotCategorical
from ._composite import Independent, TransformedDistribution
from ._gamma import Beta, Dirichlet, Gamma
from ._normal import MultivariateNormal, Normal, half_log_det, squared_distance
from ._uniform import Exponential, Gumbel, Laplace, Uniform
from .distribution import Distribution
from .utils import _sum_rightmost

__all__ = ["kl_divergence", "register_kl"]

_Formula = TypeVar("_Formula", bound=Callable[..., Tensor])

_formulas: dict[tuple[type, type], Callable[..., Tensor]] = {}


@entry_point
def register_kl(type_p: type, type_q: type) -> Callable[[_Formula], _Formula]:
    """A decorator that teaches `kl_divergence` the formula for these two classes."""
    for kind in (type_p, type_q):
        if not (isinstance(kind, type) and issubclass(kind, Distribution)):
            raise TypeError(f"Expected a Distribution subclass but got {kind}")

    def register(formula: _Formula) -> _Formula:
        _formulas[type_p, type_q] = formula
        return formula

    return register


@entry_point
def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """The average of `p.log_prob(x) - q.log_prob(x)`, over samples `x` of `p`.

    >>> kl_divergence(Normal(1.0, 1.0), Normal(0.0, 1.0))
    tensor(0.5000)
    """
    for pair in product(type(p).__mro__, type(q).__mro__):
        if pair in _formulas:
            return _formulas[pair](p, q)
    raise _no_formula(p, q)


def _no_formula(p: object, q: object) -> NotImplementedError:
    error = NotImplementedError(
        f"No KL(p || q) is implemented for p type {type(p).__name__} and q type {type(q).__name__}"
    )
    error.add_note("To estimate it, draw x = p.rsample((n,)) and average the log_prob differences.")
    return error


def _for_each(kinds: tuple[type, ...], type_q: type) -> Callable[[_Formula], _Formula]:
    def register(formula: _Formula) -> _Formula:
        for kind in kinds:
            register_kl(kind, type_q)(formula)
        return formula

    return register


# Two of a kind


@register_kl(Normal, Normal)
def _normals(p: Normal, q: Normal) -> Tensor:
    ratio = (p.scale / q.scale).pow(2)
    return 0.5 * (ratio + ((p.loc - q.loc) / q.scale).pow(2) - 1 - ratio.log())


@register_kl(MultivariateNormal, MultivariateNormal)
def _multivariate_normals(p: MultivariateNormal, q: MultivariateNormal) -> Tensor:
    if p.event_shape != q.event_shape:
        raise ValueError(f"p and q must have one event_shape: {p.event_shape} vs {q.event_shape}")
    trace = linalg.solve_triangular(q._factor_, p._factor_, upper=False).pow(2).sum((-2, -1))
    distance = squared_distance(q._factor_, q.loc - p.loc)
    volume = half_log_det(q._factor_) - half_log_det(p._factor_)
    return volume + 0.5 * (trace + distance - p.event_shape[0])


def _term(chance: Tensor, other_chance: Tensor, log_ratio: Tensor) -> Tensor:
    """One outcome's share: nothing if `p` never gives it, and infinite if only `q` never does."""
    return where(chance == 0, 0.0, where(other_chance == 0, math.inf, chance * log_ratio))


@register_kl(Bernoulli, Bernoulli)
def _bernoullis(p: Bernoulli | Binomial, q: Bernoulli | Binomial) -> Tensor:
    yes = _term(p.probs, q.probs, softplus(-q.logits) - softplus(-p.logits))
    return yes + _term(1 - p.probs, 1 - q.probs, softplus(q.logits) - softplus(p.logits))


@register_kl(Binomial, Binomial)
def _binomials(p: Binomial, q: Binomial) -> Tensor:
    if (p.total_count < q.total_count).any():
        raise NotImplementedError("there is no formula for a q with a larger total_count than p")
    return (p.total_count * _bernoullis(p, q)).masked_fill(p.total_count > q.total_count, math.inf)


@register_kl(ContinuousBernoulli, ContinuousBernoulli)
def _continuous_bernoullis(p: ContinuousBernoulli, q: ContinuousBernoulli) -> Tensor:
    at_zero = [each._log_norm_() + (-each.probs).log1p() for each in (p, q)]
    return p.mean * (p.logits - q.logits) + (at_zero[0] - at_zero[1])


@register_kl(Categorical, Categorical)
@register_kl(OneHotCategorical, OneHotCategorical)
def _categoricals(p: Categorical, q: Categorical) -> Tensor:
    return _term(p.probs, q.probs, p.logits - q.logits).sum(-1)


@register_kl(Poisson, Poisson)
def _poissons(p: Poisson, q: Poisson) -> Tensor:
    return xlogy(p.rate, p.rate) - xlogy(p.rate, q.rate) - (p.rate - q.rate)


@register_kl(Uniform, Uniform)
def _uniforms(p: Uniform, q: Uniform) -> Tensor:
    finite = ((q.high - q.low) / (p.high - p.low)).log()
    return finite.masked_fill((q.low > p.low) | (q.high < p.high), math.inf)


@register_kl(Exponential, Exponential)
def _exponentials(p: Exponential, q: Exponential) -> Tensor:
    ratio = q.rate / p.rate
    return ratio - ratio.log() - 1


@register_kl(Laplace, Laplace)
def _laplaces(p: Laplace, q: Laplace) -> Tensor:
    ratio, gap = p.scale / q.scale, (p.loc - q.loc).abs()
    return gap / q.scale - ratio.log() + ratio * (-gap / p.scale).exp() - 1


@register_kl(Gumbel, Gumbel)
def _gumbels(p: Gumbel, q: Gumbel) -> Tensor:
    ratio, gap = p.scale / q.scale, (q.loc - p.loc) / q.scale
    tail = (gap + (1 + ratio).lgamma()).exp()
    return ratio * euler_gamma - ratio.log() - gap + tail - (1 + euler_gamma)


@register_kl(Gamma, Gamma)
def _gammas(p: Gamma, q: Gamma) -> Tensor:
    a, b = p.concentration, q.concentration
    shapes = b * (p.rate / q.rate).log() + (b.lgamma() - a.lgamma()) + (a - b) * a.digamma()
    return shapes + (q.rate - p.rate) * p.mean


@register_kl(Dirichlet, Dirichlet)
def _dirichlets(p: Dirichlet, q: Dirichlet) -> Tensor:
    a, b = p.concentration, q.concentration
    mean_logs = a.digamma() - a.sum(-1, keepdim=True).digamma()
    volume = a.sum(-1).lgamma() - b.sum(-1).lgamma() - (a.lgamma() - b.lgamma()).sum(-1)
    return volume + ((a - b) * mean_logs).sum(-1)


@register_kl(Beta, Beta)
def _betas(p: Beta, q: Beta) -> Tensor:
    return _dirichlets(p._dirichlet, q._dirichlet)


@register_kl(Independent, Independent)
def _independents(p: Independent, q: Independent) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise _no_formula(p, q)
    return _sum_rightmost(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)


@register_kl(TransformedDistribution, TransformedDistribution)
def _transformed(p: TransformedDistribution, q: TransformedDistribution) -> Tensor:
    if p.transforms != q.transforms or p.event_shape != q.event_shape:
        raise _no_formula(p, q)
    return kl_divergence(p.base_dist, q.base_dist)


# Two kinds. The divergence is `-p.entropy()`, less the average of `q.log_prob` under `p`.

_ON_UNIT_INTERVAL = (Beta, ContinuousBernoulli)
_ON_HALF_LINE = (Exponential, Gamma)
_ON_WHOLE_LINE = (Gumbel, Laplace, Normal)


@_for_each((*_ON_UNIT_INTERVAL, *_ON_HALF_LINE, Gumbel, Laplace, Uniform), Normal)
def _to_normal(p: Distribution, q: Normal) -> Tensor:
    mean_square = (p.variance + (p.mean - q.loc).pow(2)) / q.variance
    return q.entropy() - p.entropy() + (mean_square - 1) / 2


@_for_each((*_ON_UNIT_INTERVAL, Gamma), Exponential)
def _to_exponential(p: Distribution, q: Exponential) -> Tensor:
    return -p.entropy() - q.rate.log() + q.rate * p.mean


@_for_each(_ON_UNIT_INTERVAL, Uniform)
def _to_uniform(p: Distribution, q: Uniform) -> Tensor:
    return where((q.low > 0) | (q.high < 1), math.inf, q.entropy() - p.entropy())


@register_kl(Normal, Laplace)
def _normal_to_laplace(p: Normal, q: Laplace) -> Tensor:
    gap = p.loc - q.loc
    z = gap / p.scale / math.sqrt(2)
    distance = math.sqrt(2 / math.pi) * p.scale * (-z.pow(2)).exp() + gap * z.erf()
    return distance / q.scale + (2 * q.scale).log() - p.entropy()


@_for_each((*_ON_HALF_LINE, *_ON_WHOLE_LINE), Uniform)
@_for_each((*_ON_HALF_LINE, *_ON_WHOLE_LINE), Beta)
@_for_each((*_ON_HALF_LINE, *_ON_WHOLE_LINE), ContinuousBernoulli)
@_for_each(_ON_WHOLE_LINE, Exponential)
@_for_each(_ON_WHOLE_LINE, Gamma)
@register_kl(Poisson, Bernoulli)
@register_kl(Poisson, Binomial)
def _infinite(p: Distribution, q: Distribution) -> Tensor:
    """`p` gives values that `q` never does."""
    return p.mean.new_full(broadcast_shapes(p.batch_shape, q.batch_shape), math.inf)


__getattr__ = refusing(__name__)
