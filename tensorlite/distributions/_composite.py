"""Distributions that are made of other distributions."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Self

from .. import Size, Tensor, no_grad
from . import constraints
from ._categorical import Categorical
from .constraints import Constraint
from .distribution import Distribution, Shape, _BuiltIn
from .transforms import ComposeTransform, Transform, _with_event_dim
from .utils import _sum_rightmost


class Independent(_BuiltIn, torch_module="independent"):
    """Count the last batch dims as one event, so that `log_prob` adds them up.

    >>> pixels = torch.distributions.Bernoulli(torch.full((8, 784), 0.5))
    >>> Independent(pixels, 1).log_prob(torch.ones(8, 784)).shape
    torch.Size([8])
    """

    arg_constraints: Mapping[str, Constraint] = {}

    def __init__(
        self,
        base_distribution: Distribution,
        reinterpreted_batch_ndims: int,
        validate_args: bool | None = None,
    ) -> None:
        batch, event = base_distribution.batch_shape, base_distribution.event_shape
        if not 0 <= reinterpreted_batch_ndims <= len(batch):
            raise ValueError(
                "Expected reinterpreted_batch_ndims <= len(base_distribution.batch_shape), "
                f"actual {reinterpreted_batch_ndims} vs {len(batch)}"
            )
        self.base_dist = base_distribution
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self.has_rsample = base_distribution.has_rsample
        self.has_enumerate_support = (
            base_distribution.has_enumerate_support and not reinterpreted_batch_ndims
        )
        kept = len(batch) - reinterpreted_batch_ndims
        super().__init__(batch[:kept], (*batch[kept:], *event), validate_args)

    @property
    def support(self) -> Constraint:
        inner, dims = self.base_dist.support, self.reinterpreted_batch_ndims
        return constraints.independent(inner, dims) if dims else inner

    @property
    def mean(self) -> Tensor:
        return self.base_dist.mean

    @property
    def mode(self) -> Tensor:
        return self.base_dist.mode

    @property
    def variance(self) -> Tensor:
        return self.base_dist.variance

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return _sum_rightmost(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Tensor:
        return _sum_rightmost(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        if self.reinterpreted_batch_ndims:
            raise NotImplementedError("Enumeration over cartesian product is not implemented")
        return self.base_dist.enumerate_support(expand)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_dist}, {self.reinterpreted_batch_ndims})"


class _InEveryComponent(Constraint):
    def __init__(self, base_constraint: Constraint) -> None:
        self.base_constraint = base_constraint
        self.is_discrete, self.event_dim = base_constraint.is_discrete, base_constraint.event_dim

    def check(self, value: Tensor) -> Tensor:
        return self.base_constraint.check(value.unsqueeze(-1 - self.event_dim)).all(-1)

    def __repr__(self) -> str:
        return f"MixtureSameFamilyConstraint({self.base_constraint!r})"


class MixtureSameFamily(_BuiltIn, torch_module="mixture_same_family"):
    """A `Categorical` picks a component, and that draws the sample.

    The components lie along the last batch dim of `component_distribution`.
    """

    arg_constraints: Mapping[str, Constraint] = {}

    def __init__(
        self,
        mixture_distribution: Categorical,
        component_distribution: Distribution,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(mixture_distribution, Categorical):
            raise ValueError("The mixture distribution must be a torch.distributions.Categorical")
        if not isinstance(component_distribution, Distribution):
            raise ValueError(
                "The component distribution must be a torch.distributions.Distribution"
            )
        weights, components = mixture_distribution.logits.shape, component_distribution.batch_shape
        sizes = list(zip(weights[::-1], components[::-1], strict=False))
        if weights[-1:] != components[-1:] or any(1 != a != b != 1 for a, b in sizes):
            raise ValueError(
                f"The mixture's weights have shape {list(weights)}, which does not fit the "
                f"components' batch_shape {list(components)}: the last dim of both counts the "
                "components, and the others must broadcast"
            )
        self.mixture_distribution = mixture_distribution
        self.component_distribution = component_distribution
        super().__init__(components[:-1], component_distribution.event_shape, validate_args)

    def expand(self, batch_shape: Shape) -> Self:
        wider, count = copy.copy(self), self.component_distribution.batch_shape[-1]
        wider.mixture_distribution = self.mixture_distribution.expand(batch_shape)
        wider.component_distribution = self.component_distribution.expand((*batch_shape, count))
        wider._batch_shape = Size(batch_shape)
        return wider

    @property
    def _component_dim_(self) -> int:
        return -1 - len(self.event_shape)

    def _average_(self, values: Tensor) -> Tensor:
        weights = self.mixture_distribution.probs
        weights = weights.reshape(*weights.shape, *[1] * len(self.event_shape))
        return (weights * values).sum(self._component_dim_)

    @property
    def support(self) -> Constraint:
        return _InEveryComponent(self.component_distribution.support)

    @property
    def mean(self) -> Tensor:
        return self._average_(self.component_distribution.mean)

    @property
    def variance(self) -> Tensor:
        gaps = self.component_distribution.mean - self.mean.unsqueeze(self._component_dim_)
        return self._average_(self.component_distribution.variance) + self._average_(gaps.pow(2.0))

    @no_grad
    def sample(self, sample_shape: Shape = ()) -> Tensor:
        mixture, dim = self.mixture_distribution, self._component_dim_
        if mixture.batch_shape != self.batch_shape:  # each of the batch makes its own choice
            mixture = mixture.expand(self.batch_shape)
        picks = mixture.sample(sample_shape)
        candidates = self.component_distribution.sample(sample_shape)
        index = picks.reshape(*picks.shape, *[1] * -dim).expand(*picks.shape, 1, *self.event_shape)
        return candidates.gather(dim, index).squeeze(dim)

    def log_prob(self, x: Tensor) -> Tensor:
        self._check_(x)
        each = self.component_distribution.log_prob(x.unsqueeze(self._component_dim_))
        return (each + self.mixture_distribution.logits.log_softmax(-1)).logsumexp(-1)

    def cdf(self, x: Tensor) -> Tensor:
        each = self.component_distribution.cdf(x.unsqueeze(self._component_dim_))
        return (each * self.mixture_distribution.probs).sum(-1)

    def __repr__(self) -> str:
        parts = f"\n  {self.mixture_distribution},\n  {self.component_distribution}"
        return f"MixtureSameFamily({parts})"


class TransformedDistribution(_BuiltIn, torch_module="transformed_distribution"):
    """The samples of `base_distribution`, put through each of `transforms` in turn."""

    arg_constraints: Mapping[str, Constraint] = {}

    def __init__(
        self,
        base_distribution: Distribution,
        transforms: Transform | Sequence[Transform],
        validate_args: bool | None = None,
    ) -> None:
        given = transforms if isinstance(transforms, Sequence) else [transforms]
        if not all(isinstance(each, Transform) for each in given):
            raise ValueError("transforms must be a Transform or a list of Transforms")
        self.transforms = list(given)
        base, whole = base_distribution, ComposeTransform(given)
        base_shape, base_event_dim = base._extended_shape(), len(base.event_shape)
        if len(base_shape) < whole.domain.event_dim:
            raise ValueError(
                "base_distribution needs to have shape with size at least "
                f"{whole.domain.event_dim}, but got {base_shape}."
            )
        shape = whole.forward_shape(base_shape)
        # A transform's parameters may widen the batch, and each element needs a draw of its own.
        if (needed := tuple(whole.inverse_shape(shape))) != base_shape:
            base = base.expand(needed[: len(needed) - base_event_dim])
        if whole.domain.event_dim > base_event_dim:
            base = Independent(base, whole.domain.event_dim - base_event_dim)
        self.base_dist, self.has_rsample = base, base.has_rsample
        event_dim = len(base.event_shape) + whole.codomain.event_dim - whole.domain.event_dim
        cut = len(shape) - event_dim
        super().__init__(shape[:cut], shape[cut:], validate_args)

    @property
    def support(self) -> Constraint:
        if not self.transforms:
            return self.base_dist.support
        return _with_event_dim(self.transforms[-1].codomain, len(self.event_shape))

    @no_grad
    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.rsample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        """Where a transform stretches space, the density thins out by as much."""
        self._check_(value)
        total: Tensor | float = 0.0
        y, event_dim = value, len(self.event_shape)
        for transform in reversed(self.transforms):
            x = transform.inv(y)
            event_dim += transform.domain.event_dim - transform.codomain.event_dim
            stretch = transform.log_abs_det_jacobian(x, y)
            total = total - _sum_rightmost(stretch, event_dim - transform.domain.event_dim)
            y = x
        unsummed = event_dim - len(self.base_dist.event_shape)
        return total + _sum_rightmost(self.base_dist.log_prob(y), unsummed)

    def _mirrored_(self, share: Tensor) -> Tensor:
        """Transforms that fall swap the share below a value for the share above it."""
        sign = ComposeTransform(self.transforms).sign
        return share if isinstance(sign, int) and sign == 1 else sign * (share - 0.5) + 0.5

    def cdf(self, value: Tensor) -> Tensor:
        return self._mirrored_(self.base_dist.cdf(ComposeTransform(self.transforms).inv(value)))

    def icdf(self, value: Tensor) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.icdf(self._mirrored_(value)))
