"""The normal distribution, its exponential, and its form in several dimensions."""

# ruff: noqa: RUF012 (`arg_constraints` is never changed)

from __future__ import annotations

import copy
import math
from typing import Self

from .. import Size, Tensor, broadcast_shapes, eye, linalg, no_grad, normal
from . import constraints
from ._composite import TransformedDistribution
from .distribution import Shape, _BuiltIn
from .transforms import ExpTransform
from .utils import broadcast_all, lazy_property

_LOG_TAU = math.log(math.tau)


class Normal(_BuiltIn, torch_module="normal"):
    """The bell curve with mean `loc` and standard deviation `scale`.

    >>> loc = torch.zeros(2, requires_grad=True)
    >>> Normal(loc, 1.0).rsample((5,)).sum().backward()
    >>> loc.grad
    tensor([5., 5.])
    """

    arg_constraints = {"loc": constraints.real, "scale": constraints.positive}
    support = constraints.real
    has_rsample = True

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self.loc, self.scale = broadcast_all(loc, scale)
        super().__init__(self.loc.shape, (), validate_args)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    @property
    def stddev(self) -> Tensor:
        return self.scale

    @property
    def variance(self) -> Tensor:
        return self.scale.pow(2)

    @no_grad
    def sample(self, sample_shape: Shape = ()) -> Tensor:
        shape = self._extended_shape(sample_shape)
        return normal(self.loc.expand(shape), self.scale.expand(shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = self.loc.new_empty(self._extended_shape(sample_shape)).normal_()
        return self.loc + noise * self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_(value)
        return -(value - self.loc).pow(2) / (2 * self.variance) - self.scale.log() - _LOG_TAU / 2

    def cdf(self, value: Tensor) -> Tensor:
        self._check_(value)
        return 0.5 * (1 + ((value - self.loc) * self.scale.reciprocal() / math.sqrt(2)).erf())

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc + self.scale * (2 * value - 1).erfinv() * math.sqrt(2)

    def entropy(self) -> Tensor:
        return 0.5 + _LOG_TAU / 2 + self.scale.log()


class LogNormal(TransformedDistribution, torch_module="log_normal"):
    """`exp` of a sample of `Normal(loc, scale)`."""

    arg_constraints = Normal.arg_constraints
    base_dist: Normal
    has_rsample = True

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        super().__init__(Normal(loc, scale, validate_args), ExpTransform(), validate_args)

    @property
    def loc(self) -> Tensor:
        """The mean of the samples' logarithms."""
        return self.base_dist.loc

    @property
    def scale(self) -> Tensor:
        """The standard deviation of the samples' logarithms."""
        return self.base_dist.scale

    @property
    def mean(self) -> Tensor:
        return (self.loc + self.base_dist.variance / 2).exp()

    @property
    def mode(self) -> Tensor:
        return (self.loc - self.base_dist.variance).exp()

    @property
    def variance(self) -> Tensor:
        spread = self.base_dist.variance
        return spread.expm1() * (2 * self.loc + spread).exp()

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() + self.loc


def half_log_det(factor: Tensor) -> Tensor:
    """Half the log determinant of a covariance matrix, from its Cholesky factor."""
    return factor.diagonal(0, -2, -1).log().sum(-1)


def squared_distance(factor: Tensor, gap: Tensor) -> Tensor:
    """The squared length of each row of `gap`, in standard deviations (Mahalanobis's distance)."""
    if factor.ndim == 2:  # one matrix for every row, so one solve will do
        columns = linalg.solve_triangular(factor, gap.reshape(-1, len(factor)).mT, upper=False)
        return columns.pow(2).sum(0).reshape(gap.shape[:-1])
    return linalg.solve_triangular(factor, gap.unsqueeze(-1), upper=False).pow(2).sum((-2, -1))


def _inverse_of_lower(factor: Tensor) -> Tensor:
    identity = eye(factor.shape[-1], dtype=factor.dtype, device=factor.device)
    return linalg.solve_triangular(factor, identity, upper=False)


class MultivariateNormal(_BuiltIn, torch_module="multivariate_normal"):
    """Normal vectors. Give their covariance, its inverse or its Cholesky factor."""

    arg_constraints = {
        "loc": constraints.real_vector,
        "covariance_matrix": constraints.positive_definite,
        "precision_matrix": constraints.positive_definite,
        "scale_tril": constraints.lower_cholesky,
    }
    support = constraints.real_vector
    has_rsample = True

    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if loc.dim() < 1:
            raise ValueError("loc must be at least one-dimensional.")
        forms = {
            "covariance_matrix": covariance_matrix,
            "precision_matrix": precision_matrix,
            "scale_tril": scale_tril,
        }
        given = [(name, matrix) for name, matrix in forms.items() if matrix is not None]
        if len(given) != 1:
            raise ValueError(
                "Exactly one of covariance_matrix or precision_matrix or scale_tril may be "
                "specified."
            )
        [(name, matrix)] = given
        if matrix.dim() < 2:
            raise ValueError(
                f"{name} must be at least two-dimensional, with optional leading batch dimensions"
            )
        batch = broadcast_shapes(matrix.shape[:-2], loc.shape[:-1])
        self.loc = loc.expand(*batch, -1)
        vars(self)[name] = matrix.expand(*batch, -1, -1)
        super().__init__(batch, loc.shape[-1:], validate_args)
        if covariance_matrix is not None:
            matrix = linalg.cholesky(matrix)
        elif precision_matrix is not None:
            # Reversed, its factor is upper triangular, and the inverse of that is the one we need.
            matrix = _inverse_of_lower(linalg.cholesky(matrix.flip(-2, -1)).flip(-2, -1).mT)
        self._factor_ = matrix  # not expanded, so that a batch shares the work on it

    def expand(self, batch_shape: Shape) -> Self:
        wider = copy.copy(self)
        for name in self.arg_constraints.keys() & vars(self).keys():
            event = self.event_shape * (1 if name == "loc" else 2)
            vars(wider)[name] = vars(self)[name].expand(*batch_shape, *event)
        wider._batch_shape = Size(batch_shape)
        return wider

    @lazy_property
    def scale_tril(self) -> Tensor:
        """The lower triangular `L` for which `L @ L.mT` is the covariance."""
        return self._factor_.expand(*self.batch_shape, -1, -1)

    @lazy_property
    def covariance_matrix(self) -> Tensor:
        """How each pair of elements varies together."""
        return (self._factor_ @ self._factor_.mT).expand(*self.batch_shape, -1, -1)

    @lazy_property
    def precision_matrix(self) -> Tensor:
        """The inverse of the covariance."""
        inverse = _inverse_of_lower(self._factor_)
        return (inverse.mT @ inverse).expand(*self.batch_shape, -1, -1)

    @property
    def mean(self) -> Tensor:
        return self.loc

    @property
    def mode(self) -> Tensor:
        return self.loc

    @property
    def variance(self) -> Tensor:
        return self._factor_.pow(2).sum(-1).expand(self._extended_shape())

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = self.loc.new_empty(self._extended_shape(sample_shape)).normal_()
        return self.loc + (self._factor_ @ noise.unsqueeze(-1)).squeeze(-1)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_(value)
        distance = squared_distance(self._factor_, value - self.loc)
        return -0.5 * (self.event_shape[0] * _LOG_TAU + distance) - half_log_det(self._factor_)

    def entropy(self) -> Tensor:
        each = 0.5 * self.event_shape[0] * (1 + _LOG_TAU) + half_log_det(self._factor_)
        return each.expand(self.batch_shape) if self.batch_shape else each
